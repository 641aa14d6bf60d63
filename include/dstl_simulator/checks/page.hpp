// Writes the counts as one HTML file, with the source beside them and a picture of each wasteful
// request.
#pragma once

#include <ostream>

#include <dstl_simulator/checks/table.hpp>

namespace dstl::detail::simulator::checks {

inline std::string escaped(std::string_view text) {
  std::string result;
  for (const char letter : text) {
    const bool is_special = std::string_view("&<>\"'").find(letter) != std::string_view::npos;
    result += is_special ? "&#" + std::to_string(letter) + ';' : std::string(1, letter);
  }
  return result;
}

class page_writer {
 public:
  explicit page_writer(std::ostream& out) : out_(out) {}

  void write(const std::vector<kernel_report>& reports) {
    out_ << R"(<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><title>Memory accesses of each kernel</title>
<style>
body { font: 15px/1.4 sans-serif; color: #1a202c; background: white; margin: 2em auto; padding: 0 1em; max-width: 80em }
table { border-collapse: collapse; width: 100% }
th, td { padding: 0 .6em; text-align: right; vertical-align: top; white-space: nowrap }
th { border-bottom: 1px solid #718096 }
.code { font: 13px/1.6 monospace; text-align: left; white-space: pre-wrap; width: 100% }
.number { color: #718096 }
.waste { background: #fdebdc }
.picture { text-align: left; white-space: normal; padding: .6em .6em 1em }
svg { display: block; max-width: 100%; font-size: 10px; text-anchor: middle }
svg rect { fill: white; stroke: #a0aec0 }
svg .used { fill: #2b6cb0 }
svg .conflict { fill: #c05621 }
svg .lane { fill: white }
</style>
<h1>Memory accesses of each kernel</h1>
<p>A <b>request</b> is one load or store by a warp, and <b>active</b> is the share of its 32 lanes that took part.
Global memory moves whole <b>sectors</b> of 32 bytes. Shared memory has 32 banks, and each <b>wavefront</b> serves one
4-byte word from each bank. <b>At best</b> is what the same data would take if it were laid out ideally.</p>
)";
    if (reports.empty()) out_ << "<p>No kernel of this program's own accessed memory.</p>\n";
    for (const kernel_report& report : reports) write(report);
    out_ << "</html>\n";
  }

 private:
  static constexpr int cell = 22;
  /// The source is shown for this many lines around each access.
  static constexpr int context = 3;

  void write(const kernel_report& report) {
    out_ << "<h2>" << escaped(report.title) << "</h2>\n<table>\n";
    source_line shown;
    std::vector<std::string> text;
    for (const auto& [line, kinds] : report.lines) {
      if (line.file != shown.file) {
        shown = {line.file, 0};
        text = lines_of(line.file);
        out_ << "<tr><th><th class=code>" << escaped(line.name().substr(0, line.name().rfind(':')))
             << "<th>access<th>requests<th>active<th>cost<th>at best\n";
      }
      text.resize(std::max<std::size_t>(text.size(), line.number));
      int last = line.number;
      // The context stops at the end of the function.
      while (last < std::min<index>(line.number + context, std::ssize(text)) &&
             !text[last - 1].starts_with('}'))
        ++last;
      if (shown.number > 0 && line.number - context > shown.number + 1)
        out_ << "<tr><td class=number>&vellip;\n";
      for (int number = std::max(shown.number + 1, line.number - context); number <= last;
           ++number) {
        const auto found = report.lines.find({line.file, number});
        write_line(number, text[number - 1],
                   found == report.lines.end() ? std::vector<line_counts>() : found->second);
      }
      shown.number = std::max(shown.number, last);
    }
    out_ << "</table>\n";
  }

  void write_line(int number, const std::string& text, const std::vector<line_counts>& kinds) {
    const bool is_wasteful = std::ranges::any_of(kinds, &line_counts::is_wasteful);
    out_ << (is_wasteful ? "<tr class=waste>" : "<tr>") << "<td class=number>" << number
         << "<td class=code>" << escaped(text);
    const auto column = [&](auto write_one) {
      out_ << "<td>";
      for (const line_counts& each : kinds) {
        write_one(each);
        out_ << "<br>";
      }
    };
    column([&](const line_counts& each) { out_ << each.access; });
    column([&](const line_counts& each) { out_ << each.totals.requests; });
    column([&](const line_counts& each) { out_ << each.percent_active() << '%'; });
    column([&](const line_counts& each) { out_ << each.totals.cost << ' ' << each.unit(); });
    column([&](const line_counts& each) { out_ << each.totals.least_cost; });
    out_ << '\n';
    for (const line_counts& each : kinds) {
      if (!each.is_wasteful()) continue;
      const request& worst = each.totals.worst;
      out_ << "<tr class=waste><td><td class=picture colspan=6>One warp's " << each.access
           << " takes " << worst.cost() << ' ' << each.unit() << ", where " << worst.least_cost()
           << " would do. ";
      worst.is_shared ? draw_banks(worst) : draw_sectors(worst);
    }
  }

  void start_picture(int columns, int rows) {
    out_ << "<svg width='" << columns * cell + 2 << "' viewBox='-1 -1 " << columns * cell + 2 << ' '
         << rows * cell + 2 << "'>";
  }
  void draw_text(int column, int row, const std::string& text, const char* style) {
    out_ << "<text class='" << style << "' x='" << column * cell + cell / 2 << "' y='"
         << row * cell + cell * 2 / 3 << "'>" << text << "</text>";
  }
  /// Draws a 4-byte word, with the number of the first of `lanes` that accesses it.
  void draw_word(int column, int row, const request& made, std::uintptr_t word, const char* style,
                 unsigned lane = 0) {
    const auto uses_word = [&] {
      return made.has(lane) && word >= made.addresses[lane] / 4 &&
             word * 4 < made.addresses[lane] + made.bytes;
    };
    while (lane < 32 && !uses_word()) ++lane;
    out_ << "<rect class='" << (lane < 32 ? style : "") << "' x='" << column * cell << "' y='"
         << row * cell << "' width='" << cell << "' height='" << cell << "'/>";
    if (lane < 32) draw_text(column, row, std::to_string(lane), "lane");
  }

  void draw_sectors(const request& made) {
    constexpr int words = sector_bytes / 4;
    constexpr int in_row = 4;
    const std::vector<std::uintptr_t> sectors = made.pieces(sector_bytes);
    out_ << "Each group of eight words is a sector, with its distance in bytes from the first. The "
            "numbers are lanes, and the white words are moved for nothing.";
    start_picture(in_row * (words + 3), static_cast<int>(divide_up(std::ssize(sectors), in_row)));
    for (int i = 0; i < std::ssize(sectors); ++i) {
      const int left = i % in_row * (words + 3);
      draw_text(left + 1, i / in_row,
                '+' + std::to_string((sectors[i] - sectors[0]) * sector_bytes), "");
      for (int k = 0; k < words; ++k)
        draw_word(left + 3 + k, i / in_row, made, sectors[i] * words + k, "used");
    }
    out_ << "</svg>\n";
  }

  void draw_banks(const request& made) {
    out_ << "Each column is a bank, and each row is a wavefront. The numbers are lanes, and the "
            "orange ones had to wait.";
    start_picture(bank_count, static_cast<int>(made.cost()) + 1);
    for (int bank = 0; bank < static_cast<int>(bank_count); ++bank) {
      draw_text(bank, 0, std::to_string(bank), "");
      out_ << "<rect x='" << bank * cell << "' y='" << cell << "' width='" << cell << "' height='"
           << made.cost() * cell << "'/>";
    }
    const unsigned together = made.lanes_served_together();
    int top = 1;
    for (unsigned first = 0; first < 32; first += together) {
      std::array<int, bank_count> depth{};
      for (const std::uintptr_t word : made.pieces(4, first, together)) {
        const int row = depth[word % bank_count]++;
        draw_word(static_cast<int>(word % bank_count), top + row, made, word,
                  row == 0 ? "used" : "conflict", first);
      }
      top += std::ranges::max(depth);
    }
    out_ << "</svg>\n";
  }

  std::ostream& out_;
};

}  // namespace dstl::detail::simulator::checks

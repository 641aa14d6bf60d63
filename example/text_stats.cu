// Counts a file's lines, words and bytes, and measures its longest line: with dstl, then std::.
//
//     example/run text_stats [FILE]
//
// A line ends with a newline, as for wc. Its length is in bytes, without its "\n" or "\r\n".
#include <algorithm>
#include <chrono>
#include <iomanip>
#include <iostream>
#include <numeric>
#include <string>

#include <dstl/algorithm/count.hpp>
#include <dstl/algorithm/reduce.hpp>
#include <dstl/algorithm/remove.hpp>
#include <dstl/iterator.hpp>
#include <dstl/runtime.hpp>
#include <dstl/vector.hpp>

#include "read_file.hpp"

using offset = std::ptrdiff_t;

struct stats {
  offset lines = 0;
  offset words = 0;
  offset bytes = 0;
  offset longest_line = 0;

  bool operator==(const stats&) const = default;
};

DSTL_FN bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

struct starts_word {
  DSTL_FN offset operator()(char before, char c) const {
    return is_space(before) && !is_space(c) ? 1 : 0;
  }
};

/// The length of the line that ends at the newline at `end`, given the newline before it.
struct line_length {
  const char* text;

  DSTL_FN offset operator()(offset previous_end, offset end) const {
    return end - previous_end - 1 - (text[end - 1] == '\r' ? 1 : 0);
  }
};

// Both versions get the text between two added newlines, so that every line has one at each end.
stats with_dstl(const dstl::vector<char>& text) {
  const offset newlines = dstl::count(text, '\n');
  const offset words = dstl::transform_reduce(text.begin(), text.end() - 1, text.begin() + 1,
                                              offset{0}, std::plus<>{}, starts_word{});

  const auto bytes = text.view();
  dstl::vector<offset, dstl::pool_allocator<offset>> ends(newlines, dstl::no_init);
  dstl::copy_if(dstl::views::iota(0, std::ssize(text)), ends.begin(),
                [=] DSTL_FN(offset i) { return bytes[i] == '\n'; });
  const offset longest =
      dstl::transform_reduce(ends.begin(), ends.end() - 1, ends.begin() + 1, offset{0},
                             dstl::maximum<>{}, line_length{text.data()});
  return {newlines - 2, words, std::ssize(text) - 2, longest};
}

stats with_std(const std::string& text) {
  const offset newlines = std::count(text.begin(), text.end(), '\n');
  const offset words = std::transform_reduce(text.begin(), text.end() - 1, text.begin() + 1,
                                             offset{0}, std::plus<>{}, starts_word{});

  offset longest = 0;
  for (offset previous_end = 0; previous_end + 1 < std::ssize(text);) {
    const offset end = std::find(text.begin() + previous_end + 1, text.end(), '\n') - text.begin();
    longest = std::max(longest, line_length{text.data()}(previous_end, end));
    previous_end = end;
  }
  return {newlines - 2, words, std::ssize(text) - 2, longest};
}

double milliseconds(auto work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

int main(int argc, char** argv) try {
  const char* path = argc > 1 ? argv[1] : "README.md";
  const std::string text = '\n' + read_file(path) + '\n';
  with_dstl(dstl::vector<char>(1 << 20, '\n'));  // Keeps the GPU's start-up out of the times.

  dstl::vector<char> on_device;
  stats ours;
  stats theirs;
  const double copy_time = milliseconds([&] { on_device.assign_range(text); });
  const double dstl_time = milliseconds([&] { ours = with_dstl(on_device); });
  const double std_time = milliseconds([&] { theirs = with_std(text); });
  if (ours != theirs) throw std::logic_error("dstl and std:: disagree");

  std::cout << std::fixed << std::setprecision(2) << "file          " << path << '\n'
            << "lines         " << ours.lines << '\n'
            << "words         " << ours.words << '\n'
            << "bytes         " << ours.bytes << '\n'
            << "longest line  " << ours.longest_line << '\n'
            << "dstl          " << dstl_time << " ms on " << dstl::device().name() << ", after "
            << copy_time << " ms to copy the text there\n"
            << "std::         " << std_time << " ms\n";
} catch (const std::exception& error) {
  std::cerr << "text_stats: " << error.what() << '\n';
  return 1;
}

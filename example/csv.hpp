#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

#include "read_file.hpp"

/// A file of comma-separated values, whose first row names the columns. A field in double quotes
/// can hold commas, line ends and doubled quotes.
class csv_table {
 public:
  explicit csv_table(const std::string& path) : path_(path) {
    std::string text = read_file(path);
    if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);  // A byte order mark is not text.
    text += '\n';
    std::vector<std::string> row(1);
    bool is_quoted = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
      const char letter = text[i];
      if (letter == '"' && is_quoted && text[i + 1] == '"') {
        row.back() += text[++i];
      } else if (letter == '"' && (is_quoted || row.back().empty())) {
        is_quoted = !is_quoted;
      } else if (letter == ',' && !is_quoted) {
        row.emplace_back();
      } else if ((letter == '\n' || letter == '\r') && !is_quoted) {
        if (row.size() > 1 || !row[0].empty()) add(row);
        row.assign(1, "");
      } else {
        row.back() += letter;
      }
    }
    if (is_quoted) throw std::runtime_error(path + " ends inside a quoted field");
  }

  [[nodiscard]] const std::vector<std::string>& column(const std::string& name) const {
    const auto found = std::find(names_.begin(), names_.end(), name);
    if (found == names_.end()) throw std::runtime_error(path_ + " has no column named " + name);
    return columns_[found - names_.begin()];
  }

 private:
  void add(const std::vector<std::string>& row) {
    if (names_.empty()) {
      names_ = row;
      return columns_.resize(row.size());
    }
    if (row.size() != names_.size())
      throw std::runtime_error("record " + std::to_string(columns_[0].size() + 1) + " of " + path_ +
                               " does not have one field for each column");
    for (std::size_t i = 0; i < row.size(); ++i) columns_[i].push_back(row[i]);
  }

  std::string path_;
  std::vector<std::string> names_;
  std::vector<std::vector<std::string>> columns_;
};

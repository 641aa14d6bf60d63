#pragma once

#include <algorithm>
#include <cctype>
#include <stdexcept>
#include <string>
#include <vector>

#include "read_file.hpp"

/// A table whose first row names the columns, in any case. Fields are separated by commas,
/// semicolons or tabs, whichever comes first in the file. A field in double quotes can hold
/// separators, line ends and doubled quotes. Spaces around a field and empty rows are ignored.
class csv_table {
 public:
  explicit csv_table(const std::string& path) : path_(path) {
    std::string text = read_file(path);
    if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);  // A byte order mark is not text.
    text += '\n';
    std::string separators = ",;\t";
    std::vector<std::string> row(1);
    bool is_quoted = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
      const char letter = text[i];
      if (letter == '"' && is_quoted && text[i + 1] == '"') {
        row.back() += text[++i];
      } else if (letter == '"' && (is_quoted || row.back().empty())) {
        is_quoted = !is_quoted;
      } else if (separators.find(letter) != std::string::npos && !is_quoted) {
        separators = letter;
        row.emplace_back();
      } else if ((letter == '\n' || letter == '\r') && !is_quoted) {
        add(row);
        row.assign(1, "");
      } else if (letter != ' ' || !row.back().empty()) {
        row.back() += letter;
      }
    }
    if (is_quoted) throw std::runtime_error(path + " ends inside a quoted field");
  }

  /// `name` must be in lower case.
  [[nodiscard]] const std::vector<std::string>& column(const std::string& name) const {
    const auto found = std::find_if(names_.begin(), names_.end(), [&](const std::string& each) {
      return std::ranges::equal(each, name, {}, [](unsigned char c) { return std::tolower(c); });
    });
    if (found == names_.end())
      throw std::runtime_error("the first row of " + path_ + " has no column named " + name);
    return columns_[found - names_.begin()];
  }

 private:
  void add(std::vector<std::string>& row) {
    for (std::string& field : row) field.erase(field.find_last_not_of(" \t") + 1);
    if (std::ranges::all_of(row, [](const std::string& field) { return field.empty(); })) return;
    if (names_.empty()) {
      names_ = row;
      return columns_.resize(row.size());
    }
    if (row.size() != names_.size())
      throw std::runtime_error("record " + std::to_string(columns_[0].size() + 1) + " of " + path_ +
                               " does not have one field for each column of the first row");
    for (std::size_t i = 0; i < row.size(); ++i) columns_[i].push_back(row[i]);
  }

  std::string path_;
  std::vector<std::string> names_;
  std::vector<std::vector<std::string>> columns_;
};

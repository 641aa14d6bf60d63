// What a test program prints. The same program is built against each library.
#pragma once

#include <sstream>
#include <string>
#include <vector>

namespace test {

/// One line for each result.
using transcript = std::vector<std::string>;

transcript with_thrust();
transcript with_dstl();

class printer {
 public:
  transcript lines;

  template <class... Values>
  void values(const char* name, const Values&... each) {
    std::ostringstream line;
    line << name << ':';
    ((line << ' ' << each), ...);
    lines.push_back(line.str());
  }

  template <class I>
  void range(const char* name, I first, I last) {
    std::ostringstream line;
    line << name << ':';
    for (; first != last; ++first) line << ' ' << *first;
    lines.push_back(line.str());
  }

  template <class Range>
  void all(const char* name, const Range& elements) {
    range(name, elements.begin(), elements.end());
  }
};

}  // namespace test

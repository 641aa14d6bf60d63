// Lists a file's most frequent words, with a hash map on the device.
//
//     example/run word_count FILE
//
// A word is any run of bytes between ASCII spaces, so UTF-8 works. Case and punctuation matter.
#include <algorithm>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>

#include <dstl/algorithm/partial_sort.hpp>
#include <dstl/iterator.hpp>
#include <dstl/string_view.hpp>
#include <dstl/unordered_map.hpp>

#include "read_file.hpp"

constexpr std::size_t most_listed = 10;

struct summary {
  std::size_t words = 0;
  std::size_t different = 0;
  std::vector<std::pair<std::string, std::size_t>> most_frequent;

  bool operator==(const summary&) const = default;
};

using entry = dstl::pair<dstl::string_view, std::size_t>;

/// Words with equal counts are ordered by their bytes.
struct more_frequent {
  DSTL_FN bool operator()(const entry& a, const entry& b) const {
    return a.second != b.second ? a.second > b.second : b.first > a.first;
  }
};

summary with_dstl(const dstl::vector<char>& text) {
  const dstl::vector<dstl::string_view> words = dstl::split(text, " \t\n\v\f\r");
  dstl::unordered_map<dstl::string_view, std::size_t> counts;
  counts.accumulate(words, dstl::constant_iterator(1));

  dstl::vector<entry> top(std::min(most_listed, counts.size()));
  dstl::partial_sort_copy(counts.entries(), top, more_frequent{});
  summary found{words.size(), counts.size(), {}};
  for (const auto& [word, count] : dstl::to_host(top))
    found.most_frequent.emplace_back(word, count);
  return found;
}

summary with_std(const std::string& text) {
  summary found;
  std::unordered_map<std::string, std::size_t> counts;
  std::istringstream in(text);
  for (std::string word; in >> word; ++found.words) ++counts[word];

  found.different = counts.size();
  found.most_frequent.resize(std::min(most_listed, counts.size()));
  std::partial_sort_copy(counts.begin(), counts.end(), found.most_frequent.begin(),
                         found.most_frequent.end(), [](const auto& a, const auto& b) {
                           return std::tie(b.second, a.first) < std::tie(a.second, b.first);
                         });
  return found;
}

int main(int argc, char** argv) try {
  if (argc != 2) throw std::invalid_argument("give one file: word_count FILE");
  std::string text = read_file(argv[1]);
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);  // A byte order mark is not text.

  const summary found = with_dstl(text);
  if (found != with_std(text)) throw std::logic_error("dstl and std:: disagree");
  std::cout << found.words << " words, " << found.different << " different\n";
  for (const auto& [word, count] : found.most_frequent)
    std::cout << std::setw(9) << count << "  " << word << '\n';
} catch (const std::exception& error) {
  std::cerr << "word_count: " << error.what() << '\n';
  return 1;
}

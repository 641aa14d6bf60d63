// Text, hash maps, and rows of different lengths.
#include <string_view>

#include <dstl/dstl.hpp>

#include "lesson.hpp"

void lesson() {
  const dstl::vector<char> text(std::string_view("the cat saw the dog and the bird"));
  const dstl::vector<dstl::string_view> words = dstl::split(text, " ");
  dstl::unordered_map<dstl::string_view, int> counts;
  counts.accumulate(words, dstl::constant_iterator(1));  // One call for all the words.
  expect(counts.size() == 6 && counts.at("the") == 3, "the map counted the words");

  dstl::ragged_vector<int> marks{{7, 5}, {}, {9, 4, 6}};
  dstl::segmented::sort(marks);
  expect(marks == dstl::ragged_vector<int>{{5, 7}, {}, {4, 6, 9}}, "each row is sorted");

  // Exercise: look up each animal's count with find_each, and write 0 for one that is missing.
  const dstl::vector<char> animals(std::string_view("dog fox cat"));
  dstl::vector<int> sightings(3);
  YOUR_ANSWER(14);
  exercise(sightings == dstl::vector<int>{1, 0, 1});
}

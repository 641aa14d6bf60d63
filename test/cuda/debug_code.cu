// Built with -G, where values live on the stack and their padding holds what was there before.
#include <string>
#include <string_view>

#include <dstl/string_view.hpp>
#include <dstl/unordered_map.hpp>

#include "support/common.hpp"

namespace test {

// An entry of this map ends in four bytes of padding.
BOOST_AUTO_TEST_CASE(padding_takes_no_part_in_a_total) {
  for (const int repeats : {1, 1000}) {
    std::string lines;
    for (int i = 0; i < repeats; ++i) lines += "the cat saw the dog and the bird ";
    const dstl::vector<char> text(std::string_view{lines});
    const dstl::vector<dstl::string_view> words = dstl::split(text, " ");
    dstl::unordered_map<dstl::string_view, int> counts;
    counts.accumulate(words, dstl::constant_iterator(1));
    BOOST_TEST(counts.size() == 6U);
    BOOST_TEST(counts.at("the") == 3 * repeats);
  }
}

}  // namespace test

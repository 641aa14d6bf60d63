#include <sstream>

#include <dstl/algorithm/remove.hpp>
#include <dstl/algorithm/sort.hpp>
#include <dstl/string_view.hpp>

#include "support/common.hpp"

namespace test {

BOOST_AUTO_TEST_SUITE(text)

using texts = std::vector<std::string>;

inline texts copies_of(const dstl::vector<dstl::string_view>& views) {
  texts copies;
  for (const dstl::string_view view : dstl::to_host(views)) copies.emplace_back(view);
  return copies;
}

inline std::string random_text(index n, std::string_view letters, unsigned seed) {
  std::string made;
  for (const int x : random_values(n, static_cast<int>(letters.size()), seed)) made += letters[x];
  return made;
}

BOOST_AUTO_TEST_CASE(split_is_as_a_loop) {
  const std::string_view separators("\r\n\0\xff\x85|", 6);
  texts inputs{"", "\n\n", "a\r\nb\r\n", "a\nb"};
  for (const index n : {1, 33, 9000})
    inputs.push_back(random_text(n, "ab\n\xff\xc3\x85|", 1) + '\0');
  for (const std::string& input : inputs) {
    texts expected(1);
    for (const char c : input) {
      separators.find(c) == std::string_view::npos ? expected.back().push_back(c)
                                                   : expected.resize(expected.size() + 1);
    }
    const dstl::vector<char> on_device(input);
    BOOST_TEST(same(copies_of(dstl::split(on_device, separators, dstl::keep_empty)), expected));
    std::erase(expected, "");
    BOOST_TEST(same(copies_of(dstl::split(on_device, separators)), expected));
  }
}

BOOST_AUTO_TEST_CASE(views_are_elements) {
  const std::string zero(1, '\0');
  const dstl::ragged_vector<char> rows(texts{"", "z", "é", zero, "za", "", "z"});
  dstl::vector<dstl::string_view> views = dstl::strings(rows);
  dstl::sort(views);
  views.erase(dstl::unique(views), views.end());
  BOOST_TEST(same(copies_of(views), {"", zero, "z", "za", "é"}));
  BOOST_CHECK(
      (dstl::ragged_vector<char>(views) == dstl::ragged_vector<char>{"", zero, "z", "za", "é"}));
}

/// Everything that two texts say of each other, as one number.
struct relate {
  DSTL_EITHER_SIDE
  template <class Text>
  DSTL_FN std::size_t operator()(const Text& a, const Text& b) const {
    const bool facts[] = {a == b,
                          a != b,
                          a<b, a <= b, a>
                              b,
                          a >= b,
                          a.starts_with(b),
                          a.ends_with(b),
                          a == "ab",
                          "b" < a,
                          a.starts_with('a'),
                          a.substr(a.size() / 2, 1) == b};
    std::size_t all = a.find(b) * 7 + a.find('b', 1);
    for (const bool fact : facts) all = all * 2 + (fact ? 1 : 0);
    return all;
  }
};

BOOST_AUTO_TEST_CASE(both_sides_agree_with_the_standard) {
  texts words;
  for (unsigned i = 0; i < 200; ++i)
    words.push_back(random_text(i * i / 7 % 5, "ab\xe9", i * 7919));
  const dstl::ragged_vector<char> rows(words);
  const dstl::vector<dstl::string_view> views = dstl::strings(rows);
  dstl::vector<std::size_t> in_kernel(words.size() - 1);
  dstl::transform(views.begin(), views.end() - 1, views.begin() + 1, in_kernel.begin(), relate{});
  for (std::size_t i = 0; i < in_kernel.size(); ++i) {
    const std::size_t expected =
        relate{}(std::string_view(words[i]), std::string_view(words[i + 1]));
    BOOST_TEST(in_kernel[i].get() == expected);
    BOOST_TEST(relate{}(views[i].get(), views[i + 1].get()) == expected);
    BOOST_CHECK(views[i].get() == words[i]);
  }
}

BOOST_AUTO_TEST_CASE(members_on_the_host) {
  const dstl::vector<char> letters(std::string_view("one two"));
  dstl::string_view view = letters;
  BOOST_CHECK_THROW(static_cast<void>(view.substr(8)), std::out_of_range);
  view.remove_prefix(1);
  view.remove_suffix(1);
  std::ostringstream out;
  out << view << view.back() << dstl::split(letters, ' ');
  BOOST_TEST(out.str() == "ne tww[one, two]");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace test

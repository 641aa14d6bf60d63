#include <dstl/algorithm/reduce.hpp>
#include <dstl/algorithm/rotate.hpp>

#include "mixed.hpp"
#include "support/common.hpp"

namespace test {
namespace {

struct local_element {
  int number;
};

}  // namespace

// Relocatable code gives such a type a visibility of its own, which must draw no warning.
BOOST_AUTO_TEST_CASE(an_unnamed_namespaces_type_makes_a_round_trip) {
  const dstl::vector<local_element> elements{{4}, {5}};
  BOOST_TEST(dstl::to_host(elements)[1].number == 5);
}

BOOST_AUTO_TEST_CASE(containers_pass_between_compilers) {
  padded theirs = grown_by_gcc({2.5, 1.5});
  const padded ours = grown({2.5, 1.5});
  BOOST_CHECK(theirs == ours);
  dstl::reverse(theirs);
  BOOST_TEST(holds(theirs, {9, 9, 1, 2, 7, 7}));
  BOOST_TEST(reduce_by_gcc(ours) == 35);
  BOOST_TEST(dstl::reduce(dstl::vector<int>(100'000, 2)) == 200'000);
}

BOOST_AUTO_TEST_CASE(so_do_maps_and_ragged_vectors) {
  const held given{{{1, 10}, {2, 20}}, {{7, 8}}};
  held copy = extended_by_gcc(given);
  BOOST_CHECK(copy.map == given.map);
  BOOST_TEST(holds(copy.rows.values(), {8, 9, 3}));
}

BOOST_AUTO_TEST_CASE(so_do_the_other_containers) {
  more_held given;
  given.map.insert(1, 10);
  given.words.insert("one", 1);
  given.text = "ab";
  const more_held copy = extended_by_gcc(given);
  BOOST_CHECK(copy.map == given.map && copy.words.at("one") == 1);
  BOOST_CHECK(copy.bits.count() == 1 && copy.text == "abab");
  BOOST_TEST(holds(copy.rows.column<0>(), {1}));
}

}  // namespace test

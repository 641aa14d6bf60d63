// The split primitive on its own. test/primitive/sort.cu covers its stable form.
#include <dstl/iterator.hpp>
#include <dstl/primitive/split.hpp>

#include "support/common.hpp"

namespace test {
namespace {

template <class Key>
struct remainder_of {
  unsigned bins;
  DSTL_FN unsigned operator()(Key key) const { return static_cast<unsigned>(key % bins); }
};

/// Splits random keys below `spread`, each with its position as its value.
template <class Key, bool WithValues>
void check_split(index n, int bins, unsigned spread) {
  std::mt19937 random(static_cast<unsigned>(n + bins));
  std::vector<Key> keys(n);
  for (Key& key : keys) key = static_cast<Key>(random() % spread);
  dstl::vector<Key> from(keys);
  dstl::vector<Key> to(n);
  dstl::vector<int> positions(dstl::views::iota(0, static_cast<int>(n)));
  dstl::vector<int> moved(n);
  dstl::vector<unsigned long long> ends(bins, 7);
  const remainder_of<Key> bin_of{static_cast<unsigned>(bins)};
  const dstl::detail::key_sources<Key*, int*> sources{from.data(), positions.data()};
  dstl::vector<Key> spare(n);
  dstl::vector<int> spare_values(n);
  if constexpr (WithValues) {
    dstl::detail::split_by_bin<Key, int>({}, {nullptr, n}, sources, {to.data(), moved.data()},
                                         {spare.data(), spare_values.data()}, bins, bin_of,
                                         ends.data());
  } else {
    dstl::detail::split_by_bin<Key, dstl::detail::no_values>(
        {}, {nullptr, n}, sources, {to.data(), nullptr}, {spare.data(), nullptr}, bins, bin_of,
        ends.data());
  }

  std::vector<unsigned long long> expected_ends(bins);
  for (const Key key : keys) ++expected_ends[bin_of(key)];
  std::partial_sum(expected_ends.begin(), expected_ends.end(), expected_ends.begin());
  BOOST_TEST(dstl::to_host(ends) == expected_ends);
  auto result = dstl::to_host(to);
  BOOST_TEST(std::ranges::is_sorted(result, {}, bin_of));
  if constexpr (WithValues) {
    auto origins = dstl::to_host(moved);
    BOOST_TEST(std::ranges::equal(result, origins, {}, {}, [&](int i) { return keys[i]; }));
    std::ranges::sort(origins);
    BOOST_TEST(origins == dstl::to_host(positions));
  }
  std::ranges::sort(result);
  std::ranges::sort(keys);
  BOOST_TEST(result == keys);
}

BOOST_AUTO_TEST_CASE(a_split_groups_every_element_by_its_bin) {
  for (const index n : {0, 1, 513, 8192, 32769}) {
    for (const int bins : {1, 7, 512, 513, 5000}) {
      BOOST_TEST_CONTEXT(n << " keys in " << bins << " bins") {
        check_split<unsigned, false>(n, bins, 1U << 30U);
        check_split<std::uint64_t, true>(n, bins, bins == 7 ? 2 : 100'000);
      }
    }
  }
}

}  // namespace
}  // namespace test

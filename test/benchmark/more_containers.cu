// Rows B1 to B3: sorted maps, bitsets and columns.
#include <thrust/execution_policy.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/remove.h>
#include <thrust/sort.h>

#include <dstl/algorithm.hpp>
#include <dstl/dynamic_bitset.hpp>
#include <dstl/flat_map.hpp>
#include <dstl/numeric.hpp>
#include <dstl/soa_vector.hpp>

#include "harness.hpp"

namespace bench {
namespace more_containers {

/// Gives each position a different number, in no order.
struct scrambled {
  DSTL_FN unsigned operator()(index i) const {
    const unsigned bits = static_cast<unsigned>(i) * 0x9e3779b1U;
    return (bits ^ bits >> 15U) * 0x85ebca6bU;
  }
};
struct random_word {
  DSTL_FN unsigned operator()(index i) const {
    return static_cast<unsigned>(dstl::detail::random_bits(1, i));
  }
};
/// Returns the key of a random one of `n` entries.
struct random_key {
  index n;
  DSTL_FN unsigned operator()(index i) const { return scrambled{}(random_word{}(i) % n); }
};

const row b1("B1", [] {
  constexpr index n = 1 << 26;
  using column = dstl::vector<unsigned, dstl::pool_allocator<unsigned>>;
  using pooled_map =
      dstl::flat_map<unsigned, unsigned, dstl::less<unsigned>, dstl::pool_allocator<unsigned>>;
  const auto all = dstl::views::iota(index{0}, n);
  const column keys = all | dstl::views::transform(scrambled{});
  const column values = all;
  column sorted_keys;
  column sorted_values;
  const auto unsort = [&] { sorted_keys = keys, sorted_values = values; };
  const peer sort{"sort_by_key",
                  seconds([&] { dstl::sort_by_key(sorted_keys, sorted_values); }, unsort)};

  pooled_map map;
  const auto is_right = [&] { return map.keys() == sorted_keys && map.values() == sorted_values; };
  report_speedup("flat_map of 2^26 pairs, pool_allocator", 0.8,
                 seconds([&] { map = pooled_map(keys, values); }, [&] { map.clear(); }), sort);
  require(is_right(), "flat_map from ranges");

  column own_keys;
  column own_values;
  report_speedup("flat_map of 2^26 pairs, from moved vectors", 0.8,
                 seconds([&] { map = pooled_map(std::move(own_keys), std::move(own_values)); },
                         [&] { map.clear(), own_keys = keys, own_values = values; }),
                 sort);
  require(is_right(), "flat_map from moved vectors");

  dstl::flat_map<unsigned, unsigned> plain;
  report_speedup("flat_map of 2^26 pairs, default allocator", 0,
                 seconds([&] { plain = {keys, values}; }, [&] { plain.clear(); }), sort);
  require(plain.values() == sorted_values, "flat_map with the default allocator");

  const column sought = all | dstl::views::transform(random_key{n});
  column found(n);
  column places(n);
  report_speedup(
      "find_each of 2^26 in a flat_map of 2^26", 0.9,
      seconds([&] { map.find_each(sought, found, 0U); }),
      {"lower_bound_each", seconds([&] { dstl::lower_bound_each(sorted_keys, sought, places); })});
  require(dstl::equal(found, dstl::permutation_iterator(sorted_values.begin(), places.begin())),
          "find_each");
});

struct is_multiple {
  index of;
  DSTL_FN bool operator()(index i) const { return i % of == 0; }
};

const row b2("B2", [] {
  constexpr index n = index{1} << 33;
  const auto all = dstl::views::iota(index{0}, n);
  dstl::dynamic_bitset threes(all | dstl::views::transform(is_multiple{3}));
  const dstl::dynamic_bitset fives(all | dstl::views::transform(is_multiple{5}));
  std::size_t count = 0;
  report_bandwidth("count of 2^33 bits", gibibyte, 90, seconds([&] { count = threes.count(); }));
  require(count == (n + 2) / 3, "count");
  report_bandwidth("&= of 2^33 bits", 3.0 * gibibyte, 90, seconds([&] { threes &= fives; }));
  require(threes.count() == (n + 14) / 15, "&=");
});

using table = dstl::soa_vector<unsigned, float, float, float, float, float, float, int>;

struct has_odd_key {
  DSTL_FN bool operator()(const table::value_type& row) const { return dstl::get<0>(row) % 2 != 0; }
};
struct has_odd_thrust_key {
  template <class Row>
  DSTL_FN bool operator()(const Row& row) const {
    return cuda::std::get<0>(row) % 2 != 0;
  }
};

template <std::size_t... Columns>
auto thrust_zip(table& rows) {
  return thrust::make_zip_iterator(rows.column<Columns>().data()...);
}
template <std::size_t... Columns>
void randomise_columns(table& rows) {
  (randomise(rows.column<Columns>(), Columns), ...);
}

const row b3("B3", [] {
  constexpr index n = 1 << 24;
  table given(n, dstl::no_init);
  dstl::transform(dstl::views::iota(index{0}, n), given.column<0>(), random_word{});
  randomise_columns<1, 2, 3, 4, 5, 6, 7>(given);
  table ours = given;
  table theirs = given;
  const auto reset_ours = [&] { ours = given; };
  const auto reset_theirs = [&] { theirs = given; };

  index kept = 0;
  const auto remove = [&] {
    const auto first = thrust_zip<0, 1, 2, 3, 4, 5, 6, 7>(theirs);
    kept = thrust::remove_if(thrust::device, first, first + n, has_odd_thrust_key{}) - first;
  };
  report_speedup("erase_if of half of 2^24 rows of 8 columns", 1.5,
                 seconds([&] { dstl::erase_if(ours, has_odd_key{}); }, reset_ours),
                 thrust_takes(remove, reset_theirs));
  theirs.resize(kept);
  require(ours == theirs, "erase_if");

  const auto sort = [&] {
    unsigned* const keys = theirs.column<0>().data();
    thrust::stable_sort_by_key(thrust::device, keys, keys + n,
                               thrust_zip<1, 2, 3, 4, 5, 6, 7>(theirs));
  };
  report_speedup("sort_by of 2^24 rows of 8 columns", 1.5,
                 seconds([&] { ours.sort_by<0>(); }, reset_ours), thrust_takes(sort, reset_theirs));
  require(ours == theirs, "sort_by");
});

}  // namespace more_containers
}  // namespace bench

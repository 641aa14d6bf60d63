// Calls whose comparison is no order. Each keeps every element, touches nothing else, and ends.
#include <dstl/algorithm/heap.hpp>
#include <dstl/algorithm/merge.hpp>
#include <dstl/algorithm/partial_sort.hpp>
#include <dstl/algorithm/permutation.hpp>
#include <dstl/algorithm/set.hpp>

#include "property/harness.hpp"

namespace test::no_order {

/// A test that the statements leave what `Expected` does, once `How` has settled both.
#define WITH_NO_ORDER(name, Expected, How, ...)                               \
  struct name##_by_dstl {                                                     \
    RUN_ON_ANY_EXECUTOR(void) { __VA_ARGS__; }                                \
  };                                                                          \
  BOOST_AUTO_TEST_CASE(name##_survives_no_order) {                            \
    check_property<Expected, name##_by_dstl, How, sample_for("no " #name)>(); \
  }

struct nothing {
  static void run(const auto& /*ranges*/) {}
};
struct in_any_order : plain {
  static void settle(const auto& r, outcome /*none*/) {
    std::sort(r.a, r.a_end, by_bits);
    std::sort(r.out, r.out_end, by_bits);
  }
};

WITH_NO_ORDER(sorts, nothing, in_any_order, dstl::sort(executor..., r.a, r.a_end, r.no_order()),
              dstl::stable_sort(executor..., r.a, r.a_end, r.no_order()))
WITH_NO_ORDER(selections, nothing, in_any_order,
              dstl::nth_element(executor..., r.a, r.middle, r.a_end, r.no_order()),
              dstl::partial_sort(executor..., r.a, r.middle, r.a_end, r.no_order()))
WITH_NO_ORDER(heaps_and_permutations, nothing, in_any_order,
              dstl::make_heap(executor..., r.a, r.a_end, r.no_order()),
              dstl::push_heap(executor..., r.a, r.a_end + (r.n == 0), r.no_order()),
              dstl::pop_heap(executor..., r.a, r.a_end + (r.n == 0), r.no_order()),
              dstl::next_permutation(executor..., r.a, r.a_end, r.no_order()))

struct both_copied {
  static void run(const auto& r) { std::copy(r.b, r.b_end, std::copy(r.a, r.a_end, r.out)); }
};
WITH_NO_ORDER(merges, both_copied, in_any_order,
              dstl::merge(executor..., r.a, r.a_end, r.b, r.b_end, r.out, r.no_order()),
              dstl::inplace_merge(executor..., r.a, r.middle, r.a_end, r.no_order()))

/// Anything may be written, but only within the most that the call can write.
struct within_a_third : plain {
  static void settle(const auto& r, outcome /*none*/) { std::fill_n(r.out, r.n / 3, r.out[-1]); }
};
WITH_NO_ORDER(set_intersection, nothing, within_a_third,
              dstl::set_intersection(executor..., r.a, r.middle, r.b, r.b_end, r.out, r.no_order()))

struct different_positions : plain {
  static constexpr bool is_for_ints = true;
  static void settle(const auto& r, outcome /*none*/) {
    const index count = r.n / 3;
    const auto places = r.out + count;
    if (count > 0 && places[0] != -1) {
      for (index i = 0; i < count; ++i) {
        if (places[i] < 0 || places[i] >= r.n || r.out[i] != r.a[places[i]])
          throw std::logic_error("a position is not that of its value");
      }
      std::sort(places, places + count);
      if (std::adjacent_find(places, places + count) != places + count)
        throw std::logic_error("a position repeats");
    }
    std::fill_n(r.out, 2 * count, -1);
  }
};
struct marked_as_expected {
  static void run(const auto& r) { std::fill_n(r.out, r.n / 3 * 2, -1); }
};
WITH_NO_ORDER(top_k, marked_as_expected, different_positions,
              dstl::top_k(executor..., r.a, r.a_end, r.out, r.out + r.n / 3, r.out + r.n / 3,
                          r.no_order()))

}  // namespace test::no_order

#include <dstl/algorithm/heap.hpp>
#include <dstl/algorithm/is_sorted.hpp>
#include <dstl/algorithm/partial_sort.hpp>
#include <dstl/algorithm/permutation.hpp>
#include <dstl/algorithm/sort.hpp>

#include "property/harness.hpp"

namespace test {

struct mostly_sorted : sortable {
  static void prepare(const auto& r) {
    std::stable_sort(r.a, r.a_end - r.n % 2 * (r.n / 4), nans_at_ends{});
  }
};
struct mostly_by_tens : plain {
  static void prepare(const auto& r) {
    std::stable_sort(r.a, r.a_end - r.n % 2 * (r.n / 4), r.sort_order());
  }
};
struct with_sorted_tail : sortable {
  static void prepare(const auto& r) {
    std::stable_sort(r.middle, r.a_end, nans_at_ends{});
    if (r.n % 2 != 0) std::reverse(r.middle, r.a_end);
  }
};
struct around_middle : sortable {
  static void settle(const auto& r, outcome /*none*/) {
    std::stable_sort(r.a, r.middle, nans_at_ends{});
    if (r.n > 0) std::stable_sort(r.middle + 1, r.a_end, nans_at_ends{});
  }
};
struct before_middle : sortable {
  static void settle(const auto& r, outcome /*none*/) {
    std::stable_sort(r.middle, r.a_end, nans_at_ends{});
  }
};
struct a_heap : sortable {
  static void prepare(const auto& r) { std::make_heap(r.a, r.a_end, nans_at_ends{}); }
};
struct nearly_a_heap : sortable {
  static void prepare(const auto& r) {
    std::make_heap(r.a, r.a_end - std::min<index>(r.n, 1), nans_at_ends{});
  }
};
template <class How, index Popped>
struct to_any_heap : How {
  static void settle(const auto& r, outcome /*none*/) {
    const auto end = r.a_end - std::min(r.n, Popped);
    if (!std::is_heap(r.a, end, nans_at_ends{})) throw std::logic_error("the result is not a heap");
    std::stable_sort(r.a, end, nans_at_ends{});
  }
};
using made_a_heap = to_any_heap<sortable, 0>;
using to_a_smaller_heap = to_any_heap<a_heap, 1>;

AS_STD_WITH_NANS(sort, all, sortable, r.a, r.a_end)
ALSO_AS_STD(sort_descending, sort, ordered, r.a, r.a_end, std::greater<>{})
AS_STD_ON_ALL_LAYOUTS(stable_sort, plain, r.a, r.a_end, r.sort_order())
AS_STD_WITH_NANS(is_sorted, dense, mostly_sorted, r.a, r.a_end)
AS_STD(is_sorted_until, mostly_by_tens, r.a, r.a_end, r.by_tens())
AS_STD_WITH_NANS(next_permutation, dense, with_sorted_tail, r.a, r.a_end)
AS_STD_WITH_NANS(prev_permutation, dense, with_sorted_tail, r.a, r.a_end)

AS_STD_WITH_NANS(nth_element, all, around_middle, r.a, r.middle, r.a_end)
AS_STD_WITH_NANS(partial_sort, dense, before_middle, r.a, r.middle, r.a_end)
AS_STD_WITH_NANS(partial_sort_copy, dense, read_back<to_out<sortable>>, r.a, r.a_end, r.out,
                 r.out + (r.n / 4 + r.n % 3))
AS_STD_WITH_NANS(make_heap, dense, made_a_heap, r.a, r.a_end)
AS_STD_WITH_NANS(push_heap, dense, nearly_a_heap, r.a, r.a_end + (r.n == 0 ? 1 : 0))
AS_STD_WITH_NANS(pop_heap, dense, to_a_smaller_heap, r.a, r.a_end + (r.n == 0 ? 1 : 0))
AS_STD_WITH_NANS(sort_heap, dense, a_heap, r.a, r.a_end)
AS_STD_WITH_NANS(is_heap, dense, nearly_a_heap, r.a, r.a_end)
AS_STD_WITH_NANS(is_heap_until, dense, nearly_a_heap, r.a, r.a_end)

struct pairs_by_std {
  static void run(const auto& r) {
    std::vector<std::pair<decltype(r.value), decltype(r.value)>> pairs;
    pairs.reserve(r.n);
    for (index i = 0; i < r.n; ++i) pairs.emplace_back(r.a[i], r.b[i]);
    std::stable_sort(pairs.begin(), pairs.end(),
                     [](auto x, auto y) { return nans_at_ends{}(x.first, y.first); });
    for (index i = 0; i < r.n; ++i) std::tie(r.a[i], r.b[i]) = pairs[i];
  }
};
struct pairs_by_dstl {
  RUN_ON_ANY_EXECUTOR(void) { dstl::stable_sort_by_key(executor..., r.a, r.a_end, r.b); }
};
BOOST_AUTO_TEST_CASE(stable_sort_by_key_moves_values_with_keys) {
  check_property<pairs_by_std, pairs_by_dstl, sortable, sample_for("stable_sort_by_key")>();
}

struct zip_by_std {
  static void run(const auto& r) {
    auto by_second = r;
    std::swap(by_second.a, by_second.b);
    pairs_by_std::run(by_second);
    pairs_by_std::run(r);
  }
};
struct zip_by_dstl {
  RUN_ON_ANY_EXECUTOR(void) {
    const dstl::zip_iterator both(r.a, r.b);
    dstl::sort(executor..., both, both + r.n);
  }
};
BOOST_AUTO_TEST_CASE(a_zip_orders_nans_in_each_member) {
  constexpr std::size_t floats = 3 + 6 * DSTL_TEST_ROTATION;
  check_property<zip_by_std, zip_by_dstl, sortable, floats>();
}

}  // namespace test

#include <dstl/algorithm/heap.hpp>
#include <dstl/algorithm/partial_sort.hpp>
#include <dstl/algorithm/permutation.hpp>
#include <dstl/algorithm/sort.hpp>

#include "property/harness.hpp"

namespace test {

struct mostly_sorted : ordered {
  static void prepare(const auto& r) { std::stable_sort(r.a, r.a_end - r.n % 2 * (r.n / 4)); }
};
struct mostly_by_tens : plain {
  static void prepare(const auto& r) {
    std::stable_sort(r.a, r.a_end - r.n % 2 * (r.n / 4), r.sort_order());
  }
};
struct with_sorted_tail : ordered {
  static void prepare(const auto& r) {
    std::stable_sort(r.middle, r.a_end);
    if (r.n % 2 != 0) std::reverse(r.middle, r.a_end);
  }
};
struct around_middle : ordered {
  static void settle(const auto& r, outcome /*none*/) {
    std::stable_sort(r.a, r.middle);
    if (r.n > 0) std::stable_sort(r.middle + 1, r.a_end);
  }
};
struct before_middle : ordered {
  static void settle(const auto& r, outcome /*none*/) { std::stable_sort(r.middle, r.a_end); }
};
struct a_heap : ordered {
  static void prepare(const auto& r) { std::make_heap(r.a, r.a_end); }
};
struct nearly_a_heap : ordered {
  static void prepare(const auto& r) { std::make_heap(r.a, r.a_end - std::min<index>(r.n, 1)); }
};
template <class How, index Popped>
struct to_any_heap : How {
  static void settle(const auto& r, outcome /*none*/) {
    const auto end = r.a_end - std::min(r.n, Popped);
    if (!std::is_heap(r.a, end)) throw std::logic_error("the result is not a heap");
    std::stable_sort(r.a, end);
  }
};
using made_a_heap = to_any_heap<ordered, 0>;
using to_a_smaller_heap = to_any_heap<a_heap, 1>;

AS_STD_ON_ALL_LAYOUTS(sort, ordered, r.a, r.a_end)
ALSO_AS_STD(sort_descending, sort, ordered, r.a, r.a_end, std::greater<>{})
AS_STD_ON_ALL_LAYOUTS(stable_sort, plain, r.a, r.a_end, r.sort_order())
AS_STD(is_sorted, mostly_sorted, r.a, r.a_end)
AS_STD(is_sorted_until, mostly_by_tens, r.a, r.a_end, r.by_tens())
AS_STD(next_permutation, with_sorted_tail, r.a, r.a_end)
AS_STD(prev_permutation, with_sorted_tail, r.a, r.a_end)

AS_STD_ON_ALL_LAYOUTS(nth_element, around_middle, r.a, r.middle, r.a_end)
AS_STD(partial_sort, before_middle, r.a, r.middle, r.a_end)
AS_STD(partial_sort_copy, to_out<ordered>, r.a, r.a_end, r.out, r.out + (r.n / 4 + r.n % 3))
AS_STD(make_heap, made_a_heap, r.a, r.a_end)
AS_STD(push_heap, nearly_a_heap, r.a, r.a_end + (r.n == 0 ? 1 : 0))
AS_STD(pop_heap, to_a_smaller_heap, r.a, r.a_end + (r.n == 0 ? 1 : 0))
AS_STD(sort_heap, a_heap, r.a, r.a_end)
AS_STD(is_heap, nearly_a_heap, r.a, r.a_end)
AS_STD(is_heap_until, nearly_a_heap, r.a, r.a_end)

struct pairs_by_std {
  static void run(const auto& r) {
    std::vector<std::pair<decltype(r.value), decltype(r.value)>> pairs;
    pairs.reserve(r.n);
    for (index i = 0; i < r.n; ++i) pairs.emplace_back(r.a[i], r.b[i]);
    std::stable_sort(pairs.begin(), pairs.end(), [](auto x, auto y) { return x.first < y.first; });
    for (index i = 0; i < r.n; ++i) std::tie(r.a[i], r.b[i]) = pairs[i];
  }
};
struct pairs_by_dstl {
  RUN_ON_ANY_EXECUTOR(void) { dstl::stable_sort_by_key(executor..., r.a, r.a_end, r.b); }
};
BOOST_AUTO_TEST_CASE(stable_sort_by_key_moves_values_with_keys) {
  check_property<pairs_by_std, pairs_by_dstl, ordered, sample_for("stable_sort_by_key")>();
}

}  // namespace test

#include <span>

#include <dstl/algorithm/heap.hpp>
#include <dstl/algorithm/partial_sort.hpp>
#include <dstl/execution/hash.hpp>

#include "support/compare_with_std.hpp"

namespace test {

inline void sort_around_middle(const host_ranges& r, outcome /*none*/) {
  std::sort(r.a, r.middle);
  if (r.n > 0) std::sort(r.middle + 1, r.a_end);
}
inline void sort_after_middle(const host_ranges& r, outcome /*none*/) {
  std::sort(r.middle, r.a_end);
}
constexpr options around_middle{.settle = sort_around_middle};
constexpr options before_middle{.settle = sort_after_middle};

inline void heap_all(const host_ranges& r) { std::make_heap(r.a, r.a_end); }
inline void heap_but_last(const host_ranges& r) {
  std::make_heap(r.a, r.a_end - std::min<index>(r.n, 1));
}
inline void check_heap(const host_ranges& r, outcome /*none*/) {
  BOOST_TEST(std::is_heap(r.a, r.a_end));
  std::sort(r.a, r.a_end);
}
inline void check_popped(const host_ranges& r, outcome none) {
  check_heap({r.arena, std::max<index>(r.n - 1, 0)}, none);
}
constexpr options a_heap{.prepare = heap_all};
constexpr options to_any_heap{.settle = check_heap};
constexpr options nearly_a_heap{.prepare = heap_but_last};
constexpr options to_a_smaller_heap{.prepare = heap_all, .settle = check_popped};

AS_STD_ON_ALL_LAYOUTS(nth_element, around_middle, r.a, r.middle, r.a_end)
AS_STD(partial_sort, before_middle, r.a, r.middle, r.a_end)
AS_STD(partial_sort_copy, plain, r.a, r.a_end, r.out, r.out + (r.n / 4 + r.n % 3))
AS_STD(make_heap, to_any_heap, r.a, r.a_end)
AS_STD(push_heap, nearly_a_heap, r.a, r.a_end + (r.n == 0 ? 1 : 0))
AS_STD(pop_heap, to_a_smaller_heap, r.a, r.a_end + (r.n == 0 ? 1 : 0))
AS_STD(sort_heap, a_heap, r.a, r.a_end)
AS_STD(is_heap, nearly_a_heap, r.a, r.a_end)
AS_STD(is_heap_until, nearly_a_heap, r.a, r.a_end)

BOOST_AUTO_TEST_CASE(selection_from_a_large_range) {
  // The GPU samples only ranges this long.
  constexpr index n = dstl::is_host_backend ? 100'003 : 9'000'003;
  const auto fingerprint = [](const std::vector<int>& values) {
    return std::transform_reduce(values.begin(), values.end(), std::uint64_t{0}, std::plus<>{},
                                 [](int x) { return dstl::detail::random_bits(1, x); });
  };
  for (const int limit : {1, 3, 2'000'000'000}) {
    const std::vector<int> input = random_values(n, limit);
    const std::uint64_t expected = fingerprint(input);
    for (const index nth : {index{0}, index{1000}, n / 2, n - 1}) {
      if (is_small_run() && (nth != n / 2 || limit < 4)) continue;
      dstl::vector<int> v = input;
      dstl::nth_element(v, v.begin() + nth);
      const std::vector<int> result = dstl::to_host(v);
      BOOST_TEST(std::ranges::max(std::span(result).first(nth + 1)) == result[nth]);
      BOOST_TEST(std::ranges::min(std::span(result).subspan(nth)) == result[nth]);
      BOOST_TEST(fingerprint(result) == expected);
    }
  }
}

}  // namespace test

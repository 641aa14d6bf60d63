#include <dstl/algorithm/compare.hpp>
#include <dstl/algorithm/count.hpp>
#include <dstl/algorithm/find.hpp>
#include <dstl/algorithm/min_max.hpp>
#include <dstl/algorithm/permutation.hpp>
#include <dstl/algorithm/search.hpp>

#include "property/harness.hpp"

namespace test {

/// Equal, or for an odd size all but near the end.
struct alike : ordered {
  static void prepare(const auto& r) {
    std::copy(r.a, r.a_end, r.b);
    if (r.n % 2 != 0) r.b[r.n - 1 - r.n / 9] = r.value;
  }
};
struct permuted : alike {
  static constexpr index largest = 1024;
  static void prepare(const auto& r) {
    alike::prepare(r);
    std::reverse(r.b, r.b_end);
  }
};
struct large_keys_last : plain {
  static void prepare(const auto& r) { std::partition(r.a, r.a_end, std::not_fn(r.is_large())); }
};

AS_STD_ON_ALL_LAYOUTS(find, plain, r.a, r.a_end, r.value)
AS_STD(find_if, large_keys_last, r.a, r.a_end, r.is_large())
AS_STD(find_if_not, plain, r.a, r.a_end, r.is_odd())
AS_STD(all_of, plain, r.a, r.a_end, r.is_odd())
AS_STD(any_of, plain, r.a, r.a_end, r.is_large())
AS_STD(none_of, plain, r.a, r.a_end, r.is_large())
AS_STD(adjacent_find, plain, r.a, r.a_end)
AS_STD(count, plain, r.a, r.a_end, r.value)
AS_STD_ON_ALL_LAYOUTS(count_if, plain, r.a, r.a_end, r.is_odd())
AS_STD(search, plain, r.a, r.a_end, r.b, r.b + r.n % 4, r.same_tens())
AS_STD(find_end, plain, r.a, r.a_end, r.b, r.b + r.n % 4, r.same_tens())
AS_STD(search_n, plain, r.a, r.a_end, r.n % 4, r.value, r.same_value())
AS_STD(find_first_of, plain, r.a, r.a_end, r.b, r.b + r.n % 4)

AS_STD(min_element, plain, r.a, r.a_end)
AS_STD_ON_ALL_LAYOUTS(max_element, plain, r.a, r.a_end, r.by_tens())
AS_STD(minmax_element, ordered, r.a, r.a_end)

AS_STD_ON_ALL_LAYOUTS(equal, alike, r.a, r.a_end, r.b)
ALSO_AS_STD(equal_of_two_lengths, equal, alike, r.a, r.a_end, r.b, r.b_end + 1)
AS_STD(mismatch, alike, r.a, r.a_end, r.b, r.b_end, r.same_tens())
AS_STD(lexicographical_compare, alike, r.a, r.a_end, r.b, r.b_end + r.n % 3)
AS_STD(is_permutation, permuted, r.a, r.a_end, r.b)
ALSO_AS_STD(is_permutation_by_counting, is_permutation, permuted, r.a, r.a_end, r.b, r.b_end,
            r.same_value())

}  // namespace test

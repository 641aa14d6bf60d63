#include <dstl/algorithm/binary_search.hpp>
#include <dstl/algorithm/merge.hpp>
#include <dstl/algorithm/set.hpp>

#include "property/harness.hpp"

namespace test {

/// In order of tens alone, so that equivalent elements can be told apart.
struct with_ties : plain {
  static void prepare(const auto& r) {
    std::stable_sort(r.a, r.a_end, r.sort_order());
    std::stable_sort(r.b, r.b_end, r.sort_order());
  }
};
struct in_two_runs : plain {
  static void prepare(const auto& r) {
    std::stable_sort(r.a, r.middle, r.sort_order());
    std::stable_sort(r.middle, r.a_end, r.sort_order());
  }
};
struct some_subsets : sortable {
  static void prepare(const auto& r) {
    std::copy(r.a + r.n % 2, r.a_end, r.b + r.n % 2);
    std::stable_sort(r.a, r.a_end, nans_at_ends{});
    std::stable_sort(r.b, r.b + r.n / 2, nans_at_ends{});
  }
};
struct partitioned : plain {
  static void prepare(const auto& r) { std::partition(r.a, r.a_end, r.is_odd()); }
};

AS_STD_ON_ALL_LAYOUTS(merge, to_out<with_ties>, r.a, r.a_end, r.b, r.b + r.n / 2, r.out,
                      r.by_tens())
AS_STD_ON_ALL_LAYOUTS(inplace_merge, in_two_runs, r.a, r.middle, r.a_end, r.sort_order())
AS_STD_WITH_NANS(includes, dense, some_subsets, r.a, r.a_end, r.b, r.b + r.n / 2)
AS_STD(set_union, to_out<with_ties>, r.a, r.a_end, r.b, r.b_end, r.out, r.by_tens())
AS_STD(set_intersection, to_out<with_ties>, r.middle, r.a_end, r.b, r.b_end, r.out, r.by_tens())
AS_STD_WITH_NANS(set_difference, dense, to_out<sorted>, r.a, r.a_end, r.b, r.b_end, r.out)
AS_STD(set_symmetric_difference, to_out<with_ties>, r.a, r.a_end, r.b, r.b + r.n / 2, r.out,
       r.by_tens())
AS_STD_WITH_NANS(lower_bound, dense, sorted, r.a, r.a_end, r.value)
AS_STD_WITH_NANS(upper_bound, dense, sorted, r.a, r.a_end, r.value)
AS_STD(equal_range, with_ties, r.a, r.a_end, r.value, r.sort_order())
AS_STD_WITH_NANS(binary_search, dense, sorted, r.a, r.a_end, r.value)
AS_STD(partition_point, partitioned, r.a, r.a_end, r.is_odd())

}  // namespace test

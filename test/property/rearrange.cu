#include <dstl/algorithm/gather.hpp>
#include <dstl/algorithm/partition.hpp>
#include <dstl/algorithm/remove.hpp>
#include <dstl/algorithm/rotate.hpp>
#include <dstl/algorithm/shuffle.hpp>

#include "property/harness.hpp"

namespace test {

struct up_to_the_end : plain {
  static void settle(const auto& r, outcome end) {
    std::fill(r.arena + end.first, r.a_end, r.value);
  }
};
struct from_the_beginning : plain {
  static void settle(const auto& r, outcome begin) {
    std::fill(r.a, r.arena + begin.first, r.value);
  }
};
struct parts_in_any_order : plain {
  static void settle(const auto& r, outcome split) {
    std::stable_sort(r.a, r.arena + split.first, by_bits);
    std::stable_sort(r.arena + split.first, r.a_end, by_bits);
  }
};
struct in_any_order : plain {
  static void settle(const auto& r, outcome /*none*/) { std::stable_sort(r.a, r.a_end, by_bits); }
};
struct some_partitioned : plain {
  static void prepare(const auto& r) {
    std::partition(r.a + r.n % 2 * (r.n / 2), r.a_end, r.is_odd());
  }
};
struct any_subsequence : ordered {
  static void settle(const auto& r, outcome end) {
    auto rest = r.a;
    for (auto chosen = r.out; chosen != r.out_arena + end.first; *chosen++ = r.value) {
      rest = std::find(rest, r.a_end, *chosen);
      if (rest++ == r.a_end) throw std::logic_error("the sample is not a subsequence");
    }
  }
};

AS_STD_ON_ALL_LAYOUTS(copy_if, to_out<>, r.a, r.a_end, r.out, r.is_odd())
AS_STD(remove, up_to_the_end, r.a, r.a_end, r.value)
AS_STD(remove_if, up_to_the_end, r.a, r.a_end, r.is_odd())
AS_STD(remove_copy, to_out<>, r.a, r.a_end, r.out, r.value)
AS_STD(remove_copy_if, to_out<>, r.a, r.a_end, r.out, r.is_odd())
AS_STD_ON_ALL_LAYOUTS(unique, up_to_the_end, r.a, r.a_end, r.same_value())
AS_STD(unique_copy, read_back<to_out<sorted>>, r.a, r.a_end, r.out)
AS_STD_ON_ALL_LAYOUTS(partition, parts_in_any_order, r.a, r.a_end, r.is_odd())
AS_STD(stable_partition, plain, r.a, r.a_end, r.is_odd())
AS_STD(partition_copy, to_out<>, r.a, r.a_end, r.out, r.out + r.n, r.is_odd())
AS_STD(is_partitioned, some_partitioned, r.a, r.a_end, r.is_odd())

AS_STD_ON_ALL_LAYOUTS(reverse, plain, r.a, r.a_end)
AS_STD(reverse_copy, to_out<>, r.a, r.a_end, r.out)
AS_STD_ON_ALL_LAYOUTS(rotate, plain, r.a, r.middle, r.a_end)
AS_STD(rotate_copy, to_out<>, r.a, r.middle, r.a_end, r.out)
AS_STD_ON_ALL_LAYOUTS(shift_left, up_to_the_end, r.a, r.a_end, r.n % 5)
AS_STD(shift_right, from_the_beginning, r.a, r.a_end, r.n % 5)
AS_STD(swap_ranges, plain, r.a, r.a_end, r.b)
AS_STD(shuffle, in_any_order, r.a, r.a_end, dstl::random_engine(3))
AS_STD(sample, read_back<any_subsequence>, r.a, r.a_end, r.out, r.n / 3 + 2, dstl::random_engine(3))

struct with_a_permutation : plain {
  static constexpr bool is_for_ints = true;
  static constexpr index largest = 4097;
  static void prepare(const auto& r) {
    std::iota(r.b, r.b_end, 0);
    std::shuffle(r.b, r.b_end, std::minstd_rand(7));
  }
};
struct permute_by_loop {
  static void run(const auto& r) {
    for (index i = 0; i < r.n; ++i) {
      r.out[i] = r.a[r.b[i]];
      r.out[r.n + r.b[i]] = static_cast<int>(i);
    }
    const std::vector<int> before(r.a, r.a_end);
    for (index i = 0; i < r.n; ++i) r.a[r.b[i]] = before[i];
  }
};
struct permute_by_dstl {
  RUN_ON_ANY_EXECUTOR(void) {
    dstl::gather(executor..., r.b, r.b_end, r.a, r.out);
    dstl::invert_permutation(executor..., r.b, r.b_end, r.out + r.n);
    dstl::scatter(executor..., r.out, r.out + r.n, r.b, r.a);
    dstl::unpermute(executor..., r.a, r.a_end, r.b, dstl::no_check);
    dstl::permute(executor..., r.a, r.a_end, r.b, dstl::no_check);
    dstl::permute(executor..., r.a, r.a_end, r.b);
  }
};
BOOST_AUTO_TEST_CASE(gathers_and_permutations_agree_with_plain_loops) {
  check_property<permute_by_loop, permute_by_dstl, with_a_permutation, sample_for("permute")>();
}

}  // namespace test

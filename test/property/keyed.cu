// The algorithms that `std` lacks, against plain loops.
#include <dstl/algorithm/binary_search.hpp>
#include <dstl/algorithm/by_key.hpp>
#include <dstl/algorithm/masked.hpp>
#include <dstl/algorithm/partial_sort.hpp>
#include <dstl/algorithm/scan_by_key.hpp>
#include <dstl/algorithm/scatter_reduce.hpp>

#include "property/harness.hpp"

namespace test::keyed {

/// A test that `dstl::algorithm(arguments...)` does what the function body after it does.
#define AS_LOOP(algorithm, how, result, ...)                                                 \
  struct algorithm##_by_loop {                                                               \
    template <class Ranges>                                                                  \
    static result run(const Ranges& r);                                                      \
  };                                                                                         \
  struct algorithm##_by_dstl {                                                               \
    RUN_ON_ANY_EXECUTOR(auto) { return dstl::algorithm(executor..., __VA_ARGS__); }          \
  };                                                                                         \
  BOOST_AUTO_TEST_CASE(algorithm##_is_as_a_loop) {                                           \
    check_property<algorithm##_by_loop, algorithm##_by_dstl, how, sample_for(#algorithm)>(); \
  }                                                                                          \
  template <class Ranges>                                                                    \
  result algorithm##_by_loop::run(const Ranges& r)

template <class Ranges>
using one_end = decltype(Ranges::out);
template <class Ranges>
using two_ends = std::pair<one_end<Ranges>, one_end<Ranges>>;
template <class Ranges>
using new_ends = std::pair<decltype(Ranges::a), decltype(Ranges::a)>;

struct in_runs : plain {
  static void prepare(const auto& r) { std::stable_sort(r.a, r.middle, by_bits); }
};
struct by_tens : plain {
  static void prepare(const auto& r) { std::stable_sort(r.a, r.a_end, r.sort_order()); }
};
struct two_sorted_halves : plain {
  static void prepare(const auto& r) {
    std::stable_sort(r.a, r.middle, r.sort_order());
    std::stable_sort(r.middle, r.a_end, r.sort_order());
  }
};
template <class How>
struct of_ints : How {
  static constexpr bool is_for_ints = true;
};

bool starts_run(const auto& r, index i) { return i == 0 || !r.same_value()(r.a[i - 1], r.a[i]); }

AS_LOOP(inclusive_scan_by_key, to_out<in_runs>, one_end<Ranges>, r.a, r.a_end, r.b, r.out,
        r.same_value(), r.last_marked()) {
  auto total = r.value;
  for (index i = 0; i < r.n; ++i)
    r.out[i] = total = starts_run(r, i) ? r.b[i] : r.last_marked()(total, r.b[i]);
  return r.out + r.n;
}

AS_LOOP(exclusive_scan_by_key, to_out<in_runs>, one_end<Ranges>, r.a, r.a_end, r.b, r.out, r.value,
        r.same_value(), r.last_marked()) {
  auto total = r.value;
  for (index i = 0; i < r.n; ++i)
    r.out[i] = total = starts_run(r, i) ? r.value : r.last_marked()(total, r.b[i - 1]);
  return r.out + r.n;
}

AS_LOOP(unique_by_key_copy, to_out<in_runs>, two_ends<Ranges>, r.a, r.a_end, r.b, r.out,
        r.out + r.n, r.same_value()) {
  index kept = 0;
  for (index i = 0; i < r.n; ++i) {
    if (!starts_run(r, i)) continue;
    r.out[kept] = r.a[i];
    r.out[r.n + kept++] = r.b[i];
  }
  return {r.out + kept, r.out + r.n + kept};
}

AS_LOOP(unique_by_key, in_runs, new_ends<Ranges>, r.a, r.a_end, r.b, r.same_value()) {
  index kept = 0;
  for (index i = 0; i < r.n; ++i) {
    if (!starts_run(r, i)) continue;
    r.a[kept] = r.a[i];
    r.b[kept++] = r.b[i];
  }
  return {r.a + kept, r.b + kept};
}

AS_LOOP(merge_by_key, to_out<two_sorted_halves>, two_ends<Ranges>, r.a, r.middle, r.middle, r.a_end,
        r.b, r.b + r.n / 3, r.out, r.out + r.n, r.sort_order()) {
  for (index i = 0, left = 0, right = r.n / 3; i < r.n; ++i) {
    const bool is_right = left == r.n / 3 || (right < r.n && r.sort_order()(r.a[right], r.a[left]));
    const index from = is_right ? right++ : left++;
    r.out[i] = r.a[from];
    r.out[r.n + i] = r.b[from];
  }
  return {r.out + r.n, r.out_end};
}

AS_LOOP(lower_bound_each, to_out<of_ints<by_tens>>, one_end<Ranges>, r.a, r.a_end, r.b, r.b_end,
        r.out, r.by_tens()) {
  for (index i = 0; i < r.n; ++i)
    r.out[i] = std::lower_bound(r.a, r.a_end, r.b[i], r.sort_order()) - r.a;
  return r.out + r.n;
}

#define ODD_IN(first) dstl::make_transform_iterator(first, r.is_odd())

AS_LOOP(copy_where, to_out<>, one_end<Ranges>, r.a, r.a_end, ODD_IN(r.b), r.out) {
  auto out = r.out;
  for (index i = 0; i < r.n; ++i) {
    if (r.is_odd()(r.b[i])) *out++ = r.a[i];
  }
  return out;
}

AS_LOOP(transform_where, to_out<>, one_end<Ranges>, r.a, r.a_end, ODD_IN(r.b), r.out, r.to_key()) {
  for (index i = 0; i < r.n; ++i) {
    if (r.is_odd()(r.b[i])) r.out[i] = r.to_key()(r.a[i]);
  }
  return r.out + r.n;
}

/// `b` is a permutation, but for negative numbers where `a` is not odd.
struct with_indices : of_ints<plain> {
  static void prepare(const auto& r) {
    std::iota(r.b, r.b_end, 0);
    std::shuffle(r.b, r.b_end, std::minstd_rand());
    for (index i = 0; i < r.n; ++i) r.b[i] = r.is_odd()(r.a[i]) ? r.b[i] : -1 - r.b[i];
  }
};

AS_LOOP(gather_where, to_out<with_indices>, one_end<Ranges>, r.b, r.b_end, ODD_IN(r.a),
        dstl::subrange(r.a, r.a_end), r.out) {
  for (index i = 0; i < r.n; ++i) {
    if (r.b[i] >= 0) r.out[i] = r.a[r.b[i]];
  }
  return r.out + r.n;
}

AS_LOOP(scatter_where, to_out<with_indices>, void, r.a, r.a_end, r.b, ODD_IN(r.a),
        dstl::subrange(r.out, r.out + r.n)) {
  for (index i = 0; i < r.n; ++i) {
    if (r.b[i] >= 0) r.out[r.b[i]] = r.a[i];
  }
}

/// `b` holds indices that repeat.
struct with_groups : of_ints<plain> {
  static void prepare(const auto& r) {
    for (index i = 0; i < r.n; ++i) r.b[i] = static_cast<unsigned>(r.b[i]) % (r.n / 7 + 1);
  }
};

AS_LOOP(scatter_reduce, to_out<with_groups>, void, r.a, r.a_end, r.b,
        dstl::subrange(r.out, r.out + r.n), dstl::bit_xor<>{}) {
  for (index i = 0; i < r.n; ++i) r.out[r.b[i]] ^= r.a[i];
}

std::vector<int> stable_order(const auto& r, auto less) {
  std::vector<int> order(r.n);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, less, [&](int i) { return r.a[i]; });
  return order;
}

AS_LOOP(argsort, to_out<of_ints<plain>>, one_end<Ranges>, r.a, r.a_end, r.out) {
  return std::ranges::copy(stable_order(r, std::less<>{}), r.out).out;
}

AS_LOOP(top_k, to_out<of_ints<plain>>, two_ends<Ranges>, r.a, r.a_end, r.out,
        r.out + r.n / 80 + r.n % 2, r.out + r.n) {
  const auto order = stable_order(r, std::greater<>{});
  const index count = r.n / 80 + r.n % 2;
  for (index i = 0; i < count; ++i) {
    r.out[i] = r.a[order[i]];
    r.out[r.n + i] = order[i];
  }
  return {r.out + count, r.out + r.n + count};
}

}  // namespace test::keyed

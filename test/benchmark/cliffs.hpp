// Times each algorithm on one type of element, for cliffs.cu to compare.
#pragma once

#include <map>

#include <dstl/dstl.hpp>

#include "harness.hpp"

namespace bench::cliffs {

/// For each call, the seconds that it takes on each kind of input.
using timings = std::map<std::string, std::map<std::string, double>>;

inline constexpr index bytes = index{1} << 27;

template <int Words>
struct record {
  unsigned words[Words];

  record() = default;
  DSTL_FN record(unsigned key) {
    for (unsigned& word : words) word = key;
  }
  DSTL_FN explicit operator unsigned() const { return words[0]; }
  DSTL_FN friend bool operator==(const record& a, const record& b) {
    return a.words[0] == b.words[0];
  }
  DSTL_FN friend bool operator<(const record& a, const record& b) {
    return a.words[0] < b.words[0];
  }
  DSTL_FN friend bool operator>(const record& a, const record& b) { return b < a; }
  DSTL_FN friend record operator+(record a, const record& b) {
    for (int i = 0; i < Words; ++i) a.words[i] += b.words[i];
    return a;
  }
};

enum class skew : unsigned char { none, zipf, all_equal };

template <class T>
struct element_at {
  skew kind;

  DSTL_FN T operator()(index i) const {
    if (kind == skew::none)
      return T(static_cast<unsigned>(dstl::detail::random_bits(1, i)) >> 1U | 1U << 7U);
    return T(kind == skew::zipf ? static_cast<unsigned>(exp2f(20 * random_at<float>{1}(i))) : 1);
  }
};
template <class T>
struct is_odd {
  DSTL_FN bool operator()(const T& x) const { return static_cast<unsigned>(x) % 2 != 0; }
};
template <class T>
struct key_of {
  DSTL_FN unsigned operator()(const T& x) const { return static_cast<unsigned>(x); }
};
template <class T>
struct own_sum {
  DSTL_FN T operator()(const T& a, const T& b) const { return static_cast<T>(a + b); }
};
template <class T>
struct own_less {
  DSTL_FN bool operator()(const T& a, const T& b) const { return a < b; }
};

/// Times every call on `x`, with `y` as a second range of the same kind. No element is 0.
template <class Range>
void time_calls(timings& all, const std::string& input, skew kind, Range x, Range y) {
  using type = std::ranges::range_value_t<Range>;
  const index n = std::ssize(x);
  const dstl::vector<type> given(dstl::views::iota(0, n) |
                                 dstl::views::transform(element_at<type>{kind}));
  const dstl::vector<unsigned> keys(given | dstl::views::transform(key_of<type>{}));
  dstl::vector<type> sorted = given;
  dstl::sort(sorted);
  dstl::vector<unsigned> order(n);
  dstl::iota(order, 0U);
  dstl::shuffle(order, dstl::random_engine(1));
  dstl::vector<unsigned> numbers(n);
  dstl::vector<type> twice(2 * n);
  const type absent(0);
  const is_odd<type> odd;
  const own_sum<type> sum;
  const auto middle = x.begin() + n / 2;

  const dstl::vector<type>* start = &given;
  const auto time = [&](const char* name, const call& work) {
    double best = 1e9;
    for (int run = 0; run < 2 && (run == 0 || best < 0.05); ++run) {
      dstl::copy(*start, x);
      dstl::copy(*start, y);
      best = std::min(best, seconds_once(work));
    }
    all[name][input] = best;
  };
#define TIME(name, ...) time(#name, [&] { dstl::name(__VA_ARGS__); })
  TIME(adjacent_difference, x, y, sum);
  TIME(argsort, x, numbers);
  TIME(copy, x, y);
  TIME(copy_if, x, y, odd);
  TIME(count, x, absent);
  TIME(equal, x, y);
  TIME(exclusive_scan, x, y, absent, sum);
  TIME(fill, x, absent);
  TIME(find, x, absent);
  TIME(gather, order, x, y);
  TIME(inclusive_scan_by_key, keys, x, y, dstl::equal_to<>{}, sum);
  TIME(make_heap, x);
  TIME(minmax_element, x);
  TIME(nth_element, x, middle);
  TIME(partial_sort_copy, x, y | dstl::views::take(100));
  TIME(partial_sum, x, y);
  TIME(partition, x, odd);
  TIME(permute, x, order);
  TIME(reduce, x, absent, sum);
  TIME(reduce_by_key, keys, x, numbers, y, dstl::equal_to<>{}, sum);
  TIME(remove_if, x, odd);
  TIME(replace_if, x, odd, absent);
  TIME(reverse, x);
  TIME(rotate, x, middle - 1);
  TIME(scatter, x, order, y);
  TIME(scatter_reduce, x, order, y, sum);
  TIME(search_n, x, 20, absent);
  TIME(shift_left, x, 1);
  TIME(shuffle, x, dstl::random_engine(1));
  TIME(sort, x);
  TIME(sort_by_key, x, numbers);
  TIME(stable_partition, x, odd);
  TIME(stable_sort, x, own_less<type>{});
  TIME(swap_ranges, x, y);
  TIME(transform, x, y, y, sum);
  TIME(unique_inverse, x, twice, numbers);
  twice.resize(2 * n);
  dstl::unordered_map<unsigned, type> map;
  time("unordered_map::insert_range", [&] { map = {}, map.insert_range(keys, x); });
  time("unordered_map::find_each", [&] { map.find_each(keys, y, absent); });
  time("unordered_map::accumulate", [&] { map = {}, map.accumulate(keys, x, sum); });
  start = &sorted;
  TIME(is_sorted, x);
  TIME(lower_bound_each, x, given, numbers);
  TIME(merge, x, y, twice);
  TIME(set_union, x, y, twice);
  TIME(unique, x);
#undef TIME
}

template <class T>
void time_arrays(timings& all, const std::string& input, skew kind = skew::none) {
  dstl::vector<T> x(bytes / sizeof(T));
  dstl::vector<T> y(bytes / sizeof(T));
  time_calls(all, input, kind, x.as_slice(), y.as_slice());
}

/// These are in a file of their own, so that they compile at the same time as the others.
void time_records(timings& all);

}  // namespace bench::cliffs

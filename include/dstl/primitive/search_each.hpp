// The primitive that searches a sorted range for each of many values.
//
//   search_each<Wanted>(executor, size, sorted, n, values, out, less)
//
// For each value it writes the lower bound, the upper bound or whether the value is present.
#pragma once

#include <cfloat>
#include <cmath>

#include <dstl/primitive/map.hpp>
#include <dstl/primitive/sizes.hpp>
#include <dstl/utility/bisect.hpp>
#include <dstl/utility/order.hpp>

namespace dstl::detail {

/// The tuning constants of `search_each`.
struct search_tuning {
  /// A bucket of this many elements is searched in one or two reads of memory.
  static constexpr index bucket_length = 16;
  /// With fewer values than this, the table of buckets is not worth its two launches.
  static constexpr index least_values = 1 << 18;
};

enum class answer : unsigned char { lower, upper, presence };

/// Runs the binary search for one value. `narrow(value, size)` returns the first and last positions
/// at which the value's bounds can be.
template <answer Wanted, class Size, class In, class Less, class Narrow>
struct search_in {
  using wrapped_function = Less;
  Size length;
  In sorted;
  Less less;
  Narrow narrow;

  template <class T>
  DSTL_FN auto operator()(T&& value) {
    const index size = detail::settled(length);
    const auto [low, high] = narrow(value, size);
    const index at = detail::bisect(low, high, [&](index i) {
      if constexpr (Wanted == answer::upper) {
        return !less(value, sorted[i]);
      } else {
        return static_cast<bool>(less(sorted[i], value));
      }
    });
    if constexpr (Wanted == answer::presence) {
      return at < size && !less(value, sorted[at]);
    } else {
      return at;
    }
  }
};

struct whole_range {
  template <class T>
  DSTL_FN pair<index, index> operator()(const T& /*value*/, index size) const {
    return {0, size};
  }
};

/// Maps numbers to buckets of equal width between the first and last numbers of a sorted range.
/// Rounding cannot make a search wrong, because a later number never gets an earlier bucket.
struct even_buckets {
  double first;
  double scale;
  double last_bucket;

  DSTL_FN unsigned operator()(double number) const {
    return static_cast<unsigned>(fmin(fmax((number - first) * scale, 0.0), last_bucket));
  }
};

template <class In, class Size>
struct choose_buckets {
  In sorted;
  Size length;
  Size buckets;

  DSTL_FN even_buckets operator()(index /*only*/) const {
    const index size = detail::settled(length);
    const index count = detail::settled(buckets);
    if (size == 0) return {0, 0, 0};
    const auto first = static_cast<double>(sorted[0]);
    const double scale =
        static_cast<double>(count) / (static_cast<double>(sorted[size - 1]) - first);
    return {first, fabs(scale) <= DBL_MAX ? scale : 0, static_cast<double>(count - 1)};
  }
};

template <class In, class Size>
struct start_of_bucket {
  In sorted;
  Size size;
  const even_buckets* buckets;
  unsigned* starts;

  DSTL_FN void operator()(index bucket) const {
    const even_buckets bucket_of = *buckets;
    starts[bucket] = detail::bisect(
        0, static_cast<unsigned>(detail::settled(size)),
        [&](unsigned i) { return bucket > index{bucket_of(static_cast<double>(sorted[i]))}; });
  }
};

/// Narrows a search to the value's bucket. A NaN is sought in the whole range.
struct within_bucket {
  const even_buckets* buckets;
  const unsigned* starts;

  template <class T>
  DSTL_FN pair<unsigned, unsigned> operator()(T value, index size) const {
    const auto number = static_cast<double>(value);
    if (std::isnan(number)) return {0, static_cast<unsigned>(size)};
    const unsigned* start = starts + (*buckets)(number);
    return {start[0], start[1]};
  }
};

/// For numbers on the GPU, this function first builds a table of where each bucket starts. The
/// table saves all but the last few steps of each search, or fewer steps if the numbers are skewed.
/// Returns the number of buckets for `n` searches of `size` elements. One means that a table would
/// not pay.
struct bucket_count {
  DSTL_FN index operator()(index size, index n) const {
    const index count = smaller(size, n) / search_tuning::bucket_length;
    return n >= search_tuning::least_values && count >= 64 ? count : 1;
  }
};

DSTL_EITHER_SIDE
template <answer Wanted, class Executor, extent N, class In, class Values, class Out, class Less>
DSTL_FN void search_each(Executor executor, N size, In sorted, N n, Values values, Out out,
                         Less less) {
  using element = value_of<In>;
  if constexpr (std::is_same_v<Executor, gpu_executor> && std::is_arithmetic_v<element> &&
                std::is_same_v<element, value_of<Values>> &&
                (is_own_order<Less, true, element> || is_own_order<Less, false, element>)) {
    const index most = bucket_count{}(most_of(size), most_of(n));
    if (most > 1 && most_of(size) <= UINT32_MAX) {
      const N count = detail::derived_size(executor, most, bucket_count{}, size, n);
      const auto buckets = scratch<even_buckets>(executor, 1);
      const auto starts = scratch<unsigned>(executor, most + 1);
      detail::map(executor, 1, buckets.data(), choose_buckets<In, N>{sorted, size, count},
                  positions());
      detail::for_each_index(executor, detail::sum_of_sizes(executor, count, 1),
                             start_of_bucket<In, N>{sorted, size, buckets.data(), starts.data()});
      return detail::map(executor, n, out,
                         search_in<Wanted, N, In, Less, within_bucket>{
                             size, sorted, less, {buckets.data(), starts.data()}},
                         values);
    }
  }
  detail::map(executor, n, out, search_in<Wanted, N, In, Less, whole_range>{size, sorted, less, {}},
              values);
}

}  // namespace dstl::detail

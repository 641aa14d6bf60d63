// The algorithms on segments, against plain loops.
#include <dstl/segmented.hpp>

#include "property/harness.hpp"

namespace test::of_segments {

/// The input is cut into about four segments, and the last is shorter.
DSTL_FN inline index length_for(index n) { return n / 4 + 2; }
DSTL_FN inline index count_for(index n) { return (n + length_for(n) - 1) / length_for(n); }
DSTL_FN inline index width_for(index n) { return n / 40 + n % 2; }

DSTL_EITHER_SIDE
template <class Ranges>
DSTL_FN auto segments_in(const Ranges& r) {
  return dstl::detail::counted(r.a, r.n) | dstl::views::chunk(length_for(r.n));
}

/// Returns the matrix for the results of `top_k` that starts at `first`.
template <class I>
DSTL_FN auto matrix_at(I first, index n) {
  using matrix = dstl::detail::basic_slice<int, 2, dstl::dense, dstl::detail::space_of<I>>;
  return matrix(dstl::detail::trusted_strides{}, dstl::detail::unwrap(first),
                {count_for(n), width_for(n)}, {});
}

/// Calls `use(s, first, order)` for each segment, with its positions in the order of a stable sort.
void for_each_order(const auto& r, auto less, const auto& use) {
  for (index s = 0; s < count_for(r.n); ++s) {
    const auto first = r.a + s * length_for(r.n);
    std::vector<int> order(std::min(length_for(r.n), r.a_end - first));
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](int a, int b) { return less(first[a], first[b]); });
    use(s, first, order);
  }
}

struct with_positions : to_out<plain> {
  static constexpr bool is_for_ints = true;
};

/// Segments cannot be staged, so `dstl::host` does not take those in device memory.
#define ON_SEGMENTS(name, Expected, How, algorithm, ...)                        \
  struct name##_by_dstl {                                                       \
    RUN_ON_ANY_EXECUTOR(void) {                                                 \
      if constexpr ((std::is_same_v<Executor, dstl::host_t> || ...)) {          \
        run(r);                                                                 \
      } else {                                                                  \
        dstl::segmented::algorithm(executor..., segments_in(r), __VA_ARGS__);   \
      }                                                                         \
    }                                                                           \
  };                                                                            \
  BOOST_AUTO_TEST_CASE(segmented_##name##_is_as_a_loop) {                       \
    check_property<Expected, name##_by_dstl, How, sample_for("rows " #name)>(); \
  }

struct top_k_by_loop {
  static void run(const auto& r) {
    const index k = width_for(r.n);
    for_each_order(r, std::greater<>{}, [&](index s, auto first, std::vector<int> order) {
      order.resize(k, -1);
      for (index i = 0; i < k; ++i) {
        if (order[i] >= 0) r.out[s * k + i] = first[order[i]];
        r.out[r.n + s * k + i] = order[i];
      }
    });
  }
};
ON_SEGMENTS(top_k, top_k_by_loop, with_positions, top_k, matrix_at(r.out, r.n),
            matrix_at(r.out + r.n, r.n))

struct nothing {
  static void run(const auto& /*ranges*/) {}
};
/// Checks that each row has different positions and their values, and then restores the output.
struct any_positions : plain {
  static constexpr bool is_for_ints = true;
  static void prepare(const auto& r) { std::fill(r.out, r.out_end, -2); }
  static void settle(const auto& r, outcome /*none*/) {
    const index k = width_for(r.n);
    for_each_order(r, std::less<>{}, [&](index s, auto first, const std::vector<int>& all) {
      const auto places = r.out + r.n + s * k;
      const index found = k > 0 && *places != -2 ? std::min(k, std::ssize(all)) : 0;
      for (index i = 0; i < found; ++i) {
        if (places[i] < 0 || places[i] >= std::ssize(all) || r.out[s * k + i] != first[places[i]])
          throw std::logic_error("a position is not that of its value");
      }
      std::sort(places, places + found);
      if (std::adjacent_find(places, places + found) != places + found)
        throw std::logic_error("a position repeats");
      std::fill_n(places, k, -2);
      std::fill_n(r.out + s * k, k, -2);
    });
  }
};
ON_SEGMENTS(top_k_in_no_order, nothing, any_positions, top_k, matrix_at(r.out, r.n),
            matrix_at(r.out + r.n, r.n), r.no_order())

struct argsort_by_loop {
  static void run(const auto& r) {
    for_each_order(r, std::less<>{}, [&](index s, auto /*first*/, const std::vector<int>& order) {
      std::copy(order.begin(), order.end(), r.out + s * length_for(r.n));
    });
  }
};
ON_SEGMENTS(argsort, argsort_by_loop, with_positions, argsort, r.out)

struct quantile_by_loop {
  static void run(const auto& r) {
    for_each_order(r, nans_at_ends{}, [&](index s, auto first, const std::vector<int>& order) {
      r.out[s] = first[order[(order.size() - 1) / 4]];
    });
  }
};
ON_SEGMENTS(quantile, quantile_by_loop, to_out<sortable>, quantile, 0.25, r.out)

struct set_to_place {
  template <class T>
  DSTL_FN void operator()(index s, index i, T& element) const {
    element = T(static_cast<int>((s * 7 + i) % 100));
  }
};
struct for_each_by_loop {
  static void run(const auto& r) {
    for (index i = 0; i < r.n; ++i)
      set_to_place{}(i / length_for(r.n), i % length_for(r.n), r.a[i]);
  }
};
ON_SEGMENTS(for_each, for_each_by_loop, plain, for_each, set_to_place{})

}  // namespace test::of_segments

// Runs one call on every executor and many sizes, and compares its result and all the memory around
// it with what `std::` gives.
#pragma once

#include <dstl/algorithm/copy.hpp>
#include <dstl/iterator/pair.hpp>
#include <dstl/runtime.hpp>

#include "support/common.hpp"

namespace test {

/// What a call works on. All lie in one arena, with a few elements between them.
template <class I>
struct ranges {
  index n;
  I arena;
  I a;
  I middle;
  I a_end;
  I b;
  I b_end;
  I out;
  I out_end;

  DSTL_EITHER_SIDE
  DSTL_FN ranges(I first, index size)
      : n(size),
        arena(first),
        a(first + 1),
        middle(a + n / 3),
        a_end(a + n),
        b(a_end + 3),
        b_end(b + n),
        out(b_end + 2),
        out_end(out + 2 * n) {}
};

using host_ranges = ranges<int*>;

/// A call's result, with iterators as positions in the arena.
using outcome = dstl::pair<index, index>;

struct options {
  /// Shapes the random input, as by sorting it.
  void (*prepare)(const host_ranges&) = nullptr;
  /// Checks whatever the standard leaves open, and then makes it the same for all right answers.
  void (*settle)(const host_ranges&, outcome) = nullptr;
  index largest = 70001;
};
inline constexpr options plain{};

inline void sort_inputs(const host_ranges& r) {
  std::sort(r.a, r.a_end);
  std::sort(r.b, r.b_end);
}
inline constexpr options sorted{.prepare = sort_inputs};

DSTL_EITHER_SIDE
template <class Result, class I>
DSTL_FN outcome outcome_of(const Result& result, const I& arena) {
  if constexpr (std::is_arithmetic_v<Result>) {
    return {static_cast<index>(result), 0};
  } else if constexpr (requires { result.second; }) {
    return {result.first - arena, result.second - arena};
  } else if constexpr (std::is_same_v<Result, I>) {
    return {result - arena, 0};
  } else {
    return {};  // The function that `for_each` gives back.
  }
}

DSTL_EITHER_SIDE
template <class Case, class I, class... Executor>
DSTL_FN outcome run_case(I arena, index n, Executor... executor) {
  const ranges<I> r(arena, n);
  if constexpr (std::is_void_v<decltype(Case::actual(r, executor...))>) {
    Case::actual(r, executor...);
    return {};
  } else {
    return outcome_of(Case::actual(r, executor...), arena);
  }
}

#ifdef __CUDACC__
/// Each thread reports its own outcome. There are no launch bounds, as in most users' kernels.
template <class Case, class I, class... Executor>
__global__ void run_in_kernel(I arena, index n, outcome* outcomes, Executor... executor) {
  outcomes[threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)] =
      run_case<Case>(arena, n, executor...);
}
#endif

/// One input, and what `std::` makes of it.
class trial {
 public:
  template <class Case>
  trial(Case /*which*/, const options& how, index n)
      : how_(how), n_(n), input_(random_values(rows() * columns())) {
    if (how.prepare != nullptr) how.prepare({input_.data(), n});
    expected_ = input_;
    const host_ranges r(expected_.data(), n);
    if constexpr (std::is_void_v<decltype(Case::expected(r))>) {
      Case::expected(r);
    } else {
      outcome_ = outcome_of(Case::expected(r), r.arena);
    }
    if (how.settle != nullptr) how.settle(r, outcome_);
  }

  /// Kernels take short rows an element at a time, and long ones in packs.
  [[nodiscard]] index columns() const { return n_ == 4097 ? 389 : 37; }
  [[nodiscard]] index rows() const { return (4 * n_ + 8) / columns() + 1; }
  [[nodiscard]] index size() const { return n_; }
  [[nodiscard]] const std::vector<int>& input() const { return input_; }

  void verify(const char* executor, outcome actual, std::vector<int> arena) const {
    BOOST_TEST_CONTEXT(executor << ", size " << n_) {
      BOOST_TEST_REQUIRE(actual.first == outcome_.first);
      BOOST_TEST_REQUIRE(actual.second == outcome_.second);
      if (how_.settle != nullptr) how_.settle({arena.data(), n_}, actual);
      BOOST_TEST_REQUIRE(same(arena, expected_));
    }
  }

 private:
  options how_;
  index n_;
  std::vector<int> input_;
  std::vector<int> expected_;
  outcome outcome_;
};

template <class Case, class Arena, class... Executor>
void check_from_host(const trial& t, const char* name, Arena arena, Executor... executor) {
  dstl::copy(t.input(), arena);
  const outcome actual = run_case<Case>(arena.begin(), t.size(), executor...);
  t.verify(name, actual, dstl::to_host(arena));
}

#ifdef __CUDACC__
template <class Case, class Arena, class... Executor>
void check_in_kernel(const trial& t, const char* name, Arena arena, dim3 block,
                     Executor... executor) {
  static const dstl::vector<outcome> room(1024);
  const unsigned threads = block.x * block.y * block.z;
  if (is_small_run() && t.size() > 257) return;
  if (t.size() > 1024 * static_cast<index>(threads) || (t.size() > 4097 && threads < 256)) return;
  dstl::copy(t.input(), arena);
  run_in_kernel<Case><<<1, block>>>(arena.view().begin(), t.size(),
                                    const_cast<outcome*>(room.data()), executor...);
  dstl::check(cudaGetLastError(), name);
  const std::vector<outcome> outcomes = dstl::to_host(room.sub_block(0, threads));
  BOOST_TEST_REQUIRE(std::count(outcomes.begin(), outcomes.end(), outcomes[0]) == threads);
  t.verify(name, outcomes[0], dstl::to_host(arena));
}
#endif

/// The device, one thread and a block.
template <class Case, class Arena>
void check_each_kind(const trial& t, Arena arena) {
  check_from_host<Case>(t, "device", arena);
#ifdef __CUDACC__
  check_in_kernel<Case>(t, "thread", arena, 1);
  for (const dim3 block : {dim3(1), dim3(11, 3), dim3(256), dim3(16, 8, 8)}) {
    check_in_kernel<Case>(t, "block", arena, block, dstl::block);
  }
#else
  if (t.size() > 4097) return;
  dstl::copy(t.input(), arena);
  const outcome actual = run_case<Case>(arena.view().begin(), t.size());
  t.verify("thread", actual, dstl::to_host(arena));
#endif
}

enum class layouts : bool { dense, all };

template <class Case, layouts Layouts = layouts::dense>
void compare_with_std(const options& how = plain) {
  const dstl::stream stream;
  for (const index n : sizes) {
    if (n > how.largest || (is_small_run() && n > 1 && n != 33 && n != 257 && n != 70001)) continue;
    const trial t(Case{}, how, n);
    if constexpr (!requires { Case::differs_on_host; }) {
      std::vector<int> host = t.input();
      const outcome actual = run_case<Case>(host.begin(), n);
      t.verify("host", actual, host);
    }

    dstl::vector<int> dense(t.input().size(), dstl::no_init);
    check_each_kind<Case>(t, dense.as_slice());
    check_from_host<Case>(t, "stream", dense.as_slice(), dstl::on(stream));
#ifdef __CUDACC__
    check_in_kernel<Case>(t, "warp", dense.as_slice(), 32, dstl::warp);
    check_in_kernel<Case>(t, "partial warp", dense.as_slice(), 7, dstl::warp);
#else
    check_from_host<Case>(t, "dstl::host", dense.as_slice(), dstl::host);
#endif

    if constexpr (Layouts == layouts::all) {
      pitched_matrix<int> pitched(t.rows(), t.columns(), dstl::no_init);
      check_each_kind<Case>(t, pitched.as_slice());
      dstl::matrix<int> two_columns(t.input().size(), 2, dstl::no_init);
      check_each_kind<Case>(t, two_columns.get_column(1));
    }
  }
}

}  // namespace test

#define DEFINE_COMPARISON(name, which, how, algorithm, ...)                                  \
  struct name##_call {                                                                       \
    static auto expected(const test::host_ranges& r) { return std::algorithm(__VA_ARGS__); } \
    DSTL_EITHER_SIDE                                                                         \
    template <class I, class... Executor>                                                    \
    DSTL_FN static auto actual(const test::ranges<I>& r, Executor... executor) {             \
      return dstl::algorithm(executor..., __VA_ARGS__);                                      \
    }                                                                                        \
  };                                                                                         \
  BOOST_AUTO_TEST_CASE(name##_is_as_std) { test::compare_with_std<name##_call, which>(how); }

/// A test that `dstl::algorithm(arguments...)` does what `std::`'s does. They name a `ranges` as
/// `r`.
#define AS_STD(algorithm, how, ...) \
  DEFINE_COMPARISON(algorithm, test::layouts::dense, how, algorithm, __VA_ARGS__)
/// The same, for a second call of one algorithm.
#define ALSO_AS_STD(name, algorithm, how, ...) \
  DEFINE_COMPARISON(name, test::layouts::dense, how, algorithm, __VA_ARGS__)
/// The same, over pitched and strided ranges too.
#define AS_STD_ON_ALL_LAYOUTS(algorithm, how, ...) \
  DEFINE_COMPARISON(algorithm, test::layouts::all, how, algorithm, __VA_ARGS__)

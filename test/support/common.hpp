// Seeded data, element types and checks that all tests share.
#pragma once

// Boost.Test needs this, and under nvcc the MPL would turn it off first.
#define BOOST_PP_VARIADICS 1

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <numeric>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include <boost/mpl/list.hpp>
#include <boost/test/unit_test.hpp>

#include <dstl/matrix.hpp>
#include <dstl/vector.hpp>

namespace test {

using index = std::ptrdiff_t;

/// Around the edges of a pack, a warp, a block and a tile.
inline constexpr index sizes[] = {0, 1, 2, 3, 31, 32, 33, 255, 257, 1024, 4097, 70001};

/// Empty if the variable is not set.
inline std::string environment(const char* variable) {
  const char* value = std::getenv(variable);
  return value == nullptr ? "" : value;
}

inline int number_in(const char* variable, int otherwise) {
  return environment(variable).empty() ? otherwise : std::stoi(environment(variable));
}

#ifdef __CUDACC_DEBUG__
constexpr bool is_device_debug = true;
#else
constexpr bool is_device_debug = false;
#endif

/// compute-sanitizer and `-G` slow kernels a hundredfold, so they get fewer and smaller inputs.
inline bool is_small_run() {
  return is_device_debug || !environment("DSTL_TEST_SANITIZER").empty();
}

/// A precondition for a case that reads padding, and ignores its value.
inline boost::test_tools::assertion_result allows_unset_reads(
    boost::unit_test::test_unit_id /*test*/) {
  boost::test_tools::assertion_result result(environment("DSTL_TEST_SANITIZER") != "initcheck");
  result.message() << "it reads padding, which initcheck reports";
  return result;
}

/// Where there are kernels, enough elements for more tiles than run at once.
inline index many() {
#ifdef DSTL_CUDA_COMPILER
  if (!is_small_run()) return 5'000'000;
#endif
  return dstl::is_simulator ? 300'000 : 30'000;
}

template <class T>
using pitched_matrix = dstl::matrix<T, dstl::pitch_allocator<T>>;

/// An element of `Words` words, with no default constructor.
template <int Words>
struct record {
  int words[Words];

  DSTL_FN record(int key) {
    for (int i = 0; i < Words; ++i) words[i] = key + i;
  }
  DSTL_FN friend bool operator==(const record& a, const record& b) {
    return a.words[0] == b.words[0] && a.words[Words - 1] == b.words[Words - 1];
  }
  DSTL_FN friend bool operator<(const record& a, const record& b) {
    return a.words[0] < b.words[0];
  }
  DSTL_FN friend bool operator>(const record& a, const record& b) { return b < a; }
};
using twelve_bytes = record<3>;
using huge_record = record<96>;

/// `n` values in `[0, limit)`.
template <class T = int>
std::vector<T> random_values(index n, int limit = 100, unsigned seed = 1) {
  std::minstd_rand engine(seed + static_cast<unsigned>(n));
  std::vector<T> values;
  values.reserve(static_cast<std::size_t>(n));
  for (index i = 0; i < n; ++i)
    values.push_back(static_cast<T>(static_cast<int>(engine() % limit)));
  return values;
}

template <class T>
boost::test_tools::predicate_result same(const std::vector<T>& actual,
                                         const std::vector<T>& expected) {
  boost::test_tools::predicate_result result(actual == expected);
  if (!result) {
    const auto differs =
        std::mismatch(actual.begin(), actual.end(), expected.begin(), expected.end());
    result.message() << "sizes " << actual.size() << " and " << expected.size()
                     << ", first difference at " << differs.first - actual.begin();
  }
  return result;
}

/// Whether a range anywhere holds these elements.
template <class Range>
auto holds(const Range& range, const std::vector<std::ranges::range_value_t<Range>>& expected) {
  return same(dstl::to_host(range), expected);
}

/// For `BOOST_CHECK_EXCEPTION`.
inline auto mentions(std::string_view text) {
  return [text](const std::exception& error) {
    return std::string_view(error.what()).find(text) != std::string_view::npos;
  };
}

/// The folder of third-party test files, from `DSTL_TEST_DATA`. Empty if it is not set.
inline std::string data_folder() { return environment("DSTL_TEST_DATA"); }

/// For `boost::unit_test::precondition`.
inline boost::test_tools::assertion_result has_data(boost::unit_test::test_unit_id /*test*/) {
  boost::test_tools::assertion_result result(!data_folder().empty());
  result.message() << "DSTL_TEST_DATA is not set";
  return result;
}

/// For kernels that spin or leave a barrier early on purpose, which compute-sanitizer reports.
inline boost::test_tools::assertion_result is_unsanitized(boost::unit_test::test_unit_id /*test*/) {
  boost::test_tools::assertion_result result(!is_small_run());
  result.message() << "it cannot run under compute-sanitizer";
  return result;
}

/// Lets this many allocations of device memory succeed, and fails the next; none if it is negative.
/// It has no effect on CUDA.
extern index allocations_left;

/// With `for_each_index`, holds a stream up for a while. The simulator runs nothing until it must.
struct delay {
  long long cycles = 200'000;
  DSTL_FN void operator()(index /*one*/) const {
#ifdef __CUDA_ARCH__
    for (const long long start = clock64(); clock64() - start < cycles;) __nanosleep(1000);
#endif
  }
};

struct is_odd {
  DSTL_FN bool operator()(int x) const { return x % 2 != 0; }
};
struct is_large {
  DSTL_FN bool operator()(int x) const { return x >= 99; }
};
struct squared {
  DSTL_FN int operator()(int x) const { return x * x; }
};
/// Has many ties, so that it shows stability.
struct by_tens {
  DSTL_FN bool operator()(int a, int b) const { return a / 10 < b / 10; }
};
/// Tells a term from a total.
struct floats_count_tenfold {
  DSTL_FN static int worth(int x) { return x; }
  DSTL_FN static int worth(float x) { return static_cast<int>(10 * x); }
  template <class A, class B>
  DSTL_FN int operator()(A a, B b) const {
    return worth(a) + worth(b);
  }
};
/// Associative but not commutative: the right operand unless it is blank.
struct last_multiple_of_97 {
  DSTL_FN int operator()(int a, int b) const { return b % 97 == 0 ? b : a; }
};

}  // namespace test

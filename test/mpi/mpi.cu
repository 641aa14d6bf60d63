#include <cmath>

#include <dstl/mpi.hpp>

#include "support/common.hpp"

namespace test {

struct mpi_session {
  mpi_session() {
    MPI_Init(nullptr, nullptr);
    dstl::mpi::select_device();
  }
  mpi_session(const mpi_session&) = delete;
  mpi_session& operator=(const mpi_session&) = delete;
  ~mpi_session() { MPI_Finalize(); }
};
BOOST_TEST_GLOBAL_FIXTURE(mpi_session);

using spread = dstl::mpi::vector<int>;
const auto world = [] { return dstl::detail::ranks(MPI_COMM_WORLD); };

template <class T>
dstl::mpi::vector<T> scattered(const std::vector<T>& values) {
  dstl::mpi::vector<T> v(MPI_COMM_WORLD, values.size(), dstl::no_init);
  v.scatter(values, world().count() - 1);
  return v;
}

void check_holds(const spread& v, const std::vector<int>& expected) {
  BOOST_TEST(same(v.gather(), world().own() == 0 ? expected : std::vector<int>()));
}

constexpr index lengths[] = {0, 1, 3, 1001, 50'003};

BOOST_AUTO_TEST_CASE(element_wise_calls) {
  for (const index n : lengths) {
    spread a(MPI_COMM_WORLD, n);
    spread b = a;
    dstl::mpi::iota(a, 5);
    dstl::mpi::fill(b, 2);
    dstl::mpi::transform(a, b, a, std::plus<>{});
    dstl::mpi::transform(a, b, std::negate<>{});
    std::vector<int> expected(n);
    std::generate(expected.begin(), expected.end(), [next = -7]() mutable { return next--; });
    check_holds(b, expected);
  }
}

BOOST_AUTO_TEST_CASE(reductions_and_searches) {
  for (const index n : lengths) {
    const auto host = random_values(n);
    const spread v = scattered(host);
    BOOST_TEST(dstl::mpi::reduce(v) == std::reduce(host.begin(), host.end()));
    BOOST_TEST(dstl::mpi::transform_reduce(v, index{3}, std::plus<>{}, squared{}) ==
               std::transform_reduce(host.begin(), host.end(), index{3}, std::plus<>{}, squared{}));
    BOOST_TEST(dstl::mpi::count_if(v, is_odd{}) ==
               std::count_if(host.begin(), host.end(), is_odd{}));
    BOOST_TEST(std::cmp_equal(dstl::mpi::find_if(v, is_large{}),
                              std::find_if(host.begin(), host.end(), is_large{}) - host.begin()));
    BOOST_TEST(std::cmp_equal(dstl::mpi::min_element(v).position,
                              std::min_element(host.begin(), host.end()) - host.begin()));
    const auto [value, position] = dstl::mpi::max_element(v);
    BOOST_TEST(std::cmp_equal(position, std::max_element(host.begin(), host.end()) - host.begin()));
    BOOST_TEST(value == (n == 0 ? 0 : host[position]));
  }
  BOOST_TEST(dstl::mpi::max_element(scattered<float>({1, 2, NAN, 9})).position == 3U);
}

BOOST_AUTO_TEST_CASE(scans) {
  for (const index n : lengths) {
    const auto host = random_values(n);
    std::vector<int> expected(n);
    spread v = scattered(host);
    spread out = v;
    dstl::mpi::exclusive_scan(v, out, 5);
    std::exclusive_scan(host.begin(), host.end(), expected.begin(), 5);
    check_holds(out, expected);
    dstl::mpi::inclusive_scan(v, v, last_multiple_of_97{});
    std::inclusive_scan(host.begin(), host.end(), expected.begin(), last_multiple_of_97{});
    check_holds(v, expected);
  }
}

BOOST_AUTO_TEST_CASE(sorting_keeps_the_distribution) {
  for (const index n : lengths) {
    for (const int limit : {1, 3, 1'000'000}) {
      auto host = random_values(n, limit);
      spread v = scattered(host);
      dstl::mpi::sort(v);
      std::sort(host.begin(), host.end());
      check_holds(v, host);
      dstl::mpi::sort(v, std::greater<>{});
      check_holds(v, {host.rbegin(), host.rend()});
    }
  }
}

BOOST_AUTO_TEST_CASE(a_transfer_takes_several_rounds) {
  const auto host = random_values(dstl::detail::mpi_round_bytes / 4 + 1001);
  check_holds(scattered(host), host);
}

BOOST_AUTO_TEST_CASE(an_error_on_one_rank_reaches_all) {
  const bool is_last = world().own() == world().count() - 1;
  BOOST_CHECK_THROW(spread(MPI_COMM_WORLD, is_last ? std::size_t{1} << 46 : 8), std::bad_alloc);
  spread v(MPI_COMM_WORLD, 8, 1);
  BOOST_CHECK_EXCEPTION(v.scatter(std::vector<int>(7)), std::invalid_argument,
                        mentions("7 elements"));
  spread shorter(MPI_COMM_WORLD, 7);
  spread elsewhere(MPI_COMM_SELF, 8);
  BOOST_CHECK_THROW(dstl::mpi::transform(v, shorter, squared{}), std::invalid_argument);
  BOOST_CHECK_THROW(dstl::mpi::inclusive_scan(v, elsewhere), std::invalid_argument);
  BOOST_TEST(dstl::mpi::reduce(v) == 8);
}

// It takes gigabytes, so it runs only when named: --run_test=counts_past_two_billion.
BOOST_AUTO_TEST_CASE(counts_past_two_billion, *boost::unit_test::disabled()) {
  constexpr index n = (index{1} << 32) + 512;
  dstl::mpi::vector<std::uint8_t> v(MPI_COMM_WORLD, n);
  dstl::mpi::iota(v, 0);
  BOOST_TEST(dstl::mpi::count_if(v, is_odd{}) == n / 2);
  dstl::mpi::sort(v);
  BOOST_TEST(std::cmp_equal(dstl::mpi::max_element(v).position, n - n / 256));
  const auto all = v.gather();
  BOOST_TEST((world().own() != 0 || (std::is_sorted(all.begin(), all.end()) && all.back() == 255)));
}

}  // namespace test

#include <cmath>

#include <dstl/half.hpp>
#include <dstl/mpi.hpp>

#include "support/common.hpp"

namespace test {
/// The MPI function that is to fail, by being given a null type.
std::string_view broken;
/// Runs within dstl's next MPI call, as another thread might.
void (*meanwhile)() = nullptr;
MPI_Datatype type_for(std::string_view function, MPI_Datatype type) {
  if (meanwhile != nullptr) std::exchange(meanwhile, nullptr)();
  return function == broken ? MPI_DATATYPE_NULL : type;
}
}  // namespace test

// MPI's profiling interface lets a program stand between a caller and the library.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
int MPI_Allgather(const void* from, int sent, MPI_Datatype from_type, void* to, int received,
                  MPI_Datatype to_type, MPI_Comm ranks) {
  return PMPI_Allgather(from, sent, test::type_for("Allgather", from_type), to, received, to_type,
                        ranks);
}
int MPI_Alltoallv(const void* from, const int* sent, const int* from_places, MPI_Datatype from_type,
                  void* to, const int* received, const int* to_places, MPI_Datatype to_type,
                  MPI_Comm ranks) {
  return PMPI_Alltoallv(from, sent, from_places, test::type_for("Alltoallv", from_type), to,
                        received, to_places, to_type, ranks);
}
int MPI_Alltoall(const void* from, int sent, MPI_Datatype from_type, void* to, int received,
                 MPI_Datatype to_type, MPI_Comm ranks) {
  return PMPI_Alltoall(from, sent, test::type_for("Alltoall", from_type), to, received, to_type,
                       ranks);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

namespace test {

struct mpi_session {
  mpi_session() {
    int level = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SINGLE, &level);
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
  BOOST_CHECK_THROW(dstl::mpi::transform(v, shorter, squared{}), std::invalid_argument);
  BOOST_TEST(dstl::mpi::reduce(v) == 8);
}

BOOST_AUTO_TEST_CASE(ranks_that_disagree_or_form_two_groups_are_refused) {
  const int own = world().own();
  if (world().count() == 1) return;
  spread v(MPI_COMM_WORLD, 8, 1);
  spread elsewhere(MPI_COMM_SELF, 8);
  BOOST_CHECK_THROW(dstl::mpi::inclusive_scan(v, elsewhere), std::invalid_argument);
  BOOST_CHECK_EXCEPTION(v.scatter(std::vector<int>(8), own), std::invalid_argument,
                        mentions("root"));
  BOOST_CHECK_EXCEPTION(static_cast<void>(v.gather(own)), std::invalid_argument, mentions("root"));
  BOOST_TEST(dstl::mpi::reduce(v) == 8);

  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm both = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, own % 2, 0, &half);
  MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 1 - own % 2, 0, &both);
  BOOST_CHECK_EXCEPTION(spread(both, 8), std::invalid_argument, mentions("intercommunicator"));
  BOOST_CHECK_THROW(dstl::mpi::select_device(both), std::invalid_argument);
  MPI_Comm_free(&both);
  MPI_Comm_free(&half);
}

BOOST_AUTO_TEST_CASE(the_communicator_stays_the_users) {
  static MPI_Comm users = MPI_COMM_NULL;
  static int errors = 0;
  MPI_Comm_dup(MPI_COMM_WORLD, &users);
  MPI_Errhandler counter = MPI_ERRHANDLER_NULL;
  struct handler {
    static void count(MPI_Comm* /*ranks*/, int* /*code*/, ...) { ++errors; }  // NOLINT: MPI's type.
  };
  MPI_Comm_create_errhandler(handler::count, &counter);
  MPI_Comm_set_errhandler(users, counter);
  MPI_Errhandler_free(&counter);

  const spread v(users, 8, 1);
  BOOST_CHECK(v.communicator() == users);
  meanwhile = [] { MPI_Send(nullptr, -1, MPI_BYTE, 0, 0, users); };
  BOOST_TEST(dstl::mpi::reduce(v) == 8);
  BOOST_TEST(errors == 1);

  MPI_Comm_free(&users);
  spread sums(v.communicator(), 8);
  dstl::mpi::inclusive_scan(v, sums);
  BOOST_TEST(dstl::mpi::reduce(sums) == 36);
}

BOOST_AUTO_TEST_CASE(halves_are_numbers) {
  dstl::mpi::vector<dstl::half> v(MPI_COMM_WORLD, 1000);
  dstl::mpi::iota(v, 0);
  BOOST_TEST(dstl::mpi::reduce(v, 0.F) == 499'500);
  BOOST_TEST(dstl::mpi::max_element(v).position == 999U);
}

BOOST_AUTO_TEST_CASE(a_failed_mpi_call_throws_and_the_handler_stays) {
  spread v = scattered(random_values(1001));
  broken = "Allgather";
  BOOST_CHECK_EXCEPTION(dstl::mpi::reduce(v), dstl::mpi::error, mentions("an MPI call failed"));
  if (world().count() > 1) {
    broken = "Alltoallv";
    BOOST_CHECK_THROW(static_cast<void>(v.gather()), dstl::mpi::error);
    broken = "Alltoall";
    BOOST_CHECK_THROW(dstl::mpi::sort(v), dstl::mpi::error);
  }
  broken = {};
  BOOST_CHECK_EXCEPTION(spread(MPI_COMM_NULL, 1), dstl::mpi::error, mentions("MPI_COMM_NULL"));
  BOOST_CHECK_THROW(dstl::mpi::select_device(MPI_COMM_NULL), dstl::mpi::error);

  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  MPI_Comm_get_errhandler(MPI_COMM_WORLD, &handler);
  BOOST_CHECK(handler == MPI_ERRORS_ARE_FATAL);
  MPI_Errhandler_free(&handler);
  BOOST_TEST(dstl::mpi::reduce(spread(MPI_COMM_WORLD, 8, 1)) == 8);
}

BOOST_AUTO_TEST_CASE(no_thread_starts_under_mpi_thread_single) {
  const int before = dstl::transfer_threads();
  dstl::set_transfer_threads(4);
  const auto threads = world().gather([] { return dstl::detail::usable_transfer_threads(); });
  BOOST_TEST(threads.front() == 1);
  BOOST_TEST(dstl::detail::usable_transfer_threads() == 4);
  dstl::set_transfer_threads(before);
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

BOOST_AUTO_TEST_CASE(an_operator_gets_elements_unconverted) {
  dstl::mpi::vector<float> v(MPI_COMM_WORLD, 5);
  dstl::mpi::vector<int> out(MPI_COMM_WORLD, 5);
  dstl::mpi::fill(v, 1.5F);
  BOOST_TEST(dstl::mpi::reduce(v, 0, floats_count_tenfold{}) == 75);
  dstl::mpi::exclusive_scan(v, out, 0, floats_count_tenfold{});
  BOOST_TEST(dstl::mpi::reduce(out) == 15 + 30 + 45 + 60);
}

}  // namespace test

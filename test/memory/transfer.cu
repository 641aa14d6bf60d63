#include <deque>
#include <list>
#include <ranges>
#include <thread>

#include <dstl/algorithm/compare.hpp>
#include <dstl/algorithm/copy.hpp>
#include <dstl/algorithm/fill.hpp>
#include <dstl/algorithm/transform.hpp>
#include <dstl/iterator.hpp>
#include <dstl/memory.hpp>
#include <dstl/runtime.hpp>

#include "support/common.hpp"

namespace test {

constexpr index buffer_ints = dstl::detail::staging_buffer_bytes / sizeof(int);
constexpr index large = 5 * buffer_ints + 3;

std::vector<int> numbered(index n) {
  std::vector<int> values(n);
  std::iota(values.begin(), values.end(), 1);
  return values;
}

/// Uses threads even on a machine with few cores.
struct four_threads {
  int before = dstl::transfer_threads();
  four_threads() { dstl::set_transfer_threads(4); }
  four_threads(const four_threads&) = delete;
  four_threads& operator=(const four_threads&) = delete;
  ~four_threads() { dstl::set_transfer_threads(before); }
};

BOOST_FIXTURE_TEST_SUITE(transfers, four_threads)

BOOST_AUTO_TEST_CASE(sizes_around_the_chunk_edges) {
  for (const index edge : {buffer_ints / 2, 4 * buffer_ints}) {
    for (const index n : {edge - 1, edge, edge + 1}) {
      const auto values = numbered(n);
      BOOST_TEST(holds(dstl::vector<int>(values), values));
      std::vector<int> back(n);
      dstl::copy(dstl::vector<std::int64_t>(values), back);
      BOOST_TEST(same(back, values));
    }
  }
}

BOOST_AUTO_TEST_CASE(it_completes_with_no_threads_and_no_pinned_memory) {
  const auto values = numbered(large);
  for (const int threads : {0, 1}) {
    dstl::set_transfer_threads(threads);
    dstl::release_transfer_buffers();
    std::vector<int> back(large);
    dstl::copy(dstl::vector<float>(values), back);
    BOOST_TEST(same(back, values));
  }
}

BOOST_AUTO_TEST_CASE(sequences_and_layouts_are_packed) {
  const auto values = numbered(600'000);
  dstl::matrix<int> m(values.size(), 2);
  dstl::copy(std::list<int>(values.begin(), values.end()), m.get_column(1));
  std::deque<int> back;
  dstl::copy(m.get_column(1), std::back_inserter(back));
  BOOST_TEST(holds(back, values));
  const std::vector<bool> bits = random_values<bool>(3'000'000, 2);
  BOOST_TEST(holds(dstl::vector<bool>(bits), bits));
}

BOOST_AUTO_TEST_CASE(mixed_calls_work_part_by_part) {
  constexpr index n = dstl::detail::device_staging_bytes / sizeof(double) + 1000;
  const auto values = numbered(n);
  const dstl::vector<int> device(values);
  std::vector<double> host(n);
  dstl::transform(device, host, std::identity{});
  BOOST_TEST(dstl::equal(host, device));
  host[n - 5] = 0;
  BOOST_TEST((dstl::mismatch(device, host).second - host.begin()) == n - 5);
  BOOST_TEST(dstl::lexicographical_compare(host, device));
}

BOOST_AUTO_TEST_CASE(a_comparison_stops_at_the_first_difference) {
  const auto guarded = [](index i) {
    return i < 20'000'000 ? 1 : throw std::runtime_error("read too far");
  };
  const auto ones = std::views::iota(index{0}, index{1} << 40) | std::views::transform(guarded);
  const auto zeros =
      dstl::subrange(dstl::constant_iterator(0), dstl::constant_iterator(0, index{1} << 40));
  const dstl::vector<int> zero(1);
  const dstl::permutation_iterator device_zeros(zero.begin(), zeros.begin());
  BOOST_TEST(!dstl::equal(ones, device_zeros));
}

BOOST_AUTO_TEST_CASE(a_users_iterator_runs_in_order_on_the_calling_thread) {
  const auto values = numbered(large);
  const auto positions = std::views::iota(index{0}, large);
  int calls = 0;
  const dstl::vector<int> device(positions | std::views::transform([&](index) { return ++calls; }));
  BOOST_TEST(holds(device, values));

  std::vector<int> back(large);
  calls = 0;
  dstl::copy(device,
             positions | std::views::transform([&](index) -> int& { return back[calls++]; }));
  BOOST_TEST(same(back, values));
}

/// Counts its conversions.
struct ticket {
  static inline int issued = 0;
  int value = 0;

  operator int() const { return ++issued; }
  ticket& operator=(int /*from*/) {
    value = ++issued;
    return *this;
  }
};

BOOST_AUTO_TEST_CASE(a_users_conversion_runs_in_order_on_the_calling_thread) {
  std::vector<ticket> tickets(large);
  const dstl::vector<int> device(tickets);
  BOOST_TEST(holds(device, numbered(large)));
  ticket::issued = 0;
  dstl::copy(device, tickets);
  BOOST_TEST(std::ranges::equal(tickets, numbered(large), {}, &ticket::value));
}

using dstl::detail::shareable;
static_assert(shareable<std::vector<double>::iterator, float>);
static_assert(shareable<std::deque<int>::const_reverse_iterator, short>);
static_assert(shareable<decltype(dstl::host_matrix<int>().get_column(0).begin()), int>);
static_assert(shareable<dstl::zip_iterator<int*, float*>, dstl::tuple<int, float>>);
static_assert(!shareable<std::vector<bool>::iterator, bool>);

/// Throws when it is converted from or to a marked value.
struct fragile {
  int value = 0;

  operator int() const { return value == large / 2 ? throw std::domain_error("fragile") : value; }
  fragile& operator=(int from) {
    value = fragile{from};
    return *this;
  }
};

BOOST_AUTO_TEST_CASE(an_exception_in_mid_transfer_reaches_the_caller) {
  const auto values = numbered(large);
  dstl::vector<int> device(values);
  std::vector<fragile> host(large);
  for (int round = 0; round < 5; ++round) {
    BOOST_CHECK_THROW(dstl::copy(device, host), std::domain_error);
    host[large / 2 - 1].value = large / 2;
    BOOST_CHECK_THROW((dstl::vector<int>(host)), std::domain_error);
  }
  BOOST_TEST(holds(device, values));
  BOOST_TEST(dstl::detail::staging_lease(true, {}).is_pinned());
}

BOOST_AUTO_TEST_CASE(eight_threads_copy_at_once) {
  const auto values = numbered(large);
  std::vector<std::vector<int>> results(8);
  {
    std::vector<std::jthread> threads;
    threads.reserve(8);
    for (auto& result : results)
      threads.emplace_back([&] { result = dstl::to_host(dstl::vector<int>(values)); });
  }
  for (const auto& result : results) BOOST_TEST(same(result, values));
}

BOOST_AUTO_TEST_CASE(transfers_keep_their_place_in_a_stream) {
  const dstl::stream stream(dstl::detail::non_blocking_stream);
  dstl::vector<int, dstl::pool_allocator<int>> device(large, dstl::no_init,
                                                      dstl::pool_allocator<int>(stream));
  std::vector<int> pageable(large);
  std::vector<int, dstl::pinned_allocator<int>> pinned(large);
  for (int round = 0; round < 3; ++round) dstl::fill(dstl::on(stream), device, round);
  dstl::copy(dstl::on(stream), device, pageable);
  BOOST_TEST(same(pageable, std::vector<int>(large, 2)));
  dstl::copy(dstl::on(stream), numbered(large), device);
  dstl::copy(dstl::on(stream), device, pinned);
  stream.synchronize();
  BOOST_TEST(holds(pinned, numbered(large)));
}

template <class T>
using pinned_vector = std::vector<T, dstl::pinned_allocator<T>>;

/// Checks that a converting copy between the host and `floats` follows a queued copy that writes,
/// or reads, the same pinned memory.
void check_pinned_memory_is_used_in_order(auto&& floats) {
  const auto values = numbered(std::ssize(floats));
  const std::vector<double> expected(values.begin(), values.end());
  dstl::vector<double> doubles(expected);
  pinned_vector<double> pinned(values.size(), -1);
  const dstl::stream stream(dstl::detail::non_blocking_stream);
  const auto on = dstl::on(stream);

  dstl::copy(on, doubles, pinned);
  dstl::copy(on, pinned, floats);
  stream.synchronize();
  BOOST_TEST(holds(floats, std::vector<float>(values.begin(), values.end())));

  dstl::fill(doubles, 0);
  dstl::fill(floats, 7);
  dstl::copy(on, pinned, doubles);
  dstl::copy(on, floats, pinned);
  stream.synchronize();
  BOOST_TEST(holds(doubles, expected));
  BOOST_TEST(holds(pinned, std::vector<double>(values.size(), 7)));
}

BOOST_AUTO_TEST_CASE(the_host_waits_for_queued_copies_of_pinned_memory) {
  for (const index n : {index{2}, index{1000}, buffer_ints / 2 - 2, buffer_ints / 2}) {
    BOOST_TEST_CONTEXT(n) {
      check_pinned_memory_is_used_in_order(dstl::vector<float>(n));
      check_pinned_memory_is_used_in_order(pitched_matrix<float>(2, n / 2));
      dstl::matrix<float> m(n, 2);
      check_pinned_memory_is_used_in_order(m.get_column(1));
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()

/// A user's own allocator, which counts what it holds.
template <class T>
struct counting_allocator {
  using value_type = T;
  using pointer = dstl::device_ptr<T>;
  std::size_t* held;

  pointer allocate(std::size_t n) {
    *held += n;
    return pointer(dstl::device_allocator<T>().allocate(n));
  }
  void deallocate(pointer memory, std::size_t n) {
    *held -= n;
    dstl::device_allocator<T>().deallocate(memory.get(), n);
  }
  bool operator==(const counting_allocator&) const = default;
};

BOOST_AUTO_TEST_CASE(a_users_allocator_works) {
  std::size_t held = 0;
  {
    dstl::vector<int, counting_allocator<int>> v(3, 1, {&held});
    dstl::fill(v, 2);
    dstl::trim_pool();
    BOOST_TEST(holds(v, {2, 2, 2}));
    BOOST_TEST(held == 3U);
  }
  BOOST_TEST(held == 0U);
}

}  // namespace test

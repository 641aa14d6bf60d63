#include <dstl/launch.hpp>
#include <dstl/team.hpp>

#include "support/common.hpp"

namespace test {
namespace {

namespace team = dstl::team;

/// `x -> scale * x + shift`. Composing two is associative, and does not commute.
struct affine {
  std::uint32_t scale;
  std::uint64_t shift;

  DSTL_FN explicit affine(std::uint32_t seed) : scale(seed | 1U), shift(seed / 3) {}
  bool operator==(const affine&) const = default;
};
struct compose {
  DSTL_FN affine operator()(affine first, const affine& second) const {
    first.scale *= second.scale;
    first.shift = (first.shift * second.scale + second.shift) & UINT32_MAX;
    return first;
  }
};

template <class T>
struct results {
  int rank, size;
  T total, through, before, of_middle;
  bool some_is_last, all_are_last, all_agree, some_disagree;

  bool operator==(const results&) const = default;
};

template <class Team, class T, class Op>
__global__ void __launch_bounds__(1024)
    call_each(Team t, dstl::view<const int> seeds, dstl::view<results<T>> out, Op op) {
  const int thread = team::rank(dstl::block);
  const T x(seeds[thread]);
  const bool is_last = team::rank(t) == team::size(t) - 1;
  out[thread] = {team::rank(t),
                 team::size(t),
                 team::reduce(t, x, op),
                 team::inclusive_scan(t, x, op),
                 team::exclusive_scan(t, x, T(7), op),
                 team::broadcast(t, x, team::size(t) / 2),
                 team::any(t, is_last),
                 team::all(t, is_last),
                 team::all(t, true),
                 team::any(t, false)};
}

/// The block is made of teams of `group` threads, of which the last may be short.
template <class T, class Team, class Op>
void check(Team t, dim3 block, int group, Op op) {
  const auto threads = static_cast<int>(block.x * block.y * block.z);
  const auto seeds = random_values(threads, 1 << 30);
  std::vector<results<T>> right;
  for (int first = 0; first < threads; first += group) {
    const int size = std::min(group, threads - first);
    const std::vector<T> x(seeds.begin() + first, seeds.begin() + first + size);
    const auto fold = [&](T start, int from, int to) {
      return std::accumulate(x.begin() + from, x.begin() + to, start, op);
    };
    for (int rank = 0; rank < size; ++rank)
      right.push_back({rank, size, fold(x[0], 1, size), fold(x[0], 1, rank + 1),
                       fold(T(7), 0, rank), x[size / 2], true, size == 1, true, false});
  }
  dstl::vector<results<T>> out(threads, dstl::no_init);
  // The padding is downloaded too.
  dstl::detail::set_bytes(out.data(), 0, threads * dstl::detail::size_of<results<T>>,
                          dstl::detail::default_stream());
  const dstl::vector<int> on_device(seeds);
  dstl::launch(call_each<Team, T, Op>, 1, block, t, on_device, out, op);
  BOOST_TEST(holds(out, right), threads << " threads in teams of " << group);
}

template <class Team>
void check(Team t, dim3 block, int group) {
  check<unsigned>(t, block, group, std::plus<>{});
  check<affine>(t, block, group, compose{});
}

BOOST_AUTO_TEST_CASE(teams_of_any_size) {
  check(dstl::serial, 3, 1);
  for (const dim3 block : {dim3(1), dim3(33), dim3(16, 6), dim3(5, 2, 7), dim3(1024)}) {
    check(dstl::block, block, 1024);
    check(dstl::warp, block, 32);
  }
  check<std::uint8_t>(dstl::block, 70, 70, std::plus<>{});
}

BOOST_AUTO_TEST_CASE(teams_of_known_size) {
  check(dstl::block_of<1>, 1, 1);
  check(dstl::block_of<33>, dim3(11, 3), 33);
  check(dstl::block_of<96>, dim3(16, 6), 96);
  check(dstl::block_of<1024>, 1024, 1024);
  check(dstl::warp_of<1>, 3, 1);
  check(dstl::warp_of<8>, dim3(20, 2), 8);
  check(dstl::warp_of<32>, 96, 32);
}

/// [collectives]
// Each thread has `count` things to write, and learns where its own go.
__global__ void place(dstl::view<const int> counts, dstl::view<int> starts, dstl::view<int> total) {
  const int rank = dstl::team::rank(dstl::block);
  starts[rank] = dstl::team::exclusive_scan(dstl::block, counts[rank], 0);
  const int sum = dstl::team::reduce(dstl::block, counts[rank]);
  if (rank == 0) total[0] = sum;
}
/// [collectives]

BOOST_AUTO_TEST_CASE(the_operator_is_a_sum_by_default) {
  const dstl::vector<int> counts{3, 0, 4};
  dstl::vector<int> starts(3);
  dstl::vector<int> total(1);
  dstl::launch(place, 1, 3, counts, starts, total);
  BOOST_TEST(holds(starts, {0, 3, 3}));
  BOOST_TEST(holds(total, {7}));
}

__global__ void scan_into_other_types(dstl::view<int> out) {
  const int rank = team::rank(dstl::block);
  out[rank] = team::exclusive_scan(dstl::block, std::uint8_t{200}, 0) +
              team::exclusive_scan(dstl::block, 0.5F, 1, floats_count_tenfold{});
}

BOOST_AUTO_TEST_CASE(an_exclusive_scan_adds_in_the_type_of_its_initial_value) {
  dstl::vector<int> out(70);
  dstl::launch(scan_into_other_types, 1, 70, out);
  std::vector<int> right(70);
  for (int rank = 0; rank < 70; ++rank) right[rank] = 205 * rank + 1;
  BOOST_TEST(holds(out, right));
}

BOOST_AUTO_TEST_CASE(the_host_has_only_a_team_of_one) {
  BOOST_TEST(team::inclusive_scan(dstl::serial, 5) == 5);
  BOOST_TEST(team::size(dstl::automatic) == 1);
  BOOST_CHECK_EXCEPTION(team::sync(dstl::block), std::logic_error,
                        mentions("only inside a kernel"));
}

#ifdef DSTL_BACKEND_SIMULATOR  // On a GPU, a stopped kernel takes the context with it.
template <class Team>
__global__ void broadcast_from(Team t, int rank) {
  team::broadcast(t, 0, rank);
}

template <class Team>
void check_refused(Team t, int threads, int rank, const char* message) {
  BOOST_CHECK_EXCEPTION(dstl::launch(broadcast_from<Team>, 1, threads, t, rank), dstl::cuda_error,
                        mentions(message));
}

BOOST_AUTO_TEST_CASE(a_wrong_size_or_rank_stops_the_kernel) {
  check_refused(dstl::block_of<64>, 96, 0, "block_of<64> was called by a block of 96 threads");
  check_refused(dstl::warp_of<8>, 12, 0, "warp_of<8> was called by an incomplete group");
  check_refused(dstl::warp_of<8>, 16, 8, "index 8 is out of range for extent 8");
}
#endif

}  // namespace
}  // namespace test

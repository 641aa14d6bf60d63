// Grids long enough for tiles to look back past their own group.
#include <dstl/launch.hpp>
#include <dstl/primitive/clear.hpp>
#include <dstl/simt/look_back.hpp>

#include "support/common.hpp"

namespace test {

namespace detail = dstl::detail;

/// The warps `[first, last)`. Joining two that are not neighbours, in order, spoils the result.
template <bool IsExact>
struct stretch {
  int first;
  int last;
};

}  // namespace test

template <bool IsExact>
inline constexpr bool dstl::detail::adds_exactly<test::stretch<IsExact>> = IsExact;

namespace test {

struct join {
  template <class T>
  __device__ T operator()(T a, T b) const {
    return a.last == b.first ? T{a.first, b.last} : T{-5, -7};
  }
};

template <class T>
__global__ void find_places(detail::tile_status<T> status, bool has_initial, dstl::view<int> firsts,
                            dstl::view<int> lasts) {
  const int warp = static_cast<int>(blockIdx.x) * 2 + detail::warp_id();
  join op;
  const auto before = detail::total_before_warp<64>(T{warp, warp + 1}, {T{-1, 0}, has_initial}, op,
                                                    status, {blockIdx.x, gridDim.x});
  if (detail::lane_id() > 0 || !before.present) return;
  firsts[warp] = before.held.value.first;
  lasts[warp] = before.held.value.last;
}

using totals = boost::mpl::list<stretch<true>, stretch<false>>;

BOOST_AUTO_TEST_CASE_TEMPLATE(each_warp_learns_all_before_it, T, totals) {
  for (const int tiles : {1, 2, 31, 32, 33, 64, 65, 400}) {
    for (const bool has_initial : {false, true}) {
      const auto words = detail::pending_status<T>(tiles, detail::default_stream());
      dstl::vector<int> firsts(2 * tiles);
      dstl::vector<int> lasts(2 * tiles);
      dstl::launch(find_places<T>, tiles, 64, words.get(has_initial), has_initial, firsts, lasts);
      std::vector<int> expected(lasts.size());
      std::iota(expected.begin(), expected.end(), 0);
      BOOST_TEST(holds(lasts, expected), tiles << " tiles");
      BOOST_TEST(holds(firsts, std::vector(firsts.size(), has_initial ? -1 : 0)),
                 tiles << " tiles");
    }
  }
}

/// The last tile, at a moment when only the first group has a prefix.
template <class T>
__global__ void look_past_aggregates(detail::tile_status<T> status, int group,
                                     dstl::view<int> out) {
  using flags = detail::tile_status<T>;
  const int tile = static_cast<int>(gridDim.x) - 1;
  if (static_cast<int>(blockIdx.x) != tile) return;
  if (threadIdx.x == 0) {
    for (int end = group; end <= tile; end += group)
      status.publish(end - 1, end == group ? flags::prefix : flags::aggregate, {end - group, end});
    if (group > 1) status.publish(tile - 1, flags::aggregate, {tile - 1, tile});
  }
  __syncwarp();
  join op;
  const T before = status.look_back({tile, tile + 1}, {}, op, {blockIdx.x, gridDim.x}).held.value;
  if (threadIdx.x == 0) out[0] = before.last - before.first;
}

BOOST_AUTO_TEST_CASE_TEMPLATE(groups_with_no_prefix_yet_are_added_in_order, T, totals) {
  const auto words = detail::pending_status<T>(98, detail::default_stream());
  dstl::vector<int> out(1);
  dstl::launch(look_past_aggregates<T>, 98, 32, words.get(), detail::adds_exactly<T> ? 1 : 32, out);
  BOOST_TEST(out[0] == 97);
}

}  // namespace test

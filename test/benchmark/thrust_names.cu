// Row B4: calls through dstl::thrust, and the same calls by dstl's own names.
#include <string>

#include <dstl/thrust.hpp>

#include "harness.hpp"

namespace bench {
namespace {

namespace ported = dstl::thrust;

struct is_small {
  DSTL_FN bool operator()(int x) const { return x < 100; }
};

struct twice_plus {
  DSTL_FN int operator()(int x, int y) const { return 2 * x + y; }
};

void compare_names(index n) {
  const ported::device_vector<int> in = random_vector<int>(n);
  const ported::device_vector<int> other = random_vector<int>(n, 2);
  ported::device_vector<int> ours(n);
  dstl::vector<int> plain(n);

  // Both calls write to the same output, so that its address cannot favour either.
  const auto compare = [&](const char* name, const call& by_thrust, const call& by_dstl,
                           const call& reset = {}) {
    const std::string work = name + (" through dstl::thrust, " + std::to_string(n) + " ints");
    const auto result_of = [&](const call& run) -> const dstl::vector<int>& {
      dstl::fill(ours, 0);
      if (reset) reset();
      run();
      return ours;
    };
    plain = result_of(by_dstl);
    require(result_of(by_thrust) == plain, work);
    report_speedup(work, 0.98, seconds(by_thrust, reset), {"plain", seconds(by_dstl, reset)});
  };

  compare(
      "transform",
      [&] {
        using ported::placeholders::_1;
        using ported::placeholders::_2;
        ported::transform(in.begin(), in.end(), other.begin(), ours.begin(), 2 * _1 + _2);
      },
      [&] { dstl::transform(in, other, ours, twice_plus{}); });

  const int* const raw = ported::raw_pointer_cast(in.data());
  long long total = 0;
  long long plain_total = 0;
  compare(
      "reduce", [&] { total = ported::reduce(ported::device, raw, raw + n, 0LL); },
      [&] { plain_total = dstl::reduce(in, 0LL); });
  require(total == plain_total, "reduce through dstl::thrust");

  compare(
      "copy_if by stencil",
      [&] { ported::copy_if(in.begin(), in.end(), other.begin(), ours.begin(), is_small{}); },
      [&] { dstl::copy_where(in, other | dstl::views::transform(is_small{}), ours); });
  compare(
      "sort", [&] { ported::sort(ours.begin(), ours.end()); }, [&] { dstl::sort(ours); },
      [&] { dstl::copy(in, ours); });
}

const row b4("B4", [] {
  compare_names(index{1} << 10);
  compare_names(index{1} << 26);
});

}  // namespace
}  // namespace bench

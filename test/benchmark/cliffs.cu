// Row C1: lists the calls that take over five times as long on some input as on their best. All the
// inputs have the same number of bytes.
#include "cliffs.hpp"

namespace bench::cliffs {

const row c1("C1", [] {
  timings all;
  time_arrays<unsigned>(all, "4 bytes");
#ifndef DSTL_SWEEP_TYPES
  time_arrays<unsigned>(all, "Zipf", skew::zipf);
  time_arrays<unsigned>(all, "all equal", skew::all_equal);
  time_arrays<unsigned char>(all, "1 byte");
  dstl::matrix<unsigned, dstl::pitch_allocator<unsigned>> x(bytes / 4000, 1000);
  auto y = x;
  time_calls(all, "pitched", skew::none, dstl::subrange(x.begin(), x.end()),
             dstl::subrange(y.begin(), y.end()));
  time_records(all);
#endif
  for (const auto& [name, times] : all) {
    // A call may have nothing to do for equal elements, so those do not set the standard.
    double best = times.at("4 bytes");
    for (const auto& [input, time] : times)
      best = input == "all equal" ? best : std::min(best, time);
    for (const auto& [input, time] : times) {
      if (time > 5 * best)
        report_speedup(std::string(name).append(", ").append(input), 0.2, time, {"its best", best});
    }
  }
});

}  // namespace bench::cliffs

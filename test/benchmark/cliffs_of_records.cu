// The part of row C1 whose elements are structs.
#include "cliffs.hpp"

namespace bench::cliffs {

void time_records([[maybe_unused]] timings& all) {
#ifndef DSTL_SWEEP_TYPES
  time_arrays<record<3>>(all, "12 bytes");
  time_arrays<record<15>>(all, "60 bytes");
  time_arrays<record<15>>(all, "60 bytes, Zipf", skew::zipf);
#endif
}

}  // namespace bench::cliffs

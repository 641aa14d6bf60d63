// The test programs, built against dstl.
#include <dstl/thrust.hpp>

namespace thrust = dstl::thrust;

#include "programs.hpp"

test::transcript test::with_dstl() { return run_programs(); }

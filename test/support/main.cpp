#define BOOST_TEST_MODULE dstl
#define BOOST_TEST_NO_MAIN
#define BOOST_TEST_ALTERNATIVE_INIT_API
#include <iostream>

#include <boost/test/included/unit_test.hpp>

#include <dstl/runtime.hpp>

int main(int argc, char** argv) {
  if (dstl::device::count() == 0) {
    std::cout << "skipped: there is no GPU\n";
    return 77;
  }
  return boost::unit_test::unit_test_main(&init_unit_test, argc, argv);
}

namespace test {
std::ptrdiff_t allocations_left = -1;
}

// The host back end and the simulator take all their device memory from this form of `new`.
void* operator new(std::size_t bytes, std::align_val_t alignment,
                   const std::nothrow_t& /*tag*/) noexcept {
  const std::ptrdiff_t left = test::allocations_left;
  if (left >= 0) --test::allocations_left;
  if (left == 0) return nullptr;
  // A sanitizer would stop the program, and not throw.
  return bytes > std::size_t{1} << 40U ? nullptr : operator new(bytes, alignment);
}

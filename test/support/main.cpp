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

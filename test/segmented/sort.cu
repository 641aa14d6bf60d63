#include <dstl/segmented/sort.hpp>

#include "support/segment_shapes.hpp"

namespace test {

BOOST_AUTO_TEST_CASE(sort_is_a_loop_of_std) {
  check_in_place([](const auto& all) { dstl::segmented::sort(all); },
                 [](auto& v) { std::sort(v.begin(), v.end()); });
}

BOOST_AUTO_TEST_CASE(stable_sort_is_a_loop_of_std) {
  check_in_place([](const auto& all) { dstl::segmented::stable_sort(all, by_tens{}); },
                 [](auto& v) { std::stable_sort(v.begin(), v.end(), by_tens{}); });
}

using element_types = boost::mpl::list<float, huge_record>;

BOOST_AUTO_TEST_CASE_TEMPLATE(other_elements_descending, T, element_types) {
  for (const index columns :
       {index{37},
        index{dstl::is_host_backend || sizeof(T) > 4 || is_small_run() ? 300 : 1 << 19}}) {
    std::vector<T> host;
    for (const int x : random_values(2 * columns, 1000)) host.push_back(static_cast<T>(x - 500));
    dstl::matrix<T> m(2, columns, dstl::no_init);
    dstl::copy(host, m);
    dstl::segmented::sort(m.rows(), std::greater<>{});
    std::sort(host.rbegin(), host.rbegin() + columns);
    std::sort(host.rbegin() + columns, host.rend());
    BOOST_TEST(holds(m, host));
  }
}

}  // namespace test

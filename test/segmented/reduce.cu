#include <dstl/segmented/reduce.hpp>

#include "support/segment_shapes.hpp"

namespace test {

/// Checks `run(segments, out)` against `expected(segment)`.
void check_values(const auto& run, const auto& expected) {
  for_each_shape([&](const auto& segments, const auto& read) {
    std::vector<index> values;
    for (const auto& segment : read()) values.push_back(expected(segment));
    dstl::vector<index> out(segments.size(), -1);
    run(segments, out);
    BOOST_TEST(holds(out, values));
  });
}

BOOST_AUTO_TEST_CASE(reduce_is_a_loop_of_std) {
  check_values([](const auto& in, auto& out) { dstl::segmented::reduce(in, out); },
               [](const auto& v) { return std::accumulate(v.begin(), v.end(), index{0}); });
}

BOOST_AUTO_TEST_CASE(transform_reduce_is_a_loop_of_std) {
  check_values(
      [](const auto& in, auto& out) {
        dstl::segmented::transform_reduce(in, out, 7, std::bit_xor<>{}, squared{});
      },
      [](const auto& v) {
        return std::transform_reduce(v.begin(), v.end(), 7, std::bit_xor<>{}, squared{});
      });
}

BOOST_AUTO_TEST_CASE(max_element_is_a_loop_of_std) {
  check_values([](const auto& in, auto& out) { dstl::segmented::max_element(in, out); },
               [](const auto& v) { return std::max_element(v.begin(), v.end()) - v.begin(); });
}

BOOST_AUTO_TEST_CASE(host_matrices_lanes_and_host_outputs) {
  const dstl::host_matrix<int> host{{1, 2, 3}, {5, 4, 7}};
  std::vector<int> out(2);
  dstl::segmented::count_if(host.rows(), out, [](int x) { return x > 2; });
  BOOST_TEST(holds(out, {1, 3}));
  dstl::segmented::min_element(dstl::matrix<int>(host).rows(), out);
  BOOST_TEST(holds(out, {0, 1}));

  dstl::cube<int> c(2, 2, 2);
  dstl::copy(std::vector{0, 1, 2, 3, 4, 5, 6, 7}, c);
  dstl::matrix<int> sums(2, 2);
  dstl::segmented::reduce(c.lanes(1), sums);
  BOOST_TEST(holds(sums, {2, 4, 10, 12}));
  BOOST_CHECK_THROW(dstl::segmented::reduce(c.lanes(1), out), std::length_error);
}

BOOST_AUTO_TEST_CASE(offsets_are_checked) {
  const dstl::vector<int> values(5, 1);
  BOOST_CHECK_EXCEPTION(dstl::segments(values, std::vector{0, 6}), std::out_of_range,
                        mentions("offset 6, at position 1"));
  BOOST_CHECK_EXCEPTION(dstl::segments(values, dstl::vector{0, 3, 2}), std::invalid_argument,
                        mentions("offset 2, at position 2"));
  BOOST_TEST(dstl::segments(values, std::vector<int>()).empty());
  const dstl::vector<unsigned> offsets{0, 2, 5};
  BOOST_TEST(holds(dstl::segments(values, offsets, dstl::no_check)[1], {1, 1, 1}));
}

}  // namespace test

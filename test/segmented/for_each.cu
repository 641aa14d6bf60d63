#include <dstl/graph.hpp>
#include <dstl/segmented/for_each.hpp>
#include <dstl/sparse/sparse_matrix.hpp>

#include "support/segment_shapes.hpp"

namespace test::each_segment {

struct add_place {
  DSTL_FN void operator()(index s, index i, int& x) const {
    x += static_cast<int>(1000 * s + 3 * i);
  }
};

BOOST_AUTO_TEST_CASE(each_element_is_visited_once_with_its_place) {
  for_each_shape([](const auto& segments, const auto& read) {
    nested expected = read();
    for (index s = 0; s < std::ssize(expected); ++s) {
      for (index i = 0; i < std::ssize(expected[s]); ++i) add_place{}(s, i, expected[s][i]);
    }
    dstl::segmented::for_each(segments, add_place{});
    BOOST_TEST(same(read(), expected));
  });
}

BOOST_AUTO_TEST_CASE(a_graph_follows_new_offsets) {
  dstl::vector<int> values(4);
  dstl::vector<int> offsets{0, 1, 2};
  const auto segments = dstl::segments(values, offsets);
  dstl::graph step([&](const dstl::stream& s) {
    dstl::segmented::for_each(dstl::on(s), segments, add_place{});
  });
  step.launch();
  dstl::copy(std::vector{1, 1, 4}, offsets);
  step.launch();
  BOOST_TEST(holds(values, {0, 2000, 1003, 1006}));
}

struct scale_entry {
  DSTL_FN void operator()(index row, index /*position*/,
                          dstl::tuple<const int&, int&> entry) const {
    dstl::get<1>(entry) *= static_cast<int>(10 * row + dstl::get<0>(entry));
  }
};

struct scale_in_kernel {
  dstl::csr_view<int> m;
  DSTL_FN void operator()(index /*only*/) const {
    dstl::segmented::for_each(dstl::serial, m.rows(), scale_entry{});
  }
};

BOOST_AUTO_TEST_CASE(a_sparse_matrix_has_rows_of_columns_and_values) {
  dstl::csr_matrix<int> m(4, 5, {0, 0, 3}, {1, 4, 2}, {1, 2, 3});
  dstl::host_csr_matrix<int> on_host = m;
  dstl::segmented::for_each(m.rows(), scale_entry{});
  dstl::segmented::for_each(on_host.rows(), scale_entry{});
  BOOST_TEST(holds(m.values(), {1, 8, 96}));
  BOOST_TEST(holds(on_host.values(), {1, 8, 96}));
  dstl::for_each_index(1, scale_in_kernel{m});
  BOOST_TEST(holds(m.values(), {1, 32, 3072}));
}

struct narrow_position {
  DSTL_FN void operator()(index /*s*/, signed char i, int& x) const { x = i > 0 ? 1 : 0; }
};
struct counts_calls {
  int calls = 0;
  DSTL_FN void operator()(index /*s*/, index /*i*/, int& x) { x = ++calls; }
};

BOOST_AUTO_TEST_CASE(functions_that_would_lose_values_are_refused) {
  dstl::matrix<int> m(2, 200);
  BOOST_CHECK_THROW(dstl::segmented::for_each(m.rows(), narrow_position{}), std::length_error);
  BOOST_CHECK_THROW(dstl::segmented::for_each(m.rows(), counts_calls{}), std::logic_error);
}

}  // namespace test::each_segment

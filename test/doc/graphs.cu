// The snippets of doc/graphs.md, and of the reference for bounded vectors and graphs.
#include <dstl/dstl.hpp>

#include "support/common.hpp"

namespace test::doc_graphs {

void pipeline() {
  dstl::vector<int> in{5, 2, 3, 5, 8};
  const std::size_t n = in.size();
  dstl::vector<int> total(1);
  const test::is_odd is_odd;
  //! [pipeline]
  dstl::bounded_vector<int> kept(n);                   // Empty, with room for n elements.
  const dstl::graph step([&](const dstl::stream& s) {  // Recorded once.
    dstl::copy_if(dstl::on(s), in, kept, is_odd);      // Replaces the contents.
    dstl::sort(dstl::on(s), kept);
    dstl::unique(dstl::on(s), kept);  // Shrinks the vector.
    dstl::reduce_into(dstl::on(s), kept, total);
  });
  step.launch();
  //! [pipeline]
  BOOST_TEST(total[0] == 8);

  const dstl::stream stream;
  dstl::vector<long> results(3);
  //! [into]
  dstl::count_if_into(dstl::on(stream), in, results.begin(), is_odd);
  dstl::min_element_into(dstl::on(stream), in, results.begin() + 1);
  dstl::max_element_into(dstl::on(stream), in, results.begin() + 2);
  //! [into]
  BOOST_TEST(holds(results, {3, 1, 4}));

  const dstl::device_allocator<char> allocator;
  //! [allocator]
  dstl::sort(dstl::on(stream, allocator), in);
  //! [allocator]
  BOOST_TEST(holds(in, {2, 3, 5, 5, 8}));
}

void loops() {
  const dstl::vector<int> in{1, 20, 30};
  //! [push_back]
  dstl::bounded_vector<int> large(in.size());
  const dstl::bounded_view<int> out = large;
  dstl::for_each(in, [=] DSTL_FN(int x) {
    if (x > 9) out.push_back(x);
  });
  //! [push_back]
  BOOST_TEST(large.size() == 2U);

  //! [repeat_while]
  dstl::repeat_while(large, [&](const dstl::stream& s) {  // Until `large` is empty.
    dstl::transform(dstl::on(s), large, large, [] DSTL_FN(int x) { return x / 2; });
    dstl::remove(dstl::on(s), large, 0);
  });
  //! [repeat_while]
  BOOST_TEST(large.empty());
}

BOOST_AUTO_TEST_CASE(the_snippets_about_graphs_work) {
  pipeline();
  loops();
}

}  // namespace test::doc_graphs

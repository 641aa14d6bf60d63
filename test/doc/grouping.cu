// The snippets of doc/grouping.md, and of the reference for its calls.
#include <dstl/dstl.hpp>

#include "support/common.hpp"

namespace test::doc_grouping {

BOOST_AUTO_TEST_CASE(scatter_reduce_snippet) {
  //! [scatter_reduce]
  dstl::vector<int> amounts{5, 1, 7, 2};
  dstl::vector<int> accounts{0, 2, 0, 2};
  dstl::vector<int> balances(3);
  dstl::scatter_reduce(amounts, accounts, balances);  // 12, 0, 3
  //! [scatter_reduce]
  BOOST_TEST(holds(balances, {12, 0, 3}));
}

BOOST_AUTO_TEST_CASE(memberwise_snippet) {
  //! [memberwise]
  dstl::vector<int> shops{7, 9, 7};
  dstl::vector<float> prices{2.5F, 4.0F, 1.5F};
  dstl::unordered_map<int, dstl::tuple<int, float, float>> by_shop;
  by_shop.accumulate(shops, dstl::views::zip(dstl::views::repeat(1, 3), prices, prices),
                     dstl::memberwise(dstl::plus<>{}, dstl::plus<>{}, dstl::minimum<>{}));
  const auto [count, sum, least] = std::as_const(by_shop).at(7);  // 2, 4.0, 1.5
  //! [memberwise]
  BOOST_TEST((count == 2 && sum == 4.0F && least == 1.5F));
}

BOOST_AUTO_TEST_CASE(join_snippet) {
  //! [join]
  dstl::vector<int> ordered_by{30, 10, 99};
  dstl::vector<int> customers{10, 20, 30};
  dstl::vector<int> order;
  dstl::vector<int> customer;
  dstl::join(ordered_by, customers, order, customer);                        // (0, 2), (1, 0)
  dstl::join(ordered_by, customers, order, customer, dstl::keep_unmatched);  // And (2, -1).
  //! [join]
  dstl::sort_by_key(order, customer);
  BOOST_TEST(holds(customer, {2, 0, -1}));
}

BOOST_AUTO_TEST_CASE(unique_inverse_snippet) {
  //! [unique_inverse]
  dstl::vector<int> labels{40, 10, 40, 25};
  dstl::vector<int> uniques;
  dstl::vector<int> ids(labels.size());
  dstl::unique_inverse(labels, uniques, ids);  // 10, 25, 40 and 2, 0, 2, 1
  //! [unique_inverse]
  BOOST_TEST(holds(uniques, {10, 25, 40}));
  BOOST_TEST(holds(ids, {2, 0, 2, 1}));
}

}  // namespace test::doc_grouping

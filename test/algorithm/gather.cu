#include <dstl/algorithm/copy.hpp>
#include <dstl/algorithm/fill.hpp>
#include <dstl/algorithm/gather.hpp>
#include <dstl/algorithm/masked.hpp>

#include "support/common.hpp"

namespace test {

BOOST_AUTO_TEST_CASE(a_small_permutation) {
  dstl::vector<int> p{2, 0, 3, 1};
  dstl::vector<int> x{10, 20, 30, 40};
  auto y = x;
  dstl::permute(x, p);
  dstl::unpermute(y, p);
  dstl::invert_permutation(p, p);
  BOOST_TEST(holds(x, {20, 40, 10, 30}));
  BOOST_TEST(holds(y, {30, 10, 40, 20}));
  BOOST_TEST(holds(p, {1, 3, 0, 2}));
}

BOOST_AUTO_TEST_CASE(bad_indices_change_nothing) {
  dstl::vector<int> x{10, 20, 30};
  BOOST_CHECK_EXCEPTION(dstl::permute(x, dstl::vector{2, 0, 2}), std::invalid_argument,
                        mentions("2 occurs twice"));
  BOOST_CHECK_THROW(dstl::unpermute(x, dstl::vector{0, 3, 1}), std::invalid_argument);
  BOOST_CHECK_THROW(dstl::permute(x, dstl::vector{0, 1}), std::invalid_argument);
  BOOST_CHECK_EXCEPTION(dstl::scatter(dstl::vector{1, 2}, dstl::vector{0, 3}, x), std::out_of_range,
                        mentions("index 3"));
  BOOST_CHECK_THROW(dstl::gather(dstl::vector{0, -1}, dstl::vector{1, 2}, x), std::out_of_range);
  BOOST_TEST(holds(x, {10, 20, 30}));
}

template <class T>
void check_one_element_wins(const auto& scatter) {
  const dstl::vector<T> in(random_values<T>(5000, 1 << 20));
  dstl::vector<T> out(7, T(0));
  scatter(dstl::vector<T>(), dstl::vector<int>(), out);
  scatter(in, dstl::vector<int>(random_values(5000, 7)), out);
  for (const T& each : dstl::to_host(out))
    BOOST_TEST((each.words[0] > 0 && each == T(each.words[0])));
}

BOOST_AUTO_TEST_CASE(a_repeated_index_gets_one_whole_element) {
  check_one_element_wins<record<2>>(dstl::scatter);
  check_one_element_wins<record<15>>(dstl::scatter);
  check_one_element_wins<record<15>>([](const auto& in, const auto& indices, auto& out) {
    dstl::scatter(in, indices, out.begin());
  });
  check_one_element_wins<record<15>>([](const auto& in, const auto& indices, auto& out) {
    dstl::scatter_where(in, indices, random_values(std::ssize(in), 2, 3), out);
  });
}

BOOST_AUTO_TEST_CASE(a_repeated_index_gets_one_whole_row) {
  constexpr int length = 1000;
  std::vector<int> numbered(50 * length);
  std::iota(numbered.begin(), numbered.end(), 0);
  dstl::matrix<int> in(50, length);
  dstl::copy(numbered, in);
  dstl::matrix<int> out(3, length);
  const auto indices = random_values(50, 3);
  dstl::scatter(in.rows(), indices, out.rows());
  const auto result = dstl::to_host(out);
  for (int i = 0; i < 3 * length; ++i) {
    const int first = result[i - i % length];
    BOOST_REQUIRE(indices[first / length] == i / length && result[i] == first + i % length);
  }
}

BOOST_AUTO_TEST_CASE(wide_elements_are_filled_copied_and_gathered) {
  using wide = record<15>;
  const index n = 20'001;
  const auto values = random_values<wide>(n, 1000);
  dstl::vector<wide> a(values);
  dstl::vector<wide> b(n + 2, wide(-1));
  dstl::fill(b.begin() + 1, b.end() - 1, wide(3));
  std::vector<wide> expected(n + 2, wide(3));
  expected.front() = expected.back() = wide(-1);
  BOOST_TEST(holds(b, expected));
  dstl::copy(a, b.begin() + 1);
  std::ranges::copy(values, expected.begin() + 1);
  BOOST_TEST(holds(b, expected));
  const auto indices = random_values(n, n);
  dstl::gather(indices, a, b);
  for (index i = 0; i < n; ++i) expected[i] = values[indices[i]];
  BOOST_TEST(holds(b, expected));
}

BOOST_AUTO_TEST_CASE(only_chosen_indices_are_checked) {
  dstl::vector<int> x{10, 20, 30};
  const std::vector<int> indices{2, 7, -1};
  BOOST_CHECK_EXCEPTION(dstl::gather_where(indices, std::vector{1, 0, 1}, x, x), std::out_of_range,
                        mentions("index -1"));
  BOOST_CHECK_EXCEPTION(dstl::scatter_where(x, indices, std::vector{1, 1, 0}, x), std::out_of_range,
                        mentions("index 7"));
  dstl::gather_where(indices, std::vector{true, false, false}, x, x);
  BOOST_TEST(holds(x, {30, 20, 30}));
}

BOOST_AUTO_TEST_CASE(whole_rows_and_columns_move) {
  dstl::matrix<int> m{{1, 2}, {3, 4}, {5, 6}};
  pitched_matrix<double> chosen(4, 2);
  dstl::gather(dstl::vector{2, 0, 2, 1}, m.rows(), chosen.rows());
  BOOST_TEST(holds(chosen, {5, 6, 1, 2, 5, 6, 3, 4}));
  dstl::scatter(m.rows(), std::vector{1, 2, 0}, m.rows());
  BOOST_TEST(holds(m, {5, 6, 1, 2, 3, 4}));
  dstl::gather(std::vector{1, 0}, m.columns(), m.columns());
  BOOST_CHECK_THROW(dstl::gather(std::vector{3}, m.rows(), m.rows()), std::out_of_range);
  BOOST_CHECK_THROW(dstl::gather(std::vector{0}, m.rows(), m.columns()), std::invalid_argument);
  BOOST_TEST(holds(m, {6, 5, 2, 1, 4, 3}));
}

}  // namespace test

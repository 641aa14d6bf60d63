// Runs each of dstl's kernels on several blocks, under the checks. A race ends the program.
#include <algorithm>
#include <numeric>

#include <boost/test/unit_test.hpp>

#include <dstl/dstl.hpp>

namespace {

using ints = std::vector<int>;
constexpr int n = 60'000;

ints random_ints(int count, int limit) {
  dstl::vector<int> made(count);
  dstl::generate_random(made, dstl::philox(limit), dstl::uniform_int_distribution(0, limit - 1));
  return dstl::to_host(made);
}

ints sorted(ints values) {
  std::ranges::sort(values);
  return values;
}

constexpr auto is_odd = [](int x) { return x % 2 != 0; };
constexpr auto is_less = [](int a, int b) { return a < b; };

}  // namespace

BOOST_AUTO_TEST_CASE(reductions_searches_and_scans) {
  ints expected = random_ints(4 * n, 1000);
  dstl::vector<int> v = expected;
  BOOST_TEST(dstl::reduce(v) == std::reduce(expected.begin(), expected.end()));
  BOOST_CHECK(dstl::find(v, 7) - v.begin() == std::ranges::find(expected, 7) - expected.begin());
  BOOST_TEST((dstl::search_n(v, 100, 7) == v.end()));
  dstl::inclusive_scan(v, v);
  dstl::adjacent_difference(v, v);
  BOOST_TEST(dstl::to_host(v) == expected);
  dstl::vector<int> bins(1000);
  dstl::histogram(v, bins);
  BOOST_TEST(bins[7] == std::ranges::count(expected, 7));
}

BOOST_AUTO_TEST_CASE(selections_and_runs) {
  ints expected = random_ints(n, 3);
  dstl::vector<int> v = expected;
  dstl::vector<int> keys(n);
  dstl::vector<int> totals(n);
  dstl::reduce_by_key(v, v, keys, totals);
  BOOST_TEST(dstl::reduce(totals) == dstl::reduce(v));
  BOOST_CHECK(dstl::partition(v, is_odd) - v.begin() == std::ranges::count_if(expected, is_odd));
  dstl::erase_if(v, is_odd);
  BOOST_TEST(v.size() == expected.size() - std::ranges::count_if(expected, is_odd));
}

BOOST_AUTO_TEST_CASE(sorts_and_merges) {
  for (const int count : {500, 9'000, 5 * n}) {
    for (const int limit : {50, 1 << 30}) {
      const ints given = random_ints(count, limit);
      const ints expected = sorted(given);
      dstl::vector<int> v = given;
      dstl::vector<int> least(10);
      dstl::partial_sort_copy(v, least);
      BOOST_TEST(least.back() == expected[9]);
      dstl::sort(v);
      BOOST_TEST(dstl::to_host(v) == expected);
      v = given;
      dstl::stable_sort(v, is_less);
      BOOST_TEST(dstl::to_host(v) == expected);
    }
  }
  const dstl::vector<int> half = sorted(random_ints(n, 1000));
  dstl::vector<int> both(2 * n);
  dstl::merge(half, half, both, is_less);
  BOOST_TEST(dstl::is_sorted(both));
  BOOST_CHECK(dstl::set_union(half, half, both) - both.begin() == n);
}

BOOST_AUTO_TEST_CASE(promised_collisions_draw_no_report) {
  const ints given = random_ints(9'000, 1000);
  dstl::vector<int> v = given;
  dstl::sort(v, [](int a, int b) { return (a ^ b / 3) % 2 == 0; });
  BOOST_TEST(sorted(dstl::to_host(v)) == sorted(given));
  dstl::assign(dstl::select(v, ints(100, 0)), dstl::views::iota(0, 100));
  BOOST_TEST(v[0] < 100);
}

BOOST_AUTO_TEST_CASE(rows_and_columns) {
  for (const int rows : {3, 300, 6000}) {
    dstl::matrix<int> m(rows, n / rows);
    dstl::copy(random_ints(n, 1000), m);
    const int total = dstl::reduce(m);
    dstl::segmented::sort(m.rows());
    dstl::transpose(m);
    dstl::vector<int> of_columns(rows);
    dstl::vector<int> of_rows(n / rows);
    dstl::segmented::reduce(m.columns(), of_columns);
    dstl::segmented::reduce(m.rows(), of_rows);
    BOOST_TEST(dstl::reduce(of_rows) == total);
    dstl::segmented::inclusive_scan(m.columns(), m);
    BOOST_TEST(dstl::equal(m.get_row(n / rows - 1), of_columns));
  }
}

BOOST_AUTO_TEST_CASE(selections_in_rows) {
  const ints values = random_ints(n, 1'000'000);
  for (const auto& [rows, k] : {std::pair(1, 300), {2, 20}, {150, 20}, {150, 40}, {2000, 5}}) {
    dstl::matrix<int> m(rows, n / rows);
    dstl::copy(values, m);
    dstl::matrix<int> greatest(rows, k);
    dstl::matrix<int> positions(rows, k);
    dstl::segmented::top_k(m.rows(), greatest, positions);
    BOOST_TEST(greatest(0, k - 1) == sorted(dstl::to_host(m[0]))[n / rows - k]);
    dstl::segmented::quantile(m.rows(), 0, greatest.get_column(0));
    BOOST_TEST(greatest(0, 0) == sorted(dstl::to_host(m[0]))[0]);
  }
}

__global__ void greatest_of(dstl::view<const double> in, dstl::view<double> out) {
  dstl::partial_sort_copy(dstl::block_of<7>, in, out, dstl::greater<>{});
}

BOOST_AUTO_TEST_CASE(a_selection_by_part_of_a_warp) {
  const dstl::vector<double> in(dstl::views::iota(0, 500));
  dstl::vector<double> out(1);
  dstl::launch(greatest_of, 1, 7, in, out);
  BOOST_TEST(out[0] == 499);
}

BOOST_AUTO_TEST_CASE(maps_and_sparse_matrices) {
  for (const int limit : {5, 20'000}) {
    const ints keys = random_ints(n, limit);
    dstl::unordered_map<int, int> counts;
    counts.accumulate(dstl::vector<int>(keys), dstl::constant_iterator(1));
    BOOST_TEST(counts.at(keys[0]) == std::ranges::count(keys, keys[0]));
  }
  dstl::unordered_map<long, long> wide;
  wide.reserve(3000);
  const auto map = wide.view();
  dstl::for_each_index(3000, [=](int i) { map[i] = i; });
  BOOST_TEST(wide.at(7) == 7);

  dstl::matrix<int> dense(200, 300);
  dstl::copy(random_ints(n, 2), dense);
  const dstl::csr_matrix<int> sparse(dense);
  dstl::vector<int> sums(200);
  dstl::csr_matrix<int> twice;
  dstl::add(sparse, sparse, twice);
  dstl::multiply(twice, dstl::vector<int>(300, 1), sums);
  BOOST_TEST(dstl::reduce(sums) == 2 * dstl::reduce(dense));
}

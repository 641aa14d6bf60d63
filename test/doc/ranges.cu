// The snippets of the manual and the reference for ranges, positions and random numbers.
#include <dstl/dstl.hpp>

#include "support/common.hpp"

namespace test::range_snippets {

struct body {
  int id;
  float mass;
};

BOOST_AUTO_TEST_CASE(members_of_structs) {
  /// [projections]
  dstl::vector<body> bodies{{3, 0.5F}, {1, 2.0F}, {2, 1.0F}};
  dstl::ranges::sort(bodies, {}, &body::id);
  const body heaviest = dstl::ranges::max(bodies, {}, &body::mass);  // {1, 2}
  /// [projections]
  /// [member]
  const float mass = dstl::reduce(bodies | dstl::views::member(&body::mass));  // 3.5
  /// [member]
  BOOST_TEST((heaviest.id == 1 && mass == 3.5F));
}

BOOST_AUTO_TEST_CASE(views_in_a_pipe) {
  /// [filter]
  const auto odd =
      dstl::views::iota(0, 6) | dstl::views::filter([] DSTL_FN(int i) { return i % 2; });
  const int sum = dstl::reduce(odd);                        // 9
  dstl::vector<int> kept = odd | dstl::to<dstl::vector>();  // 1, 3, 5
  /// [filter]
  /// [unzip]
  const auto scale = [] DSTL_FN(std::ptrdiff_t i, int& x) { x *= static_cast<int>(i); };
  dstl::for_each(kept | dstl::views::enumerate, dstl::unzip(scale));  // 0, 3, 10
  /// [unzip]
  /// [transform_output]
  dstl::inclusive_scan(kept, dstl::transform_output_iterator(kept.begin(), std::negate<>{}));
  /// [transform_output]
  BOOST_TEST((sum == 9 && holds(kept, {0, -3, -13})));

  /// [chunk]
  dstl::vector<int> keys{2, 1, 9, 4, 0};
  dstl::vector<int> ids{1, 2, 3, 4, 5};
  dstl::segmented::sort_by_key(keys | dstl::views::chunk(2), ids);  // 2, 1, 4, 3, 5
  /// [chunk]
  BOOST_TEST(holds(ids, {2, 1, 4, 3, 5}));
}

BOOST_AUTO_TEST_CASE(positions_in_order) {
  /// [argsort]
  const dstl::vector<int> values{5, 9, 2, 7, 1};
  dstl::vector<int> order(5);
  dstl::argsort(values, order);  // 4, 2, 0, 3, 1
  /// [argsort]
  BOOST_TEST(holds(order, {4, 2, 0, 3, 1}));
  /// [top_k]
  const dstl::vector<int> scores{5, 9, 2, 7, 1};
  dstl::vector<int> best(2);
  dstl::vector<int> positions(2);
  dstl::top_k(scores, best, positions);  // 9, 7, at 1, 3
  /// [top_k]
  BOOST_TEST((holds(best, {9, 7}) && holds(positions, {1, 3})));
}

BOOST_AUTO_TEST_CASE(random_numbers) {
  /// [monte_carlo]
  dstl::vector<long long> xy(200'000, dstl::no_init);
  dstl::generate_random(xy, dstl::philox(42), dstl::uniform_int_distribution(0, (1 << 30) - 1));
  const auto points = dstl::views::zip(xy.first(100'000), xy.last(100'000));
  const auto inside = [] DSTL_FN(long long x, long long y) { return x * x + y * y < 1LL << 60; };
  const double pi = 4e-5 * static_cast<double>(dstl::count_if(points, dstl::unzip(inside)));
  /// [monte_carlo]
  BOOST_TEST(std::lround(1e5 * pi) == 314820);

  dstl::vector<int> throws(64);
  const auto out = throws.view();
  /// [philox]
  dstl::for_each_index(out.size(), [=] DSTL_FN(std::size_t i) {
    dstl::philox engine(42, i);  // A stream for each thread.
    out[i] = dstl::uniform_int_distribution(1, 6)(engine);
  });
  /// [philox]
  dstl::philox last(42, 63);
  BOOST_TEST(throws.back() == dstl::uniform_int_distribution(1, 6)(last));
}

BOOST_AUTO_TEST_CASE(a_sparse_product) {
  /// [multiply]
  const dstl::csr_matrix<float> a(2, 3, {0, 0, 1}, {0, 2, 1}, {1, 2, 3});
  dstl::vector<float> y(2);
  dstl::multiply(a, dstl::vector<float>{1, 10, 100}, y);  // 201, 30
  /// [multiply]
  BOOST_TEST(holds(y, {201, 30}));
}

}  // namespace test::range_snippets

#include <cmath>

#include <dstl/algorithm/histogram.hpp>

#include "support/common.hpp"

namespace test {

BOOST_AUTO_TEST_CASE(histogram_passes_over_what_has_no_bin) {
  const dstl::vector<float> values{0, 0.49F, 0.5F, 1, NAN, -1};
  std::vector<std::size_t> counts(2);
  dstl::histogram(values, counts, 0.0, 1.0);
  BOOST_TEST(holds(counts, {2, 1}));
  BOOST_CHECK_THROW(dstl::histogram(values, counts, 1.0, 1.0), std::invalid_argument);
}

using reals = boost::mpl::list<float, double>;

BOOST_AUTO_TEST_CASE_TEMPLATE(samples_at_the_edges_of_bins, T, reals) {
  for (const auto& [lower, upper] : {std::pair(0.0, 1.0), std::pair(-0.1, 0.7),
                                     std::pair(1000.1, 1003.0), std::pair(-3e30, 1e30)}) {
    for (const int bins : {1, 10, 256, 9001}) {
      std::vector<T> samples;
      std::vector<int> expected(bins);
      for (int edge = -1; edge <= bins + 1; ++edge) {
        const auto at = static_cast<T>(lower + (upper - lower) * edge / bins);
        const auto between = static_cast<T>(lower + (upper - lower) * (edge + 0.3) / bins);
        samples.insert(samples.end(), {std::nextafter(at, T{-INFINITY}), at,
                                       std::nextafter(at, T{INFINITY}), between});
      }
      for (const double x : samples) {
        if (x >= lower && x < upper)
          ++expected[std::min(static_cast<int>((x - lower) * bins / (upper - lower)), bins - 1)];
      }
      dstl::vector<int> counts(bins);
      dstl::histogram(dstl::vector<T>(samples), counts, lower, upper);
      BOOST_TEST(holds(counts, expected), bins << " bins from " << lower);
    }
  }
}

BOOST_AUTO_TEST_CASE(integers_at_the_edges_of_bins) {
  for (const index width :
       {index{7}, index{1000}, (index{1} << 32U) - 1, index{1} << 32U, index{3} << 40U}) {
    for (const index bins : {1, 7, 100, 9001}) {
      std::vector<index> samples;
      std::vector<int> expected(bins);
      for (index edge = 0; edge <= bins; ++edge) {
        for (const index offset :
             {width * edge / bins - 1, width * edge / bins, width * edge / bins + 1}) {
          samples.push_back(offset - 5);
          if (offset >= 0 && offset < width) ++expected[offset * bins / width];
        }
      }
      dstl::vector<int> counts(bins);
      dstl::histogram(dstl::vector<index>(samples), counts, -5, width - 5);
      BOOST_TEST(holds(counts, expected), bins << " bins over " << width);
    }
  }
}

BOOST_AUTO_TEST_CASE(busy_bins_among_many) {
  auto samples = random_values(is_small_run() ? 30'000 : many(), 21'000);
  for (std::size_t i = 0; i < samples.size(); i += 3) samples[i] = i % 2 == 0 ? 10'000 : 25'000;
  std::vector<int> expected(20'000);
  for (const int x : samples) {
    if (x < 20'000) ++expected[x];
  }
  dstl::vector<int> counts(expected.size());
  dstl::histogram(dstl::vector<int>(samples), counts);
  BOOST_TEST(holds(counts, expected));
}

}  // namespace test

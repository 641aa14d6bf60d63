#include <dstl/algorithm/binary_search.hpp>
#include <dstl/algorithm/copy.hpp>
#include <dstl/algorithm/count.hpp>
#include <dstl/algorithm/fill.hpp>
#include <dstl/algorithm/find.hpp>
#include <dstl/algorithm/search.hpp>

#include "support/common.hpp"

namespace test {

BOOST_AUTO_TEST_CASE(contains_and_contains_only) {
  const dstl::vector<int> none;
  BOOST_TEST(!dstl::contains(none, 1));
  BOOST_TEST(dstl::contains_only(none, 1));
  dstl::vector<int> v(5000, 1);
  BOOST_TEST(dstl::contains_only(v, 1));
  v[4999] = 2;
  BOOST_TEST(dstl::contains(v, 2));
  BOOST_TEST(!dstl::contains_only(v, 1));
  BOOST_TEST(dstl::contains(std::vector{1, 2}, 2));
  BOOST_TEST(!dstl::contains_only(std::vector{1, 2}, 2));
}

BOOST_AUTO_TEST_CASE(the_first_of_many_matches_wins) {
  dstl::vector<std::uint8_t> v(9'000'001);
  for (const index first : {8'999'999, 4'500'003, 17}) {
    dstl::fill(v.begin() + first, v.end(), 1);
    BOOST_TEST((dstl::find(v, 1) - v.begin()) == first);
    BOOST_TEST(dstl::count(v, 0) == first);
  }
}

BOOST_AUTO_TEST_CASE(padding_is_never_data) {
  pitched_matrix<twelve_bytes> whole(6, 50, 7);
  const auto inner = whole.sub_block({1, 2}, {4, 41});
  inner.fill(1);
  BOOST_TEST(!dstl::contains(inner, twelve_bytes(7)));
  inner(2, 40) = 7;
  BOOST_TEST((dstl::find(inner.begin() + 3, inner.end() - 2, twelve_bytes(7)) - inner.begin()) ==
             2 * 41 + 40);
}

BOOST_AUTO_TEST_CASE(search_n_finds_long_runs_at_any_place) {
  for (const index length : {15, 16, 17, 100, 511, 512, 513, 1500}) {
    for (unsigned seed = 0; seed < 6; ++seed) {
      // Many runs fall short, a few may not, and the last may just reach the end.
      std::vector<int> host;
      const auto add_run = [&](index size) {
        host.insert(host.end(), std::max<index>(size, 0), 7);
        host.push_back(0);
      };
      for (const int shortfall : random_values(70'000 / length + 20, 3, seed))
        add_run(length - 1 - shortfall);
      for (const int shortfall : random_values(8, 12, seed))
        add_run(length + 1 - shortfall * shortfall);
      if (seed == 5) std::rotate(host.begin(), host.end() - 9 * length, host.end());
      if (seed % 2 == 0) host.insert(host.end(), length - seed / 4, 7);
      const dstl::vector<int> v(host);
      BOOST_TEST((dstl::search_n(v, length, 7) - v.begin()) ==
                 (std::search_n(host.begin(), host.end(), length, 7) - host.begin()));
    }
  }
}

template <class T, class Less = std::less<>>
void check_many_searches(std::vector<T> sorted, const std::vector<T>& odd_values, Less less = {}) {
  std::vector<T> values = odd_values;
  for (const int draw : random_values(1 << 18, static_cast<int>(sorted.size())))
    values.push_back(draw % 3 == 0 ? sorted[draw] / 2 : sorted[draw]);
  std::sort(sorted.begin(), sorted.end(), less);
  std::vector<int> lower;
  std::vector<int> upper;
  for (const T value : values) {
    auto found = std::equal_range(sorted.data(), sorted.data() + sorted.size(), value, less);
    if (std::isnan(value))
      found.first = found.second = sorted.data() + (less(0, 1) ? sorted.size() : 0);
    lower.push_back(static_cast<int>(found.first - sorted.data()));
    upper.push_back(static_cast<int>(found.second - sorted.data()));
  }
  const dstl::vector<T> on_device(sorted);
  dstl::vector<int> out(values.size());
  dstl::lower_bound_each(on_device, values, out, less);
  BOOST_TEST(holds(out, lower));
  dstl::upper_bound_each(on_device, values, out, less);
  BOOST_TEST(holds(out, upper));
}

BOOST_AUTO_TEST_CASE(many_numbers_are_found_however_they_are_spread) {
  using limits = std::numeric_limits<double>;
  const std::vector odd{limits::quiet_NaN(), limits::infinity(), -limits::infinity(), -0.0, 1e300};
  auto even = random_values<double>(3000, 2000);
  check_many_searches(even, odd);
  even[5] = -limits::infinity();
  check_many_searches(even, odd);

  auto skewed = random_values<std::int64_t>(3000, 1000);
  for (auto& x : skewed) x = (x % 2 == 0 ? 1 : -1) * ((std::int64_t{1} << x % 62) + x);
  check_many_searches(skewed, {INT64_MIN, INT64_MAX}, std::greater<>{});
  check_many_searches(std::vector<std::int64_t>(2000, 4), {3, 5}, std::greater<>{});
}

BOOST_AUTO_TEST_CASE(a_long_pattern_is_found_after_near_misses) {
  const auto pattern = random_values(300);
  for (const int misses : {0, 3, 9}) {
    std::vector<int> text;
    for (int i = 0; i < misses; ++i) {
      text.insert(text.end(), pattern.begin(), pattern.end());
      text[text.size() - 1 - 20 * i] = -1;
    }
    dstl::vector<int> in(text);
    const auto position = [&](auto found) { return found - in.begin(); };
    BOOST_TEST(position(dstl::search(in, pattern)) == std::ssize(in));
    in.append_range(pattern);
    BOOST_TEST(position(dstl::search(in, pattern)) == 300 * misses);
    BOOST_TEST(position(dstl::find_end(in, pattern)) == 300 * misses);
  }
}

}  // namespace test

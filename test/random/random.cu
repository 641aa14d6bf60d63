#include <numbers>
#include <sstream>

#include <dstl/algorithm/copy.hpp>
#include <dstl/algorithm/for_each.hpp>
#include <dstl/algorithm/shuffle.hpp>
#include <dstl/half.hpp>
#include <dstl/launch.hpp>
#include <dstl/random.hpp>

#include "support/common.hpp"

namespace test::chance {

/// The four words at a counter.
std::vector<std::uint32_t> block_at(std::uint64_t key, std::uint64_t low, std::uint64_t high) {
  dstl::philox engine(key, high);
  for (int lane = 0; lane < 4; ++lane) engine.discard(low);
  return {engine(), engine(), engine(), engine()};
}

BOOST_AUTO_TEST_CASE(philox_gives_the_published_answers) {
  BOOST_TEST(same(block_at(0, 0, 0), {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
  BOOST_TEST(same(block_at(UINT64_MAX, UINT64_MAX, UINT64_MAX),
                  {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}));
  BOOST_TEST(same(block_at(0x299f31d0a4093822, 0x85a308d3243f6a88, 0x0370734413198a2e),
                  {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}));
  dstl::philox stepped;
  dstl::philox skipped;
  for (int i = 0; i < 9999; ++i) stepped();
  skipped.discard(9999);
  BOOST_CHECK(stepped == skipped);
  BOOST_TEST(stepped() == 1955073260U);  // As C++26 asks of std::philox4x32.
  static_assert(std::uniform_random_bit_generator<dstl::philox>);
}

template <class Distribution, class Engine = dstl::philox>
auto draws(const Distribution& distribution, index n, Engine engine = {}) {
  std::vector<typename Distribution::result_type> all;
  all.reserve(n);
  for (index i = 0; i < n; ++i) all.push_back(distribution(engine));
  return all;
}

template <class Distribution>
void check_fills(const Distribution& distribution, double rounding = 0) {
  for (const index n : sizes) {
    const auto expected = draws(distribution, 2 * n + 1, dstl::philox(5, 1));
    dstl::philox engine(5, 1);
    dstl::vector<typename Distribution::result_type> v(2 * n, dstl::no_init);
    dstl::generate_random(v.first(n), engine, distribution);
    dstl::generate_random(v.last(n), engine, distribution);
    auto filled = dstl::to_host(v);
    filled.push_back(distribution(engine));
    BOOST_TEST(std::ranges::equal(filled, expected, [&](auto a, auto b) {
      return a == b || std::abs(static_cast<double>(a) - static_cast<double>(b)) < rounding;
    }));
  }
}

BOOST_AUTO_TEST_CASE(two_fills_are_one_loop_on_the_host) {
  check_fills(dstl::uniform_int_distribution<std::int8_t>(-3, 9));
  check_fills(dstl::uniform_int_distribution<std::uint64_t>());
  check_fills(dstl::uniform_real_distribution(-1.5F, 0.7F));
  check_fills(dstl::uniform_real_distribution(0.1, 0.7));
  check_fills(dstl::bernoulli_distribution(0.3));
  check_fills(dstl::normal_distribution<float>(), 1e-5);
  check_fills(dstl::normal_distribution(2.0, 3.0), 1e-13);
  check_fills(dstl::exponential_distribution(2.0F), 1e-5);
}

#ifdef DSTL_HAS_KERNELS
__global__ void fill_in_block(dstl::view<float, 1, dstl::strided> out) {
  dstl::philox engine;
  dstl::generate_random(dstl::block, out.first(101), engine,
                        dstl::uniform_real_distribution<float>());
  dstl::generate_random(dstl::block, out.subspan(101), engine,
                        dstl::uniform_real_distribution<float>());
}

BOOST_AUTO_TEST_CASE(a_block_fills_a_column_with_the_same_numbers) {
  dstl::matrix<float> m(300, 2);
  dstl::launch(fill_in_block, 1, 70, m.get_column(1));
  BOOST_TEST(holds(m.get_column(1), draws(dstl::uniform_real_distribution<float>(), 300)));
}

__global__ void shuffle_by_many_engines(dstl::view<int> all, dstl::view<int> few) {
  dstl::philox engine(0, threadIdx.x);
  dstl::shuffle(dstl::block, all, engine);
  dstl::sample(dstl::block, all, few, few.size(), engine);
}

BOOST_AUTO_TEST_CASE(a_block_shuffles_by_its_first_threads_engine) {
  dstl::vector<int> all(random_values(500));
  dstl::vector<int> few(50);
  auto expected_all = all;
  auto expected_few = few;
  dstl::launch(shuffle_by_many_engines, 1, 70, all, few);
  dstl::philox engine(0, 0);
  dstl::shuffle(expected_all, engine);
  dstl::sample(expected_all, expected_few, 50, engine);
  BOOST_CHECK(all == expected_all && few == expected_few);
}
#endif

constexpr index samples = 60'000;

/// `cumulative` makes the draws even over `[0, 1)`. The bounds are five standard errors, and for
/// the bins what chi-squared with 29 degrees passes once in a million.
template <class Draws, class Cumulative>
void check_law(const Draws& all, double mean, double variance, Cumulative cumulative) {
  double sum = 0;
  double squares = 0;
  std::array<double, 30> bins{};
  for (const auto draw : all) {
    const double z = (static_cast<double>(draw) - mean) / std::sqrt(variance);
    sum += z;
    squares += z * z;
    ++bins.at(static_cast<std::size_t>(cumulative(static_cast<double>(draw)) * 30));
  }
  const double error = 5 / std::sqrt(static_cast<double>(samples));
  BOOST_TEST(std::abs(sum / samples) < error);
  BOOST_TEST(std::abs(squares / samples - 1) < error * std::sqrt(8.0));
  double chi_squared = 0;
  for (const double count : bins)
    chi_squared += std::pow(count - samples / 30.0, 2) / (samples / 30.0);
  BOOST_TEST(chi_squared < 81);
}

template <class Engine>
void check_laws() {
  const auto even = [](const auto& distribution, double low, double width) {
    check_law(draws(distribution, samples, Engine()), low + width / 2, width * width / 12,
              [=](double x) { return (x - low) / width; });
  };
  even(dstl::uniform_int_distribution(-10, 19), -10.5, 30);
  even(dstl::uniform_int_distribution(0U, (3U << 30U) - 1), 0, 0x3p30);
  even(dstl::uniform_int_distribution<std::uint64_t>(0, (3ULL << 62U) - 1), 0, 0x3p62);
  even(dstl::uniform_int_distribution<std::int64_t>(INT64_MIN, INT64_MAX), -0x1p63, 0x1p64);
  even(dstl::uniform_real_distribution(2.0F, 5.0F), 2, 3);
  even(dstl::uniform_real_distribution(), 0, 1);
  const auto normal = [](double x) { return std::erfc((1 - x) / std::sqrt(8.0)) / 2; };
  check_law(draws(dstl::normal_distribution(1.0F, 2.0F), samples, Engine()), 1, 4, normal);
  check_law(draws(dstl::normal_distribution(1.0, 2.0), samples, Engine()), 1, 4, normal);
  check_law(draws(dstl::exponential_distribution(4.0), samples, Engine()), 0.25, 0.0625,
            [](double x) { return 1 - std::exp(-4 * x); });
  const auto tosses = draws(dstl::bernoulli_distribution(0.25), samples, Engine());
  BOOST_TEST(std::abs(std::count(tosses.begin(), tosses.end(), true) - samples / 4) < 530);
}

BOOST_AUTO_TEST_CASE(means_variances_and_bins) {
  check_laws<dstl::philox>();
  check_laws<std::mt19937_64>();
  check_laws<std::minstd_rand>();
}

BOOST_AUTO_TEST_CASE(bits_remainders_and_streams_are_even) {
  const dstl::uniform_int_distribution<std::uint64_t> any;
  const auto first = draws(any, samples, dstl::philox(1, 0));
  const auto second = draws(any, samples, dstl::philox(1, 1));
  for (unsigned bit = 0; bit < 64; ++bit) {
    index set = 0;
    index unlike = 0;
    for (index i = 0; i < samples; ++i) {
      set += static_cast<index>(first[i] >> bit & 1U);
      unlike += static_cast<index>((first[i] ^ second[i]) >> bit & 1U);
    }
    BOOST_TEST(std::max(std::abs(set - samples / 2), std::abs(unlike - samples / 2)) < 612);
  }
  // Scaling too few bits would give the multiples of 3 half of the draws.
  const auto check_thirds = [](auto largest) {
    const auto all = draws(dstl::uniform_int_distribution<decltype(largest)>(0, largest), samples);
    BOOST_TEST(std::abs(std::ranges::count_if(all, [](auto x) { return x % 3 == 0; }) -
                        samples / 3) < 577);
  };
  check_thirds((3U << 30U) - 1);
  check_thirds((3ULL << 62U) - 1);
}

struct stuck_engine {
  std::uint32_t word;
  static constexpr std::uint32_t min() { return 0; }
  static constexpr std::uint32_t max() { return UINT32_MAX; }
  std::uint32_t operator()() const { return word; }
};

BOOST_AUTO_TEST_CASE(the_extreme_words_stay_in_range) {
  stuck_engine zeros{0};
  stuck_engine ones{UINT32_MAX};
  BOOST_TEST(dstl::uniform_real_distribution<float>()(ones) == std::nextafter(1.0F, 0.0F));
  BOOST_TEST(dstl::uniform_real_distribution(100.0F, 101.0F)(ones) < 101);
  BOOST_TEST(dstl::uniform_int_distribution(-4L, 9L)(ones) == 9);
  BOOST_TEST(dstl::uniform_int_distribution(-4, 9)(zeros) == -4);
  BOOST_TEST((dstl::bernoulli_distribution(1)(ones) && !dstl::bernoulli_distribution(0)(zeros)));
  BOOST_TEST(dstl::exponential_distribution<float>()(ones) == 0);
  BOOST_TEST(std::isfinite(dstl::exponential_distribution<float>()(zeros)));
  const double deepest = dstl::normal_distribution()(zeros);
  BOOST_TEST(std::abs(std::erfc(-deepest / std::sqrt(2.0)) / 0x1p-64 - 1) < 1e-12);
}

BOOST_AUTO_TEST_CASE(a_normal_float_is_the_quantile_of_its_word) {
  for (std::uint64_t word = 0; word <= UINT32_MAX; word += 2 + word / 256 * 2) {
    stuck_engine engine{static_cast<std::uint32_t>(word)};
    const double x = dstl::normal_distribution<float>()(engine);
    const double excess = std::erfc(-x / std::sqrt(2.0)) / 2 - (word + 1) * 0x1p-33;
    const double density = std::exp(-x * x / 2) / std::sqrt(2 * std::numbers::pi);
    BOOST_TEST_REQUIRE(std::abs(excess / density) < 1e-7 + 6e-7 * std::abs(x), word);
  }
}

BOOST_AUTO_TEST_CASE(distributions_have_the_standards_interface) {
  dstl::normal_distribution<> read;
  const dstl::normal_distribution written(0.1, 1.0 / 3);
  std::stringstream text;
  text << written << ' ' << dstl::uniform_int_distribution<std::int8_t>(-3, 70);
  dstl::uniform_int_distribution<std::int8_t> die;
  text >> read >> die;
  BOOST_CHECK(read == written && read.param() == written.param() && read != decltype(read)());
  BOOST_TEST((die.min() == -3 && die.b() == 70));
  dstl::philox engine;
  BOOST_TEST(die(engine, decltype(die)::param_type(4, 4)) == 4);
  BOOST_CHECK_THROW(dstl::uniform_int_distribution(2, 1), std::invalid_argument);
  BOOST_CHECK_THROW(dstl::uniform_real_distribution(-3e38F, 3e38F), std::invalid_argument);
  BOOST_CHECK_THROW(dstl::normal_distribution(0.0, -1.0), std::invalid_argument);
  BOOST_CHECK_THROW(dstl::bernoulli_distribution(1.5), std::invalid_argument);
  BOOST_CHECK_THROW(dstl::exponential_distribution(0.0), std::invalid_argument);
}

template <class Element>
std::vector<double> stored(const auto& distribution) {
  dstl::vector<Element> v(20'000, dstl::no_init);
  dstl::generate_random(v, dstl::philox(3), distribution);
  std::vector<double> all(v.size());
  dstl::copy(v, all);
  std::sort(all.begin(), all.end());
  return all;
}

BOOST_AUTO_TEST_CASE(narrower_elements_stay_within_the_interval) {
  const auto spans = [](const std::vector<double>& all, double least, double greatest) {
    return all.front() == least && all.back() == greatest;
  };
  using real = dstl::uniform_real_distribution<>;
  BOOST_TEST(spans(stored<float>(real(1 - 0x2.cp-24, 1)), 1 - 0x2p-24, 1 - 0x1p-24));
  BOOST_TEST(stored<dstl::half>(real()).back() == 1 - 0x1p-11);
  BOOST_TEST(spans(stored<dstl::bfloat16>(real(-2, -1)), -2, -1 - 0x1p-7));
  BOOST_TEST(spans(stored<int>(real(-3, -1)), -2, -2));
  BOOST_TEST(spans(stored<std::uint8_t>(real(0.5, 256)), 1, 255));
  BOOST_TEST(spans(stored<std::uint8_t>(dstl::uniform_int_distribution(0, 255)), 0, 255));
  BOOST_CHECK_THROW(stored<std::uint8_t>(dstl::uniform_int_distribution(0, 256)),
                    std::invalid_argument);
  BOOST_CHECK_THROW(stored<std::uint8_t>(dstl::uniform_int_distribution(-1, 9)),
                    std::invalid_argument);
  BOOST_CHECK_THROW(stored<float>(dstl::uniform_int_distribution(0, 1 << 25)),
                    std::invalid_argument);
  BOOST_CHECK_THROW(stored<std::uint8_t>(dstl::normal_distribution(3.0)), std::invalid_argument);
  BOOST_CHECK_THROW(stored<dstl::half>(real(0, 1e5)), std::invalid_argument);
  BOOST_CHECK_THROW(stored<int>(real(0.2, 0.8)), std::invalid_argument);
}

using half_types = boost::mpl::list<dstl::half, dstl::bfloat16>;

BOOST_AUTO_TEST_CASE_TEMPLATE(halves_have_distributions, T, half_types) {
  const dstl::uniform_real_distribution<T> uniform;
  const auto even = stored<T>(uniform);
  BOOST_TEST((even.front() >= 0 && even.back() < 1 && std::abs(even[10'000] - 0.5) < 0.02));
  BOOST_TEST(std::abs(stored<T>(dstl::normal_distribution<T>())[16'827] - 1) < 0.06);
  BOOST_TEST(std::abs(stored<T>(dstl::exponential_distribution<T>())[12'642] - 1) < 0.06);
  BOOST_CHECK(
      dstl::equal_to<>{}(dstl::normal_distribution<T>().min(), std::numeric_limits<T>::lowest()));
  dstl::uniform_real_distribution<T> read(dstl::detail::convert<T>(-1));
  std::stringstream text;
  text << uniform;
  text >> read;
  BOOST_CHECK(read == uniform);
}

BOOST_AUTO_TEST_CASE(bad_text_sets_failbit_and_changes_nothing) {
  const auto fails = [](const char* text, auto distribution) {
    const auto before = distribution;
    return (std::istringstream(text) >> distribution).fail() && distribution == before;
  };
  for (const char* text : {"9 1", "0 70000", "-70000 0", "1", "1 x"})
    BOOST_TEST(fails(text, dstl::uniform_int_distribution<short>()), text);
  BOOST_TEST(fails("0 -1", dstl::uniform_int_distribution<unsigned>()));
  BOOST_TEST(fails("0 256", dstl::uniform_int_distribution<std::uint8_t>()));
  BOOST_TEST(fails("0 -1", dstl::normal_distribution<float>()));
  BOOST_TEST(fails("0 70000", dstl::uniform_real_distribution<dstl::half>()));
  BOOST_TEST(fails("1.5", dstl::bernoulli_distribution()));
}

}  // namespace test::chance

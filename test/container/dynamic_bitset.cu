#include <bit>
#include <sstream>

#include <dstl/algorithm/masked.hpp>
#include <dstl/atomic.hpp>
#include <dstl/bit.hpp>
#include <dstl/dynamic_bitset.hpp>
#include <dstl/graph.hpp>
#include <dstl/iterator.hpp>

#include "support/model.hpp"

namespace test::container_bitset {

using bitset = dstl::dynamic_bitset<>;

BOOST_AUTO_TEST_CASE(bits_past_the_end_are_never_counted) {
  dstl::dynamic_bitset bits(70);
  BOOST_TEST(bits.flip().count() == 70U);
  BOOST_TEST(bits.all());
  bits.resize(64);
  bits.resize(70);
  BOOST_TEST(bits.count() == 64U);
  BOOST_TEST(!bits.all());
  BOOST_TEST((bitset().all() && bitset().none() && bitset().flip().count() == 0));
}

BOOST_AUTO_TEST_CASE(a_bitset_is_built_from_bools_and_is_a_mask) {
  const std::vector<int> flags = random_values(70001, 2);
  const dstl::dynamic_bitset bits(flags);
  const dstl::vector<int> in = dstl::views::iota(0, 70001);
  dstl::vector<int> out(bits.count());
  dstl::copy_where(in, bits, out);
  std::vector<int> expected;
  for (int i = 0; i < 70001; ++i) {
    if (flags[i] != 0) expected.push_back(i);
  }
  BOOST_TEST(holds(out, expected));

  std::ostringstream text;
  text << bitset(std::vector<bool>{true, true, false});
  BOOST_TEST(text.str() == "011");
}

BOOST_AUTO_TEST_CASE(misuse_of_a_bitset_is_refused) {
  bitset bits(70, true);
  BOOST_CHECK_THROW(bits.set(70), std::out_of_range);
  BOOST_CHECK_THROW(bits[70] = true, std::out_of_range);
  BOOST_CHECK_THROW(bits &= bitset(71), std::invalid_argument);
  BOOST_CHECK_THROW(bits.resize(SIZE_MAX), std::bad_alloc);
  BOOST_CHECK_THROW(dstl::graph([&](const dstl::stream&) { bits.reset(); }), dstl::cuda_error);
  BOOST_TEST(bits.count() == 70U);
  static_assert(!std::is_constructible_v<bitset, int, int>);
  static_assert(!std::is_constructible_v<dstl::bitset_view, const bitset&>);
  static_assert(!std::is_constructible_v<dstl::bitset_view, bitset>);
}

struct claim {
  dstl::bitset_view bits;
  dstl::view<int> counts;

  DSTL_FN void operator()(index i) const {
    if (!bits.test_set(i % 100)) dstl::atomic_add(counts[0], 1);
    if (bits.test(i % 100)) dstl::atomic_store(counts[1], dstl::atomic_load(counts[2]));
  }
};

BOOST_AUTO_TEST_CASE(one_thread_claims_each_bit) {
  dstl::dynamic_bitset bits(130, false, dstl::pool_allocator<char>());
  dstl::vector<int> counts{0, 0, 7};
  dstl::for_each_index(5000, claim{bits, counts});
  BOOST_TEST(holds(counts, {100, 7, 7}));
  BOOST_TEST(bits.find_next(98) == 99U);
  BOOST_TEST(bits.find_next(99) == bitset::npos);
}

template <class T>
struct bit_functions {
  dstl::view<T> out;

  DSTL_FN void operator()(index i) const {
    const T x = out[12 * i];
    const int count = static_cast<int>(i) - 70;
    const T all[] = {T(dstl::popcount(x)),    T(dstl::countl_zero(x)),  T(dstl::countl_one(x)),
                     T(dstl::countr_zero(x)), T(dstl::countr_one(x)),   T(dstl::bit_width(x)),
                     dstl::bit_floor(x),      dstl::bit_ceil(T(x / 2)), T(dstl::has_single_bit(x)),
                     dstl::rotl(x, count),    dstl::rotr(x, count),     dstl::bit_cast<T>(x)};
    for (int k = 0; k < 12; ++k) out[12 * i + k] = all[k];
  }
};

using word_types = boost::mpl::list<unsigned char, std::uint64_t>;
BOOST_AUTO_TEST_CASE_TEMPLATE(bit_functions_match_the_standard, T, word_types) {
  static_assert(dstl::popcount(T{7}) == 3 && dstl::bit_ceil(T{5}) == 8);
  std::vector<T> given;
  std::vector<T> expected;
  for (int i = 0; i < 256; ++i) {
    const auto x = static_cast<T>(i % 2 == 0 ? std::rotl(T(i), i / 2) : ~std::rotl(T(i / 2), i));
    given.insert(given.end(), 12, x);
    expected.insert(
        expected.end(),
        {T(std::popcount(x)), T(std::countl_zero(x)), T(std::countl_one(x)), T(std::countr_zero(x)),
         T(std::countr_one(x)), T(std::bit_width(x)), std::bit_floor(x), std::bit_ceil(T(x / 2)),
         T(std::has_single_bit(x)), std::rotl(x, i - 70), std::rotr(x, i - 70), x});
  }
  dstl::vector<T> out = given;
  dstl::for_each_index(256, bit_functions<T>{out});
  BOOST_TEST(holds(out, expected));
}

struct world : modelled {
  using modelled::modelled;
  bitset bits;
  std::vector<bool> model;

  void resize() {
    const bool value = below(2) == 1;
    model.resize(below(4) * 64 + below(2) * below(64), value);
    bits.resize(model.size(), value);
  }
  void change_one() {
    model.push_back(below(2) == 1);
    bits.push_back(model.back());
    const int a = below(model.size());
    const int b = below(model.size());
    bits[a] = bits[b];
    model[a] = model[b];
    expect(bits.flip(b).test_set(b, a % 2 == 0) != model[b], "test_set");
    model[b] = a % 2 == 0;
  }
  void change_all() {
    const int how = below(3);
    how == 0 ? bits.flip() : (how == 1 ? bits.set() : bits.reset());
    how == 0 ? model.flip() : model.assign(model.size(), how == 1);
  }
  void combine() {
    const std::vector<int> flags = random_values(std::ssize(model), 2, below(1000));
    const bitset other(flags);
    const int how = below(4);
    bits = how == 0   ? bits & other
           : how == 1 ? bits | other
           : how == 2 ? bits ^ other
                      : bits - other;
    for (std::size_t i = 0; i < model.size(); ++i) {
      const bool a = model[i];
      const bool b = flags[i] != 0;
      model[i] = how == 0 ? a && b : how == 1 ? a || b : how == 2 ? a != b : a && !b;
    }
  }
  void copy_and_move() {
    bitset copy = bits;
    expect(copy == bits && (model.empty() || ~copy != bits), "==");
    bits &= std::as_const(bits);
    bits = std::move(copy);
    expect(copy.empty(), "a moved-from bitset");  // NOLINT(bugprone-use-after-move)
  }
  void compare() {
    expect(dstl::to_host(bits) == model, "the contents");
    const auto ones = static_cast<std::size_t>(std::count(model.begin(), model.end(), true));
    expect(bits.count() == ones && bits.any() == (ones > 0), "count");
    expect(bits.all() == (ones == model.size()), "all");
    const int from = below(model.size() + 1);
    const auto next = std::find(model.begin() + from, model.end(), true);
    expect(
        (from == 0 ? bits.find_first() : bits.find_next(from - 1)) ==
            (next == model.end() ? bitset::npos : static_cast<std::size_t>(next - model.begin())),
        "find_next");
  }
};

BOOST_AUTO_TEST_CASE(a_bitset_follows_its_model) {
  follow_model<world>({MODEL_STEP(resize), MODEL_STEP(change_one), MODEL_STEP(change_all),
                       MODEL_STEP(combine), MODEL_STEP(copy_and_move), MODEL_STEP(compare)});
}

struct set_bit {
  dstl::bitset_view bits;
  DSTL_FN void operator()(index i) const { bits.set(i); }
};

BOOST_AUTO_TEST_CASE(a_graph_cannot_set_bits_that_have_been_removed) {
  dstl::dynamic_bitset bits(40);
  const dstl::graph fill(
      [&](const dstl::stream& s) { dstl::for_each_index(dstl::on(s), 40, set_bit{bits}); });
  bits.resize(3);
  BOOST_CHECK_THROW(fill.launch(), std::logic_error);
  BOOST_TEST(bits.none());
}

}  // namespace test::container_bitset

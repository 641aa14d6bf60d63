#include <fstream>
#include <sstream>

#include <dstl/algorithm/copy.hpp>
#include <dstl/algorithm/reduce.hpp>
#include <dstl/complex.hpp>
#include <dstl/half.hpp>
#include <dstl/iterator.hpp>
#include <dstl/runtime.hpp>
#include <dstl/select.hpp>

#include "support/common.hpp"

namespace test {

using dstl::all;
using dstl::seq;
using indices = std::vector<int>;

/// 0 to 5, after `rhs` is assigned to the choice.
std::vector<int> assigned(const auto& choice, const auto& rhs) {
  dstl::vector<int> a{0, 1, 2, 3, 4, 5};
  try {
    dstl::assign(dstl::select(a, choice), rhs);
  } catch (const std::logic_error&) {
    BOOST_TEST(holds(a, {0, 1, 2, 3, 4, 5}));
    throw;
  }
  return dstl::to_host(a);
}

BOOST_AUTO_TEST_CASE(one_axis) {
  BOOST_TEST(same(assigned(seq(-2, -1), indices{7, 8}), {0, 1, 2, 3, 7, 8}));
  BOOST_TEST(same(assigned(seq(4, 0, -2), indices{7, 8, 9}), {9, 1, 8, 3, 7, 5}));
  BOOST_TEST(same(assigned(dstl::seq_n(1, 2, 3), 9.5), {0, 9, 2, 3, 9, 5}));
  BOOST_TEST(same(assigned(indices{4, -1, 0}, indices{7, 8, 9}), {9, 1, 2, 3, 7, 8}));
  BOOST_TEST(same(assigned(-1, 7), {0, 1, 2, 3, 4, 7}));
}

BOOST_AUTO_TEST_CASE(the_source_is_read_first) {
  dstl::vector<int> a{0, 1, 2, 3, 4, 5};
  dstl::assign(dstl::select(a, seq(1, 5)), dstl::select(a, seq(0, 4)));
  BOOST_TEST(holds(a, {0, 0, 1, 2, 3, 4}));
  dstl::host_matrix<int> host{{0, 1, 2}};
  dstl::assign(dstl::select(host, 0, indices{1, 2}), dstl::select(host, all, seq(0, 1)));
  BOOST_TEST(holds(host, {0, 0, 1}));
}

BOOST_AUTO_TEST_CASE(a_selection_is_assigned_copied_and_printed) {
  dstl::matrix<int> m{{0, 1}, {2, 3}, {4, 5}};
  dstl::assign(dstl::select(m, indices{2, 0}, 1), {7, 8});
  const auto chosen = dstl::select(m, indices{2, 0});
  const dstl::matrix<int> copy = chosen;
  BOOST_TEST(copy.number_rows() == 2U);
  BOOST_TEST(holds(copy, {4, 7, 0, 8}));
  std::ostringstream out;
  out << chosen;
  BOOST_TEST(out.str() == "[[4, 7],\n [0, 8]]");
}

BOOST_AUTO_TEST_CASE(a_mask_selects) {
  dstl::vector<int> a{0, 1, 2, 3, 4, 5};
  const auto over_three = [] DSTL_FN(int x) { return x > 3; };
  dstl::assign(dstl::select(a, a | dstl::views::transform(over_three)), 0);
  BOOST_TEST(holds(a, {0, 1, 2, 3, 0, 0}));
  BOOST_TEST(dstl::reduce(dstl::select(a, std::vector{false, true, false, true, true, false})) ==
             4);
}

BOOST_AUTO_TEST_CASE(a_repeated_index_never_gives_a_mixture) {
  dstl::vector<huge_record> a(3, 0);
  dstl::assign(dstl::select(a, indices(5000, 2)), random_values<huge_record>(5000));
  const huge_record winner = a[2];
  BOOST_CHECK(winner == huge_record(winner.words[0]));
  BOOST_CHECK(a[1] == huge_record(0));
}

BOOST_AUTO_TEST_CASE(two_axes) {
  dstl::matrix<int> z(3, 3);
  dstl::assign(dstl::select(z, indices{2, 0}, seq(1, 2)), dstl::matrix<int>{{1, 2}, {3, 4}});
  BOOST_TEST(holds(z, {0, 3, 4, 0, 0, 0, 0, 1, 2}));
  BOOST_TEST(dstl::select(z, indices{2, 0}, all).begin()[2] == 2);
  dstl::matrix<int> tall(6, 2);
  dstl::assign(dstl::select(tall, seq(1, 5, 2), indices{0}), indices{7, 8, 9});
  BOOST_TEST(holds(tall.get_column(0), {0, 7, 0, 8, 0, 9}));
  BOOST_CHECK_EXCEPTION(dstl::select(tall, all, indices{2}), std::out_of_range,
                        mentions("index 2 is out of range for extent 2 on axis 1"));
  BOOST_CHECK_EXCEPTION(dstl::assign(tall, dstl::matrix<int>(2, 6)), std::invalid_argument,
                        mentions("6x2 and 2x6"));
}

BOOST_AUTO_TEST_CASE(bad_choices_write_nothing) {
  BOOST_CHECK_THROW(assigned(indices{1, 6}, 0), std::out_of_range);
  BOOST_CHECK_THROW(assigned(std::vector{SIZE_MAX}, 0), std::out_of_range);
  BOOST_CHECK_THROW(assigned(seq(0, 6), 0), std::out_of_range);
  BOOST_CHECK_THROW(assigned(dstl::seq_n(1, 3, -1), 0), std::out_of_range);
  BOOST_CHECK_THROW(assigned(seq(0, 2), indices{7, 8}), std::invalid_argument);
  BOOST_CHECK_THROW(assigned(std::vector{true, false}, 0), std::invalid_argument);
  BOOST_CHECK_THROW(assigned(seq(0, 2, 0), 0), std::invalid_argument);
  BOOST_CHECK_THROW(assigned(seq(1, 5, -1), 0), std::invalid_argument);
}

BOOST_AUTO_TEST_CASE(a_huge_unsigned_position_does_not_count_from_the_back) {
  dstl::vector<int> v{1, 2, 3};
  BOOST_CHECK_THROW(dstl::select(v, SIZE_MAX), std::out_of_range);
  BOOST_CHECK_THROW(dstl::select(v, dstl::seq(0, SIZE_MAX)), std::out_of_range);
  BOOST_CHECK_THROW(dstl::select(v, dstl::seq_n(SIZE_MAX, 1)), std::out_of_range);
  BOOST_CHECK_THROW(dstl::select(v, dstl::seq(2, 0, SIZE_MAX)), std::invalid_argument);
  BOOST_TEST(holds(dstl::select(v, dstl::seq(std::int8_t{-1}, 0U, -2)), {3, 1}));
}

BOOST_AUTO_TEST_CASE(on_a_stream_with_no_check) {
  const dstl::stream stream;
  dstl::vector<int> a(4);
  const dstl::vector<short> chosen{3, 1};
  dstl::assign(dstl::on(stream), dstl::select(dstl::on(stream), a, chosen, dstl::no_check), 5);
  BOOST_TEST(holds(a, {0, 5, 0, 5}));
}

BOOST_AUTO_TEST_CASE(random_selections_match_a_nested_loop) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    auto expected = random_values(5 * 6 * 7 * 40, 100, seed);
    dstl::tensor<int, 4, dstl::pitch_allocator<int>> t(5, 6, 7, 40);
    dstl::copy(expected, t);
    indices first{0, 1, 2, 3, 4};
    std::shuffle(first.begin(), first.end(), std::minstd_rand(seed + 1));
    first.resize(1 + seed % 5);
    const auto mask = random_values<bool>(7, 2, seed);
    const int from = static_cast<int>(seed % 6);
    const int columns = static_cast<int>(40 - seed);

    const auto chosen = dstl::select(t, dstl::vector<int>(first), seq(from, 0, -2), mask,
                                     dstl::seq_n(seed, columns));
    dstl::tensor<double, 4> rhs(chosen.extent(0), chosen.extent(1), chosen.extent(2),
                                chosen.extent(3));
    dstl::iota(rhs, 1000);
    dstl::assign(chosen, rhs);
    int next = 1000;
    for (const int i : first) {
      for (int j = from; j >= 0; j -= 2) {
        for (int k = 0; k < 7; ++k) {
          for (int l = 40 - columns; l < 40 && mask[k]; ++l)
            expected[((i * 6 + j) * 7 + k) * 40 + l] = next++;
        }
      }
    }
    BOOST_TEST(holds(t, expected));
    BOOST_CHECK(dstl::equal(chosen, rhs));
  }
}

template <class T>
void check_element_type() {
  dstl::vector<T> a(4, T(0.0F));
  dstl::assign(dstl::select(a, indices{3, 0}), dstl::vector<float>{1, 1});
  dstl::assign(dstl::select(a, 1), 1.0F);
  BOOST_TEST(holds(a, {T(1.0F), T(1.0F), T(0.0F), T(1.0F)}));
}

BOOST_AUTO_TEST_CASE(every_element_type) {
  []<class... Ts>(Ts... /*each*/) { (check_element_type<Ts>(), ...); }(
      bool{}, std::int8_t{}, std::uint16_t{}, std::uint64_t{}, dstl::half{}, float{},
      dstl::complex<float>{}, dstl::complex<double>{});
}

BOOST_AUTO_TEST_CASE(complex_numbers_cross_to_and_from_std) {
  const std::vector<std::complex<double>> host{{1, 2}, {3, 4}};
  const dstl::vector<dstl::complex<double>> device(host);
  std::vector<std::complex<double>> back(2);
  dstl::copy(device, back);
  BOOST_TEST(same(back, host));
  BOOST_CHECK(dstl::reduce(device) == dstl::complex<double>(4, 6));
}

/// A file of ArrayFire's. Its arrays are column-major, so here their axes are in reverse.
struct arrayfire_case {
  std::vector<dstl::tensor<float, 4>> inputs;
  std::vector<float> result;

  explicit arrayfire_case(const std::string& name) {
    std::ifstream file(data_folder() + "/arrayfire/" + name + ".test");
    BOOST_TEST_REQUIRE(file.is_open());
    std::istream_iterator<float> numbers(file);
    const auto count = [&] { return static_cast<std::size_t>(*numbers++); };
    for (std::size_t left = count(); left > 0; --left) {
      const std::size_t extents[] = {count(), count(), count(), count()};
      inputs.emplace_back(extents[3], extents[2], extents[1], extents[0]);
    }
    BOOST_TEST_REQUIRE(count() == 1U);
    result.resize(count());
    for (auto& input : inputs) {
      std::vector<float> values(input.size());
      for (float& value : values) value = *numbers++;
      dstl::copy(values, input);
    }
    for (float& value : result) value = *numbers++;
  }
};

BOOST_AUTO_TEST_CASE(arrayfire_files, *boost::unit_test::precondition(has_data)) {
  const auto check = [](const char* name, seq a0, seq a1 = {0, -1}, seq a2 = {0, -1},
                        seq a3 = {0, -1}) {
    arrayfire_case file(std::string("assign/") + name);
    const auto target = dstl::select(file.inputs[1], a3, a2, a1, a0);
    if (file.inputs[0].size() == 1) {
      dstl::assign(target, file.inputs[0].front());
    } else {
      dstl::assign(target, file.inputs[0]);
    }
    BOOST_TEST(holds(file.inputs[1], file.result), name);
  };
  check("1d_to_1d", {5, 20});
  check("2d_to_2d", {1, 2}, {1, 2});
  check("scalar_to_2d", {1, 2}, {1, 2});
  check("3d_to_3d", {3, 4}, {0, 1}, {1, 2});
  check("4d_to_4d", {3, 4}, {0, 1}, {0, 1}, {1, 2});
  check("1d_to_2d", {1, 2}, {1, 1});
  check("2d_to_4d", {3, 4}, {0, 1}, {0, 0}, {1, 1});

  using list = dstl::vector<int>;
  arrayfire_case one("gen_assign/as0_9s0_ns0_n");
  dstl::assign(dstl::select(one.inputs[0], all, all, seq(0, 9), list(one.inputs[2])),
               one.inputs[1]);
  BOOST_TEST(holds(one.inputs[0], one.result));
  arrayfire_case four("gen_assign/aaaa");
  auto& in = four.inputs;
  dstl::assign(dstl::select(in[0], list(in[5]), list(in[4]), list(in[3]), list(in[2])), in[1]);
  BOOST_TEST(holds(in[0], four.result));
}

}  // namespace test

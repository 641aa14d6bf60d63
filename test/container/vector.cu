#include <list>
#include <sstream>

#include <dstl/algorithm/fill.hpp>

#include "support/common.hpp"

namespace test {

static_assert(std::is_nothrow_move_constructible_v<dstl::vector<int>>);
static_assert(std::ranges::random_access_range<dstl::vector<int>>);
static_assert(std::is_same_v<decltype(dstl::vector<bool>().data()), bool*>);

using vectors = boost::mpl::list<dstl::vector<int>, dstl::vector<int, dstl::pool_allocator<int>>,
                                 dstl::vector<int, dstl::pinned_allocator<int>>,
                                 dstl::vector<int, std::allocator<int>>>;

BOOST_AUTO_TEST_CASE_TEMPLATE(construction, T, vectors) {
  BOOST_TEST(T().empty());
  BOOST_TEST(holds(T(3), {0, 0, 0}));
  BOOST_TEST(holds(T(2, 7), {7, 7}));
  BOOST_TEST(T(5, dstl::no_init).size() == 5U);
  BOOST_TEST(holds(T(std::list<double>{1.5, 2.5}), {1, 2}));
  BOOST_TEST(holds(T(dstl::vector<double>{1.5, 2.5}), {1, 2}));
  std::istringstream text("4 5");
  BOOST_TEST(holds(T(std::istream_iterator<int>(text), std::istream_iterator<int>()), {4, 5}));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(copies_are_deep_and_moves_take_the_memory, T, vectors) {
  T original{1, 2, 3};
  T copy = original;
  copy[0] = 9;
  BOOST_TEST(holds(original, {1, 2, 3}));
  const int* memory = original.data();
  copy = std::move(original);
  BOOST_TEST(copy.data() == memory);
  original = copy;
  swap(original, copy);
  BOOST_TEST(original.data() == memory);
  BOOST_TEST(holds(copy, {1, 2, 3}));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(random_operations_match_std, T, vectors) {
  std::minstd_rand engine(5);
  T v;
  std::vector<int> model;
  const auto below = [&](std::size_t n) { return static_cast<index>(engine() % n); };
  for (int step = 0; step < 400; ++step) {
    const index at = below(model.size() + 1);
    const index count = below(model.size() - at + 1);
    const auto values = random_values(below(40), 100, step);
    const auto apply = [&, choice = below(10)](auto& to) {
      switch (choice) {
        case 0:
          to.push_back(step);
          break;
        case 1:
          to.insert(to.begin() + at, values.size(), step);
          break;
        case 2:
          to.insert(to.begin() + at, values.begin(), values.end());
          break;
        case 3:
          to.erase(to.begin() + at, to.begin() + at + count);
          break;
        case 4:
          to.resize(at + values.size(), step);
          break;
        case 5:
          to.reserve(values.size() * 9);
          break;
        case 6:
          to.shrink_to_fit();
          break;
        case 7:
          to.emplace(to.begin() + at, step);
          break;
        case 8:
          to.assign(values.begin(), values.end());
          break;
        default:
          to.resize(at * 2);
      }
    };
    apply(v);
    apply(model);
    BOOST_TEST_REQUIRE(holds(v, model));
  }
}

BOOST_AUTO_TEST_CASE(resize_and_assign) {
  dstl::vector<int> v{1, 2, 3};
  v.resize(5, 9);
  BOOST_TEST(holds(v, {1, 2, 3, 9, 9}));
  v = {1, 2};
  v.assign(4, 9);
  BOOST_TEST(holds(v, {9, 9, 9, 9}));
  v.resize(1);
  BOOST_CHECK_EXCEPTION(v.at(2), std::out_of_range,
                        mentions("index 2 is out of range for extent 1"));
  v.pop_back();
  BOOST_CHECK_THROW(v.pop_back(), std::out_of_range);
  BOOST_CHECK_THROW(v.front(), std::out_of_range);
}

BOOST_AUTO_TEST_CASE(insert_and_erase_in_the_middle_of_a_million) {
  auto model = random_values(1'000'000);
  dstl::vector<int> v(model);
  v.reserve(1'100'000);
  v.insert(v.begin() + 500'000, {7, 8});
  model.insert(model.begin() + 500'000, {7, 8});
  v.erase(v.begin() + 3);
  model.erase(model.begin() + 3);
  BOOST_TEST(holds(v, model));
}

BOOST_AUTO_TEST_CASE(a_vector_can_be_its_own_source) {
  for (const std::size_t capacity : {3, 20}) {
    dstl::vector<int> v{1, 2, 3};
    v.reserve(capacity);
    v.insert(v.begin() + 1, v.begin(), v.end());
    v.push_back(v[0]);
    BOOST_TEST(holds(v, {1, 1, 2, 3, 2, 3, 1}));
  }
}

BOOST_AUTO_TEST_CASE(proxies_read_and_write) {
  dstl::vector<int> v{1, 2, 3};
  using std::swap;
  swap(v[0], v[1]);
  BOOST_TEST(holds(v, {2, 1, 3}));
  v[0] = v[2];
  v[1] += 5;
  v.back()++;
  BOOST_TEST(holds(v, {3, 6, 4}));
  BOOST_TEST(v.emplace_back(8) == 8);
}

BOOST_AUTO_TEST_CASE(a_failed_allocation_loses_nothing) {
  dstl::vector<int> v{1, 2, 3};
  BOOST_CHECK_EXCEPTION(v.reserve(std::size_t{1} << 46), std::bad_alloc,
                        mentions("281474976710656 bytes"));
  BOOST_CHECK_THROW(v.resize(SIZE_MAX / 2), std::bad_alloc);
  BOOST_CHECK_THROW(v.insert(v.begin(), SIZE_MAX, 1), std::bad_alloc);
  BOOST_TEST(holds(v, {1, 2, 3}));
  dstl::fill(v, 4);
  BOOST_TEST(holds(v, {4, 4, 4}));
}

BOOST_AUTO_TEST_CASE(elements_can_be_bools_pairs_and_records) {
  BOOST_TEST(holds(dstl::vector<bool>(std::vector<bool>{true, false}), {true, false}));
  const dstl::vector<std::pair<int, float>> pairs(2, {1, 2.5F});
  BOOST_CHECK(pairs[1] == std::pair(1, 2.5F));
  BOOST_TEST(holds(dstl::vector<twelve_bytes>(20'000, 5), std::vector<twelve_bytes>(20'000, 5)));
}

BOOST_AUTO_TEST_CASE(the_six_comparisons) {
  const dstl::vector<int> a{1, 2};
  const dstl::vector<int> b{1, 2, 0};
  BOOST_CHECK(a == a && a != b && a < b && a <= b && b > a && b >= a && !(b < a));
}

}  // namespace test

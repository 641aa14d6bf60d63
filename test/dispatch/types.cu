// What compiles with `std::` does so here.
#include <cmath>
#include <memory_resource>

#include <dstl/dstl.hpp>
#include <dstl/half.hpp>

#include "support/common.hpp"

namespace test {

BOOST_AUTO_TEST_CASE(a_histogram_compares_by_value) {
  dstl::vector<int> two(2);
  dstl::histogram(dstl::vector<unsigned>{0, 1, 5}, two, -10, 10);
  BOOST_TEST(holds(two, {0, 3}));
  dstl::histogram(dstl::vector<std::int64_t>{INT64_MIN, -1, INT64_MAX}, two, INT64_MIN, UINT64_MAX);
  BOOST_TEST(holds(two, {2, 1}));
  dstl::histogram(dstl::vector<std::uint8_t>{0, 1, 200}, two, 0.5, 300);
  BOOST_TEST(holds(two, {1, 1}));
  dstl::vector<int> four(4);
  const dstl::vector<double> huge{1e307, 3e307, 6e307, 9e307};
  dstl::histogram(huge, four, 0.0, 1e308);
  BOOST_TEST(holds(four, {1, 1, 1, 1}));
  BOOST_CHECK_EXCEPTION(dstl::histogram(huge, four, 0.0, HUGE_VAL), std::invalid_argument,
                        mentions("finite"));
#ifdef DSTL_CUDA_COMPILER
  dstl::histogram(dstl::vector<__half>{0.25F, 0.75F, 0.5F}, two, 0.0F, 1.0F);
  BOOST_TEST(holds(two, {1, 2}));
#endif
}

BOOST_AUTO_TEST_CASE(a_segmented_scan_adds_in_a_wider_output) {
  dstl::vector<unsigned> out(3);
  dstl::segmented::inclusive_scan(dstl::matrix<std::uint8_t>(1, 3, 200).rows(), out);
  BOOST_TEST(holds(out, {200, 400, 600}));
}

template <class T>
std::size_t size_as_argument(typename dstl::vector<T>::kernel_argument v,
                             typename dstl::vector<T>::iterator /*first*/) {
  const typename dstl::vector<float>::kernel_argument none;
  const typename dstl::matrix<float>::iterator nowhere;
  return v.size() + none.size() + static_cast<std::size_t>(nowhere - nowhere);
}

BOOST_AUTO_TEST_CASE(member_types_can_be_named_in_templates) {
  dstl::vector<float> v(3);
  BOOST_TEST(size_as_argument<float>(v, v.begin()) == 3U);
}

BOOST_AUTO_TEST_CASE(a_local_struct_is_copied_and_filled) {
  struct local {
    int x;
    char y;
  };
  pitched_matrix<local> m(2, 3, local{1, 'a'});
  dstl::copy(std::vector<local>(4, {2, 'b'}), m.begin() + 1);
  BOOST_TEST(m(1, 1).get().y == 'b');
  BOOST_TEST(m(1, 2).get().x == 1);
}

struct counted_less {
  int calls = 0;
  DSTL_FN bool operator()(int a, int b) { return ++calls, a < b; }
};
struct takes_the_total {
  DSTL_FN int operator()(int&& total, int x) const { return total * 2 + x; }
};
struct employee {
  int id;
  float pay;
};
struct by_id {
  DSTL_FN bool operator()(employee a, int b) const { return a.id < b; }
  DSTL_FN bool operator()(int a, employee b) const { return a < b.id; }
};

BOOST_AUTO_TEST_CASE(no_more_is_asked_than_the_standard_asks) {
  const dstl::vector<int> v{1, 2, 3};
  const dstl::discard_iterator nowhere;
  BOOST_TEST((dstl::replace_copy(v, nowhere, 1, 2) - nowhere) == 3);
  BOOST_TEST((dstl::adjacent_difference(v, nowhere) - nowhere) == 3);
  BOOST_TEST(dstl::min(2, 1, counted_less{}) == 1);
  BOOST_TEST(dstl::accumulate(v, 0, takes_the_total{}) == 11);
  const dstl::vector<employee> staff{{1, 5}, {4, 6}};
  dstl::vector<employee> rest(1);
  dstl::set_difference(staff, v, rest, by_id{});
  BOOST_TEST(rest[0].get().id == 4);
  BOOST_TEST(!dstl::includes(staff, v, by_id{}));
}

enum class colour : signed char { red = -1, green, blue };
using rare_types = boost::mpl::list<char16_t, wchar_t, bool, colour>;

BOOST_AUTO_TEST_CASE_TEMPLATE(every_integer_and_enum_sorts, T, rare_types) {
  dstl::vector<T> v{static_cast<T>(1), static_cast<T>(0), static_cast<T>(1)};
  dstl::sort(v);
  BOOST_TEST((dstl::find(v, static_cast<T>(1)) - v.begin()) == 1);
}

struct pay_of {
  DSTL_FN float& operator()(employee& e) const { return e.pay; }
};

BOOST_AUTO_TEST_CASE(a_view_of_references_can_be_written) {
  dstl::vector<employee> staff{{1, 5}, {4, 6}};
  const auto pay = staff | dstl::views::transform(pay_of{});
  dstl::fill(pay, 9.0F);
  pay.begin()[1] = 2.0F;
  BOOST_TEST(holds(pay, {9, 2}));
  BOOST_TEST(staff[1].get().id == 4);
}

BOOST_AUTO_TEST_CASE(a_polymorphic_allocator_gives_a_host_container) {
  std::pmr::monotonic_buffer_resource arena;
  dstl::vector<int, std::pmr::polymorphic_allocator<int>> v(&arena);
  for (const int x : {3, 1, 2}) v.push_back(x);
  dstl::sort(v);
  decltype(v) other;
  other = std::move(v);
  BOOST_TEST(holds(other, {1, 2, 3}));
  BOOST_CHECK(other.get_allocator().resource() != &arena);
}

}  // namespace test

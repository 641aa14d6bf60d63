#include <dstl/algorithm/fill.hpp>
#include <dstl/algorithm/for_each.hpp>
#include <dstl/algorithm/min_max.hpp>
#include <dstl/algorithm/reduce.hpp>
#include <dstl/launch.hpp>
#include <dstl/view.hpp>

#include "support/common.hpp"

namespace test {

template <class From, class To>
constexpr bool only_one_way = std::is_convertible_v<From&, To> && !std::is_convertible_v<To&, From>;

static_assert(std::is_trivially_copyable_v<dstl::slice<int, 3, dstl::strided>>);
static_assert(std::is_trivially_copyable_v<dstl::view<int, 2>>);
static_assert(std::copyable<dstl::slice<int>>);
static_assert(!std::is_assignable_v<dstl::slice<int>, dstl::slice<int>>);
static_assert(only_one_way<dstl::view<int, 2>, dstl::view<int, 2, dstl::pitched>>);
static_assert(only_one_way<dstl::view<int, 2, dstl::pitched>, dstl::view<int, 2, dstl::strided>>);
static_assert(only_one_way<dstl::view<int>, dstl::view<const int>>);
static_assert(std::is_convertible_v<dstl::vector<int>&, dstl::vector<int>::kernel_argument>);
static_assert(!std::is_convertible_v<const dstl::vector<int>&, dstl::view<int>>);
static_assert(!std::is_convertible_v<dstl::host_matrix<int>&, dstl::view<int, 2>>);
static_assert(std::is_same_v<decltype(dstl::view<int>()[0]), int&>);
static_assert(std::is_convertible_v<dstl::view<int>::iterator, dstl::vector<int>::iterator>);
static_assert(std::is_convertible_v<pitched_matrix<int>::kernel_argument::iterator,
                                    pitched_matrix<int>::const_iterator>);

BOOST_AUTO_TEST_CASE(a_slice_wraps_memory_that_something_else_owns) {
  dstl::vector<int> owner{0, 1, 2, 3, 4, 5};
  const dstl::device_ptr<int> memory(owner.data());
  const dstl::slice<int, 2> dense(memory, 2, 3);
  const dstl::slice<int, 2, dstl::pitched> pitched(memory, 2, 2, 12);
  const dstl::slice<int, 2, dstl::strided> column_major(memory, {2, 3}, {4, 8});
  const dstl::slice<int, 1, dstl::strided> backwards(memory + 5, {3}, {-8});
  BOOST_TEST(dense(1, 0) == 3);
  BOOST_TEST(holds(pitched, {0, 1, 3, 4}));
  BOOST_TEST(holds(column_major, {0, 2, 4, 1, 3, 5}));
  BOOST_TEST(holds(backwards, {5, 3, 1}));
  dstl::iota(backwards, 7);
  BOOST_TEST(holds(owner, {0, 9, 2, 8, 4, 7}));
  BOOST_CHECK_THROW((dstl::slice<int, 2>(memory, {2, 2}, {12, 4})), std::invalid_argument);
  BOOST_CHECK_THROW((dstl::slice<int, 2, dstl::pitched>(memory, 2, 2, 13)), std::invalid_argument);
}

struct point {
  int x;
  int y;
};

BOOST_AUTO_TEST_CASE(a_view_gives_true_references) {
  dstl::vector<point> all_points(3, {1, 2});
  pitched_matrix<int> matrix(3, 2, 1);
  const auto points = all_points.view();
  const auto m = matrix.view();
  dstl::for_each_index(3, [=] DSTL_FN(index i) {
    points[i].x += static_cast<int>(i);
    for (auto& element : m[i]) element += points[i].x;
    points[i].y = dstl::reduce(m[i]);
  });
  BOOST_TEST(holds(matrix, {2, 2, 3, 3, 4, 4}));
  BOOST_TEST(all_points[2].get().y == 8);
}

BOOST_AUTO_TEST_CASE(rows_are_a_range_for_algorithms_too) {
  dstl::matrix<int> m{{1, 5}, {7, 2}};
  dstl::for_each(m.rows(), [] DSTL_FN(dstl::view<int> row) { *dstl::max_element(row) = 0; });
  BOOST_TEST(holds(m, {1, 0, 0, 2}));
}

#ifdef DSTL_HAS_KERNELS
__global__ void add_column(dstl::matrix<int>::const_column_type column, dstl::view<int> total) {
  atomicAdd(&total[0], column[threadIdx.x]);
}

BOOST_AUTO_TEST_CASE(containers_and_slices_pass_to_kernels) {
  const dstl::matrix<int> m{{1, 2}, {3, 4}};
  dstl::vector<int> total(1);
  dstl::launch(add_column, 1, 2, m.get_column(1), total);
  BOOST_TEST(total[0] == 6);
}

BOOST_AUTO_TEST_CASE(the_host_cannot_touch_a_view) {
  dstl::vector<int> v(3);
  BOOST_CHECK_EXCEPTION(v.view()[0], std::logic_error, mentions("only inside a kernel"));
  BOOST_CHECK_THROW(dstl::fill(v.view(), 1), std::logic_error);
  BOOST_CHECK_THROW(dstl::to_host(v.view()), std::logic_error);
}
#endif

}  // namespace test

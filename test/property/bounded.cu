#include <dstl/algorithm.hpp>
#include <dstl/iterator.hpp>
#include <dstl/numeric.hpp>

#include "property/bounded.hpp"

namespace test::bounded {

#define ALL(x) x.begin(), x.end()
#define F(function) \
  function { watchful() }

struct triple_in_place : functions {
  DSTL_FN void operator()(int& x) const { x = 3 * see(x); }
};
struct count_up {
  int next = 0;
  DSTL_FN int operator()() { return ++next; }
};

/// Calls `visit(first, end)` for each run of elements with equal tens.
void for_each_run(const auto& keys, auto visit) {
  for (std::size_t first = 0, end = 0; first < keys.size(); first = end) {
    while (end < keys.size() && F(tens_equal)(keys[first], keys[end])) ++end;
    visit(static_cast<index>(first), static_cast<index>(end));
  }
}
template <class T>
std::vector<T> picked(const std::vector<T>& values, const std::vector<long>& places) {
  std::vector<T> chosen;
  chosen.reserve(places.size());
  for (const long i : places) chosen.push_back(values[i]);
  return chosen;
}

// clang-format off
RECORDED(copy, int, any, (dstl::copy(on, v.a, v.out)), m.out = m.a)
RECORDED(fill, double, any, (dstl::fill(on, v.a, 4)), std::fill(ALL(m.a), 4))
RECORDED(fill_n, int, any, (dstl::fill_n(on, v.out, 9, 4)), m.out.assign(9, 4))
RECORDED(iota, int, any, (dstl::iota(on, v.a, 4)), std::iota(ALL(m.a), 4))
RECORDED(generate, int, any, (dstl::generate(on, v.c | dstl::views::take(999), count_up{})),
         std::generate_n(m.c.begin(), std::min<index>(999, std::ssize(m.c)), count_up{}))
RECORDED(for_each, int, any, (dstl::for_each(on, v.a, F(triple_in_place))), std::for_each(ALL(m.a), F(triple_in_place)))
RECORDED(transform, double, any, (dstl::transform(on, v.a, v.out, F(tripled))), std::transform(ALL(m.a), into(m.out), F(tripled)))
RECORDED(binary_transform, int, any, (dstl::transform(on, v.c, v.a, v.out, F(later))),
         std::transform(ALL(m.c), m.a.begin(), into(m.out), F(later)))
RECORDED(replace_if, int, any, (dstl::replace_if(on, v.a, F(odd), 2)), std::replace_if(ALL(m.a), F(odd), 2))
RECORDED(replace_copy, int, any, (dstl::replace_copy(on, v.a, v.out, 5, 2)), std::replace_copy(ALL(m.a), into(m.out), 5, 2))
RECORDED(swap_ranges, int, any, (dstl::swap_ranges(on, v.c, v.a)), std::swap_ranges(ALL(m.c), m.a.begin()))
RECORDED(transform_where, int, any, (dstl::transform_where(on, v.a, v.b, v.a, F(tripled))),
         for (index i = 0; i < std::ssize(m.a); ++i) m.a[i] *= m.b[i] == 0 ? 1 : 3)

RECORDED(reduce_into, int, any, (dstl::reduce_into(on, v.a, v.numbers)), m.numbers = {std::accumulate(ALL(m.a), 0L)})
RECORDED(transform_reduce_into, double, any, (dstl::transform_reduce_into(on, v.a, v.b, v.out, 1.0)),
         m.out = {std::inner_product(ALL(m.a), m.b.begin(), 1.0)})
RECORDED(count_if_into, int, any, (dstl::count_if_into(on, v.a, v.numbers, F(odd))), m.numbers = {std::count_if(ALL(m.a), F(odd))})
RECORDED(min_element_into, int, any, (dstl::min_element_into(on, v.a, v.numbers, F(tens_less))),
         m.numbers = {std::min_element(ALL(m.a), F(tens_less)) - m.a.begin()})
RECORDED(max_element_into, double, any, (dstl::max_element_into(on, v.a, v.numbers)), m.numbers = {std::max_element(ALL(m.a)) - m.a.begin()})

RECORDED(inclusive_scan, int, any, (dstl::inclusive_scan(on, v.a, v.out, F(later))), std::inclusive_scan(ALL(m.a), into(m.out), F(later)))
RECORDED(exclusive_scan, double, any, (dstl::exclusive_scan(on, v.a, v.a, 2.0)), m.a = [&] { auto sums = m.a; std::exclusive_scan(ALL(m.a), sums.begin(), 2.0); return sums; }())
RECORDED(partial_sum, int, any, (dstl::partial_sum(on, v.c | dstl::views::take(999), v.out, F(later))),
         std::partial_sum(m.c.begin(), m.c.begin() + std::min<index>(999, std::ssize(m.c)), into(m.out), F(later)))
RECORDED(adjacent_difference, int, any, (dstl::adjacent_difference(on, v.a, v.a, F(later))), std::adjacent_difference(ALL(m.a), m.a.begin(), F(later)))
RECORDED(exclusive_scan_by_key, int, any, (dstl::exclusive_scan_by_key(on, v.a, v.b, v.out, 0, F(tens_equal))),
         m.out.clear(); for_each_run(m.a, [&](index i, index end) { std::exclusive_scan(m.b.begin() + i, m.b.begin() + end, std::back_inserter(m.out), 0); }))

RECORDED(copy_if, int, any, (dstl::copy_if(on, v.a, v.out, F(odd))), std::copy_if(ALL(m.a), into(m.out), F(odd)))
RECORDED(copy_where, int, any, (dstl::copy_where(on, v.a, v.b, v.out)),
         m.out.clear(); for (index i = 0; i < std::ssize(m.a); ++i) if (m.b[i] != 0) m.out.push_back(m.a[i]))
RECORDED(remove_if, double, any, (dstl::remove_if(on, v.a, F(odd))), std::erase_if(m.a, F(odd)))
RECORDED(unique, int, any, (dstl::unique(on, v.a, F(tens_equal))), m.a.erase(std::unique(ALL(m.a), F(tens_equal)), m.a.end()))
RECORDED(unique_by_key, int, any, (dstl::unique_by_key(on, v.a, v.b, F(tens_equal))),
         std::vector<long> firsts; for_each_run(m.a, [&](index i, index) { firsts.push_back(i); }); m.a = picked(m.a, firsts); m.b = picked(m.b, firsts))
RECORDED(partition_copy, int, any, (dstl::partition_copy(on, v.a, v.out, v.more, F(odd))), std::partition_copy(ALL(m.a), into(m.out), into(m.more), F(odd)))
RECORDED(reduce_by_key, int, any, (dstl::reduce_by_key(on, v.a, v.b, v.out, v.numbers, F(tens_equal))),
         m.out.clear(); m.numbers.clear();
         for_each_run(m.a, [&](index i, index end) { m.out.push_back(m.a[i]); m.numbers.push_back(std::accumulate(m.b.begin() + i, m.b.begin() + end, 0L)); }))

RECORDED(sort, int, any, (dstl::sort(on, v.a)), std::sort(ALL(m.a)))
RECORDED(stable_sort, int, any, (dstl::stable_sort(on, v.a, F(tens_less))), std::stable_sort(ALL(m.a), F(tens_less)))
RECORDED(argsort, int, any, (dstl::argsort(on, v.a, v.numbers)),
         m.numbers = m.places; std::sort(ALL(m.numbers), [&](long i, long j) { return std::pair(m.a[i], i) < std::pair(m.a[j], j); }))
RECORDED(stable_sort_by_key, int, any, (dstl::stable_sort_by_key(on, v.a, v.places)),
         std::vector<long> order(m.a.size()); std::iota(ALL(order), 0); std::stable_sort(ALL(order), [&](long i, long j) { return m.a[i] < m.a[j]; });
         m.a = picked(m.a, order); m.places = picked(m.places, order))

RECORDED(merge, int, sorted, (dstl::merge(on, v.a, v.c, v.out, F(tens_less))), std::merge(ALL(m.a), ALL(m.c), into(m.out), F(tens_less)))
RECORDED(set_union, double, sorted, (dstl::set_union(on, v.a, v.c, v.out)), std::set_union(ALL(m.a), ALL(m.c), into(m.out)))
RECORDED(set_difference_in_place, int, sorted, (dstl::set_difference(on, v.a, v.c, v.a, F(tens_less))),
         const auto a = m.a; std::set_difference(ALL(a), ALL(m.c), into(m.a), F(tens_less)))
RECORDED(lower_bound_each, int, sorted, (dstl::lower_bound_each(on, v.c, v.b, v.numbers)),
         std::transform(ALL(m.b), into(m.numbers), [&](int x) { return std::lower_bound(ALL(m.c), x) - m.c.begin(); }))
RECORDED(histogram, int, any, (dstl::fill_n(on, v.numbers, 50, 0), dstl::histogram(on, v.a, dstl::subrange(v.numbers.begin(), v.numbers.begin() + 50))),
         m.numbers.assign(50, 0); for (const int x : m.a) if (x < 50) ++m.numbers[x])
RECORDED(gather, int, any, (dstl::gather(on, v.places, v.a, v.out)), m.out = picked(m.a, m.places))
RECORDED(scatter, int, any, (dstl::scatter(on, v.a, v.places, v.b, dstl::no_check)),
         for (index i = 0; i < std::ssize(m.a); ++i) m.b[m.places[i]] = m.a[i])

READS_SIZE(reduce, int, any, (dstl::fill_n(on, v.out, 1, dstl::reduce(on, v.a))), m.out = {std::reduce(ALL(m.a))})
READS_SIZE(find_if, int, any, (dstl::fill_n(on, v.numbers, 1, dstl::find_if(on, v.a, F(odd)) - v.a.begin())),
           m.numbers = {std::find_if(ALL(m.a), F(odd)) - m.a.begin()})
READS_SIZE(reverse_copy, int, any, (dstl::reverse_copy(on, v.a, v.out)), std::reverse_copy(ALL(m.a), into(m.out)))
READS_SIZE(stable_partition, int, any, (dstl::stable_partition(on, v.a, F(odd))), std::stable_partition(ALL(m.a), F(odd)))
READS_SIZE(partial_sort_copy, int, any, (dstl::partial_sort_copy(on, v.a, v.out)), m.out = m.a; std::sort(ALL(m.out)))
READS_SIZE(invert_permutation, int, any, (dstl::invert_permutation(on, v.places, v.numbers)),
           m.numbers = m.places; for (index i = 0; i < std::ssize(m.a); ++i) m.numbers[m.places[i]] = i)
// clang-format on

#undef F
#undef ALL

}  // namespace test::bounded

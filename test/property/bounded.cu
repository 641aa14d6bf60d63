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
RECORDED(move, int, any, (dstl::move(on, v.c, v.a)), m.a = m.c)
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
RECORDED(replace, int, any, (dstl::replace(on, v.a, 5, 2), dstl::replace_copy_if(on, v.a, v.out, F(odd), 2)),
         std::replace(ALL(m.a), 5, 2); std::replace_copy_if(ALL(m.a), into(m.out), F(odd), 2))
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
RECORDED(transform_scans, int, any,
         (dstl::transform_inclusive_scan(on, v.a, v.out, F(later), F(tripled)), dstl::transform_exclusive_scan(on, v.a, v.more, 7, F(later), F(tripled))),
         std::transform_inclusive_scan(ALL(m.a), into(m.out), F(later), F(tripled)); std::transform_exclusive_scan(ALL(m.a), into(m.more), 7, F(later), F(tripled)))
RECORDED(inclusive_scan_by_key, int, any, (dstl::inclusive_scan_by_key(on, v.a, v.b, v.out, F(tens_equal))),
         m.out.clear(); for_each_run(m.a, [&](index i, index end) { std::inclusive_scan(m.b.begin() + i, m.b.begin() + end, std::back_inserter(m.out)); }))
RECORDED(partial_sum, int, any, (dstl::partial_sum(on, v.c | dstl::views::take(999), v.out, F(later))),
         std::partial_sum(m.c.begin(), m.c.begin() + std::min<index>(999, std::ssize(m.c)), into(m.out), F(later)))
RECORDED(adjacent_difference, int, any, (dstl::adjacent_difference(on, v.a, v.a, F(later))), std::adjacent_difference(ALL(m.a), m.a.begin(), F(later)))
RECORDED(exclusive_scan_by_key, int, any, (dstl::exclusive_scan_by_key(on, v.a, v.b, v.out, 0, F(tens_equal))),
         m.out.clear(); for_each_run(m.a, [&](index i, index end) { std::exclusive_scan(m.b.begin() + i, m.b.begin() + end, std::back_inserter(m.out), 0); }))

RECORDED(copy_if, int, any, (dstl::copy_if(on, v.a, v.out, F(odd))), std::copy_if(ALL(m.a), into(m.out), F(odd)))
RECORDED(copy_where, int, any, (dstl::copy_where(on, v.a, v.b, v.out)),
         m.out.clear(); for (index i = 0; i < std::ssize(m.a); ++i) if (m.b[i] != 0) m.out.push_back(m.a[i]))
RECORDED(remove_if, double, any, (dstl::remove_if(on, v.a, F(odd))), std::erase_if(m.a, F(odd)))
RECORDED(remove, int, any, (dstl::remove_copy(on, v.a, v.out, 5), dstl::remove_copy_if(on, v.a, v.more, F(odd)), dstl::remove(on, v.a, 6)),
         std::remove_copy(ALL(m.a), into(m.out), 5); std::remove_copy_if(ALL(m.a), into(m.more), F(odd)); std::erase(m.a, 6))
RECORDED(unique_copy, int, any, (dstl::unique_copy(on, v.a, v.out, F(tens_equal))), std::unique_copy(ALL(m.a), into(m.out), F(tens_equal)))
RECORDED(unique_by_key_copy, int, any, (dstl::unique_by_key_copy(on, v.a, v.b, v.out, v.more, F(tens_equal))),
         std::vector<long> firsts; for_each_run(m.a, [&](index i, index) { firsts.push_back(i); }); m.out = picked(m.a, firsts); m.more = picked(m.b, firsts))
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
RECORDED(merge_by_key, int, sorted, (dstl::merge_by_key(on, v.a, v.c, v.a, v.c, v.out, v.more, F(tens_less))),
         std::merge(ALL(m.a), ALL(m.c), into(m.out), F(tens_less)); m.more = m.out)
RECORDED(set_intersection, int, sorted, (dstl::set_intersection(on, v.a, v.c, v.out, F(tens_less)), dstl::set_symmetric_difference(on, v.a, v.c, v.more, F(tens_less))),
         std::set_intersection(ALL(m.a), ALL(m.c), into(m.out), F(tens_less)); std::set_symmetric_difference(ALL(m.a), ALL(m.c), into(m.more), F(tens_less)))
RECORDED(set_union, double, sorted, (dstl::set_union(on, v.a, v.c, v.out)), std::set_union(ALL(m.a), ALL(m.c), into(m.out)))
RECORDED(set_difference_in_place, int, sorted, (dstl::set_difference(on, v.a, v.c, v.a, F(tens_less))),
         const auto a = m.a; std::set_difference(ALL(a), ALL(m.c), into(m.a), F(tens_less)))
RECORDED(lower_bound_each, int, sorted, (dstl::lower_bound_each(on, v.c, v.b, v.numbers)),
         std::transform(ALL(m.b), into(m.numbers), [&](int x) { return std::lower_bound(ALL(m.c), x) - m.c.begin(); }))
RECORDED(upper_bound_each, int, sorted, (dstl::upper_bound_each(on, v.c, v.b, v.numbers), dstl::binary_search_each(on, v.c, v.b, v.out)),
         std::transform(ALL(m.b), into(m.numbers), [&](int x) { return std::upper_bound(ALL(m.c), x) - m.c.begin(); });
         std::transform(ALL(m.b), into(m.out), [&](int x) { return std::binary_search(ALL(m.c), x); }))
RECORDED(histogram, int, any, (dstl::fill_n(on, v.numbers, 50, 0), dstl::histogram(on, v.a, dstl::subrange(v.numbers.begin(), v.numbers.begin() + 50))),
         m.numbers.assign(50, 0); for (const int x : m.a) if (x < 50) ++m.numbers[x])
RECORDED(gather, int, any, (dstl::gather(on, v.places, v.a, v.out)), m.out = picked(m.a, m.places))
RECORDED(scatter_reduce, int, any, (dstl::scatter_reduce(on, v.a, v.places, v.b)),
         for (index i = 0; i < std::ssize(m.a); ++i) m.b[m.places[i]] += m.a[i])
RECORDED(scatter, int, any, (dstl::scatter(on, v.a, v.places, v.b, dstl::no_check)),
         for (index i = 0; i < std::ssize(m.a); ++i) m.b[m.places[i]] = m.a[i])

// These algorithms read the size first. An answer is a list of numbers, in which `AT` gives a position in `a`.
#define ANSWERS(name, shape, actual, ...) \
  READS_SIZE(name, int, shape, (dstl::copy(on, std::vector<long>{UNWRAPPED actual}, v.numbers)), m.numbers = {__VA_ARGS__})
#define AT(vectors, position) ((position) - (vectors).a.begin())

ANSWERS(totals, any, (dstl::reduce(on, v.a), dstl::accumulate(on, v.a, 1), dstl::inner_product(on, v.c, v.a, 0L), dstl::transform_reduce(on, v.c, v.a, 0L)),
        std::reduce(ALL(m.a)), std::accumulate(ALL(m.a), 1), std::inner_product(ALL(m.c), m.a.begin(), 0L), std::inner_product(ALL(m.c), m.a.begin(), 0L))
ANSWERS(counts, any, (dstl::count(on, v.a, 5), dstl::count_if(on, v.a, F(odd)), dstl::all_of(on, v.a, F(odd)), dstl::any_of(on, v.a, F(odd)), dstl::none_of(on, v.a, F(odd))),
        std::count(ALL(m.a), 5), std::count_if(ALL(m.a), F(odd)), std::all_of(ALL(m.a), F(odd)), std::any_of(ALL(m.a), F(odd)), std::none_of(ALL(m.a), F(odd)))
ANSWERS(finds, any, (AT(v, dstl::find(on, v.a, junk)), AT(v, dstl::find_if(on, v.a, F(odd))), AT(v, dstl::find_if_not(on, v.a, F(odd))), AT(v, dstl::adjacent_find(on, v.a)), dstl::contains(on, v.a, junk)),
        std::ssize(m.a), AT(m, std::find_if(ALL(m.a), F(odd))), AT(m, std::find_if_not(ALL(m.a), F(odd))), AT(m, std::adjacent_find(ALL(m.a))), 0)
ANSWERS(extremes, any, (AT(v, dstl::min_element(on, v.a)), AT(v, dstl::max_element(on, v.a)), AT(v, dstl::minmax_element(on, v.a).second)),
        AT(m, std::min_element(ALL(m.a))), AT(m, std::max_element(ALL(m.a))), AT(m, std::minmax_element(ALL(m.a)).second))
ANSWERS(comparisons, any, (dstl::equal(on, v.a, v.c), AT(v, dstl::mismatch(on, v.a, v.c).first), dstl::lexicographical_compare(on, v.a, v.c), dstl::is_permutation(on, v.a, v.c)),
        m.a == m.c, AT(m, std::mismatch(ALL(m.a), ALL(m.c)).first), m.a < m.c, m.a.empty())
ANSWERS(searches, any, (AT(v, dstl::search(on, v.a, v.out)), AT(v, dstl::find_end(on, v.a, v.out)), AT(v, dstl::find_first_of(on, v.a, v.out)), AT(v, dstl::search_n(on, v.a, 2, junk))),
        AT(m, std::search(ALL(m.a), ALL(m.out))), AT(m, std::find_end(ALL(m.a), ALL(m.out))), AT(m, std::find_first_of(ALL(m.a), ALL(m.out))), std::ssize(m.a))
ANSWERS(orders, sorted, (dstl::is_sorted(on, v.a), AT(v, dstl::is_sorted_until(on, v.a)), AT(v, dstl::is_heap_until(on, v.a, std::greater<>{})), dstl::is_partitioned(on, v.a, F(odd))),
        1, std::ssize(m.a), std::ssize(m.a), std::is_partitioned(ALL(m.a), F(odd)))
ANSWERS(bounds, sorted, (AT(v, dstl::lower_bound(on, v.a, 50)), AT(v, dstl::upper_bound(on, v.a, 50)), AT(v, dstl::equal_range(on, v.a, 50).first), dstl::binary_search(on, v.a, 50), dstl::includes(on, v.a, v.c)),
        AT(m, std::lower_bound(ALL(m.a), 50)), AT(m, std::upper_bound(ALL(m.a), 50)), AT(m, std::lower_bound(ALL(m.a), 50)), std::binary_search(ALL(m.a), 50), std::includes(ALL(m.a), ALL(m.c)))

READS_SIZE(reverse, int, any, (dstl::reverse_copy(on, v.a, v.out), dstl::reverse(on, v.b)), std::reverse_copy(ALL(m.a), into(m.out)); std::reverse(ALL(m.b)))
READS_SIZE(rotate, int, any, (dstl::rotate_copy(on, v.a, v.a.begin() + std::ssize(v.c), v.out), dstl::rotate(on, v.b, v.b.begin() + std::ssize(v.c))),
           std::rotate_copy(m.a.begin(), m.a.begin() + std::ssize(m.c), m.a.end(), into(m.out)); std::rotate(m.b.begin(), m.b.begin() + std::ssize(m.c), m.b.end()))
READS_SIZE(shift, int, any, (dstl::shift_left(on, v.a, 3), dstl::shift_right(on, v.b, 3)), std::shift_left(ALL(m.a), 3); std::shift_right(ALL(m.b), 3))
READS_SIZE(copy_backward, int, any, (dstl::copy_backward(on, v.c, v.a)), std::copy_backward(ALL(m.c), m.a.end()))
READS_SIZE(partition, int, any, (dstl::stable_partition(on, v.a, F(odd)), dstl::partition(on, v.b, F(odd)), dstl::sort(on, v.b)),
           std::stable_partition(ALL(m.a), F(odd)); std::sort(ALL(m.b)))
READS_SIZE(partial_sort, int, any, (dstl::partial_sort_copy(on, v.a, v.out), dstl::partial_sort(on, v.a, v.a.end()), dstl::nth_element(on, v.b, v.b.begin()), dstl::sort(on, v.b)),
           std::sort(ALL(m.a)); m.out = m.a; std::sort(ALL(m.b)))
READS_SIZE(top_k, int, any, (dstl::top_k(on, v.a, v.out, v.numbers)),
           m.numbers = m.places; std::sort(ALL(m.numbers), [&](long i, long j) { return std::pair(-m.a[i], i) < std::pair(-m.a[j], j); }); m.out = picked(m.a, m.numbers))
READS_SIZE(inplace_merge, int, sorted, (dstl::rotate(on, v.a, v.a.end() - std::ssize(v.c)), dstl::inplace_merge(on, v.a, v.a.begin() + std::ssize(v.c))), std::sort(ALL(m.a)))
READS_SIZE(heaps, int, any, (dstl::make_heap(on, v.a), dstl::sort_heap(on, v.a)), std::sort(ALL(m.a)))
READS_SIZE(next_permutation, int, any, (dstl::next_permutation(on, v.a), dstl::prev_permutation(on, v.b)), std::next_permutation(ALL(m.a)); std::prev_permutation(ALL(m.b)))
READS_SIZE(shuffle, int, sorted, (dstl::sample(on, v.a, v.out, 9999, dstl::philox()), dstl::shuffle(on, v.a, dstl::philox()), dstl::sort(on, v.a)), m.out = m.a)
READS_SIZE(gather_where, int, any, (dstl::gather_where(on, v.places, v.b, v.a, v.b)),
           for (index i = 0; i < std::ssize(m.a); ++i) if (m.b[i] != 0) m.b[i] = m.a[m.places[i]])
READS_SIZE(scatter_where, int, any, (dstl::scatter_where(on, v.a, v.places, v.a, v.b)),
           for (index i = 0; i < std::ssize(m.a); ++i) if (m.a[i] != 0) m.b[m.places[i]] = m.a[i])
READS_SIZE(permute, int, any, (dstl::invert_permutation(on, v.places, v.numbers), dstl::permute(on, v.a, v.places), dstl::unpermute(on, v.b, v.places)),
           m.numbers = m.places; for (index i = 0; i < std::ssize(m.a); ++i) m.numbers[m.places[i]] = i; m.a = picked(m.a, m.numbers); m.b = picked(m.b, m.places))
// clang-format on

#undef AT
#undef ANSWERS
#undef F
#undef ALL

}  // namespace test::bounded

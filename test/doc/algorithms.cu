// The reference's snippets for the algorithms.
#include <dstl/dstl.hpp>

#include "support/common.hpp"

namespace test {

BOOST_AUTO_TEST_SUITE(algorithm_snippets)

BOOST_AUTO_TEST_CASE(of_copy) {
  /// [copy]
  const std::vector<double> samples{1, 2, 3};
  dstl::vector<int> v(5);
  dstl::copy(samples, v);                    // 1, 2, 3, 0, 0
  dstl::copy_backward(v.first(3), v.end());  // 1, 2, 1, 2, 3
  dstl::copy_n(v.begin() + 3, 2, v);         // 2, 3, 1, 2, 3
  /// [copy]
  BOOST_TEST(holds(v, {2, 3, 1, 2, 3}));
}

BOOST_AUTO_TEST_CASE(of_move) {
  /// [move]
  dstl::vector<int> v{1, 2, 3, 4};
  dstl::move(v.last(3), v);                  // 2, 3, 4, 4
  dstl::move_backward(v.first(2), v.end());  // 2, 3, 2, 3
  /// [move]
  BOOST_TEST(holds(v, {2, 3, 2, 3}));
}

BOOST_AUTO_TEST_CASE(of_fill) {
  /// [fill]
  dstl::vector<int> v(4, dstl::no_init);
  dstl::fill(v, 7);               // 7, 7, 7, 7
  dstl::fill_n(v.begin(), 1, 0);  // 0, 7, 7, 7
  dstl::iota(v.last(2), 10);      // 0, 7, 10, 11
  /// [fill]
  BOOST_TEST(holds(v, {0, 7, 10, 11}));
}

BOOST_AUTO_TEST_CASE(of_generate) {
  /// [generate]
  dstl::vector<int> v(3);
  dstl::generate(v, [] DSTL_FN() { return 5; });               // 5, 5, 5
  dstl::generate_n(v.begin(), 2, [] DSTL_FN() { return 1; });  // 1, 1, 5
  /// [generate]
  BOOST_TEST(holds(v, {1, 1, 5}));
}

BOOST_AUTO_TEST_CASE(of_transform) {
  /// [transform]
  dstl::vector<int> v{1, 2, 3};
  dstl::transform(v, v, [] DSTL_FN(int x) { return x * x; });  // 1, 4, 9
  dstl::transform(v, v, v, std::plus<>{});                     // 2, 8, 18
  /// [transform]
  BOOST_TEST(holds(v, {2, 8, 18}));
}

BOOST_AUTO_TEST_CASE(of_for_each) {
  /// [for_each]
  dstl::vector<int> v{1, 2, 3};
  const auto twice = [] DSTL_FN(int& x) { x *= 2; };
  dstl::for_each(v, twice);               // 2, 4, 6
  dstl::for_each_n(v.begin(), 1, twice);  // 4, 4, 6
  /// [for_each]
  BOOST_TEST(holds(v, {4, 4, 6}));
}

BOOST_AUTO_TEST_CASE(of_for_each_index) {
  /// [for_each_index]
  dstl::matrix<int> table(2, 3);
  const auto t = table.view();
  dstl::for_each_index({2, 3}, [=] DSTL_FN(int r, int c) { t(r, c) = 10 * r + c; });
  /// [for_each_index]
  BOOST_TEST(holds(table, {0, 1, 2, 10, 11, 12}));
}

BOOST_AUTO_TEST_CASE(of_replace) {
  /// [replace]
  dstl::vector<int> v{1, 2, 3, 2};
  dstl::replace(v, 2, 8);                                       // 1, 8, 3, 8
  dstl::replace_if(v, [] DSTL_FN(int x) { return x < 5; }, 0);  // 0, 8, 0, 8
  /// [replace]
  BOOST_TEST(holds(v, {0, 8, 0, 8}));
}

BOOST_AUTO_TEST_CASE(of_replace_copy) {
  /// [replace_copy]
  const dstl::vector<int> v{1, 2, 3};
  dstl::vector<int> a(3);
  dstl::vector<int> b(3);
  dstl::replace_copy(v, a, 2, 8);                                       // 1, 8, 3
  dstl::replace_copy_if(v, b, [] DSTL_FN(int x) { return x > 1; }, 0);  // 1, 0, 0
  /// [replace_copy]
  BOOST_TEST((holds(a, {1, 8, 3}) && holds(b, {1, 0, 0})));
}

BOOST_AUTO_TEST_CASE(of_reduce) {
  /// [reduce]
  const dstl::vector<int> v{1, 2, 3};
  const int sum = dstl::reduce(v);                      // 6
  const int squares = dstl::transform_reduce(v, v, 0);  // 14
  /// [reduce]
  BOOST_TEST((sum == 6 && squares == 14));
}

BOOST_AUTO_TEST_CASE(of_reduce_into) {
  /// [reduce_into]
  const dstl::vector<int> v{1, 2, 3};
  dstl::vector<int> totals(2);
  const dstl::stream stream;
  dstl::reduce_into(dstl::on(stream), v, totals.first(1));                 // 6
  dstl::transform_reduce_into(dstl::on(stream), v, v, totals.last(1), 0);  // 14
  stream.synchronize();
  /// [reduce_into]
  BOOST_TEST(holds(totals, {6, 14}));
}

BOOST_AUTO_TEST_CASE(of_accumulate) {
  /// [accumulate]
  const dstl::vector<int> v{1, 2, 3};
  const int left = dstl::accumulate(v, 10, std::minus<>{});  // 4
  const int dot = dstl::inner_product(v, v, 0);              // 14
  /// [accumulate]
  BOOST_TEST((left == 4 && dot == 14));
}

BOOST_AUTO_TEST_CASE(of_count) {
  /// [count]
  const dstl::vector<int> v{1, 2, 3, 2, 5};
  const auto twos = dstl::count(v, 2);                                        // 2
  const auto large = dstl::count_if(v, [] DSTL_FN(int x) { return x > 1; });  // 4
  /// [count]
  BOOST_TEST((twos == 2 && large == 4));
}

BOOST_AUTO_TEST_CASE(of_min_element) {
  /// [min_element]
  const dstl::vector<int> v{3, 1, 4, 1};
  const auto where = dstl::min_element(v) - v.begin();     // 1
  const int top = *dstl::max_element(v);                   // 4
  const auto [least, greatest] = dstl::minmax_element(v);  // At 1 and 2.
  /// [min_element]
  BOOST_TEST((where == 1 && top == 4 && least == v.begin() + 1 && greatest == v.begin() + 2));
}

BOOST_AUTO_TEST_CASE(of_find) {
  /// [find]
  const dstl::vector<int> v{2, 5, 5, 8};
  const auto odd = [] DSTL_FN(int x) { return x % 2 != 0; };
  const auto eight = dstl::find(v, 8) - v.begin();         // 3
  const int first_odd = *dstl::find_if(v, odd);            // 5
  const int first_even = *dstl::find_if_not(v, odd);       // 2
  const auto repeat = dstl::adjacent_find(v) - v.begin();  // 1
  /// [find]
  BOOST_TEST((eight == 3 && first_odd == 5 && first_even == 2 && repeat == 1));
}

BOOST_AUTO_TEST_CASE(of_all_of) {
  /// [all_of]
  const dstl::vector<int> v{2, 5, 8};
  const auto odd = [] DSTL_FN(int x) { return x % 2 != 0; };
  const bool all = dstl::all_of(v, odd);    // false
  const bool any = dstl::any_of(v, odd);    // true
  const bool none = dstl::none_of(v, odd);  // false
  /// [all_of]
  BOOST_TEST((!all && any && !none));
}

BOOST_AUTO_TEST_CASE(of_contains) {
  /// [contains]
  const dstl::vector<int> v{0, 0, 7};
  const bool has_zero = dstl::contains(v, 0);      // true
  const bool is_zero = dstl::contains_only(v, 0);  // false
  /// [contains]
  BOOST_TEST((has_zero && !is_zero));
}

BOOST_AUTO_TEST_CASE(of_equal) {
  /// [equal]
  const dstl::vector<int> a{1, 2, 3};
  const std::vector<int> b{1, 2, 4};
  const bool same = dstl::equal(a, b);             // false
  const auto [in_a, in_b] = dstl::mismatch(a, b);  // At 3 and 4.
  /// [equal]
  BOOST_TEST((!same && *in_a == 3 && *in_b == 4));
}

BOOST_AUTO_TEST_CASE(of_lexicographical) {
  /// [lexicographical]
  const dstl::vector<int> a{1, 2, 3};
  const dstl::vector<int> b{1, 4};
  const bool before = dstl::lexicographical_compare(a, b);           // true
  const auto order = dstl::lexicographical_compare_three_way(a, b);  // less
  /// [lexicographical]
  BOOST_TEST((before && order == std::strong_ordering::less));
}

BOOST_AUTO_TEST_CASE(of_search) {
  /// [search]
  const dstl::vector<int> v{7, 1, 2, 2, 1, 2};
  const dstl::vector<int> pattern{1, 2};
  const auto first = dstl::search(v, pattern) - v.begin();          // 1
  const auto last = dstl::find_end(v, pattern) - v.begin();         // 4
  const auto either = dstl::find_first_of(v, pattern) - v.begin();  // 1
  const auto two_twos = dstl::search_n(v, 2, 2) - v.begin();        // 2
  /// [search]
  BOOST_TEST((first == 1 && last == 4 && either == 1 && two_twos == 2));
}

BOOST_AUTO_TEST_CASE(of_scan) {
  /// [scan]
  dstl::vector<int> v{3, 1, 4};
  dstl::vector<int> starts(3);
  dstl::exclusive_scan(v, starts, 0);  // 0, 3, 4
  dstl::inclusive_scan(v, v);          // 3, 4, 8
  /// [scan]
  BOOST_TEST((holds(starts, {0, 3, 4}) && holds(v, {3, 4, 8})));
}

BOOST_AUTO_TEST_CASE(of_transform_scan) {
  /// [transform_scan]
  dstl::vector<int> v{3, 1, 4};
  dstl::vector<int> before(3);
  dstl::transform_exclusive_scan(v, before, 0, std::plus<>{}, std::negate<>{});  // 0, -3, -4
  dstl::transform_inclusive_scan(v, v, std::plus<>{}, std::negate<>{});          // -3, -4, -8
  /// [transform_scan]
  BOOST_TEST((holds(before, {0, -3, -4}) && holds(v, {-3, -4, -8})));
}

BOOST_AUTO_TEST_CASE(of_partial_sum) {
  /// [partial_sum]
  dstl::vector<int> v{3, 1, 4};
  dstl::vector<int> steps(3);
  dstl::partial_sum(v, v);              // 3, 4, 8
  dstl::adjacent_difference(v, steps);  // 3, 1, 4
  /// [partial_sum]
  BOOST_TEST((holds(v, {3, 4, 8}) && holds(steps, {3, 1, 4})));
}

BOOST_AUTO_TEST_CASE(of_copy_if) {
  /// [copy_if]
  const dstl::vector<int> v{1, 2, 3, 4};
  const auto odd = [] DSTL_FN(int x) { return x % 2 != 0; };
  dstl::vector<int> out;
  dstl::copy_if(v, dstl::back_inserter(out), odd);         // 1, 3
  dstl::remove_copy_if(v, dstl::back_inserter(out), odd);  // Then 2, 4
  dstl::remove_copy(v, dstl::back_inserter(out), 2);       // Then 1, 3, 4
  /// [copy_if]
  BOOST_TEST(holds(out, {1, 3, 2, 4, 1, 3, 4}));
}

BOOST_AUTO_TEST_CASE(of_remove) {
  /// [remove]
  dstl::vector<int> v{1, 2, 3, 2, 4};
  const auto odd = [] DSTL_FN(int x) { return x % 2 != 0; };
  v.erase(dstl::remove(v, 2), v.end());       // 1, 3, 4
  v.erase(dstl::remove_if(v, odd), v.end());  // 4
  /// [remove]
  BOOST_TEST(holds(v, {4}));
}

BOOST_AUTO_TEST_CASE(of_erase) {
  /// [erase]
  dstl::vector<int> v{1, 2, 3, 2, 4};
  dstl::erase(v, 2);                                       // 1, 3, 4
  dstl::erase_if(v, [] DSTL_FN(int x) { return x > 3; });  // 1, 3
  /// [erase]
  BOOST_TEST(holds(v, {1, 3}));
}

BOOST_AUTO_TEST_CASE(of_unique) {
  /// [unique]
  dstl::vector<int> v{1, 1, 2, 2, 1};
  dstl::vector<int> out(3);
  dstl::unique_copy(v, out);          // 1, 2, 1
  v.erase(dstl::unique(v), v.end());  // The same.
  /// [unique]
  BOOST_TEST((holds(out, {1, 2, 1}) && v == out));
}

BOOST_AUTO_TEST_CASE(of_reverse) {
  /// [reverse]
  dstl::vector<int> v{1, 2, 3};
  dstl::vector<int> out(3);
  dstl::reverse_copy(v, out);  // 3, 2, 1
  dstl::reverse(v);            // The same.
  /// [reverse]
  BOOST_TEST((holds(out, {3, 2, 1}) && v == out));
}

BOOST_AUTO_TEST_CASE(of_rotate) {
  /// [rotate]
  dstl::vector<int> v{1, 2, 3, 4};
  dstl::vector<int> out(4);
  dstl::rotate_copy(v, v.begin() + 1, out);  // 2, 3, 4, 1
  dstl::rotate(v, v.begin() + 1);            // The same.
  /// [rotate]
  BOOST_TEST((holds(out, {2, 3, 4, 1}) && v == out));
}

BOOST_AUTO_TEST_CASE(of_shift) {
  /// [shift]
  dstl::vector<int> v{1, 2, 3, 4};
  v.erase(dstl::shift_left(v, 1), v.end());     // 2, 3, 4
  v.erase(v.begin(), dstl::shift_right(v, 1));  // 2, 3
  /// [shift]
  BOOST_TEST(holds(v, {2, 3}));
}

BOOST_AUTO_TEST_CASE(of_swap_ranges) {
  /// [swap_ranges]
  dstl::matrix<int> m{{1, 2}, {3, 4}};
  dstl::swap_ranges(m[0], m[1]);  // [[3, 4], [1, 2]]
  /// [swap_ranges]
  BOOST_TEST(holds(m, {3, 4, 1, 2}));
}

BOOST_AUTO_TEST_CASE(of_partition) {
  /// [partition]
  dstl::vector<int> v{1, 2, 3, 4};
  const auto odd = [] DSTL_FN(int x) { return x % 2 != 0; };
  const auto evens = dstl::partition(v, odd);                 // At 2.
  const bool is_split = dstl::is_partitioned(v, odd);         // true
  const bool agree = dstl::partition_point(v, odd) == evens;  // true
  /// [partition]
  BOOST_TEST((evens == v.begin() + 2 && is_split && agree));
}

BOOST_AUTO_TEST_CASE(of_stable_partition) {
  /// [stable_partition]
  dstl::vector<int> v{1, 2, 3, 4};
  const auto odd = [] DSTL_FN(int x) { return x % 2 != 0; };
  dstl::vector<int> odds(2);
  dstl::vector<int> evens(2);
  dstl::partition_copy(v, odds, evens, odd);  // 1, 3 and 2, 4
  dstl::stable_partition(v, odd);             // 1, 3, 2, 4
  /// [stable_partition]
  BOOST_TEST((holds(odds, {1, 3}) && holds(evens, {2, 4}) && holds(v, {1, 3, 2, 4})));
}

BOOST_AUTO_TEST_CASE(of_sort) {
  /// [sort]
  dstl::vector<int> v{21, 30, 12};
  dstl::sort(v);                                                             // 12, 21, 30
  dstl::stable_sort(v, [] DSTL_FN(int a, int b) { return a % 2 < b % 2; });  // 12, 30, 21
  /// [sort]
  BOOST_TEST(holds(v, {12, 30, 21}));
}

BOOST_AUTO_TEST_CASE(of_sort_by_key) {
  /// [sort_by_key]
  dstl::vector<int> ages{30, 20, 30};
  dstl::vector<int> ids{2, 3, 1};
  dstl::sort_by_key(ids, ages);         // 1, 2, 3 and 30, 30, 20
  dstl::stable_sort_by_key(ages, ids);  // 20, 30, 30 and 3, 1, 2
  /// [sort_by_key]
  BOOST_TEST((holds(ages, {20, 30, 30}) && holds(ids, {3, 1, 2})));
}

BOOST_AUTO_TEST_CASE(of_is_sorted) {
  /// [is_sorted]
  const dstl::vector<int> v{1, 2, 5, 4};
  const bool sorted = dstl::is_sorted(v);                      // false
  const auto in_order = dstl::is_sorted_until(v) - v.begin();  // 3
  /// [is_sorted]
  BOOST_TEST((!sorted && in_order == 3));
}

BOOST_AUTO_TEST_CASE(of_partial_sort) {
  /// [partial_sort]
  dstl::vector<int> v{9, 1, 7, 3, 5};
  dstl::vector<int> least(2);
  dstl::partial_sort_copy(v, least);  // 1, 3
  dstl::nth_element(v, v.begin() + 2);
  const int median = v[2];               // 5
  dstl::partial_sort(v, v.begin() + 4);  // 1, 3, 5, 7, and the rest
  /// [partial_sort]
  BOOST_TEST((holds(least, {1, 3}) && median == 5 && holds(v, {1, 3, 5, 7, 9})));
}

BOOST_AUTO_TEST_CASE(of_binary_search) {
  /// [binary_search]
  const dstl::vector<int> v{1, 4, 4, 9};
  const auto from = dstl::lower_bound(v, 4) - v.begin();  // 1
  const auto to = dstl::upper_bound(v, 4) - v.begin();    // 3
  const auto [first, last] = dstl::equal_range(v, 4);     // The same two.
  const bool has_five = dstl::binary_search(v, 5);        // false
  /// [binary_search]
  BOOST_TEST(
      (from == 1 && to == 3 && first == v.begin() + 1 && last == v.begin() + 3 && !has_five));
}

BOOST_AUTO_TEST_CASE(of_search_each) {
  /// [search_each]
  const dstl::vector<int> sorted{1, 4, 4, 9};
  const dstl::vector<int> values{4, 5};
  dstl::matrix<int> out(3, 2);
  dstl::lower_bound_each(sorted, values, out[0]);    // 1, 3
  dstl::upper_bound_each(sorted, values, out[1]);    // 3, 3
  dstl::binary_search_each(sorted, values, out[2]);  // 1, 0
  /// [search_each]
  BOOST_TEST(holds(out, {1, 3, 3, 3, 1, 0}));
}

BOOST_AUTO_TEST_CASE(of_merge) {
  /// [merge]
  dstl::vector<int> v{1, 5, 2, 3};
  dstl::vector<int> out(4);
  dstl::merge(v.first(2), v.last(2), out);  // 1, 2, 3, 5
  dstl::inplace_merge(v, v.begin() + 2);    // The same.
  /// [merge]
  BOOST_TEST((holds(out, {1, 2, 3, 5}) && v == out));
}

BOOST_AUTO_TEST_CASE(of_set) {
  /// [set]
  const dstl::vector<int> a{1, 2, 3};
  const dstl::vector<int> b{2, 3, 4};
  dstl::matrix<int> out(4, 4);
  dstl::set_union(a, b, out[0]);                 // 1, 2, 3, 4
  dstl::set_intersection(a, b, out[1]);          // 2, 3
  dstl::set_difference(a, b, out[2]);            // 1
  dstl::set_symmetric_difference(a, b, out[3]);  // 1, 4
  const bool has_all = dstl::includes(a, b);     // false
  /// [set]
  BOOST_TEST((holds(out, {1, 2, 3, 4, 2, 3, 0, 0, 1, 0, 0, 0, 1, 4, 0, 0}) && !has_all));
}

BOOST_AUTO_TEST_CASE(of_heap) {
  /// [heap]
  dstl::vector<int> v{3, 1, 4};
  dstl::make_heap(v);
  v.push_back(9);
  dstl::push_heap(v);
  const bool is_one = dstl::is_heap(v);     // true
  dstl::pop_heap(v);                        // 9 is last.
  const auto end = dstl::is_heap_until(v);  // At the 9.
  dstl::sort_heap(v.begin(), end);          // 1, 3, 4, 9
  /// [heap]
  BOOST_TEST((is_one && end == v.end() - 1 && holds(v, {1, 3, 4, 9})));
}

BOOST_AUTO_TEST_CASE(of_permutation) {
  /// [permutation]
  const dstl::vector<int> start{1, 2, 3};
  dstl::vector<int> v = start;
  dstl::next_permutation(v);                          // 1, 3, 2
  const bool alike = dstl::is_permutation(v, start);  // true
  const bool had_one = dstl::prev_permutation(v);     // true: 1, 2, 3
  /// [permutation]
  BOOST_TEST((alike && had_one && v == start));
}

BOOST_AUTO_TEST_CASE(of_shuffle) {
  /// [shuffle]
  dstl::vector<int> deck = dstl::views::iota(0, 52);
  dstl::vector<int> hand(5);
  dstl::random_engine engine(42);
  dstl::sample(deck, hand, 5, engine);  // Five different cards, in order.
  dstl::shuffle(deck, engine);
  /// [shuffle]
  BOOST_TEST((dstl::is_sorted(hand) && dstl::adjacent_find(hand) == hand.end()));
  BOOST_TEST((!dstl::is_sorted(deck) && dstl::reduce(deck) == 51 * 26));
}

BOOST_AUTO_TEST_CASE(of_reduce_by_key) {
  /// [reduce_by_key]
  const dstl::vector<int> keys{1, 1, 4, 1};
  const dstl::vector<int> values{5, 9, 2, 7};
  dstl::vector<int> run_keys(3);
  dstl::vector<int> totals(3);
  dstl::reduce_by_key(keys, values, run_keys, totals);  // 1, 4, 1 and 14, 2, 7
  /// [reduce_by_key]
  BOOST_TEST((holds(run_keys, {1, 4, 1}) && holds(totals, {14, 2, 7})));
}

BOOST_AUTO_TEST_CASE(of_scan_by_key) {
  /// [scan_by_key]
  const dstl::vector<int> keys{1, 1, 1, 4, 4};
  dstl::vector<int> values{5, 9, 2, 7, 1};
  dstl::vector<int> before(5);
  dstl::exclusive_scan_by_key(keys, values, before);  // 0, 5, 14, 0, 7
  dstl::inclusive_scan_by_key(keys, values, values);  // 5, 14, 16, 7, 8
  /// [scan_by_key]
  BOOST_TEST((holds(before, {0, 5, 14, 0, 7}) && holds(values, {5, 14, 16, 7, 8})));
}

BOOST_AUTO_TEST_CASE(of_unique_by_key) {
  /// [unique_by_key]
  dstl::vector<int> keys{1, 1, 4};
  dstl::vector<int> values{5, 9, 2};
  dstl::matrix<int> out(2, 2);
  dstl::unique_by_key_copy(keys, values, out[0], out[1]);                // 1, 4 and 5, 2
  values.erase(dstl::unique_by_key(keys, values).second, values.end());  // 5, 2
  /// [unique_by_key]
  BOOST_TEST((holds(out, {1, 4, 5, 2}) && holds(values, {5, 2})));
}

BOOST_AUTO_TEST_CASE(of_merge_by_key) {
  /// [merge_by_key]
  const dstl::matrix<int> a{{1, 5}, {10, 50}};  // Keys, then values.
  const dstl::matrix<int> b{{2, 3}, {20, 30}};
  dstl::matrix<int> out(2, 4);
  dstl::merge_by_key(a[0], b[0], a[1], b[1], out[0], out[1]);  // 1, 2, 3, 5 and 10, 20, 30, 50
  /// [merge_by_key]
  BOOST_TEST(holds(out, {1, 2, 3, 5, 10, 20, 30, 50}));
}

BOOST_AUTO_TEST_CASE(of_masks) {
  /// [masks]
  const dstl::vector<int> v{5, 6, 7};
  const dstl::vector<bool> mask{true, false, true};
  const dstl::vector<int> indices{2, 99, 1};
  dstl::matrix<int> out(4, 3);
  dstl::copy_where(v, mask, out[0]);                        // 5, 7, 0
  dstl::transform_where(v, mask, out[1], std::negate<>{});  // -5, 0, -7
  dstl::gather_where(indices, mask, v, out[2]);             // 7, 0, 6
  dstl::scatter_where(v, indices, mask, out[3]);            // 0, 7, 5
  /// [masks]
  BOOST_TEST(holds(out, {5, 7, 0, -5, 0, -7, 7, 0, 6, 0, 7, 5}));
}

BOOST_AUTO_TEST_CASE(of_histogram) {
  /// [histogram]
  const dstl::vector<int> ages{3, 25, 27, 41, 120};
  dstl::vector<int> counts(3);
  dstl::histogram(ages, counts, 0, 60);  // 1, 2, 1
  /// [histogram]
  BOOST_TEST(holds(counts, {1, 2, 1}));
}

BOOST_AUTO_TEST_CASE(of_gather) {
  /// [gather]
  const dstl::vector<int> v{10, 20, 30};
  const dstl::vector<int> indices{2, 0, 1};
  dstl::matrix<int> out(2, 3);
  dstl::gather(indices, v, out[0]);                   // 30, 10, 20
  dstl::scatter(v, indices, out[1], dstl::no_check);  // 20, 30, 10
  /// [gather]
  BOOST_TEST(holds(out, {30, 10, 20, 20, 30, 10}));
}

BOOST_AUTO_TEST_CASE(of_permute) {
  /// [permute]
  dstl::vector<int> v{10, 20, 30};
  const dstl::vector<int> p{2, 0, 1};
  dstl::vector<int> inverse(3);
  dstl::invert_permutation(p, inverse);  // 1, 2, 0
  dstl::permute(v, p);                   // 20, 30, 10
  dstl::unpermute(v, inverse);           // 30, 10, 20
  /// [permute]
  BOOST_TEST((holds(inverse, {1, 2, 0}) && holds(v, {30, 10, 20})));
}

BOOST_AUTO_TEST_CASE(of_scalar) {
  /// [scalar]
  const int low = dstl::min(3, 8);                // 3
  const int high = dstl::max({3, 8, 5});          // 8
  const auto [least, most] = dstl::minmax(8, 3);  // 3, 8
  const int level = dstl::clamp(300, 0, 255);     // 255
  /// [scalar]
  BOOST_TEST((low == 3 && high == 8 && least == 3 && most == 8 && level == 255));
}

BOOST_AUTO_TEST_CASE(of_gcd) {
  /// [gcd]
  const int divisor = dstl::gcd(12, 18);      // 6
  const int multiple = dstl::lcm(12, 18);     // 36
  const int middle = dstl::midpoint(12, 17);  // 14
  /// [gcd]
  BOOST_TEST((divisor == 6 && multiple == 36 && middle == 14));
}

BOOST_AUTO_TEST_CASE(of_iter_swap) {
  /// [iter_swap]
  dstl::vector<int> v{1, 2, 3};
  auto last = v.begin();
  dstl::advance(last, dstl::distance(v.begin(), v.end()) - 1);
  dstl::iter_swap(v.begin(), last);  // 3, 2, 1
  /// [iter_swap]
  BOOST_TEST(holds(v, {3, 2, 1}));
}

BOOST_AUTO_TEST_CASE(of_segmented_reduce) {
  /// [segmented_reduce]
  const dstl::matrix<int> m{{1, 5, 2}, {6, 4, 8}};
  const auto odd = [] DSTL_FN(int x) { return x % 2 != 0; };
  dstl::matrix<int> out(5, 2);
  dstl::segmented::reduce(m.rows(), out[0]);         // 8, 18
  dstl::segmented::count_if(m.rows(), out[1], odd);  // 2, 0
  dstl::segmented::min_element(m.rows(), out[2]);    // 0, 1
  dstl::segmented::max_element(m.rows(), out[3]);    // 1, 2
  dstl::segmented::transform_reduce(m.rows(), out[4], 0, std::plus<>{}, std::negate<>{});
  /// [segmented_reduce]
  BOOST_TEST(holds(out, {8, 18, 2, 0, 0, 1, 1, 2, -8, -18}));
}

BOOST_AUTO_TEST_CASE(of_segmented_scan) {
  /// [segmented_scan]
  dstl::vector<int> v{1, 2, 3, 4, 5};
  const dstl::vector<int> offsets{0, 2, 5};
  dstl::vector<int> before(5);
  dstl::segmented::exclusive_scan(dstl::segments(v, offsets), before, 0);  // 0, 1, 0, 3, 7
  dstl::segmented::inclusive_scan(dstl::segments(v, offsets), v);          // 1, 3, 3, 7, 12
  /// [segmented_scan]
  BOOST_TEST((holds(before, {0, 1, 0, 3, 7}) && holds(v, {1, 3, 3, 7, 12})));
}

BOOST_AUTO_TEST_CASE(of_segmented_sort) {
  /// [segmented_sort]
  dstl::matrix<int> m{{3, 1, 2}, {9, 8, 7}};
  dstl::segmented::sort(m.rows());  // [[1, 2, 3], [7, 8, 9]]
  /// [segmented_sort]
  BOOST_TEST(holds(m, {1, 2, 3, 7, 8, 9}));
}

BOOST_AUTO_TEST_CASE(of_segmented_ranks) {
  /// [segmented_ranks]
  const dstl::matrix<int> m{{3, 1, 2}, {7, 9, 9}};
  dstl::matrix<int> values(2, 2);
  dstl::matrix<int> positions(2, 2);
  dstl::segmented::top_k(m.rows(), values, positions);  // [[3, 2], [9, 9]] at [[0, 2], [1, 2]]

  dstl::matrix<int> order(2, 3);
  dstl::segmented::argsort(m.rows(), order);  // [[1, 2, 0], [0, 1, 2]]

  dstl::vector<int> medians(2);
  dstl::segmented::quantile(m.rows(), 0.5, medians);  // 2, 9
  /// [segmented_ranks]
  BOOST_TEST((holds(values, {3, 2, 9, 9}) && holds(positions, {0, 2, 1, 2})));
  BOOST_TEST((holds(order, {1, 2, 0, 0, 1, 2}) && holds(medians, {2, 9})));
}

void add_places(dstl::matrix<long>& m) {
  /// [segmented_for_each]
  dstl::segmented::for_each(m.rows(), [] DSTL_FN(long r, long c, long& x) { x += 10 * r + c; });
  /// [segmented_for_each]
}

BOOST_AUTO_TEST_CASE(of_segmented_for_each) {
  dstl::matrix<long> m(2, 2);
  add_places(m);
  BOOST_TEST(holds(m, {0, 1, 10, 11}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace test

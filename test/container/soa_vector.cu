#include <sstream>

#include <dstl/algorithm/copy.hpp>
#include <dstl/iterator.hpp>
#include <dstl/soa_vector.hpp>

#include "support/model.hpp"

namespace test::container_soa_vector {

using table = dstl::soa_vector<int, char, double>;
using row = table::value_type;

struct has_odd_key {
  DSTL_FN bool operator()(const row& each) const { return dstl::get<0>(each) % 2 != 0; }
};
struct add_key_to_weight {
  dstl::soa_view<int, char, double> rows;

  DSTL_FN void operator()(index i) const {
    const auto [key, letter, weight] = rows[i];
    weight += key;
    rows.column<1>()[i] = static_cast<char>(letter ^ 1);
  }
};

BOOST_AUTO_TEST_CASE(a_column_that_cannot_grow_leaves_all_columns_as_they_were) {
  table rows{{1, 'a', 0.5}, {2, 'b', 1.5}};
  const int* const keys = rows.column<0>().data();
  if (dstl::is_host_backend || dstl::is_simulator) {
    allocations_left = 2;
    BOOST_CHECK_THROW(rows.push_back({3, 'c', 2.5}), std::bad_alloc);
    allocations_left = -1;
  }
  BOOST_CHECK_THROW(rows.resize(SIZE_MAX / 2), std::bad_alloc);
  BOOST_TEST((rows.column<0>().data() == keys && rows.column<2>().size() == 2));
  std::ostringstream text;
  text << rows;
  BOOST_TEST(text.str() == "[(1, a, 0.5), (2, b, 1.5)]");
}

BOOST_AUTO_TEST_CASE(misuse_of_a_soa_vector_is_refused) {
  table rows;
  BOOST_CHECK_THROW(rows.pop_back(), std::out_of_range);
  BOOST_CHECK_THROW(rows[0], std::out_of_range);
  BOOST_CHECK_THROW(rows.erase(rows.begin()), std::out_of_range);
  static_assert(!std::is_constructible_v<dstl::soa_view<int, char, double>, const table&>);
  static_assert(std::is_constructible_v<dstl::soa_view<const int, const char, double>, table&>);
}

struct world : modelled {
  using modelled::modelled;
  queued work{};
  table rows;
  std::vector<row> model;

  row any_row() {
    const int key = any_value();
    return {key, static_cast<char>(any_value()), 0.5 * key};
  }
  void resize() {
    finish(work);
    const row added = any_row();
    model.resize(below(40), added);
    rows.resize(model.size(), added);
  }
  void change_one() {
    finish(work);
    model.push_back(any_row());
    rows.push_back(model.back());
    const int at = below(model.size());
    rows[at] = rows.back();
    model[at] = model.back();
  }
  void append_itself() {
    finish(work);
    if (model.size() > 500) return;
    rows.append_range(rows);
    const std::vector<row> copy = model;
    model.insert(model.end(), copy.begin(), copy.end());
  }
  void erase() {
    finish(work);
    const int last = below(model.size() + 1);
    const int first = below(last + 1);
    rows.erase(rows.begin() + first, rows.begin() + last);
    model.erase(model.begin() + first, model.begin() + last);
  }
  void erase_if() {
    finish(work);
    expect(rows.erase_if(has_odd_key{}) == std::erase_if(model, has_odd_key{}), "erase_if");
  }
  void sort() {
    finish(work);
    rows.sort_by<0>();
    std::stable_sort(model.begin(), model.end(),
                     [](const row& a, const row& b) { return dstl::get<0>(a) < dstl::get<0>(b); });
  }
  void queue_a_kernel_and_reserve() {
    dstl::for_each_index(on_next(work), rows.size(), add_key_to_weight{rows});
    for (auto& [key, letter, weight] : model) weight += key, letter ^= 1;
    rows.reserve(below(100));
  }
  void copy_and_move() {
    finish(work);
    table copy = model;
    expect(copy == rows, "==");
    copy.emplace_back(0, 'a', 0);
    expect(copy != rows && rows < copy, "<");
    copy = rows;
    rows = std::move(copy);
  }
  void compare() {
    finish(work);
    expect(dstl::to_host(rows) == model, "the contents");
  }
};

BOOST_AUTO_TEST_CASE(a_soa_vector_follows_its_model) {
  follow_model<world>({MODEL_STEP(resize), MODEL_STEP(change_one), MODEL_STEP(append_itself),
                       MODEL_STEP(erase), MODEL_STEP(erase_if), MODEL_STEP(sort),
                       MODEL_STEP(queue_a_kernel_and_reserve), MODEL_STEP(copy_and_move),
                       MODEL_STEP(compare)});
}

BOOST_AUTO_TEST_CASE(columns_can_be_exchanged_through_a_zip) {
  dstl::soa_vector<int, int> rows{{1, 2}, {3, 4}};
  dstl::copy(dstl::views::zip(rows.column<1>(), rows.column<0>()), rows);
  BOOST_TEST((holds(rows.column<0>(), {2, 4}) && holds(rows.column<1>(), {1, 3})));
}

}  // namespace test::container_soa_vector

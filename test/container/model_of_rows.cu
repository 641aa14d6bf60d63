// A matrix and a ragged vector with their host copies, beside nested `std::vector`s.
#include <dstl/algorithm/fill.hpp>
#include <dstl/ragged_vector.hpp>

#include "support/model.hpp"

namespace test {

BOOST_AUTO_TEST_SUITE(rows_model)

using nested = std::vector<std::vector<int>>;

struct matrix_world : modelled {
  using modelled::modelled;

  pitched_matrix<int> m = pitched_matrix<int>(1, 1);
  nested model{{0}};
  queued work{};

  int any_row() { return below(model.size()); }
  int any_column() { return below(model[0].size()); }
  void fill_column(int c, int x) {
    for (auto& row : model) row[c] = x;
  }

  /// It does not wait for the streams.
  void resize() {
    const int x = any_value();
    model.resize(1 + below(5));
    const std::size_t columns = 1 + below(5);
    for (auto& row : model) row.resize(columns, x);
    m.resize(model.size(), columns, x);
  }
  void swap_elements() {
    finish(work);
    const int r = any_row();
    const int c = any_column();
    swap(m(r, c), m[0][0]);
    std::swap(model[r][c], model[0][0]);
  }
  void queue_a_fill_of_a_column() {
    const int c = any_column();
    const int x = any_value();
    dstl::fill(on_next(work), m.get_column(c), x);
    fill_column(c, x);
  }
  void use_it_beside_a_host_copy() {
    finish(work);
    const int r = any_row();
    const int c = any_column();
    const auto column = m.get_column(c);
    const auto copy = dstl::host_access(m);
    for (int& x : copy.get_row(r)) ++x;
    for (int& x : model[r]) ++x;
    expect(column[r] == model[r][c], "a column");
    dstl::fill(column, 3);
    fill_column(c, 3);
    copy(0, c) += 1;
    model[0][c] += 1;
  }
  void use_two_host_copies() {
    finish(work);
    const int r = any_row();
    const int c = any_column();
    const auto row = dstl::host_access(m[r]);
    row[c] = model[r][c] = any_value();
    for (int& x : dstl::host_access(m.get_column(c))) x *= 2;
    for (auto& each : model) each[c] *= 2;
    expect(row[c] == model[r][c], "a host copy");
  }
  void compare() {
    finish(work);
    for (std::size_t r = 0; r < model.size(); ++r) expect(dstl::to_host(m[r]) == model[r], "a row");
  }
};

BOOST_AUTO_TEST_CASE(a_matrix) {
  using world = matrix_world;
  follow_model<world>({MODEL_STEP(resize), MODEL_STEP(swap_elements),
                       MODEL_STEP(queue_a_fill_of_a_column), MODEL_STEP(use_it_beside_a_host_copy),
                       MODEL_STEP(use_two_host_copies), MODEL_STEP(compare)});
}

struct add_row_number {
  dstl::ragged_view<int> rows;
  DSTL_FN void operator()(index r) const {
    for (int& x : rows[r]) x += static_cast<int>(r);
  }
};

struct ragged_world : modelled {
  using modelled::modelled;

  dstl::ragged_vector<int, dstl::pool_allocator<int>> rows;
  nested model;
  queued work{};

  void push_back() {
    finish(work);
    rows.push_back(model.emplace_back(some_values(5)));
  }
  void push_back_a_row_of_its_own() {
    if (model.empty()) return;
    finish(work);
    const int r = below(model.size());
    rows.push_back(rows[r]);
    model.push_back(model[r]);
  }
  void pop_back() {
    if (model.empty()) return;
    finish(work);
    rows.pop_back();
    model.pop_back();
  }
  /// It does not wait for the streams.
  void reserve() {
    const int more = below(20);
    rows.reserve(model.size() + more, rows.values().size() + more);
  }
  void queue_a_kernel_on_a_view() {
    const auto where = on_next(work);
    dstl::for_each_index(where, std::ssize(rows), add_row_number{rows.view()});
    for (std::size_t r = 0; r < model.size(); ++r)
      for (int& x : model[r]) x += static_cast<int>(r);
  }
  void grow_beside_a_host_copy() {
    finish(work);
    const auto copy = dstl::host_access(rows);
    for (const auto row : copy) std::ranges::reverse(row);
    for (auto& row : model) std::ranges::reverse(row);
    push_back();
  }
  void compare() {
    finish(work);
    expect(dstl::to_host(rows) == model, "the ragged vector");
  }
};

BOOST_AUTO_TEST_CASE(a_ragged_vector) {
  using world = ragged_world;
  follow_model<world>({MODEL_STEP(push_back), MODEL_STEP(push_back_a_row_of_its_own),
                       MODEL_STEP(pop_back), MODEL_STEP(reserve),
                       MODEL_STEP(queue_a_kernel_on_a_view), MODEL_STEP(grow_beside_a_host_copy),
                       MODEL_STEP(compare)});
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace test

#include <cmath>
#include <map>
#include <set>
#include <sstream>

#include <dstl/bounded_vector.hpp>
#include <dstl/flat_map.hpp>
#include <dstl/flat_set.hpp>
#include <dstl/graph.hpp>

#include "support/model.hpp"

namespace test::container_flat_map {

// One instantiation serves nearly every case, because each compiles a sort.
using map_type = dstl::flat_map<int, int, dstl::greater<int>>;
using twin = std::map<int, int, std::greater<int>>;  // NOLINT(modernize-use-transparent-functors)
using ints = dstl::vector<int>;

struct has_odd_value {
  DSTL_FN bool operator()(int /*key*/, int value) const { return value % 2 != 0; }
};
struct add_key {
  DSTL_FN void operator()(int key, int& value) const { value += key; }
};
struct mark_bounds {
  dstl::flat_map_view<int, int, dstl::greater<int>> map;

  DSTL_FN void operator()(index key) const {
    if (int* value = map.find(key))
      *value = static_cast<int>(map.lower_bound(key) - map.keys().begin()) +
               static_cast<int>(map.upper_bound(key) - map.keys().begin());
  }
};

BOOST_AUTO_TEST_CASE(a_flat_map_keeps_the_first_value_of_each_key) {
  const std::vector<int> keys = random_values(20'000, 9'000);
  const ints values = dstl::views::iota(0, 20'000);
  twin expected;
  for (int i = 0; i < 20'000; ++i) expected.emplace(keys[i], i);
  BOOST_TEST((dstl::to_host(map_type(ints(keys), values)) == expected));
  BOOST_TEST((dstl::to_host(map_type(ints(keys), ints(values))) == expected));
  BOOST_CHECK_THROW(map_type(ints(3), ints(2)), std::length_error);

  std::ostringstream text;
  text << map_type{{1, 10}, {3, 30}, {1, 11}};
  BOOST_TEST(text.str() == "{3: 30, 1: 10}");
}

BOOST_AUTO_TEST_CASE(a_failed_change_leaves_a_flat_map_as_it_was) {
  const ints keys{1, 5, 9, 5};
  map_type map(ints{5}, keys);
  for (index allowed = 0; map.size() == 1; ++allowed) {
    allocations_left = allowed;
    try {
      map.accumulate(keys, keys);
    } catch (const std::bad_alloc&) {
      allocations_left = -1;
      BOOST_TEST((dstl::to_host(map) == twin{{5, 1}}));
    }
    allocations_left = -1;
  }
  BOOST_TEST((dstl::to_host(map) == twin{{1, 1}, {5, 11}, {9, 9}}));
  BOOST_TEST(!map.contains((1LL << 32) + 5));
  BOOST_CHECK_THROW(map.insert(1LL << 32, 0), std::length_error);
  BOOST_CHECK_THROW(map.insert_range(dstl::vector<long long>{2, 1LL << 32}, keys),
                    std::length_error);
  BOOST_TEST(!map.contains(2));
  BOOST_CHECK_THROW(map.at(4), std::out_of_range);
}

BOOST_AUTO_TEST_CASE(a_graph_searches_a_flat_map_until_its_keys_change) {
  const ints keys{1, 5};
  map_type map(keys, keys);
  const dstl::bounded_vector<int> sought(4, {5, 2});
  dstl::bounded_vector<int> found(4);
  dstl::graph step([&](const dstl::stream& s) { map.find_each(dstl::on(s), sought, found, -1); });
  map[5] = 7;
  step.launch();
  BOOST_TEST((dstl::to_host(found) == std::vector{7, -1}));
  BOOST_CHECK_THROW(
      dstl::graph([&](const dstl::stream& s) { map.insert_range(dstl::on(s), keys, keys); }),
      dstl::cuda_error);
  map.erase(1);
  BOOST_CHECK_THROW(step.launch(), std::logic_error);
}

#ifndef DSTL_CUDA_COMPILER  // On a GPU, a stopped kernel ends the context.
BOOST_AUTO_TEST_CASE(an_outdated_view_of_a_flat_map_is_refused) {
  map_type map;
  const mark_bounds work{map};
  map[1] = 1;
  BOOST_CHECK_EXCEPTION(dstl::for_each_index(1, work), std::exception, mentions("view again"));
}
#endif

BOOST_AUTO_TEST_CASE(a_flat_set_is_a_range_in_which_a_nan_has_a_place) {
  const dstl::vector<float> given{2, NAN, -0.0F, 0, 2, NAN};
  dstl::flat_set set(given);
  BOOST_TEST((set.size() == 3 && set.contains(NAN) && set.find(1.0F) == set.end()));
  const dstl::flat_set copy = set;
  BOOST_TEST((copy == set));
  BOOST_TEST((set.erase(NAN) == 1 && set.insert(1).second));
  BOOST_TEST(holds(set, {0, 1, 2}));
  BOOST_TEST((set.upper_bound(1) - set.begin() == 2));
}

struct world : modelled {
  using modelled::modelled;
  queued work{};
  map_type map;
  twin model;

  void change_one() {
    const int key = any_value();
    const int value = any_value();
    const int how = below(4);
    if (how == 0)
      expect(map.insert(key, value).second == model.emplace(key, value).second, "insert");
    if (how == 1) expect(map.erase(key) == model.erase(key), "erase");
    if (how == 2) map.insert_or_assign(key, value), model.insert_or_assign(key, value);
    if (how == 3) map[key] = map[value], model[key] = model[value];
  }
  void change_many() {
    const std::vector<int> keys = some_values(30);
    const std::vector<int> values = random_values(std::ssize(keys));
    const ints on_device = keys;
    const ints terms = values;
    const int how = below(3);
    if (how == 0) map.insert_range(on_either(work), on_device, terms);
    if (how == 1) map.accumulate(on_either(work), on_device, terms);
    if (how == 2) map.erase_each(on_either(work), on_device);
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if (how == 0) model.emplace(keys[i], values[i]);
      if (how == 1) model[keys[i]] += values[i];
      if (how == 2) model.erase(keys[i]);
    }
  }
  void insert_its_own_values() {
    map.insert_range(std::as_const(map).values(), map.keys());
    for (const auto& [key, value] : twin(model)) model.emplace(value, key);
  }
  void erase_if() {
    expect(dstl::erase_if(map, has_odd_value{}) ==
               std::erase_if(model, [](const auto& entry) { return entry.second % 2 != 0; }),
           "erase_if");
  }
  void queue_for_each() {
    dstl::for_each(on_either(work), map, add_key{});
    for (auto& [key, value] : model) value += key;
  }
  void write_through_a_view() {
    dstl::for_each_index(50, mark_bounds{map});
    int position = 0;
    for (auto& [key, value] : model) {
      if (key < 50) value = 2 * position + 1;
      ++position;
    }
  }
  void search() {
    const std::vector<int> keys = some_values(30);
    ints found = keys;
    map.find_each(on_either(work), found, found, -1);
    finish(work);
    std::vector<int> expected;
    expected.reserve(keys.size());
    for (const int key : keys) expected.push_back(model.contains(key) ? model[key] : -1);
    expect(dstl::to_host(found) == expected, "find_each");
    const int key = any_value();
    expect(map.lower_bound(key) - map.keys().begin() ==
               std::distance(model.begin(), model.lower_bound(key)),
           "lower_bound");
  }
  void copy_and_move() {
    map_type copy = map;
    expect(copy == map, "==");
    map.clear();
    expect((copy == map) == model.empty(), "!=");
    map = std::move(copy);
  }
  // NOLINTNEXTLINE(readability-make-member-function-const): a step is not const.
  void compare() { expect(dstl::to_host(map) == model, "the contents"); }
};

BOOST_AUTO_TEST_CASE(a_flat_map_follows_its_model) {
  follow_model<world>({MODEL_STEP(change_one), MODEL_STEP(change_many),
                       MODEL_STEP(insert_its_own_values), MODEL_STEP(erase_if),
                       MODEL_STEP(queue_for_each), MODEL_STEP(write_through_a_view),
                       MODEL_STEP(search), MODEL_STEP(copy_and_move), MODEL_STEP(compare)});
}

BOOST_AUTO_TEST_CASE(a_flat_map_may_be_its_own_argument) {
  dstl::flat_map<int, int> next{{1, 2}, {2, 3}, {3, 1}};
  next.find_each(next.values(), next.values(), -1);
  BOOST_TEST(holds(next.values(), {3, 1, 2}));

  dstl::vector<int> both{3, 1, 2};
  // NOLINTNEXTLINE(bugprone-use-after-move)
  BOOST_CHECK_THROW((dstl::flat_map<int, int>(std::move(both), std::move(both))),
                    std::invalid_argument);
}

}  // namespace test::container_flat_map

// A hash map and a hash set with their proxies and views, beside `std::map` and `std::set`.
#include <map>
#include <optional>
#include <set>

#include <dstl/unordered_map.hpp>
#include <dstl/unordered_set.hpp>

#include "support/model.hpp"

namespace test {

BOOST_AUTO_TEST_SUITE(hash_model)

struct insert_run {
  dstl::set_view<int> keys;
  int first;
  DSTL_FN void operator()(index i) const { keys.insert(first + static_cast<int>(i)); }
};

struct hash_world : modelled {
  using modelled::modelled;
  using map_type = dstl::unordered_map<int, int>;
  static constexpr int key_limit = 600;

  struct named_proxy {
    map_type::reference proxy;
    int key;
    int first_value;
  };

  map_type map;
  std::map<int, int> map_model;
  queued map_work{};
  std::optional<named_proxy> named;
  dstl::unordered_set<int, dstl::hash<int>, dstl::equal_to<int>, dstl::pool_allocator<int>> set;
  std::set<int> set_model;
  queued set_work{};

  using keys = dstl::vector<int, dstl::pool_allocator<int>>;

  void add_to_a_value() {
    finish(map_work);
    const int key = below(20);
    const int amount = any_value();
    map[key] += amount;
    map_model[key] += amount;
  }
  void assign_one_value_to_another() {
    finish(map_work);
    const int from = below(20);
    const int to = below(key_limit);
    map[to] = map[from];
    map_model[to] = map_model[from];
  }
  void erase_a_key() {
    finish(map_work);
    const int key = below(20);
    expect(map.erase(key) == map_model.erase(key), "an erasure");
  }
  void name_a_proxy() {
    finish(map_work);
    const int key = below(20);
    named.emplace(named_proxy{map[key], key, map_model[key]});
  }
  void read_the_proxy() {
    finish(map_work);
    if (!named) return;
    const auto now = map_model.find(named->key);
    const bool has_changed = now == map_model.end() || now->second != named->first_value;
    try {
      expect(named->proxy == named->first_value && !has_changed, "a named proxy");
    } catch (const std::logic_error&) {
      expect(has_changed, "a proxy's refusal");
    }
  }
  /// Sums need no order, so it does not wait for the other stream.
  void queue_sums() {
    const std::vector<int> batch = some_values(150, key_limit);
    map.accumulate(on_either(map_work), keys(batch), keys(batch));
    for (const int key : batch) map_model[key] += key;
  }
  void reserve_the_map() { map.reserve(below(2 * key_limit)); }
  void replace_the_map_with_a_copy() {
    finish(map_work);
    map = map_type(map);
  }

  void queue_inserts() {
    const std::vector<int> batch = some_values(150, key_limit);
    set.insert_range(on_either(set_work), keys(batch));
    set_model.insert(batch.begin(), batch.end());
  }
  void queue_erasures() {
    finish(set_work);
    const std::vector<int> batch = some_values(300, key_limit);
    set.erase_each(on_next(set_work), keys(batch));
    for (const int key : batch) set_model.erase(key);
    finish(set_work);
  }
  void insert_through_a_view() {
    finish(set_work);
    const int first = below(key_limit);
    const int n = below(40);
    set.reserve(set_model.size() + n);
    dstl::for_each_index(n, insert_run{set.view(), first});
    for (int key = first; key < first + n; ++key) set_model.insert(key);
  }
  void clear_the_set() {
    finish(set_work);
    set.clear();
    set_model.clear();
  }

  void compare() {
    finish(map_work);
    finish(set_work);
    const auto entries = dstl::to_host(map.entries());
    expect(entries.size() == map_model.size() &&
               std::map<int, int>(entries.begin(), entries.end()) == map_model,
           "the map");
    std::vector<int> members = dstl::to_host(set.keys());
    std::ranges::sort(members);
    expect(std::ranges::equal(members, set_model), "the set");
  }
};

BOOST_AUTO_TEST_CASE(a_map_and_a_set) {
  using world = hash_world;
  follow_model<world>(
      {MODEL_STEP(add_to_a_value), MODEL_STEP(assign_one_value_to_another), MODEL_STEP(erase_a_key),
       MODEL_STEP(name_a_proxy), MODEL_STEP(read_the_proxy), MODEL_STEP(queue_sums),
       MODEL_STEP(reserve_the_map), MODEL_STEP(replace_the_map_with_a_copy),
       MODEL_STEP(queue_inserts), MODEL_STEP(queue_erasures), MODEL_STEP(insert_through_a_view),
       MODEL_STEP(clear_the_set), MODEL_STEP(compare)});
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace test

#include <cmath>
#include <limits>
#include <map>
#include <sstream>

#include <dstl/algorithm/for_each.hpp>
#include <dstl/atomic.hpp>
#include <dstl/iterator.hpp>
#include <dstl/launch.hpp>
#include <dstl/memory.hpp>
#include <dstl/unordered_map.hpp>
#include <dstl/unordered_set.hpp>

#include "support/common.hpp"

namespace test {

BOOST_AUTO_TEST_SUITE(hash_containers)

/// So many keys share a hash that probes leave the slots near home.
struct crowded_hash {
  DSTL_FN std::size_t operator()(const twelve_bytes& key) const {
    return static_cast<unsigned>(key.words[0]) / 64;
  }
};

using packed_map = dstl::unordered_map<int, int>;
using tagged_map = dstl::unordered_map<twelve_bytes, int, crowded_hash>;
using wide_map = dstl::unordered_map<std::int64_t, int>;
using maps = boost::mpl::list<packed_map, wide_map, tagged_map>;

template <class Map>
auto agrees(const Map& map, const std::map<int, int>& expected) {
  std::vector<std::pair<typename Map::key_type, int>> got;
  for (const auto& entry : dstl::to_host(map.entries()))
    got.emplace_back(entry.first, entry.second);
  std::sort(got.begin(), got.end());
  return same(got, {expected.begin(), expected.end()});
}

template <class View>
struct change_in_kernel {
  View map;
  dstl::view<const int> keys;

  /// One thread's key is never another's to erase, but they share slots and locks.
  DSTL_FN void operator()(index i) const {
    if (keys[i] % 3 == 0) {
      map.erase(keys[i]);
    } else if (int* value = map.find(keys[i])) {
      dstl::atomic_add(*value, 1);
    } else {
      dstl::atomic_add(map[keys[i]], 1);
    }
  }
};

BOOST_AUTO_TEST_CASE_TEMPLATE(random_operations, Map, maps) {
  using key = typename Map::key_type;
  std::minstd_rand engine(3);
  const dstl::stream stream;
  Map map;
  std::map<int, int> expected;
  for (unsigned step = 0; step < (is_small_run() ? 60U : 240U); ++step) {
    std::vector<int> numbers =
        random_values(sizes[engine() % 9], 4 + static_cast<int>(step) * 2, step);
    for (int& x : numbers) x -= 3;  // -1 to -3 look like the marks in slots.
    const std::vector<key> keys(numbers.begin(), numbers.end());
    const dstl::vector<key> on_device(keys);
    const int x = static_cast<int>(engine() % 8) - 3;
    const int value = static_cast<int>(step);
    switch (engine() % 9) {
      case 0:
        map.insert_range(keys, dstl::constant_iterator(value));
        for (const int k : numbers) expected.insert({k, value});
        break;
      case 1:
        map.accumulate(dstl::on(stream), dstl::vector<key>(keys), numbers);
        stream.synchronize();
        for (const int k : numbers) expected[k] += k;
        break;
      case 2:
        map.erase_each(on_device);
        for (const int k : numbers) expected.erase(k);
        break;
      case 3: {
        const dstl::vector<int> changed(numbers);
        map.reserve(map.size() + numbers.size());
        dstl::for_each_index(numbers.size(),
                             change_in_kernel<decltype(map.view())>{map.view(), changed.view()});
        for (const int k : numbers) k % 3 == 0 ? expected.erase(k) : ++expected[k];
        break;
      }
      case 4:
        BOOST_TEST(map.erase(x) == expected.erase(x));
        BOOST_TEST(map.insert(x + 1, value).second == expected.insert({x + 1, value}).second);
        break;
      case 5:
        BOOST_TEST(map.insert_or_assign(x, value).second ==
                   expected.insert_or_assign(x, value).second);
        map[x + 1] += map[x];
        expected[x + 1] += expected[x];
        break;
      case 6: {
        Map copy = map;
        BOOST_CHECK(copy == map);
        ++copy[x];
        BOOST_CHECK(copy != map);
        map = std::move(copy);
        ++expected[x];
        break;
      }
      case 7:
        if (x == 0) map.clear(), expected.clear();
        break;
      default:
        std::vector<int> found(keys.size());
        map.find_each(on_device, found, -7);
        for (int& k : numbers) k = expected.contains(k) ? expected[k] : -7;
        BOOST_TEST(same(found, numbers));
    }
    BOOST_TEST_REQUIRE(agrees(map, expected), "step " << step);
    BOOST_TEST(map.contains(x) == expected.contains(x));
  }
}

template <class View>
struct insert_in_kernel {
  View map;
  int divisor;

  DSTL_FN void operator()(index i) const {
    dstl::atomic_add(map[static_cast<int>(i) / divisor], 1);
  }
};
template <class Map>
void count_in_kernel(Map& map, index n, int divisor) {
  dstl::for_each_index(n, insert_in_kernel<decltype(map.view())>{map.view(), divisor});
}

BOOST_AUTO_TEST_CASE_TEMPLATE(a_view_has_the_room_that_was_reserved, Map, maps) {
  for (const int n : {1, 2, 16, 17, 33, 1000}) {
    Map map(n);
    count_in_kernel(map, index{n} * 50, 50);
    BOOST_TEST(holds(map.values(), std::vector<int>(n, 50)));
  }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(a_full_view_is_reported_once, Map, maps) {
  Map map(40);
  BOOST_CHECK_EXCEPTION(count_in_kernel(map, 500, 1), std::length_error, mentions("reserve more"));
  BOOST_TEST(map.size() >= 40U);
  BOOST_TEST(!map.contains(501));
  const std::size_t size = map.size();
  map[501] = 1;
  BOOST_TEST(holds(map.values(), std::vector<int>(size + 1, 1)));
}

/// Threads insert and erase the same few keys, and keep a balance for each.
template <class View>
struct churn {
  View map;
  dstl::view<int> balances;

  DSTL_FN void operator()(index i) const {
    const int key = static_cast<int>(i * 7 % static_cast<index>(balances.size()));
    const int change =
        i % 3 == 0 ? -static_cast<int>(map.erase(key - 2)) : (map.insert(key - 2, key) ? 1 : 0);
    dstl::atomic_add(balances[key], change);
  }
};

BOOST_AUTO_TEST_CASE_TEMPLATE(no_key_is_held_twice, Map, maps) {
  Map map(50);
  dstl::vector<int> balances(50);
  dstl::for_each_index(many() / 50, churn<decltype(map.view())>{map.view(), balances.view()});
  std::map<int, int> expected;
  for (int key = 0; key < 50; ++key) {
    const int balance = balances[key];
    BOOST_TEST((balance == 0 || balance == 1));
    if (balance == 1) expected[key - 2] = key;
  }
  BOOST_TEST(agrees(map, expected));
}

/// Threads read entries beside those that others are inserting.
template <class View>
struct read_while_inserting {
  View map;
  dstl::view<int> faults;
  int keys;

  DSTL_FN void operator()(index i) const {
    map.insert(static_cast<int>(i), static_cast<int>(i) + 7);
    for (int draw = 0; draw < 8; ++draw) {
      const auto key = static_cast<int>(dstl::detail::random_bits(i, draw) % keys);
      const int* value = map.find(key);
      if (value != nullptr && *value != key + 7) dstl::atomic_add(faults[0], 1);
    }
  }
};

BOOST_AUTO_TEST_CASE_TEMPLATE(an_entry_that_is_found_is_whole, Map, maps) {
  const int keys = std::is_same_v<Map, tagged_map> || is_small_run() ? 1000 : 20'000;
  Map map(keys);
  dstl::vector<int> faults(1);
  for (int round = 0; round < (dstl::is_simulator || dstl::is_host_backend ? 1 : 20); ++round) {
    map.clear();
    dstl::for_each_index(keys,
                         read_while_inserting<decltype(map.view())>{map.view(), faults, keys});
  }
  BOOST_TEST(faults[0] == 0);
  BOOST_TEST(std::ssize(map) == keys);
}

BOOST_AUTO_TEST_CASE(memory_follows_the_keys) {
  packed_map map;
  for (int round = 0; round < 100; ++round) {
    const auto keys = dstl::views::iota(round * 100, round * 100 + 100);
    map.insert_range(keys, keys);
    map.erase_each(keys);
  }
  BOOST_TEST(map.empty());
  BOOST_TEST(map.capacity() <= 200U);

  const std::vector<int> keys = random_values(200'000, 1000);
  map.accumulate(keys, dstl::constant_iterator(1));
  std::map<int, int> expected;
  for (const int key : keys) ++expected[key];
  BOOST_TEST(agrees(map, expected));
  BOOST_TEST(map.capacity() < 100'000U);
}

struct add_records {
  DSTL_FN twelve_bytes operator()(const twelve_bytes& a, const twelve_bytes& b) const {
    return a.words[0] + b.words[0];
  }
};

BOOST_AUTO_TEST_CASE(skewed_keys_and_large_values) {
  std::vector<int> keys = random_values(20'000, 3000);
  std::map<int, int> expected;
  for (int& key : keys) expected[key = 3000 / (key + 1)] += 2;
  dstl::unordered_map<std::int64_t, twelve_bytes> map;
  map.accumulate(keys, dstl::constant_iterator(twelve_bytes(2)), add_records{});
  BOOST_TEST(map.size() == expected.size());
  for (const auto& [key, total] : expected) BOOST_CHECK(std::as_const(map).at(key) == total);
}

using set_keys = boost::mpl::list<short, int, std::int64_t, float>;

BOOST_AUTO_TEST_CASE_TEMPLATE(a_large_set_holds_its_keys, Key, set_keys) {
  std::vector<Key> keys = random_values<Key>(20'000, 30'000);
  const dstl::unordered_set<Key> set(keys);
  auto held = dstl::to_host(set.keys());
  std::sort(held.begin(), held.end());
  std::sort(keys.begin(), keys.end());
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  BOOST_TEST(same(held, keys));
}

BOOST_AUTO_TEST_CASE(no_key_is_reserved) {
  const dstl::unordered_set<std::uint8_t> bytes(dstl::views::iota(0, 256));
  BOOST_TEST(bytes.size() == 256U);
  dstl::vector<bool> found(256);
  bytes.contains_each(dstl::views::iota(0, 256), found);
  BOOST_TEST(holds(found, std::vector<bool>(256, true)));

  std::vector<float> floats(5000, std::nanf(""));
  floats.insert(floats.end(), {0.0F, -0.0F, -std::nanf("7")});
  BOOST_TEST(dstl::unordered_set(floats).size() == 2U);
}

struct hash_of_last_digit : dstl::hash<int> {
  DSTL_FN std::size_t operator()(int key) const { return dstl::hash<int>::operator()(key % 10); }
};
struct same_last_digit : dstl::equal_to<int> {
  DSTL_FN bool operator()(int a, int b) const { return a % 10 == b % 10; }
};

BOOST_AUTO_TEST_CASE(functions_derived_from_the_librarys_are_called) {
  const dstl::unordered_set<int, hash_of_last_digit, same_last_digit> digits(
      dstl::views::iota(0, 1000));
  BOOST_TEST(digits.size() == 10U);
}

BOOST_AUTO_TEST_CASE(padding_is_ignored) {
  using padded = dstl::pair<char, dstl::tuple<short, double>>;
  std::vector<padded> keys(2);
  for (int i = 0; i < 2; ++i) {
    std::memset(static_cast<void*>(&keys[i]), i, sizeof(padded));
    keys[i].first = 'a';
    dstl::get<0>(keys[i].second) = 1;
    dstl::get<1>(keys[i].second) = i == 0 ? 0.0 : -0.0;
  }
  BOOST_TEST(dstl::unordered_set(keys).size() == 1U);
}

BOOST_AUTO_TEST_CASE(as_the_standards) {
  packed_map map{{1, 10}, {1, 11}};
  std::ostringstream out;
  out << map << map[1] << packed_map();
  BOOST_TEST(out.str() == "{1: 10}10{}");
  BOOST_CHECK_THROW(map.at(2), std::out_of_range);
  BOOST_CHECK_THROW(map.reserve(static_cast<std::size_t>(-1)), std::bad_alloc);

  const std::map<int, int> entries{{1, 10}, {2, 20}};
  packed_map other(entries);
  const dstl::vector<int> keys{1, 2};
  const dstl::vector<int> values{10, 20};
  BOOST_CHECK(packed_map(dstl::views::zip(keys, values)) == other);
  BOOST_CHECK(packed_map(entries.begin(), entries.end()) == packed_map(keys, values));
  BOOST_CHECK_THROW(other.insert_range(keys, std::vector<int>{1}), std::length_error);
  swap(map, other);
  BOOST_TEST(agrees(map, entries));
  BOOST_TEST(agrees(other, {{1, 10}}));
  for (int key = 3; key < 100; ++key) map[key] = map[key - 1];  // Either side may move the other.
  BOOST_TEST(map[99] == 20);
}

BOOST_AUTO_TEST_CASE(from_a_pool) {
  using allocator = dstl::pool_allocator<int>;
  const dstl::stream stream;
  dstl::unordered_set<int, dstl::hash<int>, std::equal_to<>, allocator> set{allocator(stream)};
  set.insert_range(dstl::views::iota(0, 100));
  auto copy = set;
  set = std::move(copy);
  BOOST_TEST(set.keys().size() == 100U);
  copy.insert(3);  // NOLINT(bugprone-use-after-move): it is empty, and works.
  BOOST_TEST(holds(copy.keys(), {3}));
}

BOOST_AUTO_TEST_CASE(a_failed_growth_changes_nothing) {
  const auto keys = dstl::views::iota(0, 1000);
  packed_map map{{5, -1}};
  for (index allowed = 0; map.size() == 1; ++allowed) {
    allocations_left = allowed;
    try {
      map.insert_range(keys, keys);
    } catch (const std::bad_alloc&) {
      allocations_left = -1;
      BOOST_TEST(agrees(map, {{5, -1}}));
    }
    allocations_left = -1;
  }
  BOOST_TEST(map.size() == 1000U);
  BOOST_TEST(map[5] == -1);
}

#ifdef DSTL_HAS_KERNELS
__global__ void find_own(dstl::map_view<int, const int> map, dstl::view<int> found) {
  const int* value = map.find(static_cast<int>(threadIdx.x));
  found[threadIdx.x] = value == nullptr ? -1 : *value;
}

BOOST_AUTO_TEST_CASE(a_launch_lends_a_map) {
  const dstl::unordered_map<int, int> map{{1, 5}};
  dstl::vector<int> found(2);
  dstl::launch(find_own, 1, 2, map, found);
  BOOST_TEST(holds(found, {-1, 5}));
}
#endif

BOOST_AUTO_TEST_SUITE_END()

}  // namespace test

// Rows H1 to H8: host loops, appending and hash maps.
#include <chrono>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include <dstl/algorithm.hpp>
#include <dstl/numeric.hpp>
#include <dstl/string_view.hpp>
#include <dstl/unordered_map.hpp>

#include "plain_table.hpp"

namespace bench {
namespace containers {

struct is_odd {
  DSTL_FN bool operator()(int x) const { return x % 2 != 0; }
};

const row h1("H1", [] {
  const auto v = random_vector<int>(1 << 24);
  long long totals[2] = {};
  const auto add_up = [](const auto& all) { return std::accumulate(all.begin(), all.end(), 0LL); };
  report_speedup("a loop over host_access, 2^24", 0.9,
                 seconds([&] { totals[0] = add_up(dstl::host_access(v)); }),
                 {"to_host", seconds([&] { totals[1] = add_up(dstl::to_host(v)); })});
  require(totals[0] == totals[1], "host_access");
});

const row h2("H2", [] {
  dstl::vector<int> ours;
  std::vector<int> theirs;
  const auto write = [](auto out) {
    for (int i = 0; i < 1 << 22; ++i) *out++ = i;
  };
  report_speedup(
      "2^22 writes through back_inserter", 0.3,
      seconds([&] { write(dstl::back_inserter(ours)); }, [&] { ours = dstl::vector<int>(); }),
      {"std::vector",
       seconds([&] { write(std::back_inserter(theirs)); }, [&] { theirs = std::vector<int>(); })});
  require(dstl::to_host(ours) == theirs, "back_inserter");
});

const row h3("H3", [] {
  const auto in = random_vector<int>(1 << 26);
  dstl::vector<int> grown;
  dstl::vector<int> ready(dstl::count_if(in, is_odd{}));
  report_speedup("copy_if of 2^26 into std::back_inserter", 0.4,
                 seconds([&] { dstl::copy_if(in, std::back_inserter(grown), is_odd{}); },
                         [&] { grown.clear(); }),
                 {"a ready vector", seconds([&] { dstl::copy_if(in, ready.begin(), is_odd{}); })});
  require(grown == ready, "copy_if into std::back_inserter");
});

__global__ void append_odd(const int* in, dstl::append_view<int> out) {
  if (const int x = in[thread_number()]; x % 2 != 0) out.push_back(x);
}
__global__ void append_odd_by_hand(const int* in, int* out, unsigned long long* count) {
  if (const int x = in[thread_number()]; x % 2 != 0) out[atomicAdd(count, 1)] = x;
}

const row h4("H4", [] {
  constexpr index n = 1 << 26;
  const auto in = random_vector<int>(n);
  dstl::vector<int> out(n);
  dstl::vector<unsigned long long> count(1);
  const double by_hand = seconds(
      launching(append_odd_by_hand, n, in.data(), out.data(), count.data()), [&] { count[0] = 0; });
  const auto append = [&] {
    dstl::append(out, n, [&](dstl::append_view<int> view) {
      append_odd<<<n / block, block>>>(in.data(), view);
    });
  };
  report_speedup("append of half of 2^26", 1, seconds(append, [&] { out.clear(); }),
                 {"atomicAdd", by_hand});
  require(out.size() == count[0], "append");
});

template <class Key, class Value>
__global__ void insert_through_view(dstl::map_view<Key, Value> map, const Key* keys,
                                    const Value* values) {
  map.insert(keys[thread_number()], values[thread_number()]);
}

template <class Key, class Value>
void compare_map(const std::string& name, index n, const table_figures& targets) {
  const table_figures plain = plain_table_takes(n);
  const auto keys = different_keys<Key>(n);
  const auto values = random_vector<Value>(n);
  dstl::vector<Value> found(n);
  dstl::unordered_map<Key, Value> map(n);
  const call clear = [&] { map.clear(); };
  report_speedup("insert_range, " + name, targets.insert,
                 seconds([&] { map.insert_range(keys, values); }, clear),
                 {"plain table", plain.insert});
  report_speedup("find_each, " + name, targets.find,
                 seconds([&] { map.find_each(keys, found, 0); }), {"plain table", plain.find});
  report_speedup(
      "insert in a kernel, " + name, targets.in_kernel,
      seconds(launching(insert_through_view<Key, Value>, n, map.view(), keys.data(), values.data()),
              clear),
      {"plain table", plain.in_kernel});
  require(found == values && std::ssize(map) == n, name);
}

const row h5("H5", [] { compare_map<unsigned, unsigned>("u32, 2^26", 1 << 26, {1.3, 1, 0.9}); });

const row h6("H6", [] {
  compare_map<unsigned, unsigned>("u32, 2^20", 1 << 20, {0.9, 0.9, 0.9});
  compare_map<std::uint64_t, std::uint64_t>("u64, 2^26", 1 << 26, {0.7, 0.7, 0.7});
  compare_map<dstl::inline_array<std::uint64_t, 2>, unsigned>("16-byte keys, 2^26", 1 << 26,
                                                              {0.4, 0.4, 0.4});
});

const row h7("H7", [] {
  constexpr index n = 1 << 26;
  dstl::vector<unsigned> keys(n, dstl::no_init);
  dstl::transform(dstl::views::iota(0, n), keys, zipf_at{});
  const auto values = random_vector<unsigned>(n);
  dstl::vector<unsigned> sorted_keys(n);
  dstl::vector<unsigned> sorted_values(n);
  dstl::vector<unsigned> groups(n);
  dstl::vector<unsigned> totals(n);
  index group_count = 0;
  const auto by_sorting = [&] {
    dstl::sort_by_key(sorted_keys, sorted_values);
    group_count =
        dstl::reduce_by_key(sorted_keys, sorted_values, groups.begin(), totals.begin()).first -
        groups.begin();
  };
  dstl::unordered_map<unsigned, unsigned> map;
  report_speedup("accumulate of 2^26 Zipf keys", 1,
                 seconds([&] { map.accumulate(keys, values); }, [&] { map.clear(); }),
                 {"sort, reduce_by_key",
                  seconds(by_sorting, [&] { sorted_keys = keys, sorted_values = values; })});
  map.find_each(groups | dstl::views::take(group_count), sorted_values.begin(), 0);
  require(std::ssize(map) == group_count &&
              dstl::equal(totals | dstl::views::take(group_count), sorted_values.begin()),
          "accumulate");
});

DSTL_FN unsigned word_at(index i) { return zipf_at{}(i) * 977; }

struct length_with_space {
  DSTL_FN int operator()(index i) const {
    int length = 1;
    for (unsigned rest = word_at(i); rest > 0; rest /= 10) ++length;
    return length;
  }
};
struct write_word {
  dstl::view<const int> ends;
  dstl::view<char> text;

  DSTL_FN void operator()(index i) const {
    int at = ends[i] - 1;
    for (unsigned rest = word_at(i); rest > 0; rest /= 10)
      text[--at] = static_cast<char>('0' + rest % 10);
  }
};

/// Just over 1 GiB of numbers, each followed by a space.
dstl::vector<char> zipf_words() {
  dstl::vector<int> ends(gibibyte / 6, dstl::no_init);
  dstl::transform_inclusive_scan(dstl::views::iota(0, std::ssize(ends)), ends, dstl::plus<>{},
                                 length_with_space{});
  const index words = dstl::lower_bound(ends, gibibyte) - ends.begin() + 1;
  dstl::vector<char> text(ends.at(words - 1), ' ');
  dstl::for_each_index(words, write_word{ends, text});
  return text;
}

const row h8("H8", [] {
  const dstl::vector<char> on_device = zipf_words();
  std::string text(on_device.size(), ' ');
  dstl::copy(on_device, text);
  dstl::unordered_map<dstl::string_view, int> ours;
  const double time =
      seconds([&] { ours.accumulate(dstl::split(on_device, ' '), dstl::constant_iterator(1)); },
              [&] { ours = {}; });

  std::unordered_map<std::string_view, int> theirs;
  const auto start = std::chrono::steady_clock::now();  // It takes seconds, so it runs once.
  for (std::size_t at = 0, end = 0; at < text.size(); at = end + 1) {
    end = text.find(' ', at);
    ++theirs[std::string_view(text).substr(at, end - at)];
  }
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  report_speedup("word frequencies of 1 GiB", 100, time, {"std::unordered_map", taken.count()});
  require(ours.size() == theirs.size() && ours.at("977") == theirs["977"], "word frequencies");
});

}  // namespace containers
}  // namespace bench

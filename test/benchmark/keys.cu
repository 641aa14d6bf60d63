// Rows V1 to V8: strings, pairs, 16-bit floats and wide elements.
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cuda/std/tuple>

#include <dstl/algorithm.hpp>
#include <dstl/half.hpp>
#include <dstl/numeric.hpp>
#include <dstl/segmented.hpp>
#include <dstl/string_view.hpp>

#include "cub_peer.hpp"

namespace bench {
namespace {

using u32 = unsigned;
using dstl::detail::random_bits;

enum class text_kind : unsigned char { random, prefixed, words, urls, long_ones };

/// Writes string `i` in its own `pitch` bytes of the text, and returns it.
struct write_string {
  char* text;
  index pitch;
  text_kind kind;

  DSTL_FN dstl::string_view operator()(index i) const {
    char* const start = text + i * pitch + i % 4;
    index size = 0;
    const auto write = [&](std::uint64_t seed, index letters) {
      for (index k = 0; k < letters; ++k)
        start[size++] = static_cast<char>('a' + random_bits(seed, k) % 26);
    };
    const std::uint64_t own = random_bits(5, i);
    if (kind == text_kind::words) {
      // A vocabulary of 2^20 words with Zipf's frequencies, in which the rarer words are longer.
      const float rarity = 20 * random_at<float>{1}(i);
      const auto word = static_cast<index>(exp2f(rarity));
      write(random_bits(6, word),
            2 + static_cast<index>(log2f(static_cast<float>(word))) / 3 + word % 4);
    } else if (kind == text_kind::long_ones) {
      write(own % 30, pitch - 4);
    } else {
      if (kind == text_kind::prefixed) write(1, 24);
      if (kind == text_kind::urls)
        write(1, 12), write(own % 7, 9), write(random_bits(own % 200, 0), 8);
      write(own, 4 + static_cast<index>(own >> 32U) % 17);
    }
    return {dstl::device_ptr<const char>(start), static_cast<std::size_t>(size)};
  }
};

/// The comparison that a user of CUB would write.
struct less_by_bytes {
  __device__ bool operator()(dstl::string_view a, dstl::string_view b) const {
    for (std::size_t i = 0; i < a.size() && i < b.size(); ++i) {
      if (a.data()[i] != b.data()[i]) return a.data()[i] < b.data()[i];
    }
    return a.size() < b.size();
  }
};

void compare_strings(const std::string& work, text_kind kind, int n, index pitch, double target) {
  dstl::vector<char> text(n * pitch);
  dstl::vector<dstl::string_view> given(n);
  dstl::transform(dstl::views::iota(0, n), given, write_string{text.data(), pitch, kind});
  auto ours = given;
  const double time = seconds([&] { dstl::sort(ours); }, [&] { ours = given; });
  if (kind == text_kind::long_ones) {
    report(work, time, "", "", "10000 us", time <= 0.01);
    return require(dstl::is_sorted(ours), work);
  }
  auto theirs = given;
  const auto sort = [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceMergeSort::SortKeys(scratch, bytes, theirs.data(), n, less_by_bytes{});
  };
  report_speedup(work, target, time, cub_takes(sort, [&] { theirs = given; }));
  require(ours == theirs, work);
}

const row v1("V1", [] {
  compare_strings("sort of 2^24 strings", text_kind::random, 1 << 24, 24, 10);
  compare_strings("sort of 2^24 strings with one prefix", text_kind::prefixed, 1 << 24, 48, 40);
});

const row v2("V2", [] {
  compare_strings("sort of 2^24 words", text_kind::words, 1 << 24, 16, 5);
  compare_strings("sort of 2^24 URLs", text_kind::urls, 1 << 24, 56, 5);
  for (const int bits : {8, 12, 16})
    compare_strings("sort of " + power_of_two(bits) + " URLs", text_kind::urls, 1 << bits, 56, 1);
  compare_strings("sort of 100 strings of 1 MB", text_kind::long_ones, 100, 1 << 20, 0);
});

struct word_at {
  std::uint64_t seed;
  DSTL_FN u32 operator()(index i) const { return static_cast<u32>(random_bits(seed, i)); }
};
dstl::vector<u32> random_words(int n, std::uint64_t seed) {
  return dstl::vector<u32>(dstl::views::iota(0, n) | dstl::views::transform(word_at{seed}));
}

/// Times CUB's sort of `given` into `sorted`.
template <class T>
peer cub_sorts(const dstl::vector<T>& given, dstl::vector<T>& sorted, auto... decomposer) {
  return cub_takes([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortKeys(scratch, bytes, given.data(), sorted.data(),
                                          static_cast<int>(given.size()), decomposer...);
  });
}

using two_words = dstl::pair<u32, u32>;
struct members_of_pair {
  DSTL_FN cuda::std::tuple<u32&, u32&> operator()(two_words& both) const {
    return {both.first, both.second};
  }
};
struct pair_at {
  DSTL_FN two_words operator()(index i) const { return {word_at{1}(i), word_at{2}(i)}; }
};

const row v3("V3", [] {
  constexpr int n = 1 << 26;
  const dstl::vector<two_words> given(dstl::views::iota(0, n) | dstl::views::transform(pair_at{}));
  auto ours = given;
  auto theirs = given;
  const peer cub = cub_sorts(given, theirs, members_of_pair{});
  report_speedup("sort of 2^26 pairs", 2, seconds([&] { dstl::sort(ours); }, [&] { ours = given; }),
                 cub);
  require(ours == theirs, "the sort of pairs");
  dstl::vector<u32> first;
  dstl::vector<u32> second;
  report_speedup("sort of a zip of 2^26", 1.7,
                 seconds([&] { dstl::sort(dstl::views::zip(first, second)); },
                         [&] { first = random_words(n, 1), second = random_words(n, 2); }),
                 cub);
  require(second[n / 3] == theirs[n / 3].get().second, "the sort of a zip");
});

struct weight_at {
  DSTL_FN dstl::bfloat16 operator()(index i) const {
    return random_at<float>{1}(i) + random_at<float>{2}(i) + random_at<float>{3}(i)-1.5F;
  }
};

const row v4("V4", [] {
  const dstl::vector<dstl::bfloat16> given(dstl::views::iota(0, 1 << 27) |
                                           dstl::views::transform(weight_at{}));
  auto ours = given;
  auto theirs = given;
  report_speedup("sort of 2^27 bfloat16", 1.7,
                 seconds([&] { dstl::sort(ours); }, [&] { ours = given; }),
                 cub_sorts(given, theirs));
  require(ours == theirs, "the sort of bfloat16");
});

const row v5("V5", [] {
  auto given = random_words(1 << 28, 1);
  dstl::sort(given);
  auto ours = given;
  auto theirs = given;
  for (const bool is_reversed : {false, true}) {
    if (is_reversed) dstl::reverse(given);
    report_speedup(is_reversed ? "sort of 2^28 reversed" : "sort of 2^28 sorted",
                   is_reversed ? 4 : 10, seconds([&] { dstl::sort(ours); }, [&] { ours = given; }),
                   cub_sorts(given, theirs));
    require(ours == theirs, "the sort of ordered keys");
  }
});

template <int Words>
struct struct_of {
  u32 words[Words];
};

template <int Words>
void move_wide() {
  struct_of<Words> value{};
  value.words[Words - 1] = 7;
  const std::string elements = " of 1 GiB, " + std::to_string(4 * Words) + " bytes each";
  dstl::vector<struct_of<Words>> from(gibibyte / sizeof value);
  auto to = from;
  report_bandwidth("fill" + elements, gibibyte, 90, seconds([&] { dstl::fill(from, value); }));
  report_bandwidth("copy" + elements, 2 * gibibyte, 90, seconds([&] { dstl::copy(from, to); }));
  require(to.back().get().words[Words - 1] == 7, "the copy of wide elements");
}

const row v6("V6", [] {
  move_wide<15>();
  move_wide<33>();
});

const row v7("V7", [] {
  constexpr index rows = (1 << 26) / 100;
  dstl::matrix<u32> given(rows, 100);
  dstl::copy(random_words(rows * 100, 1), given);
  auto keys = given;
  auto values = given;
  const call reset = [&] { keys = given, values = given; };
  const peer alone{"keys alone",
                   seconds([&] { dstl::segmented::stable_sort(keys.rows()); }, reset)};
  report_speedup("stable_sort_by_key of rows of 100", 0.4,
                 seconds([&] { dstl::segmented::stable_sort_by_key(keys.rows(), values); }, reset),
                 alone);
  require(keys == values && dstl::is_sorted(keys[7]), "the sort of rows by key");
});

const row v8("V8", [] {
  const auto in = random_vector<float>(1 << 26);
  auto ours = in;
  auto theirs = in;
  report_speedup(
      "partial_sum of 2^26 by maximum", 0.9,
      seconds([&] { dstl::partial_sum(in, ours, dstl::maximum<>{}); }),
      {"inclusive_scan", seconds([&] { dstl::inclusive_scan(in, theirs, dstl::maximum<>{}); })});
  require(ours == theirs, "partial_sum");
  const auto search_for = [&](index length) {
    const auto start = in.end() - (1 << 20);
    return seconds([&] {
      require(dstl::search(in.begin(), in.end(), start, start + length) == start, "search");
    });
  };
  report_speedup("search of 2^26 for a pattern of 2^20", 0.3, search_for(1 << 20),
                 {"one of 16", search_for(16)});
});

}  // namespace
}  // namespace bench

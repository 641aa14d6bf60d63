// `dstl::philox`, a counter-based random number engine for the host and for kernels.
#pragma once

#include <cstdint>

#include <dstl/utility/compiler.hpp>

namespace dstl {
namespace detail {
template <class Distribution>
struct draw_at;

/// Holds the keys of Philox's ten rounds, and applies the rounds to turn a counter into four random
/// words.
class philox_rounds {
 public:
  DSTL_FN explicit philox_rounds(std::uint64_t key) {
    DSTL_UNROLL
    for (std::uint32_t round = 0; round < 10; ++round) {
      keys_[round][0] = low(key) + round * 0x9E3779B9U;
      keys_[round][1] = high(key) + round * 0xBB67AE85U;
    }
  }

  DSTL_FN void encrypt(std::uint64_t block, std::uint64_t stream, std::uint32_t (&words)[4]) const {
    words[0] = low(block);
    words[1] = high(block);
    words[2] = low(stream);
    words[3] = high(stream);
    DSTL_UNROLL
    for (const auto& key : keys_) {
      const std::uint64_t first = std::uint64_t{0xD2511F53} * words[0];
      const std::uint64_t second = std::uint64_t{0xCD9E8D57} * words[2];
      words[0] = high(second) ^ words[1] ^ key[0];
      words[1] = low(second);
      words[2] = high(first) ^ words[3] ^ key[1];
      words[3] = low(first);
    }
  }

 private:
  DSTL_FN static std::uint32_t low(std::uint64_t x) { return static_cast<std::uint32_t>(x); }
  DSTL_FN static std::uint32_t high(std::uint64_t x) { return low(x >> 32U); }

  std::uint32_t keys_[10][2];
};

}  // namespace detail

/// `philox(seed[, stream])`
///
/// The Philox4x32-10 random number engine, for the host and for kernels. Each seed has 2^64
/// streams, and each stream has 2^66 words of 32 bits. `discard` takes constant time. Give each
/// thread its own stream.
///
/// @snippet doc/ranges.cu philox
class philox {
 public:
  using result_type = std::uint32_t;
  /// The default seed, which is the same as that of C++26's `std::philox4x32`. For any 32-bit seed,
  /// stream 0 produces the same words as that engine.
  static constexpr std::uint64_t default_seed = 20111115;

  philox() = default;
  DSTL_FN explicit philox(std::uint64_t seed, std::uint64_t stream = 0)
      : key_(seed), stream_(stream) {}

  DSTL_FN void seed(std::uint64_t seed = default_seed, std::uint64_t stream = 0) {
    *this = philox(seed, stream);
  }
  DSTL_FN static constexpr result_type min() { return 0; }
  DSTL_FN static constexpr result_type max() { return UINT32_MAX; }

  DSTL_FN result_type operator()() {
    if (!has_words_) detail::philox_rounds(key_).encrypt(block_, stream_, words_);
    has_words_ = true;
    // In a kernel, indexing `words_` with a variable would move the array out of registers.
    const result_type word =
        lane_ < 2 ? (lane_ == 0 ? words_[0] : words_[1]) : (lane_ == 2 ? words_[2] : words_[3]);
    discard(1);
    return word;
  }

  DSTL_FN void discard(unsigned long long count) {
    const unsigned lanes = lane_ + static_cast<unsigned>(count % 4);
    const std::uint64_t blocks = count / 4 + lanes / 4;
    block_ += blocks;
    lane_ = lanes % 4;
    has_words_ = has_words_ && blocks == 0;
  }

  DSTL_FN friend bool operator==(const philox& a, const philox& b) {
    return a.key_ == b.key_ && a.stream_ == b.stream_ && a.block_ == b.block_ && a.lane_ == b.lane_;
  }

 private:
  template <class Distribution>
  friend struct detail::draw_at;

  std::uint64_t key_ = default_seed;
  std::uint64_t stream_ = 0;
  std::uint64_t block_ = 0;
  result_type words_[4] = {};
  unsigned lane_ = 0;
  bool has_words_ = false;
};

/// Another name for `philox`. Pass one to `shuffle` or `sample`, in host code or in a kernel. If a
/// warp or a block makes the call, the engine of its first thread decides the result.
///
/// @snippet doc/algorithms.cu shuffle
using random_engine = philox;

}  // namespace dstl

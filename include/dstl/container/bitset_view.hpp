// The parts of `dynamic_bitset` that run in kernels: its iterator, its view and its functions.
#pragma once

#include <dstl/container/slice.hpp>
#include <dstl/simt/atomic.hpp>
#include <dstl/utility/bit.hpp>

namespace dstl {
namespace detail {

/// Bit `i` of a bitset is bit `i % 64` of block `i / 64`.
using bit_block = std::uint64_t;
inline constexpr std::size_t block_bits = 64;

DSTL_FN constexpr bit_block bit_of(std::size_t position) {
  return bit_block{1} << position % block_bits;
}

/// Reads the bits of an array of blocks as bools.
template <space Space>
class bit_iterator : public iterator_facade<bit_iterator<Space>, bool, bool, Space> {
 public:
  bit_iterator() = default;
  DSTL_FN bit_iterator(const bit_block* blocks, index position)
      : blocks_(blocks), position_(position) {}

  DSTL_FN bool operator*() const {
    const auto at = static_cast<std::size_t>(position_);
    const bit_block bits = *pointer_in<const bit_block, Space>(blocks_ + at / block_bits);
    return (bits & bit_of(at)) != 0;
  }
  DSTL_FN static auto& cursor(auto& it) { return it.position_; }
  [[nodiscard]] DSTL_FN bit_iterator<space::raw> unwrapped() const { return {blocks_, position_}; }
  template <class Visit>
  void for_each_footprint(index n, const Visit& visit) const {
    const index blocks = n == unknown_length ? n : divide_up(position_ + n, block_bits);
    visit(array_footprint(blocks_, blocks).unordered());
  }

 private:
  const bit_block* blocks_ = nullptr;
  index position_ = 0;
};

/// Packs eight of the `size` bools into byte `i`. Bits past the end are 0.
template <class In>
struct pack_bools {
  In bools;
  index size;
  unsigned char* bytes;

  DSTL_FN void operator()(index i) const {
    unsigned bits = 0;
    DSTL_UNROLL
    for (int bit = 0; bit < 8; ++bit) {
      if (size > 8 * i + bit && detail::convert<bool>(bools[8 * i + bit])) bits |= 1U << bit;
    }
    bytes[i] = static_cast<unsigned char>(bits);
  }
};

struct ones_in_block : library_function {
  DSTL_FN index operator()(bit_block bits) const { return dstl::popcount(bits); }
};
struct differs_from_block : library_function {
  bit_block usual;
  DSTL_FN bool operator()(bit_block bits) const { return bits != usual; }
};
struct bits_of_first_only : library_function {
  DSTL_FN bit_block operator()(bit_block a, bit_block b) const { return a & ~b; }
};

/// A `dynamic_bitset`. A const bitset can only have a const view.
template <class Bitset, class Block>
concept lends_bits = requires(Bitset& bits) { bits.num_blocks(), bits.blocks(); } &&
                     (std::is_const_v<Block> || !std::is_const_v<Bitset>);

/// The implementation of `bitset_view` and `const_bitset_view`.
template <class Block>
class basic_bitset_view {
  static constexpr bool is_const = std::is_const_v<Block>;

 public:
  using value_type = bool;
  using iterator = bit_iterator<space::view>;

  basic_bitset_view() = default;
  /// Makes a view of a bitset, which must outlive the view.
  template <lends_bits<Block> Bitset>
  basic_bitset_view(Bitset& bits)
      : blocks_(const_cast<Block*>(bits.blocks().data())), size_(bits.size()) {}

  [[nodiscard]] DSTL_FN std::size_t size() const { return size_; }
  [[nodiscard]] DSTL_FN bool empty() const { return size_ == 0; }
  [[nodiscard]] DSTL_FN iterator begin() const { return {blocks_, 0}; }
  [[nodiscard]] DSTL_FN iterator end() const { return {blocks_, static_cast<index>(size_)}; }

  /// Returns one bit.
  [[nodiscard]] DSTL_FN bool test(std::size_t position) const {
    const Block& bits = block_of(position);
    return (detail::load_word(bits) & bit_of(position)) != 0;
  }
  DSTL_FN bool operator[](std::size_t position) const { return test(position); }

  /// Atomically gives one bit a value, and returns its old value.
  DSTL_FN bool test_set(std::size_t position, bool value = true) const
    requires(!is_const)
  {
    const bit_block bit = bit_of(position);
    const bit_block old = value ? detail::update_atomically(block_of(position), bit, bit_or<>{})
                                : detail::update_atomically(block_of(position), ~bit, bit_and<>{});
    return (old & bit) != 0;
  }
  /// Atomically gives one bit a value.
  DSTL_FN void set(std::size_t position, bool value = true) const
    requires(!is_const)
  {
    test_set(position, value);
  }
  /// Atomically clears one bit.
  DSTL_FN void reset(std::size_t position) const
    requires(!is_const)
  {
    test_set(position, false);
  }
  /// Atomically inverts one bit.
  DSTL_FN void flip(std::size_t position) const
    requires(!is_const)
  {
    detail::update_atomically(block_of(position), bit_of(position), bit_xor<>{});
  }

 private:
  [[nodiscard]] DSTL_FN Block& block_of(std::size_t position) const {
    require_device_code();
    require_index(static_cast<index>(position), static_cast<index>(size_));
    return blocks_[position / block_bits];
  }

  Block* blocks_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace detail

/// A view through which a kernel uses a `dynamic_bitset`. Any number of threads may read and change
/// bits at once. A position past the end stops the kernel with a message.
///
/// @snippet doc/more_containers.cu bitset_view
using bitset_view = detail::basic_bitset_view<std::uint64_t>;

/// A view through which a kernel reads a `dynamic_bitset`.
using const_bitset_view = detail::basic_bitset_view<const std::uint64_t>;

}  // namespace dstl

/// \cond
template <class Block>
inline constexpr bool std::ranges::enable_borrowed_range<dstl::detail::basic_bitset_view<Block>> =
    true;
/// \endcond

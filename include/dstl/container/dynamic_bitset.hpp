// `dynamic_bitset`: a resizable array of bits in device memory.
#pragma once

#include <iosfwd>
#include <string>

#include <dstl/algorithm/reduce.hpp>
#include <dstl/container/bitset_view.hpp>
#include <dstl/container/bulk_call.hpp>
#include <dstl/container/relations.hpp>

namespace dstl {
namespace detail {

/// A host-side proxy for one bit of a block in device memory.
class bit_reference : public proxy<bit_reference, bool> {
  using base = proxy<bit_reference, bool>;

 public:
  bit_reference(bit_block* bits, bit_block bit) : block_(bits), bit_(bit) {
    load(this->seen());
    watch_.start(bytes_at(bits));
  }
  bit_reference(const bit_reference&) = default;

  using base::operator=;
  const bit_reference&& operator=(const bit_reference& other) const&& {
    return this->write(other.get());
  }
  // NOLINTNEXTLINE(performance-noexcept-move-constructor): it writes the bit.
  const bit_reference&& operator=(const bit_reference&& other) const&& {
    return this->write(*other.seen());
  }

 private:
  friend base;

  bool load(bool* to) const {
    if (watch_.is_freed()) return false;
    *to = (read() & bit_) != 0;
    return true;
  }
  void store(bool value) const {
    if (watch_.is_freed()) throw std::logic_error("dstl: this proxy's bitset has freed its bit");
    const bit_block bits = value ? read() | bit_ : read() & ~bit_;
    copy_and_wait(block_, &bits, size_of<bit_block>);
  }
  [[nodiscard]] bit_block read() const {
    bit_block bits = 0;
    detail::read_element(&bits, block_, use::reading);
    return bits;
  }

  bit_block* block_;
  bit_block bit_;
  memory_watch watch_;
};

}  // namespace detail

/// A resizable array of bits in device memory, with the member names of Boost's `dynamic_bitset`.
/// It is also a read-only range of bools, so it can be the mask of a `_where` call.
///
/// A position past the end throws `std::out_of_range`. Combining bitsets of different sizes throws
/// `std::invalid_argument`.
///
/// @snippet doc/more_containers.cu bitset
template <detail::allocates_on_device Allocator = device_allocator<std::uint64_t>>
class dynamic_bitset {
  using index = detail::index;
  using storage = detail::vector_with<std::uint64_t, Allocator>;

 public:
  using value_type = bool;
  using block_type = std::uint64_t;
  using size_type = std::size_t;
  using allocator_type = Allocator;
  using reference = detail::bit_reference;
  using iterator = detail::bit_iterator<detail::space::device>;
  using const_iterator = iterator;
  static constexpr size_type npos = SIZE_MAX;

  dynamic_bitset() = default;
  explicit dynamic_bitset(const Allocator& allocator)
      : blocks_(typename storage::allocator_type(allocator)) {}
  /// Constructs `count` bits, all clear.
  explicit dynamic_bitset(size_type count, const Allocator& allocator = Allocator())
      : dynamic_bitset(count, false, allocator) {}
  /// Constructs `count` bits, all equal to `value`.
  template <std::same_as<bool> Bool>
  dynamic_bitset(size_type count, Bool value, const Allocator& allocator = Allocator())
      : dynamic_bitset(allocator) {
    resize(count, value);
  }
  /// Constructs a bit from each element of any host or device range. An element that is not zero
  /// sets its bit.
  template <detail::range_of<bool> Bools>
    requires(!std::derived_from<std::remove_cvref_t<Bools>, dynamic_bitset>)
  explicit dynamic_bitset(Bools&& bools, const Allocator& allocator = Allocator())
      : dynamic_bitset(allocator) {
    static_assert(!std::is_same_v<detail::value_of<detail::iterator_of<Bools>>, char>,
                  "dstl: a dynamic_bitset does not read digits; transform the text into bools");
    const auto body = [this]<class In>(auto executor, auto length, In in) {
      const index n = detail::known_size(executor, length);
      size_ = static_cast<size_type>(n);
      blocks_.resize(blocks_for(size_), no_init);
      detail::for_each_index(
          executor, std::ssize(blocks_) * detail::size_of<block_type>,
          detail::pack_bools<In>{in, n, reinterpret_cast<unsigned char*>(blocks_.data())});
    };
    detail::algorithm<detail::bulk_call<>>{}(dstl::on(device().stream), bools,
                                             device_ptr<const char>(), body);
    detail::wait(device().stream);
  }

  dynamic_bitset(const dynamic_bitset&) = default;
  dynamic_bitset(const dynamic_bitset& other, const Allocator& allocator)
      : dynamic_bitset(allocator) {
    *this = other;
  }
  dynamic_bitset(dynamic_bitset&& other) noexcept
      : blocks_(std::move(other.blocks_)), size_(std::exchange(other.size_, 0)) {}
  dynamic_bitset& operator=(const dynamic_bitset&) = default;
  dynamic_bitset& operator=(dynamic_bitset&& other) noexcept {
    dynamic_bitset(std::move(other)).swap(*this);
    return *this;
  }
  void swap(dynamic_bitset& other) noexcept {
    blocks_.swap(other.blocks_);
    std::swap(size_, other.size_);
  }
  friend void swap(dynamic_bitset& a, dynamic_bitset& b) noexcept { a.swap(b); }

  [[nodiscard]] Allocator get_allocator() const noexcept {
    return Allocator(blocks_.get_allocator());
  }
  [[nodiscard]] size_type size() const noexcept { return size_; }
  [[nodiscard]] bool empty() const noexcept { return size_ == 0; }
  [[nodiscard]] iterator begin() const { return {blocks_.data(), 0}; }
  [[nodiscard]] iterator end() const { return {blocks_.data(), static_cast<index>(size_)}; }
  /// Returns the number of 64-bit blocks that hold the bits.
  [[nodiscard]] size_type num_blocks() const noexcept { return blocks_.size(); }
  /// Returns the blocks. Bit `i` is bit `i % 64` of block `i / 64`, and bits past the end are 0.
  [[nodiscard]] slice<const block_type> blocks() const { return blocks_; }
  /// Returns a view to pass to a kernel or capture in a lambda.
  [[nodiscard]] bitset_view view() { return *this; }
  [[nodiscard]] const_bitset_view view() const { return *this; }

  /// Changes the number of bits. New bits get `value`.
  void resize(size_type count, bool value = false) {
    const size_type before = size_;
    // A graph that was recorded earlier could set bits past the new end, so it must be refused.
    if (before > count)
      detail::memory_watch::note_free(detail::bytes_at(blocks_.data(), num_blocks()));
    blocks_.resize(blocks_for(count), value ? full : 0);
    size_ = count;
    if (value && count > before && before % detail::block_bits != 0)
      blocks_[before / detail::block_bits] |= ~(detail::bit_of(before) - 1);
    if (value || before > count) clear_unused_bits();
  }
  void push_back(bool value) { resize(size_ + 1, value); }
  void clear() { resize(0); }

  /// Returns one bit.
  [[nodiscard]] bool test(size_type position) const { return begin()[checked(position)]; }
  bool operator[](size_type position) const { return test(position); }
  reference operator[](size_type position) {
    return {blocks_.data() + checked(position) / detail::block_bits, detail::bit_of(position)};
  }
  /// Gives one bit a value, and returns its old value.
  bool test_set(size_type position, bool value = true) {
    const bool old = test(position);
    if (old != value) flip(position);
    return old;
  }

  /// Sets every bit.
  dynamic_bitset& set() { return fill(full); }
  /// Gives one bit a value.
  dynamic_bitset& set(size_type position, bool value = true) {
    test_set(position, value);
    return *this;
  }
  /// Clears every bit.
  dynamic_bitset& reset() { return fill(0); }
  /// Clears one bit.
  dynamic_bitset& reset(size_type position) { return set(position, false); }
  /// Inverts every bit.
  dynamic_bitset& flip() {
    transform_blocks(bit_not<>{});
    clear_unused_bits();
    return *this;
  }
  /// Inverts one bit.
  dynamic_bitset& flip(size_type position) {
    blocks_[checked(position) / detail::block_bits] ^= detail::bit_of(position);
    return *this;
  }

  /// Returns the number of bits that are set.
  [[nodiscard]] size_type count() const {
    return static_cast<size_type>(detail::reduce_elements(device(), std::ssize(blocks_), index{0},
                                                          plus<>{}, detail::ones_in_block{},
                                                          blocks_.data()));
  }
  /// Returns whether any bit is set.
  [[nodiscard]] bool any() const { return find_first() != npos; }
  /// Returns whether no bit is set.
  [[nodiscard]] bool none() const { return !any(); }
  /// Returns whether every bit is set, which is true of an empty bitset.
  [[nodiscard]] bool all() const { return find_bit(0, false) == npos; }
  /// Returns the position of the first bit that is set, or `npos` if there is none.
  [[nodiscard]] size_type find_first() const { return find_bit(0, true); }
  /// Returns the position of the first set bit after `position`, or `npos` if there is none.
  [[nodiscard]] size_type find_next(size_type position) const {
    return position >= size_ ? npos : find_bit(position + 1, true);
  }

  dynamic_bitset& operator&=(const dynamic_bitset& other) { return combine(other, bit_and<>{}); }
  dynamic_bitset& operator|=(const dynamic_bitset& other) { return combine(other, bit_or<>{}); }
  dynamic_bitset& operator^=(const dynamic_bitset& other) { return combine(other, bit_xor<>{}); }
  /// Clears the bits that are set in `other`.
  dynamic_bitset& operator-=(const dynamic_bitset& other) {
    return combine(other, detail::bits_of_first_only{});
  }
  friend dynamic_bitset operator~(dynamic_bitset a) { return std::move(a.flip()); }
  friend dynamic_bitset operator&(dynamic_bitset a, const dynamic_bitset& b) {
    return std::move(a &= b);
  }
  friend dynamic_bitset operator|(dynamic_bitset a, const dynamic_bitset& b) {
    return std::move(a |= b);
  }
  friend dynamic_bitset operator^(dynamic_bitset a, const dynamic_bitset& b) {
    return std::move(a ^= b);
  }
  friend dynamic_bitset operator-(dynamic_bitset a, const dynamic_bitset& b) {
    return std::move(a -= b);
  }
  friend bool operator==(const dynamic_bitset& a, const dynamic_bitset& b) {
    return a.size_ == b.size_ && a.blocks_ == b.blocks_;
  }

  /// Returns the bits as the digits 0 and 1. The last bit comes first, as in `std::bitset`.
  [[nodiscard]] std::string to_string() const {
    std::vector<block_type> copy(blocks_.size());
    detail::transfer(blocks_.begin(), std::ssize(copy), copy.data(), {});
    std::string digits(size_, '0');
    for (size_type i = 0; i < size_; ++i) {
      if ((copy[i / detail::block_bits] & detail::bit_of(i)) != 0) digits[size_ - 1 - i] = '1';
    }
    return digits;
  }
  /// Prints `to_string()`.
  template <class Traits>
  friend std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                                      const dynamic_bitset& bits) {
    return out << bits.to_string();
  }

 private:
  static constexpr block_type full = UINT64_MAX;

  static size_type blocks_for(size_type bits) {
    return bits / detail::block_bits + (bits % detail::block_bits == 0 ? 0 : 1);
  }
  [[nodiscard]] auto device() const {
    detail::recording::require_none();
    return detail::executor_for<dynamic_bitset>(detail::stream_of(blocks_.get_allocator()));
  }
  [[nodiscard]] size_type checked(size_type position) const {
    detail::require_index(static_cast<index>(position), static_cast<index>(size_));
    return position;
  }

  /// Clears the last block's bits past the end, so that whole blocks can be counted and compared.
  void clear_unused_bits() {
    if (size_ % detail::block_bits != 0) blocks_.back() &= detail::bit_of(size_) - 1;
  }
  dynamic_bitset& fill(block_type bits) {
    detail::recording::require_none();
    blocks_.fill(bits);
    clear_unused_bits();
    return *this;
  }
  template <class F, class... Others>
  void transform_blocks(F f, const Others*... others) {
    detail::map(device(), std::ssize(blocks_), blocks_.data(), f, detail::read_only(blocks_.data()),
                others...);
    detail::wait(device().stream);
  }
  template <class Op>
  dynamic_bitset& combine(const dynamic_bitset& other, Op op) {
    if (size_ != other.size_) {
      detail::fail<std::invalid_argument>("dstl: bitsets of %lld and %lld bits cannot be combined",
                                          static_cast<index>(size_),
                                          static_cast<index>(other.size_));
    }
    transform_blocks(op, other.blocks_.data());
    return *this;
  }

  /// Returns the position of the first bit at or after `from` that equals `value`, or `npos`.
  [[nodiscard]] size_type find_bit(size_type from, bool value) const {
    if (from >= size_) return npos;
    const block_type usual = value ? 0 : full;
    size_type at = from / detail::block_bits;
    block_type found = (blocks_[at].get() ^ usual) & ~(detail::bit_of(from) - 1);
    if (found == 0) {
      ++at;
      at += detail::find_first(device(), static_cast<index>(blocks_.size() - at),
                               detail::differs_from_block{{}, usual}, blocks_.data() + at);
      if (at == blocks_.size()) return npos;
      found = blocks_[at].get() ^ usual;
    }
    const size_type position = at * detail::block_bits + dstl::countr_zero(found);
    return size_ > position ? position : npos;
  }

  storage blocks_;
  size_type size_ = 0;
};

}  // namespace dstl

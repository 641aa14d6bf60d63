// Lets a map or set whose key type is `string` own the text of its keys. Such a container stores
// `string_view`s, which refer to its own copies.
#pragma once

#include <memory>
#include <vector>

#include <dstl/algorithm/reduce.hpp>
#include <dstl/container/bulk_call.hpp>
#include <dstl/container/string_view.hpp>
#include <dstl/simt/atomic.hpp>

namespace dstl::detail {

template <class T>
struct for_stored_keys : std::type_identity<T> {};
template <class Allocator>
struct for_stored_keys<basic_string<Allocator>> : std::type_identity<string_view> {};
template <template <class> class Function, class Allocator>
struct for_stored_keys<Function<basic_string<Allocator>>>
    : std::type_identity<Function<string_view>> {};

/// Turns `string` into `string_view`, and a function such as `less<string>` into
/// `less<string_view>`. Any other type is unchanged.
template <class T>
using stored = typename for_stored_keys<T>::type;

// The functions below get their keys from `key_at(i)`, which returns the address of a
// `string_view`, or null if position `i` has no key.

struct key_in_array {
  string_view* keys;
  DSTL_FN string_view* operator()(index i) const { return keys + i; }
};

template <class KeyAt>
struct length_of_key {
  KeyAt key_at;

  DSTL_FN index operator()(index i) const {
    const string_view* key = key_at(i);
    return key == nullptr ? 0 : static_cast<index>(key->size());
  }
};

template <class KeyAt>
struct copy_key_text {
  KeyAt key_at;
  char* text;
  index* used;

  DSTL_FN void operator()(index i) const {
    string_view* key = key_at(i);
    if (key == nullptr) return;
    const string_view old = *key;
    char* copy = text + detail::update_atomically(*used, static_cast<index>(old.size()), plus<>{});
    for (std::size_t k = 0; k != old.size(); ++k) copy[k] = old.data()[k];
    *key = string_view(device_ptr<const char>(copy), old.size());
  }
};

/// Copies the text of the keys to the memory that `allocate(bytes)` returns, and makes each key
/// refer to its copy. The call waits.
template <class Executor, class KeyAt, class Allocate>
void gather_text(Executor executor, index n, KeyAt key_at, Allocate allocate) {
  char* const text = allocate(detail::reduce_elements(executor, n, index{0}, plus<>{},
                                                      length_of_key<KeyAt>{key_at}, positions()));
  const auto used = scratch<index>(executor, 1);
  set_bytes(used.data(), 0, size_of<index>, executor.stream);
  detail::for_each_index(executor, n, copy_key_text<KeyAt>{key_at, text, used.data()});
  wait(executor.stream);
}

/// Owns the text of a container's keys. The text never moves or changes, so the copies of a
/// container share it, and copying needs no kernel.
class text_store {
 public:
  text_store() = default;
  /// Only the original may use the room that is left in the last chunk.
  text_store(const text_store& other) : chunks_(other.chunks_) {}
  text_store(text_store&& other) noexcept { swap(other); }
  text_store& operator=(text_store other) noexcept {
    swap(other);
    return *this;
  }
  void swap(text_store& other) noexcept {
    chunks_.swap(other.chunks_);
    std::swap(next_, other.next_);
    std::swap(room_, other.room_);
  }

  /// Returns a copy of one key.
  template <class Allocator>
  string_view copy_of(string_view key, const Allocator& allocator) {
    char* const copy = allocate(std::ssize(key), allocator);
    if (!key.empty()) copy_and_wait(copy, key.data(), std::ssize(key));
    return {device_ptr<const char>(copy), key.size()};
  }

  /// Makes each of the keys refer to a copy of its text.
  template <class Executor, class KeyAt, class Allocator>
  void adopt(Executor executor, index n, KeyAt key_at, const Allocator& allocator) {
    detail::gather_text(executor, n, key_at,
                        [&](index bytes) { return allocate(bytes, allocator); });
  }

 private:
  /// Short keys that arrive one at a time share a chunk of this size.
  static constexpr index least_chunk_bytes = 4096;

  template <class Allocator>
  char* allocate(index bytes, const Allocator& allocator) {
    if (bytes > room_) {
      using chunk = vector_with<char, Allocator>;
      const auto added =
          std::make_shared<chunk>(static_cast<std::size_t>(larger(bytes, least_chunk_bytes)),
                                  no_init, typename chunk::allocator_type(allocator));
      wait(detail::stream_of(allocator));
      chunks_.push_back(added);
      next_ = added->data();
      room_ = std::ssize(*added);
    }
    room_ -= bytes;
    return std::exchange(next_, next_ + bytes);
  }

  std::vector<std::shared_ptr<void>> chunks_;
  char* next_ = nullptr;
  index room_ = 0;
};

}  // namespace dstl::detail

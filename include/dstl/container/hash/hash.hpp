// The default hash function and key equality of the hash containers.
#pragma once

#include <dstl/container/inline_array.hpp>
#include <dstl/container/string_view.hpp>
#include <dstl/simt/atomic.hpp>
#include <dstl/utility/hash.hpp>
#include <dstl/utility/kernel_checked.hpp>

namespace dstl {

template <class T>
struct hash;

namespace detail {

template <class T>
concept real_key = std::is_same_v<T, float> || std::is_same_v<T, double> || half_precision<T>;
template <class T>
concept scalar_key =
    real_key<T> || std::is_integral_v<T> || std::is_enum_v<T> || std::is_pointer_v<T>;

/// Accesses the members of a composite key: a pair, a tuple or an `inline_array`. `all(a, b, f)`
/// calls `f` on corresponding members of `a` and `b` until a call returns false.
template <class T>
struct key_members;

template <template <class, class> class Pair, class A, class B>
  requires std::is_same_v<Pair<A, B>, pair<A, B>> || std::is_same_v<Pair<A, B>, std::pair<A, B>>
struct key_members<Pair<A, B>> {
  template <template <class> class Trait>
  static constexpr bool all_are = Trait<std::remove_const_t<A>>::value && Trait<B>::value;
  template <class F>
  DSTL_FN static bool all(const Pair<A, B>& a, const Pair<A, B>& b, F&& f) {
    return f(a.first, b.first) && f(a.second, b.second);
  }
};
template <class... Ts>
struct key_members<tuple<Ts...>> {
  template <template <class> class Trait>
  static constexpr bool all_are = (Trait<Ts>::value && ...);
  template <class F, std::size_t... Each>
  DSTL_FN static bool all(const tuple_leaves<std::index_sequence<Each...>, Ts...>& a,
                          const tuple<Ts...>& b, F&& f) {
    return (f(dstl::get<Each>(a), dstl::get<Each>(b)) && ...);
  }
};
template <class T, std::size_t N>
struct key_members<inline_array<T, N>> {
  template <template <class> class Trait>
  static constexpr bool all_are = Trait<T>::value;
  template <class F>
  DSTL_FN static bool all(const inline_array<T, N>& a, const inline_array<T, N>& b, F&& f) {
    for (std::size_t i = 0; i != N; ++i) {
      if (!f(a[i], b[i])) return false;
    }
    return true;
  }
};

template <class T>
concept has_key_members = requires { sizeof(key_members<T>); };

/// The built-in implementation of `dstl::hash`.
template <class T>
struct library_hash : library_function {
  static_assert(scalar_key<T> || has_key_members<T> || std::is_same_v<T, string_view>,
                "dstl: dstl::hash does not know this key; specialise it, or give the container a "
                "DSTL_FN hash function");

  DSTL_FN std::size_t operator()(const T& key) const {
    if constexpr (real_key<T>) {
      const auto wide = detail::widened(key);
      // +0 and -0 are the same key, and so are all NaNs, so they must hash alike.
      return random_bits(
          wide > 0 || wide < 0 ? same_bits<word_of<decltype(wide)>>(wide) : wide == 0, 0);
    } else if constexpr (scalar_key<T> && sizeof(T) <= 8) {
      return random_bits(same_bits<word_of<T>>(key), 0);
    } else if constexpr (scalar_key<T>) {
      using words = inline_array<std::uint64_t, sizeof(T) / 8>;
      return hash<words>{}(same_bits<words>(key));
    } else if constexpr (has_key_members<T>) {
      std::uint64_t bits = 0;
      key_members<T>::all(key, key,
                          [&]<class Member>(const Member& member, const Member& /*same*/) {
                            bits = (bits ^ bits >> 29U) * 0x9e3779b97f4a7c15U +
                                   detail::for_kernels(hash<Member>{})(member);
                            return true;
                          });
      return bits;
    } else {
      DSTL_IF_IN_KERNEL(return of_text(key.data(), key.size());)
      DSTL_ELSE_ON_HOST(
          return of_text(is_host_backend ? key.data() : std::string(key).data(), key.size());)
    }
  }

 private:
  DSTL_FN static std::uint64_t of_text(const char* text, std::size_t size) {
    std::uint64_t bits = random_bits(size, 0);
    for (std::size_t at = 0; at < size; at += 8)
      bits = random_bits(bits ^ local_text{text, size}.bytes_at(at), 0);
    return bits;
  }
};

/// Whether different keys almost certainly get different hashes. This is known only when the
/// library's own hash covers the key and all its members.
template <class T>
struct is_fully_hashed : std::bool_constant<from_library<hash<T>>> {};
template <has_key_members T>
  requires from_library<hash<T>>
struct is_fully_hashed<T>
    : std::bool_constant<key_members<T>::template all_are<detail::is_fully_hashed>> {};

/// Compares keys like `==`, except that all NaNs are equal, including NaNs in nested members.
struct same_key : library_function {
  template <class T>
  DSTL_FN bool operator()(const T& a, const T& b) const {
    if constexpr (real_key<T>) {
      const equal_to<> equal;
      return equal(a, b) || (!equal(a, a) && !equal(b, b));
    } else if constexpr (has_key_members<T>) {
      return key_members<T>::all(a, b, *this);
    } else {
      return detail::for_kernels(equal_to<>{})(a, b);
    }
  }
};

}  // namespace detail

/// The default hash function, callable on the host and in kernels. It accepts a number, an enum, a
/// pointer or a `string_view`, and any pair, tuple or `inline_array` of hashable types. For your
/// own type, specialise it with a `DSTL_FN` call operator. Hash values may change between releases,
/// so do not store them.
template <class T>
struct hash : detail::library_hash<T> {};

/// \cond
template <class Allocator>
struct hash<basic_string<Allocator>> : hash<string_view> {};
/// \endcond

}  // namespace dstl

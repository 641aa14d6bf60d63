// Lets the GPU's sort treat a pair or tuple of numbers as one wide number.
#pragma once

#include <dstl/primitive/sort/keys.hpp>

namespace dstl::detail {

template <class T>
inline constexpr bool has_only_numbers = false;
template <radix_sortable A, radix_sortable B>
inline constexpr bool has_only_numbers<pair<A, B>> = true;
template <radix_sortable A, radix_sortable B>
inline constexpr bool has_only_numbers<std::pair<A, B>> = true;
template <radix_sortable... Ts>
inline constexpr bool has_only_numbers<tuple<Ts...>> = sizeof...(Ts) > 0;

/// Whether `T`s under the comparison `Less` can be sorted with `packed_keys`.
template <class T, class Less>
concept sorts_packed = has_only_numbers<T> && sizeof(T) == sizeof(word_of<T>) &&
                       (is_own_order<Less, true, T> || is_own_order<Less, false, T>);

/// The `sort_keys` whose code holds the codes of the members, with the first member's highest.
template <class T, bool Ascending, bool Stable>
struct packed_keys {
  using key = word_of<T>;
  static constexpr bool is_stable = Stable;
  static constexpr bool is_real = false;

  __device__ static key encode(key bits) {
    const T whole = same_bits<T>(bits);
    key code = 0;
    for_each_member([&]<class Field>(Field field) {
      const auto own = same_bits<typename Field::word>(field.member(whole));
      code |= static_cast<key>(key{Field::coder().encode(own)} << Field::shift);
    });
    return code;
  }
  __device__ static key decode(key code) {
    auto whole = slot<T>::blank();
    for_each_member([&]<class Field>(Field field) {
      field.member(whole.value) =
          same_bits<typename Field::type>(Field::coder().decode(Field::in(code)));
    });
    return same_bits<key>(whole.value);
  }

  /// As in `number_keys`, the two zeros of a floating-point member have the same rank.
  __device__ static key rank(key code) {
    for_each_member([&]<class Field>(Field /*field*/) {
      if (floating<typename Field::type> && Field::in(code) == Field::coder().top_bit - 1)
        code += key{1} << Field::shift;
    });
    return code;
  }
  __device__ static bool less(key a, key b) { return rank(a) < rank(b); }

 private:
  static constexpr std::size_t count = ordered_members<T>::count;

  template <std::size_t Position>
  using member_type = std::remove_cvref_t<decltype(element_at<Position>{}(detail::declval<T&>()))>;

  template <std::size_t Position>
  static constexpr int bits_after() {
    if constexpr (Position + 1 == count) {
      return 0;
    } else {
      return sizeof(member_type<Position + 1>) * CHAR_BIT + bits_after<Position + 1>();
    }
  }

  /// One member's part of the code.
  template <std::size_t Position>
  struct field_at {
    using type = member_type<Position>;
    using word = word_of<type>;
    static constexpr int shift = bits_after<Position>();
    element_at<Position> member;

    __device__ static auto coder() { return code_for<type, Ascending>(); }
    __device__ static word in(key code) { return static_cast<word>(code >> shift); }
  };

  template <std::size_t Position = 0, class Use>
  __device__ static void for_each_member(const Use& use) {
    use(field_at<Position>{});
    if constexpr (Position + 1 < count) for_each_member<Position + 1>(use);
  }
};

/// Elements that differ only in the sign of a zero are equal, so their order always shows.
template <class T, bool ShowsOrder, class Less>
  requires sorts_packed<T, Less>
auto keys_of(const Less& /*less*/) {
  constexpr bool is_stable = ShowsOrder || has_floats<T>;
  return packed_keys<T, is_own_order<Less, true, T>, is_stable>{};
}

}  // namespace dstl::detail

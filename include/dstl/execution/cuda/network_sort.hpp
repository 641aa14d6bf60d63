// A bitonic sort in registers, by a group of 1 to 1,024 threads.
#pragma once

#include <climits>

#include <dstl/execution/cuda/team.hpp>
#include <dstl/execution/order.hpp>

#ifdef DSTL_HAS_KERNELS

namespace dstl::detail {

/// Sorts numbers as unsigned words, with one instruction for each comparison.
template <class T, bool Ascending>
struct word_keys {
  using key = std::conditional_t<(sizeof(T) > 4), unsigned long long, unsigned>;
  using same_size =
      std::conditional_t<std::is_floating_point_v<T>, T,
                         std::conditional_t<std::is_signed_v<T>, std::make_signed_t<key>, key>>;
  static constexpr key top_bit = key{1} << (sizeof(key) * CHAR_BIT - 1);

  __device__ static key padding() { return ~key{0}; }
  __device__ static key encode(same_size element, int /*position*/) {
    key bits = 0;
    memcpy(&bits, &element, sizeof bits);
    bits ^= flips((bits & top_bit) != 0);
    return Ascending ? bits : ~bits;
  }
  __device__ static T decode(key bits) {
    if (!Ascending) bits = ~bits;
    bits ^= flips((bits & top_bit) == 0);
    same_size element;
    memcpy(&element, &bits, sizeof bits);
    return static_cast<T>(element);
  }
  __device__ static key pick(bool lesser, key a, key b) {
    return lesser ? ::min(a, b) : ::max(a, b);
  }
  __device__ static void order(key& a, key& b) {
    const key lesser = ::min(a, b);
    b = ::max(a, b);
    a = lesser;
  }

 private:
  __device__ static key flips(bool is_negative) {
    if (std::is_floating_point_v<T> && is_negative) return ~key{0};
    return std::is_signed_v<T> ? top_bit : 0;
  }
};

/// Sorts anything stably, breaking ties by position.
template <class T, class Less>
struct ranked_keys {
  struct key {
    slot<T> element;
    int position;
  };
  Less less;

  __device__ static key padding() { return {{}, INT_MAX}; }
  __device__ static key encode(const T& element, int position) { return {element, position}; }
  __device__ static T decode(const key& from) { return from.element.value; }
  __device__ key pick(bool lesser, const key& a, const key& b) {
    return are_in_order(a, b) == lesser ? a : b;
  }
  __device__ void order(key& a, key& b) {
    const key first = a;
    const bool keep = are_in_order(a, b);
    a = keep ? a : b;
    b = keep ? b : first;
  }

 private:
  __device__ bool are_in_order(const key& a, const key& b) {
    const bool a_was_first = a.position < b.position;
    const key earlier = a_was_first ? a : b;
    const key later = a_was_first ? b : a;
    return a_was_first !=
           (later.position != INT_MAX && less(later.element.value, earlier.element.value));
  }
};

/// As words, -0.0 would pass an earlier +0.0, so a stable sort cannot take floating point that way.
template <class T, bool Stable, class Less>
auto keys_for([[maybe_unused]] const Less& less) {
  constexpr bool ascending = std::is_same_v<Less, numeric_order<true>>;
  constexpr bool is_numeric = ascending || std::is_same_v<Less, numeric_order<false>>;
  if constexpr (is_numeric && (std::is_integral_v<T> || (std::is_floating_point_v<T> && !Stable))) {
    return word_keys<T, ascending>{};
  } else {
    return ranked_keys<T, Less>{less};
  }
}

inline constexpr int largest_network = 1024;

/// The keys that a thread holds: 0 if they are too large.
template <class Keys>
inline constexpr int keys_per_thread = sizeof(typename Keys::key) <= 4    ? 16
                                       : sizeof(typename Keys::key) <= 8  ? 8
                                       : sizeof(typename Keys::key) <= 16 ? 4
                                       : sizeof(typename Keys::key) <= 32 ? 2
                                                                          : 0;

/// One thread's part. Every thread of the block must call, with the same `members`.
template <class Keys>
class sorting_network {
  using key = typename Keys::key;
  static constexpr int count = keys_per_thread<Keys>;

 public:
  __device__ sorting_network(const Keys& keys, int members)
      : keys_(keys), members_(members), member_(static_cast<int>(threadIdx.x) & (members - 1)) {}

  /// Sorts `size` elements: at most `count` for each member.
  template <class I>
  __device__ void sort(const I& data, int size) {
#pragma unroll
    for (int i = 0; i < count; ++i) {
      const int position = i * members_ + member_;
      held_[i] = position < size ? keys_.encode(data[position], position) : keys_.padding();
    }
    sort_held();
    for (int run = 1; run < members_; run *= 2) merge_runs(run);
    store(data, size);
  }

 private:
  __device__ void sort_held() {
#pragma unroll
    for (int run = 1; run < count; run *= 2) {
#pragma unroll
      for (int i = 0; i < count; ++i) {
        if ((i & run) == 0) keys_.order(held_[i], held_[i ^ (2 * run - 1)]);
      }
      clean_held(run / 2);
    }
  }

  __device__ void clean_held(int widest) {
#pragma unroll
    for (int distance = count / 2; distance > 0; distance /= 2) {
#pragma unroll
      for (int i = 0; i < count; ++i) {
        if (distance <= widest && (i & distance) == 0) keys_.order(held_[i], held_[i + distance]);
      }
    }
  }

  /// Merges each two sorted runs of `run` threads.
  __device__ void merge_runs(int run) {
    const bool is_upper = (member_ & run) != 0;
    reverse_held_if(is_upper);
#pragma unroll 1
    for (int distance = run; distance > 0; distance /= 2) {
      compare_with(distance == run ? 2 * run - 1 : distance, (member_ & distance) == 0);
      if (distance == run) reverse_held_if(is_upper);
    }
    clean_held(count / 2);
  }

  __device__ void reverse_held_if(bool condition) {
#pragma unroll
    for (int i = 0; i < count / 2; ++i) {
      const key first = held_[i];
      held_[i] = condition ? held_[count - 1 - i] : first;
      held_[count - 1 - i] = condition ? first : held_[count - 1 - i];
    }
  }

  __device__ void compare_with(int partner_bits, bool keeps_lesser) {
    const int partner = static_cast<int>(threadIdx.x) ^ partner_bits;
    if (partner_bits < warp_threads) {
#pragma unroll
      for (key& own : held_) own = keys_.pick(keeps_lesser, own, shuffle(own, partner));
      return;
    }
#pragma unroll
    for (int half = 0; half < count; half += count / 2) {
#pragma unroll
      for (int i = 0; i < count / 2; ++i)
        cells()[i * largest_network + threadIdx.x] = held_[half + i];
      __syncthreads();
#pragma unroll
      for (int i = 0; i < count / 2; ++i)
        held_[half + i] =
            keys_.pick(keeps_lesser, held_[half + i], cells()[i * largest_network + partner]);
      __syncthreads();
    }
  }

  /// Each thread holds a stretch of the result. Shared memory deals it out, so that writes
  /// coalesce. There is room for half of the largest block at a time.
  template <class I>
  __device__ void store(const I& data, int size) {
    const bool goes_first = threadIdx.x < largest_network / 2;
    if (goes_first) deal_out();
    __syncthreads();
    if (!goes_first) deal_out();
    __syncthreads();
    const int first = (member_ - place()) * count + place();
    const I own = data + first;
#pragma unroll
    for (int i = 0; i < count; ++i) {
      if (first + i * width() < size) assign(own[i * width()], keys_.decode(held_[i]));
    }
  }

  __device__ void deal_out() {
    const int rank = static_cast<int>(threadIdx.x) % (largest_network / 2);
#pragma unroll
    for (int i = 0; i < count; ++i) cells()[padded(rank * count) + i] = held_[i];
    __syncwarp();
#pragma unroll
    for (int i = 0; i < count; ++i)
      held_[i] = cells()[padded((rank - place()) * count + i * width() + place())];
  }

  /// The group's threads within this warp, and this one's place among them.
  [[nodiscard]] __device__ int width() const { return ::min(members_, warp_threads); }
  [[nodiscard]] __device__ int place() const { return member_ & (width() - 1); }

  __device__ static constexpr int padded(unsigned cell) {
    return static_cast<int>(cell + cell / warp_threads);
  }
  __device__ static key* cells() {
    return shared_cells<key, padded(count / 2 * largest_network)>();
  }

  Keys keys_;
  int members_;
  int member_;
  key held_[count];
};

}  // namespace dstl::detail

#endif

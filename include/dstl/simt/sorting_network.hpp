// A bitonic sort in which a group of threads holds the elements in registers.
#pragma once

#include <climits>

#include <dstl/simt/scan.hpp>
#include <dstl/simt/tile.hpp>
#include <dstl/utility/network.hpp>

namespace dstl::detail {

/// A key policy that sorts any type stably, by using the original position to break ties.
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

  __device__ bool are_in_order(const key& a, const key& b) {
    const bool a_was_first = b.position > a.position;
    const key earlier = a_was_first ? a : b;
    const key later = a_was_first ? b : a;
    return a_was_first !=
           (later.position != INT_MAX && less(later.element.value, earlier.element.value));
  }
};

/// Whether two threads that compare the same two keys might get different answers. Both would then
/// keep the same key and lose the other. In that case, the thread that keeps the smaller key
/// decides for both.
template <class Keys>
inline constexpr bool may_disagree = false;
template <class T, class Less>
inline constexpr bool may_disagree<ranked_keys<T, Less>> = !trusted_order<Less>;

/// Returns the key policy for sorting `T`s: unsigned words if possible, and otherwise
/// `ranked_keys`.
template <class T, bool Stable, class Less>
DSTL_FN auto keys_for([[maybe_unused]] const Less& less) {
  if constexpr (sorts_as_words<T, Stable, Less>) {
    return words_for<T, Less>{};
  } else {
    return ranked_keys<T, Less>{less};
  }
}

/// A key policy for sorting stably by a number of up to four bytes, which is the element or its
/// first member. The network moves only that number's code and the position, as one word. The
/// element is fetched afterwards.
template <bool Ascending>
struct positioned_words {
  using key = unsigned long long;

  __device__ static key padding() { return ~key{0}; }
  template <class First, class... Others>
  __device__ static key encode(const tuple<First, Others...>& element, int position) {
    return encode(dstl::get<0>(element), position);
  }
  template <radix_sortable T>
  __device__ static key encode(const T& number, int position) {
    const auto rank = detail::rank_of_number(number);
    using rank_type = std::remove_const_t<decltype(rank)>;
    const key code = code_for<rank_type, Ascending>().encode(same_bits<word_of<rank_type>>(rank));
    return code << (64 - CHAR_BIT * sizeof(T)) | static_cast<unsigned>(position);
  }
  __device__ static int position_in(key from) { return static_cast<int>(from); }
  __device__ static key pick(bool lesser, key a, key b) { return (a < b) == lesser ? a : b; }
  __device__ static void order(key& a, key& b) { swap_if(b < a, a, b); }
};

/// Like `keys_for`, but for a `sorting_network`, which can also use `positioned_words`.
template <class T, bool Stable, class Less>
auto network_keys_for(const Less& less) {
  return detail::keys_for<T, Stable>(less);
}
template <class T, bool Stable, bool Ascending>
  requires(sizeof(std::tuple_element_t<0, T>) <= 4 && sizeof(T) <= 32)
positioned_words<Ascending> network_keys_for(const by_key<numeric_order<Ascending>>& /*less*/) {
  return {};
}
template <floating T, bool Stable, bool Ascending>
  requires(sizeof(T) <= 4 && !sorts_as_words<T, Stable, numeric_order<Ascending>>)
positioned_words<Ascending> network_keys_for(const numeric_order<Ascending>& /*less*/) {
  return {};
}

/// One thread's `Count` adjacent keys in a bitonic sort. Every comparison sorts in the same
/// direction, so padding at the end of the group stays there.
///
/// The caller supplies `compare(partner_bits, keeps_lesser, mirrors)`. That function must call
/// `meet` with the keys of the partner thread, whose number is this thread's XOR `partner_bits`.
template <class Keys, int Count>
struct bitonic_keys {
  Keys keys;
  pack<typename Keys::key, Count> held;

  __device__ explicit bitonic_keys(const Keys& given) : keys(given) {}

  /// Converts `items` to keys, and pads where an item is missing. `first` is the position of the
  /// first item.
  template <class Batch, class Items>
  __device__ void encode(Batch own, Items& items, int first) {
    DSTL_UNROLL
    for (int i = 0; i < Count; ++i)
      held[i] = own.has(i) ? keys.encode(items[i], first + own.offset(i)) : keys.padding();
  }

  __device__ void sort_own() {
    network<Count, false>::run([this](int low, int high) { keys.order(held[low], held[high]); });
  }

  /// Merges each pair of sorted runs, where one run spans `run` threads. If `mirrors` is false,
  /// each pair must already form a bitonic sequence, which rises once and falls once.
  template <class Compare>
  __device__ void merge(int member, int run, bool mirrors, Compare compare) {
    if (mirrors) compare(2 * run - 1, (member & run) == 0, std::true_type{});
    DSTL_NO_UNROLL
    for (int distance = mirrors ? run / 2 : run; distance > 0; distance /= 2)
      compare(distance, (member & distance) == 0, std::false_type{});
    DSTL_UNROLL
    for (int distance = Count / 2; distance > 0; distance /= 2) {
      DSTL_UNROLL
      for (int i = 0; i < Count; ++i) {
        if ((i & distance) == 0) keys.order(held[i], held[i + distance]);
      }
    }
  }

  /// Compares each key with one of the partner's, and keeps the smaller or the larger. `other(i)`
  /// returns the partner's key `i`. With `Mirrors`, the partner's keys are taken in reverse order.
  template <bool Mirrors, class Other>
  __device__ void meet(bool keeps_lesser, std::bool_constant<Mirrors> /*tag*/, Other other) {
    DSTL_UNROLL
    for (int i = 0; 2 * i < Count; ++i) {
      const int j = Count - 1 - i;
      const typename Keys::key for_i = other(Mirrors ? j : i);
      if (j > i) held[j] = keys.pick(keeps_lesser, held[j], other(Mirrors ? i : j));
      held[i] = keys.pick(keeps_lesser, held[i], for_i);
    }
  }

  /// Does the work of `meet` for a partner in the same warp, using shuffles.
  template <class Mirrors>
  __device__ void meet_lane(int lane, bool keeps_lesser, Mirrors mirrors,
                            unsigned lanes = all_lanes) {
    const auto other = [&](int i) { return detail::shuffle(held[i], lane, lanes); };
    if constexpr (!may_disagree<Keys>) {
      meet(keeps_lesser, mirrors, other);
    } else {
      const int decider = (keeps_lesser ? any_block::lane() : lane) % warp_threads;
      const auto swaps = [&](int i, const typename Keys::key& theirs) {
        return (__ballot_sync(lanes, !keys.are_in_order(held[i], theirs)) >> decider & 1U) != 0;
      };
      const bool is_crossed = Mirrors::value && !keeps_lesser;
      DSTL_UNROLL
      for (int i = 0; 2 * i < Count; ++i) {
        const int j = Count - 1 - i;
        const typename Keys::key for_i = other(Mirrors::value ? j : i);
        const typename Keys::key for_j = j > i ? other(Mirrors::value ? i : j) : for_i;
        const bool swaps_i = swaps(i, for_i);
        const bool swaps_j = j > i ? swaps(j, for_j) : swaps_i;
        if (is_crossed ? swaps_j : swaps_i) held[i] = for_i;
        if (is_crossed ? swaps_i : swaps_j) held[j] = for_j;
      }
    }
  }
};

/// The most elements to sort with a network. For more, a whole block sorts faster by counting or
/// merging.
inline constexpr int largest_network = 128;

/// The number of keys that each thread holds. They fill up to 64 bytes, which is a quarter of the
/// thread's registers. The number is 0 if the keys are too large for a network.
template <class Keys>
inline constexpr int keys_per_thread = sizeof(typename Keys::key) <= 4    ? 16
                                       : sizeof(typename Keys::key) <= 8  ? 8
                                       : sizeof(typename Keys::key) <= 16 ? 4
                                       : sizeof(typename Keys::key) <= 32 ? 2
                                                                          : 0;

/// Sorts one array with each group of `members` threads. All `block_threads` threads of the block
/// must take part, with the same value of `members`.
template <class Keys, class Kernel>
class sorting_network {
  using key = typename Keys::key;
  static constexpr int count = keys_per_thread<Keys>;

 public:
  __device__ sorting_network(const Keys& keys, int members)
      : own_(keys), members_(members), member_(thread_id() & (members - 1)) {}

  /// Sorts the `size` elements at `data`. `size` must be at most `count` times the number of
  /// members.
  template <class I>
  __device__ void sort(const I& data, int size) {
    const batch<coverage::partial, count> own{member_, members_, size - member_};
    auto items = own.load(data);
    own_.encode(own, items, member_);
    own_.sort_own();
    for (int run = 1; run < members_; run *= 2)
      own_.merge(member_, run, true, [this](int bits, bool lesser, auto mirrors) {
        this->compare_with(bits, lesser, mirrors);
      });
    store(data, size);
  }

 private:
  /// Compares keys with a partner thread: by shuffles within a warp, or else through shared memory.
  template <class Mirrors>
  __device__ void compare_with(int partner_bits, bool keeps_lesser, Mirrors mirrors) {
    const int partner = thread_id() ^ partner_bits;
    if (partner_bits < warp_threads) return own_.meet_lane(partner, keeps_lesser, mirrors);
    DSTL_UNROLL
    for (int i = 0; i < count; ++i) cells()[i * block_threads + threadIdx.x] = own_.held[i];
    __syncthreads();
    if constexpr (!may_disagree<Keys>) {
      own_.meet(keeps_lesser, mirrors, [&](int i) { return cells()[i * block_threads + partner]; });
    } else {
      DSTL_UNROLL
      for (int i = 0; i < count; ++i) {
        key& theirs = cells()[(Mirrors::value ? count - 1 - i : i) * block_threads + partner];
        if (keeps_lesser) own_.keys.order(own_.held[i], theirs);
      }
      __syncthreads();
      DSTL_UNROLL
      for (int i = 0; i < count; ++i) {
        if (!keeps_lesser) own_.held[i] = cells()[i * block_threads + threadIdx.x];
      }
    }
    __syncthreads();
  }

  /// Writes the sorted keys to `data`. Each thread holds consecutive keys, so they are first
  /// transposed through shared memory to make the writes coalesce.
  template <class I>
  __device__ void store(const I& data, int size) {
    DSTL_UNROLL
    for (int i = 0; i < count; ++i) cells()[padded(thread_id() * count) + i] = own_.held[i];
    __syncwarp();
    constexpr bool fetches = requires { &Keys::position_in; };
    if constexpr (std::is_pointer_v<I> && !fetches) {
      if (members_ == 1) return store_each_together(data, size);
    }
    const int first = (member_ - place()) * count + place();
    const batch<coverage::partial, count> own{first, width(), size - first};
    thread_items<value_of<I>, count> items;
    DSTL_UNROLL
    for (int i = 0; i < count; ++i) {
      const key& sorted = cells()[padded((thread_id() - place()) * count + i * width() + place())];
      if constexpr (!fetches) {
        assign(items[i], own_.keys.decode(sorted));
      } else if (own.has(i)) {
        assign(items[i], data[Keys::position_in(sorted)]);
      }
    }
    __syncthreads();
    own.store(data, items);
  }

  /// Writes the results when each thread has sorted an array of its own. Adjacent lanes write one
  /// thread's array together, because otherwise each element would need a separate transaction.
  template <class T>
  __device__ void store_each_together(T* data, int size) {
    DSTL_UNROLL
    for (int i = 0; i < count; ++i) {
      const int cell = i * warp_threads + lane_id();
      T* array = detail::shuffle(data, cell / count);
      if (cell % count < detail::shuffle(size, cell / count))
        assign(array[cell % count],
               own_.keys.decode(cells()[padded((thread_id() - lane_id()) * count + cell)]));
    }
    __syncwarp();
  }

  /// `width` returns how many of the group's threads are in this warp, and `place` returns the
  /// caller's position among them.
  [[nodiscard]] __device__ int width() const { return ::min(members_, warp_threads); }
  [[nodiscard]] __device__ int place() const { return member_ & (width() - 1); }

  /// Skips one cell after every 32, to avoid shared-memory bank conflicts.
  __device__ static constexpr int padded(unsigned cell) {
    return static_cast<int>(cell + cell / warp_threads);
  }
  __device__ static key* cells() {
    return shared_array<key, padded(count * block_threads), Kernel>();
  }

  bitonic_keys<Keys, count> own_;
  int members_;
  int member_;
};

}  // namespace dstl::detail

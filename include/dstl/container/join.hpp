// `join`: finds all pairs of equal keys in two ranges.
//
// One side goes into a hash table, in which each key of the other side finds its match. The keys
// with a single partner are written by one compaction. Each pair that comes from a group of equal
// keys is written by a thread of its own, so no step depends on how often a key repeats.
#pragma once

#include <dstl/container/hash/join_index.hpp>
#include <dstl/container/resized_output.hpp>
#include <dstl/primitive/compact.hpp>
#include <dstl/primitive/expand.hpp>
#include <dstl/primitive/scan.hpp>

namespace dstl {

/// The type of `keep_unmatched`.
struct keep_unmatched_t {
  explicit keep_unmatched_t() = default;
};
/// Pass `keep_unmatched` as the last argument of `join` to pair each left key that has no match
/// with the position -1.
///
/// @snippet doc/grouping.cu join
inline constexpr keep_unmatched_t keep_unmatched{};

namespace detail {

/// Two number types that a third can hold exactly.
template <class A, class B>
concept share_a_number = radix_sortable<A> && radix_sortable<B> && holds_every<wider_t<A, B>, A> &&
                         holds_every<wider_t<A, B>, B>;

/// Returns an unsigned key for a number's value as a `T`. All NaNs have one key, and so do the two
/// zeros.
template <radix_sortable T>
struct key_of_number : library_function {
  using key = unsigned_of<larger(size_of<T>, size_of<unsigned>)>;

  template <number From>
  DSTL_FN key operator()(const From& given) const {
    const T value = detail::convert<T>(given);
    if constexpr (floating<T>) {
      return equal_to<>{}(value, value) ? detail::rank_of_number(value) : 0;
    } else {
      return same_bits<word_of<T>>(value);
    }
  }
};

/// Tests whether a probe, which is a position with its match, makes exactly one pair.
struct makes_one_pair : library_function {
  join_match least;

  DSTL_FN bool operator()(const tuple<int, join_match>& probe) const {
    return dstl::get<1>(probe) >= least;
  }
};

struct finds_group : library_function {
  DSTL_FN bool operator()(const tuple<int, join_match>& probe) const {
    return no_partner > dstl::get<1>(probe);
  }
};

struct pairs_of_probe : library_function {
  join_groups groups;

  DSTL_FN index operator()(const tuple<int, join_match>& probe) const {
    return groups.length_of(dstl::get<1>(probe));
  }
};

template <class Out, extent N>
struct store_group_pair {
  join_groups groups;
  const tuple<int, join_match>* probes;
  Out out;
  N singles;

  DSTL_FN void operator()(index pair, index probe, index turn) const {
    const tuple<int, join_match> own = probes[probe];
    assign(out[detail::settled(singles) + pair],
           tuple<int, int>(dstl::get<0>(own), groups.member(dstl::get<1>(own), turn)));
  }
};

/// Returns a length, or 0 if there is no room for any pair.
struct unless_refused {
  DSTL_FN index operator()(index length, index room) const { return room > 0 ? length : 0; }
};

/// Finds each of `n` keys among the `stored`, and calls `deliver(total, write)`. `write(room, out)`
/// then writes tuples of a key's position and its partner's.
template <allocating Executor, extent N, class Keys, class Stored, class Deliver>
void find_partners(Executor executor, N n, Keys keys, N stored_n, Stored stored,
                   bool keeps_unmatched, const Deliver& deliver) {
  const join_index<value_of<Stored>, Executor, N> table(executor, stored_n, stored);
  const auto matches = scratch<join_match>(executor, n);
  detail::map(executor, n, matches.data(), table.finder(), keys);
  const zip_iterator probes(counting_iterator<int>(), detail::read_only(matches.data()));

  const makes_one_pair is_single{{}, keeps_unmatched ? no_partner : 0};
  const auto counted = scratch<index>(executor, 1);
  detail::reduce_into(executor, n, match_count<makes_one_pair>{is_single},
                      store_at<index>{counted.data()}, probes);
  const N singles = detail::last_total(executor, 1, counted.data(), most_of(n));

  const auto of_groups = scratch<tuple<int, join_match>>(executor, n);
  const N count = detail::compact(executor, table.if_any_repeats(n), probes, of_groups.data(),
                                  keep_if<finds_group>{});
  const auto ends = scratch<index>(executor, n);
  detail::scan(
      executor, count,
      detail::transformed(detail::read_only(of_groups.data()), pairs_of_probe{{}, table.groups()}),
      ends.data(), plus<>{}, scan_start<index>{});
  const N grouped =
      detail::last_total(executor, count, ends.data(), most_of(n) * most_of(stored_n));

  deliver(detail::sum_of_sizes(executor, singles, grouped),
          [&]<class Out>(extent auto room, Out out) {
            const auto if_room = [&](N length, index most) {
              return detail::derived_size(executor, most, unless_refused{}, length,
                                          detail::length_for(executor, room));
            };
            detail::compact(executor, if_room(n, most_of(n)), probes, out,
                            keep_if<makes_one_pair>{is_single});
            detail::for_each_in_runs(
                executor, if_room(grouped, most_of(room)), count, ends.data(),
                store_group_pair<Out, N>{table.groups(), of_groups.data(), out, singles});
          });
}

/// `deliver(executor, total, left_size, right_size, write)` hands the pairs to `write_resized`.
struct join_definition
    : extension<never_waits<signature<takes::input, takes::input, takes::value, takes::value>>> {
  static void run(auto executor, sequence auto& left, sequence auto& right, bool keeps_unmatched,
                  const auto& deliver) {
    using left_key = element_of<decltype(left)>;
    using right_key = element_of<decltype(right)>;
    static_assert(key_for<left_key, right_key> && key_for<right_key, left_key>,
                  "dstl: the keys of a join's two sides must convert to each other");
    if (larger(most_of(left.size()), most_of(right.size())) > most_joined)
      fail<std::length_error>("dstl: a side of a join can have %lld keys at most", most_joined);
    const auto keys_in = [](auto& side) {
      if constexpr (share_a_number<left_key, right_key>) {
        return detail::transformed(side.begin(), key_of_number<wider_t<left_key, right_key>>{});
      } else {
        return side.begin();
      }
    };
    const auto probe = [&](auto& probing, auto& stored, auto in_order) {
      detail::find_partners(executor, detail::length_for(executor, probing.size()),
                            keys_in(probing), detail::length_for(executor, stored.size()),
                            keys_in(stored), keeps_unmatched, [&](auto total, const auto& write) {
                              deliver(executor, total, left.size(), right.size(),
                                      [&](auto room, auto lefts, auto rights) {
                                        write(room, in_order(lefts, rights));
                                      });
                            });
    };
    if (keeps_unmatched || most_of(left.size()) >= most_of(right.size())) {
      probe(left, right, [](auto lefts, auto rights) { return zip_iterator(lefts, rights); });
    } else {
      probe(right, left, [](auto lefts, auto rights) { return zip_iterator(rights, lefts); });
    }
  }
};

/// A `resized_output` of integers.
template <class R>
concept resized_positions = resized_output<R> && std::integral<typename R::value_type>;

inline namespace DSTL_PER_COMPILER {

struct join_function {
  template <launching_executor Where, any_range Left, any_range Right, resized_positions Lefts,
            resized_positions Rights, std::same_as<keep_unmatched_t>... Keep>
  void operator()(const Where& where, Left&& left, Right&& right, Lefts& left_positions,
                  Rights& right_positions, Keep... /*tag*/) const {
    if (static_cast<const void*>(std::addressof(left_positions)) == std::addressof(right_positions))
      throw std::invalid_argument("dstl: join needs two different outputs");
    auto deliver = [&](auto executor, auto total, auto left_size, auto right_size,
                       const auto& write) {
      total = if_holds_positions<typename Lefts::value_type>(executor, total, left_size);
      using right_type = typename Rights::value_type;
      // In an unsigned type, -1 is the largest value, which must not also be a position.
      constexpr index spare = sizeof...(Keep) > 0 && std::is_unsigned_v<right_type> ? 1 : 0;
      total = if_holds_positions<right_type>(executor, total,
                                             detail::sum_of_sizes(executor, right_size, spare));
      detail::write_resized(where, executor, total, write, left_positions, right_positions);
    };
    algorithm<join_definition>{}(where, left, right, sizeof...(Keep) > 0,
                                 host_callback<decltype(deliver)>{deliver});
  }
  template <any_range Left, any_range Right, resized_positions Lefts, resized_positions Rights,
            std::same_as<keep_unmatched_t>... Keep>
  void operator()(Left&& left, Right&& right, Lefts& left_positions, Rights& right_positions,
                  Keep... tag) const {
    (*this)(automatic_t{}, left, right, left_positions, right_positions, tag...);
  }
};

}  // namespace DSTL_PER_COMPILER
}  // namespace detail

/// `join([executor,] left, right, left_positions, right_positions[, keep_unmatched])`
///
/// Writes the two positions of every pair of equal keys, in an unspecified order. The outputs are
/// vectors of integers, which are resized, or bounded vectors. Keys are equal as in an
/// `unordered_map`, and numbers of different types are compared by value.
///
/// Only host code can make the call. Each side can have up to two billion keys. The shorter side
/// goes into a hash table, or the right side with `keep_unmatched`.
///
/// @snippet doc/grouping.cu join
inline constexpr detail::join_function join{};

}  // namespace dstl

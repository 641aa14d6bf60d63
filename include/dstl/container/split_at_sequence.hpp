// Finds the places at which a text is split by a separator of several bytes.
#pragma once

#include <dstl/container/string_view.hpp>
#include <dstl/primitive/compact.hpp>
#include <dstl/simt/atomic.hpp>
#include <dstl/utility/bisect.hpp>

namespace dstl::detail {

/// A selector that keeps the positions at which `sought` occurs in `text`.
struct starts_occurrence {
  string_view text;
  local_text sought;

  template <class In>
  DSTL_FN bool operator()(const In& /*positions*/, index i) const {
    const char* const letters = text.data() + i;
    return *letters == *sought.data && local_text{letters, sought.size}.compare(sought) == 0;
  }
};

/// The occurrences of a separator, in order. Occurrences that overlap, as those of "::" in ":::"
/// do, form a chain. A search from the left takes a chain's first occurrence, and then jumps to the
/// first one that does not overlap it, and so on.
struct occurrences {
  const index* starts;
  index count;
  index length;

  [[nodiscard]] DSTL_FN bool begins_chain(index i) const {
    return i == 0 || starts[i] - starts[i - 1] >= length;
  }
};

/// Marks the first occurrence of each chain as taken, and stores each occurrence's jump. A jump out
/// of the chain is stored as `count`.
struct start_jumps {
  occurrences all;
  index* jumps;
  unsigned* is_taken;

  DSTL_FN void operator()(index i) const {
    const index next = detail::bisect(i, smaller(i + all.length, all.count), [&](index k) {
      return all.length > all.starts[k] - all.starts[i];
    });
    jumps[i] = next == all.count || all.begins_chain(next) ? all.count : next;
    is_taken[i] = all.begins_chain(i) ? 1 : 0;
  }
};

/// Marks the occurrence that a taken one jumps to, and doubles the length of each jump.
struct double_jumps {
  index count;
  const index* jumps;
  index* doubled;
  unsigned* is_taken;

  DSTL_FN void operator()(index i) const {
    const index next = jumps[i];
    doubled[i] = next == count ? count : jumps[next];
    if (next != count && detail::load_word(is_taken[i]) != 0)
      detail::update_atomically(is_taken[next], 1U, replacement{});
  }
};

struct stays_in_chain {
  index count;
  DSTL_FN bool operator()(index jump) const { return jump != count; }
};

struct keep_taken {
  const unsigned* is_taken;

  template <class In>
  DSTL_FN bool operator()(const In& /*starts*/, index i) const {
    return is_taken[i] != 0;
  }
};

/// Removes the occurrences that a search from the left would skip, and returns how many remain. The
/// number of passes is logarithmic in the length of the longest chain.
template <allocating Executor>
index drop_overlaps(Executor device, index* starts, index count, index length) {
  auto jumps = scratch<index>(device, count);
  auto doubled = scratch<index>(device, count);
  const auto is_taken = scratch<unsigned>(device, count);
  detail::for_each_index(device, count,
                         start_jumps{{starts, count, length}, jumps.data(), is_taken.data()});
  while (detail::find_first(device, count, stays_in_chain{count}, jumps.data()) < count) {
    detail::for_each_index(device, count,
                           double_jumps{count, jumps.data(), doubled.data(), is_taken.data()});
    std::swap(jumps, doubled);
  }
  return detail::compact(device, count, starts, starts, keep_taken{is_taken.data()});
}

/// Returns piece `i` of a text that has `count` separators of the given length.
struct piece_between {
  string_view text;
  occurrences separators;

  DSTL_FN string_view operator()(index i) const {
    const index begin = i == 0 ? 0 : separators.starts[i - 1] + separators.length;
    const index end =
        i == separators.count ? static_cast<index>(text.size()) : separators.starts[i];
    return {text.begin() + begin, static_cast<std::size_t>(end - begin)};
  }
};

struct is_wanted_piece {
  bool keeps_empty;
  DSTL_FN bool operator()(const string_view& piece) const { return keeps_empty || !piece.empty(); }
};

}  // namespace dstl::detail

// Sorts 16-bit floats on the GPU by counting each value, and then writing it out that many times.
#pragma once

#include <dstl/primitive/expand.hpp>
#include <dstl/primitive/histogram/counters.hpp>
#include <dstl/primitive/scan.hpp>
#include <dstl/utility/number_code.hpp>

namespace dstl::detail {

template <class Word>
struct code_of_bits : library_function {
  number_code<Word, true> code;
  DSTL_FN index operator()(Word bits) const { return code.encode(bits); }
};

template <class Word>
struct bits_at_position : library_function {
  number_code<Word, true> code;
  item_of_position code_at;
  DSTL_FN Word operator()(index position) const {
    return code.decode(static_cast<Word>(code_at(position)));
  }
};

template <class Word>
void sort_by_counting(gpu_executor gpu, extent auto n, Word* data, number_code<Word, true> code) {
  constexpr index values = index{1} << (sizeof(Word) * CHAR_BIT);
  const auto ends = scratch<index>(gpu, values);
  set_bytes(ends.data(), 0, values * size_of<index>, gpu.stream);
  detail::count_in_windows<true>(
      gpu, n, detail::transformed(detail::read_only(data), code_of_bits<Word>{{}, code}), values,
      ends.data());
  detail::scan(gpu, values, detail::read_only(ends.data()), ends.data(), plus<>{},
               scan_start<index>{});
  const auto first_codes = detail::find_first_items(gpu, n, values, ends.data());
  detail::map(gpu, n, data, bits_at_position<Word>{{}, code, {{}, ends.data(), first_codes.data()}},
              positions());
}

}  // namespace dstl::detail

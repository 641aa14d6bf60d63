// The primitive that combines values into a hash table by key.
//
//   accumulate_by_key(executor, n, table, keys, values, op)
//
// The effect is that of calling `table.accumulate` for each of the `n` keys and its value. The
// order and grouping of the calls to `op` are unspecified.
#pragma once

#include <dstl/primitive/hash_table.hpp>
#include <dstl/primitive/map.hpp>

#ifdef DSTL_HAS_KERNELS
#include <dstl/primitive/accumulate_by_key/gpu.hpp>
#endif

namespace dstl::detail {

template <class Table, class Keys, class Values, class Op>
struct accumulate_one {
  Table table;
  Keys keys;
  Values values;
  Op op;

  DSTL_FN void operator()(index i) {
    const auto key = detail::convert<typename Table::key_type>(keys[i]);
    table.accumulate(key, table.hash_of(key),
                     detail::convert<typename Table::mapped_type>(values[i]), op);
  }
};

template <class Executor, class Table, class Keys, class Values, class Op>
void accumulate_by_key(Executor executor, extent auto n, const Table& table, Keys keys,
                       Values values, const Op& op) {
  detail::for_each_index(executor, n,
                         accumulate_one<Table, Keys, Values, Op>{table, keys, values, op});
}

}  // namespace dstl::detail

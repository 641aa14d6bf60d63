// The primitive that inserts a batch into a hash table.
//
//   insert_each(executor, n, table, keys, values)
//
// The GPU first splits a large batch by where its keys go, if the table does not fit in the cache.
#pragma once

#include <dstl/primitive/hash_table.hpp>
#include <dstl/primitive/map.hpp>

#ifdef DSTL_HAS_KERNELS
#include <dstl/primitive/regroup/table.hpp>
#endif

namespace dstl::detail {

template <class Table, class Keys, class Values>
struct insert_at {
  Table table;
  Keys keys;
  Values values;

  DSTL_FN void operator()(index i) const {
    if constexpr (std::is_same_v<typename Table::mapped_type, no_value>) {
      table.template insert<others::insert>(keys[i], no_value{});
    } else {
      table.template insert<others::insert>(keys[i], values[i]);
    }
  }
};

template <class Executor, class Table, class Keys, class Values>
void insert_each(Executor executor, extent auto n, const Table& table, Keys given_keys,
                 Values given_values) {
  const auto keys = detail::converted_to<typename Table::key_type>(given_keys);
  const auto values = detail::converted_to<typename Table::mapped_type>(given_values);
  // With a `device_size`, each thread handles one key. A second search would wait for the first.
  const auto insert = [&]<class K, class V>(extent auto count, const K& each_key,
                                            const V& each_value) {
    detail::for_each_index(executor, count, insert_at<Table, K, V>{table, each_key, each_value});
  };
#ifdef DSTL_HAS_KERNELS
  if constexpr (std::is_same_v<Executor, gpu_executor> && has_packed_slots<Table>) {
    if (windows_may_pay(table, most_of(n)))
      return detail::insert_by_windows(executor, as_device_size(n), table, keys, values, keep_old{},
                                       insert);
  }
#endif
  insert(detail::length_for(executor, n), keys, values);
}

}  // namespace dstl::detail

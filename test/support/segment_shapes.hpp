// Runs a check over regular and ragged segments of many shapes.
#pragma once

#include <dstl/algorithm/copy.hpp>
#include <dstl/cube.hpp>
#include <dstl/segmented/segments.hpp>

#include "support/common.hpp"

namespace test {

using nested = std::vector<std::vector<int>>;

/// A range of host ranges, as vectors.
inline nested contents(const auto& segments) {
  nested all;
  for (const auto segment : segments) all.emplace_back(segment.begin(), segment.end());
  return all;
}

/// Calls `check(segments, read)`, where `read()` gives their present contents.
template <class Check>
void for_each_shape(const Check& check) {
  const std::pair<index, index> shapes[] = {{0, 5},    {1, 1},    {2500, 2},   {700, 3},   {300, 7},
                                            {257, 60}, {33, 513}, {3, 20'001}, {1, 70'001}};
  for (const auto& [rows, columns] : shapes) {
    if (is_small_run() && rows * columns > 61'000) continue;
    BOOST_TEST_CONTEXT(rows << 'x' << columns) {
      const auto values = random_values(rows * columns);
      dstl::matrix<int> dense(rows, columns, dstl::no_init);
      pitched_matrix<int> pitched(rows, columns, dstl::no_init);
      dstl::copy(values, dense);
      dstl::copy(values, pitched);
      check(pitched.rows(), [&] { return contents(dstl::host_matrix<int>(pitched).rows()); });
      check(dense.rows(), [&] { return contents(dstl::host_matrix<int>(dense).rows()); });
      dstl::copy(values, dense);
      check(dense.columns(), [&] { return contents(dstl::host_matrix<int>(dense).columns()); });
    }
  }

  // Empty, short, middling and very long segments, with values before and after them.
  std::vector<int> offsets{3};
  for (const int length : random_values(600, 9)) offsets.push_back(offsets.back() + length);
  for (const int length : {0, 40'000, 0, 0, 17, 65, 300, 1025, 5000, 16'385, 1})
    offsets.push_back(offsets.back() + length);
  const auto original = random_values(offsets.back() + 2);
  dstl::vector<int> values(original);
  BOOST_TEST_CONTEXT("ragged") {
    check(dstl::segments(values, offsets), [&] {
      const auto host = dstl::to_host(values);
      BOOST_TEST(std::equal(host.begin(), host.begin() + 3, original.begin()));
      BOOST_TEST(std::equal(host.rbegin(), host.rbegin() + 2, original.rbegin()));
      return contents(dstl::segments(host, offsets));
    });
  }
}

/// Checks `run(segments)`, which works in place, against `change(segment)`.
void check_in_place(const auto& run, const auto& change) {
  for_each_shape([&](const auto& segments, const auto& read) {
    nested expected = read();
    for (auto& segment : expected) change(segment);
    run(segments);
    BOOST_TEST(same(read(), expected));
  });
}

}  // namespace test

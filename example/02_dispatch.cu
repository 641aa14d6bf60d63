// One algorithm on the host and the device, and the traits that decide where it runs.
#include <list>

#include <dstl/algorithm/copy.hpp>
#include <dstl/algorithm/count.hpp>
#include <dstl/algorithm/min_max.hpp>
#include <dstl/matrix.hpp>
#include <dstl/vector.hpp>

#include "lesson.hpp"

template <class Range>
int greatest(const Range& range) {
  using iterator = decltype(range.begin());
  std::cout << (dstl::is_device_iterator_v<iterator> ? "device" : "host")
            << (dstl::is_contiguous_v<iterator> ? ", contiguous\n" : ", not contiguous\n");
  return *dstl::max_element(range.begin(), range.end());
}

void lesson() {
  const std::list<int> list{2, 9, 4};
  const dstl::vector<int> v = list;
  const dstl::matrix<int> m{{1, 2}, {3, 9}};
  expect(greatest(list) == 9, "std::max_element searched the list");
  expect(greatest(v) == 9, "a kernel searched the vector");
  expect(greatest(m.get_column(1)) == 9, "a kernel searched the column where it lies");

  // A lambda without DSTL_FN is host code. dstl::host runs it on the CPU, on a copy of the data.
  const std::string word = "three";
  const auto shorter = dstl::count_if(dstl::host, v, [&](int x) { return x < std::ssize(word); });
  expect(shorter == 2, "a plain lambda saw the elements");

  // Exercise: copy the list into the middle column with a single call.
  dstl::matrix<int> table(3, 3);
  YOUR_ANSWER(2);
  exercise(table == dstl::matrix<int>{{0, 2, 0}, {0, 9, 0}, {0, 4, 0}});
}

// Host loops, and output of unknown length: host_access, atomics and append.
#include <dstl/dstl.hpp>

#include "lesson.hpp"

void lesson() {
  dstl::vector<int> numbers(20);
  int next = 1;
  for (int& x : dstl::host_access(numbers)) x = next++;  // Transfers the elements together.

  const auto in = numbers.view();
  dstl::vector<int> multiples;
  dstl::append(multiples, numbers.size(), [=](dstl::append_view<int> out) {
    dstl::for_each_index(in.size(), [=] DSTL_FN(int i) {
      if (in[i] % 5 == 0) out.push_back(in[i]);
    });
  });
  dstl::sort(multiples);  // Threads append in any order.
  expect(multiples == dstl::vector<int>{5, 10, 15, 20}, "the threads found the multiples of five");

  // Exercise: count the numbers that leave each remainder when divided by 3. Many threads add to
  // the same counter, so use dstl::atomic_add.
  dstl::vector<int> remainders(3);
  YOUR_ANSWER(13);
  exercise(remainders == dstl::vector<int>{6, 7, 7});
}

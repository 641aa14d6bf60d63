// Calls that must not compile. CMakeLists.txt picks one at a time, and checks the message.
#include <iostream>
#include <list>
#include <string>

#include <dstl/algorithm/copy.hpp>
#include <dstl/algorithm/fill.hpp>
#include <dstl/algorithm/find.hpp>
#include <dstl/algorithm/sort.hpp>
#include <dstl/algorithm/transform.hpp>
#include <dstl/io/print.hpp>
#include <dstl/iterator.hpp>
#include <dstl/launch.hpp>
#include <dstl/team.hpp>
#include <dstl/vector.hpp>
#if defined(DANGLING_KEYS) || defined(SPARSE_IN_TEAM) || defined(SORT_OF_FILTER) || \
    defined(STANDARD_ENGINE) || defined(NARROW_MINIMUM) || defined(NARROW_UNIQUES)
#include <random>

#include <dstl/dstl.hpp>
#endif

struct opaque_key {
  int number;
};

float halve(float x) { return x / 2; }

void misuse([[maybe_unused]] dstl::vector<float>& v, [[maybe_unused]] std::list<float>& list) {
#if defined(STRING_ELEMENTS)
  dstl::vector<std::string> strings;
#elif defined(CONST_OUTPUT)
  dstl::fill(std::as_const(v), 1.0F);
#elif defined(SORT_OF_LIST)
  dstl::sort(list);
#elif defined(WRONG_FUNCTION)
  dstl::transform(v, v, [](const std::string& text) { return text.size(); });
#elif defined(NO_LESS)
  dstl::vector<opaque_key> keys(3);
  dstl::sort(keys);
#elif defined(NO_EQUAL)
  dstl::find(std::vector<opaque_key>(3), opaque_key{});
#elif defined(NOT_A_RANGE)
  dstl::fill(3, 1.0F);
#elif defined(RAW_POINTERS_ON_STREAM)
  dstl::fill(dstl::on(dstl::stream_handle{}), v.data(), v.data() + 3, 1.0F);
#elif defined(UNPRINTABLE)
  class opaque {
    [[maybe_unused]] int x_ = 0;
  };
  std::cout << dstl::vector<opaque>(1);
#elif defined(MIXED_ZIP)
  std::vector<float> host(3);
  dstl::views::zip(v, host);
#elif defined(SORT_OF_FILTER)
  dstl::sort(v | dstl::views::filter(halve));
#elif defined(STANDARD_ENGINE)
  dstl::generate_random(v, std::mt19937(), dstl::normal_distribution<float>());
#elif defined(DANGLING_KEYS)
  dstl::unordered_set<dstl::string_view>().insert_range(dstl::ragged_vector<char>{"oak"});
#elif defined(LAUNCH)
  dstl::launch(halve, 1, 1, 1.0F);
#elif defined(HOST_AS_TEAM)
  dstl::team::sync(dstl::host);
#elif defined(SPARSE_IN_TEAM)
  dstl::csr_matrix<float> m;
  dstl::add(dstl::block, m, m, m);
#elif defined(NARROW_MINIMUM)
  dstl::vector<int> least(3);
  dstl::scatter_reduce(dstl::views::zip(v, v), least, dstl::views::zip(v, least),
                       dstl::memberwise(dstl::plus<>{}, dstl::minimum<>{}));
#elif defined(NARROW_UNIQUES)
  dstl::vector<int> uniques;
  dstl::vector<int> ids(3);
  dstl::unique_inverse(v, uniques, ids);
#elif defined(WRITE_TO_NAMED_PROXY)
  auto x = v[0];
  x += 1;
#elif defined(WRITE_IN_LOOP)
  for (auto&& x : v) x = 1;
#elif defined(WRITE_TO_NAMED_TUPLE)
  auto both = dstl::views::zip(v, v)[0];
  both = dstl::make_tuple(1.F, 2.F);
#elif defined(SWAP_OF_NAMED_PROXIES)
  auto x = v[0];
  auto y = v[1];
  swap(x, y);
#elif defined(PART_OF_UNNAMED_HOST_ACCESS)
  for (float& x : dstl::host_access(v).first(2)) x = 7;
#elif defined(SLICE_OF_UNNAMED_HOST_ACCESS)
  const dstl::host_slice<float> dangling = dstl::host_access(v);
#elif defined(KERNEL_FROM_CPP)
  dstl::fill(v, 1.0F);
#elif defined(CONVERSION_FROM_CPP)
  dstl::vector<int> integers(3);
  dstl::copy(v, integers);
#elif defined(FUNCTION_POINTER)
  dstl::transform(v, v, halve);
#endif
}

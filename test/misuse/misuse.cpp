// Calls that must not compile. CMakeLists.txt picks one at a time, and checks the message.
#include <list>
#include <string>

#include <dstl/algorithm/copy.hpp>
#include <dstl/algorithm/fill.hpp>
#include <dstl/algorithm/sort.hpp>
#include <dstl/algorithm/transform.hpp>
#include <dstl/iterator.hpp>
#include <dstl/vector.hpp>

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
#elif defined(NOT_A_RANGE)
  dstl::fill(3, 1.0F);
#elif defined(RAW_POINTERS_ON_STREAM)
  dstl::fill(dstl::on(dstl::stream_handle{}), v.data(), v.data() + 3, 1.0F);
#elif defined(MIXED_ZIP)
  std::vector<float> host(3);
  dstl::views::zip(v, host);
#elif defined(KERNEL_FROM_CPP)
  dstl::fill(v, 1.0F);
#elif defined(CONVERSION_FROM_CPP)
  dstl::vector<int> integers(3);
  dstl::copy(v, integers);
#elif defined(FUNCTION_POINTER)
  dstl::transform(v, v, halve);
#endif
}

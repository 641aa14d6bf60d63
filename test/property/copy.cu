#include <dstl/algorithm/copy.hpp>
#include <dstl/algorithm/fill.hpp>
#include <dstl/algorithm/for_each.hpp>
#include <dstl/algorithm/replace.hpp>
#include <dstl/algorithm/transform.hpp>

#include "property/harness.hpp"

namespace test {

struct seven {
  DSTL_FN int operator()() const { return 7; }
};
struct counter {
  int next = 0;
  DSTL_FN int operator()() { return next += 2; }
};
struct becomes_its_key {
  template <class T>
  DSTL_FN void operator()(T& x) const {
    x = static_cast<T>(key(x));
  }
};

AS_STD_ON_ALL_LAYOUTS(copy, to_out<>, r.a, r.a_end, r.out)
ALSO_AS_STD(copy_to_the_left, copy, plain, r.a, r.a_end, r.a - 1)
AS_STD(copy_n, to_out<>, r.a, r.n, r.out)
AS_STD_ON_ALL_LAYOUTS(copy_backward, plain, r.a, r.a_end, r.a_end + 2)
AS_STD(move, to_out<>, r.a, r.a_end, r.out)
AS_STD(move_backward, to_out<>, r.a, r.a_end, r.out + r.n)

AS_STD_ON_ALL_LAYOUTS(fill, plain, r.a, r.a_end, r.value)
AS_STD(fill_n, plain, r.out, r.n, r.value)
AS_STD(generate, plain, r.a, r.a_end, counter{})
AS_STD(generate_n, plain, r.out, r.n, seven{})
AS_STD(iota, plain, r.a, r.a_end, -5)

AS_STD_ON_ALL_LAYOUTS(transform, to_out<>, r.a, r.a_end, r.out, r.to_key())
ALSO_AS_STD(binary_transform, transform, to_out<exact>, r.a, r.a_end, r.b, r.out, std::minus<>{})
ALSO_AS_STD(transform_in_place, transform, plain, r.a, r.a_end, r.b, r.a, r.mix())
AS_STD(replace, plain, r.a, r.a_end, r.value, decltype(r.value)(1))
AS_STD_ON_ALL_LAYOUTS(replace_if, plain, r.a, r.a_end, r.is_odd(), r.value)
AS_STD(replace_copy, to_out<>, r.a, r.a_end, r.out, r.value, decltype(r.value)(1))
AS_STD(replace_copy_if, to_out<>, r.a, r.a_end, r.out, r.is_odd(), r.value)
AS_STD_ON_ALL_LAYOUTS(for_each, plain, r.a, r.a_end, becomes_its_key{})
AS_STD(for_each_n, plain, r.a, r.n, becomes_its_key{})

}  // namespace test

// A PyTorch extension with three operators, for float, half and bfloat16 tensors of any strides.
#include <ATen/ATen.h>
#include <torch/library.h>

#include <dstl/dstl.hpp>
#include <dstl/pytorch.hpp>

namespace example {

using dstl::pytorch::allocator;
using dstl::pytorch::current;
using dstl::pytorch::slice;
using dstl::pytorch::to_tensor;
using std::int64_t;
using two_tensors = std::tuple<at::Tensor, at::Tensor>;

// Calls `f(T())` on the tensor's device, where `T` is the type of its elements.
auto with_type_of(const at::Tensor& x, const auto& f) {
  const at::DeviceGuard guard(x.device());
  if (x.scalar_type() == at::kHalf) return f(dstl::half());
  if (x.scalar_type() == at::kBFloat16) return f(dstl::bfloat16());
  return f(float());
}

// Returns the k greatest elements of each row, and their positions.
two_tensors top_k(const at::Tensor& x, int64_t k) {
  TORCH_CHECK_VALUE(x.dim() == 2 && k >= 0 && k <= x.size(1), "top_k needs rows of at least k");
  return with_type_of(x, [&]<class T>(T /*type*/) {
    dstl::matrix<T, allocator<T>> values(x.size(0), k, dstl::no_init);
    dstl::matrix<int64_t, allocator<int64_t>> positions(x.size(0), k, dstl::no_init);
    dstl::segmented::top_k(current(), slice<const T, 2>(x).rows(), values, positions);
    return two_tensors(to_tensor(std::move(values)), to_tensor(std::move(positions)));
  });
}

// Draws a column from each row of non-negative weights. Only the heaviest columns that together
// reach the share `p` of the row's total can be drawn. `draws` has a number in [0, 1) for each row.
at::Tensor top_p(const at::Tensor& weights, double p, const at::Tensor& draws) {
  TORCH_CHECK_VALUE(weights.dim() == 2 && weights.size(1) > 0, "top_p needs rows of weights");
  TORCH_CHECK_VALUE(draws.numel() == weights.size(0), "top_p needs one draw for each row");
  TORCH_CHECK_VALUE(p > 0 && p <= 1, "top_p needs a share above 0 and at most 1");
  const at::DeviceGuard guard(weights.device());
  const int64_t rows = weights.size(0);
  const int64_t columns = weights.size(1);
  dstl::matrix<float, allocator<float>> totals(rows, columns, dstl::no_init);
  dstl::matrix<int, allocator<int>> order(rows, columns, dstl::no_init);
  with_type_of(weights, [&]<class T>(T /*type*/) {
    dstl::copy(current(), slice<const T, 2>(weights), totals);
  });
  dstl::segmented::for_each(current(), order.rows(),
                            [] DSTL_FN(int64_t /*row*/, int column, int& id) { id = column; });
  dstl::segmented::stable_sort_by_key(current(), totals.rows(), order, std::greater<>{});
  dstl::segmented::inclusive_scan(current(), totals.rows(), totals);

  dstl::vector<int64_t, allocator<int64_t>> chosen(rows, dstl::no_init);
  const auto all_totals = totals.view();
  const auto ids = order.view();
  const auto uniform = slice<const float, 1>(draws).view();
  const auto out = chosen.view();
  const auto share = static_cast<float>(p);
  dstl::for_each_index(current(), rows, [=] DSTL_FN(int64_t r) {
    const float* first = all_totals[r].data();
    const float* last = first + columns - 1;
    last = dstl::lower_bound(dstl::serial, first, last, share * *last);
    out[r] = ids(r, dstl::upper_bound(dstl::serial, first, last, uniform[r] * *last) - first);
  });
  return to_tensor(std::move(chosen));
}

// Returns the distinct values in ascending order, and the position of each element among them.
two_tensors unique_inverse(const at::Tensor& x) {
  return with_type_of(x, [&]<class T>(T /*type*/) {
    dstl::vector<T, allocator<T>> uniques;
    const auto flat = slice<const T, 1>(x.reshape(-1));
    const at::Tensor ids = x.new_empty({x.numel()}, at::kLong);
    dstl::unique_inverse(current(), flat, uniques, slice<int64_t, 1, dstl::dense>(ids));
    return two_tensors(to_tensor(std::move(uniques)), ids.view(x.sizes()));
  });
}

}  // namespace example

TORCH_LIBRARY(dstl_example, library) {
  library.def("top_k", example::top_k);
  library.def("top_p", example::top_p);
  library.def("unique_inverse", example::unique_inverse);
}

// The smallest PyTorch extension. run.py builds it.
/// [extension]
#include <ATen/ATen.h>
#include <torch/library.h>

#include <dstl/pytorch.hpp>
#include <dstl/segmented.hpp>

// Returns the k greatest elements of each row, and their positions.
std::tuple<at::Tensor, at::Tensor> greatest(const at::Tensor& x, std::int64_t k) {
  using dstl::pytorch::slice;
  const at::DeviceGuard guard(x.device());
  const at::Tensor values = x.new_empty({x.size(0), k});
  const at::Tensor positions = x.new_empty({x.size(0), k}, at::kLong);
  dstl::segmented::top_k(dstl::pytorch::current(), slice<const float, 2>(x).rows(),
                         slice<float, 2>(values), slice<std::int64_t, 2>(positions));
  return {values, positions};
}

TORCH_LIBRARY(minimal, library) { library.def("greatest", greatest); }
/// [extension]

// With CUDA, the printers must not read device memory. Nothing here calls CUDA, so it needs no GPU.
#include <dstl/matrix.hpp>
#include <dstl/vector.hpp>

namespace {

void stop_here() {}

}  // namespace

int main() {  // NOLINT(bugprone-exception-escape): gdb reports it.
  int stand_in[] = {1, 2};
  const dstl::vector<int> none;
  const dstl::slice<int> part(dstl::device_ptr<int>(stand_in), 2);
  const dstl::host_matrix<int> local{{8, 9}};
  // gdb: none => dstl::vector of 0 in GPU memory
  // gdb: part => dstl::slice of 2 in GPU memory
  // gdb: local => dstl::matrix of 1x2 = {[0,0] = 8, [0,1] = 9}
  [](const auto& /*printed*/) { stop_here(); }(part);
}

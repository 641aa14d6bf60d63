#include <dstl/algorithm/fill.hpp>
#include <dstl/algorithm/for_each.hpp>
#include <dstl/dlpack.hpp>
#include <dstl/runtime.hpp>

#include "support/common.hpp"

namespace test {

struct call_deleter {
  void operator()(DLManagedTensor* tensor) const { tensor->deleter(tensor); }
};
using owned_tensor = std::unique_ptr<DLManagedTensor, call_deleter>;

BOOST_AUTO_TEST_CASE(a_tensor_may_have_a_byte_offset_and_no_strides) {
  dstl::matrix<int> m{{1, 2}, {3, 4}, {5, 6}};
  const int* elements = m.data();
  const owned_tensor owner(dstl::to_dlpack(std::move(m)));
  DLTensor tensor = owner->dl_tensor;
  BOOST_TEST(tensor.data == elements);
  std::int64_t shape[] = {2, 2};
  tensor.shape = shape;
  tensor.strides = nullptr;
  tensor.byte_offset = 8;
  BOOST_TEST(holds(dstl::from_dlpack<const int, 2, dstl::dense>(tensor), {3, 4, 5, 6}));
}

BOOST_AUTO_TEST_CASE(a_tensor_that_does_not_match_is_refused) {
  const owned_tensor owner(dstl::to_dlpack(dstl::matrix<dstl::bfloat16>(3, 2)));
  const auto refuses = [&](const char* cause, const auto& change) {
    DLTensor tensor = owner->dl_tensor;
    change(tensor);
    BOOST_CHECK_EXCEPTION((dstl::from_dlpack<dstl::bfloat16, 2, dstl::dense>(tensor)),
                          std::invalid_argument, mentions(cause));
  };
  std::int64_t by_columns[] = {1, 3};
  std::int64_t negative[] = {-3, 2};
  refuses("holds float16, and not bfloat16", [](DLTensor& t) { t.dtype.code = kDLFloat; });
  refuses("holds bfloat16x4", [](DLTensor& t) { t.dtype.lanes = 4; });
  refuses("has 1 axes", [](DLTensor& t) { t.ndim = 1; });
  refuses("is not in", [](DLTensor& t) { t.device.device_type = kDLOpenCL; });
  refuses("no memory", [](DLTensor& t) { t.data = nullptr; });
  refuses("aligned", [](DLTensor& t) { t.byte_offset = 1; });
  refuses("stride", [&](DLTensor& t) { t.strides = by_columns; });
  refuses("negative", [&](DLTensor& t) { t.shape = negative; });
}

BOOST_AUTO_TEST_CASE(an_expanded_tensor_is_only_an_input) {
  const owned_tensor owner(dstl::to_dlpack(dstl::matrix<int>{{1, 2}, {3, 4}}));
  owner->dl_tensor.strides[0] = 0;
  const auto expanded = dstl::from_dlpack<int, 2>(owner->dl_tensor);
  BOOST_CHECK_EXCEPTION(dstl::fill(expanded, 9), std::invalid_argument, mentions("expanded"));
  BOOST_TEST(holds(expanded, {1, 2, 1, 2}));
  dstl::fill(expanded[1], 9);
  BOOST_TEST(holds(expanded, {9, 9, 9, 9}));
}

BOOST_AUTO_TEST_CASE(an_exported_container_has_its_queued_writes) {
  const dstl::stream busy(dstl::detail::non_blocking_stream);
  dstl::vector<int, dstl::pool_allocator<int>> v(3, 0);
  dstl::for_each_index(dstl::on(busy), 1, delay{});
  dstl::fill(dstl::on(busy), v, 7);
  const owned_tensor owner(dstl::to_dlpack(std::move(v)));
  BOOST_TEST(holds(dstl::from_dlpack<int, 1>(owner->dl_tensor), {7, 7, 7}));
}

BOOST_AUTO_TEST_CASE(a_host_container_is_a_cpu_tensor) {
  const owned_tensor owner(dstl::to_dlpack(dstl::host_matrix<double>{{1, 2}}));
  BOOST_TEST(owner->dl_tensor.device.device_type == kDLCPU);
  BOOST_TEST(static_cast<const double*>(owner->dl_tensor.data)[1] == 2);
}

}  // namespace test

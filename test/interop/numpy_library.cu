// The functions through which with_numpy.py exchanges arrays with dstl.
#include <cstdint>
#include <exception>
#include <string>

#include <dstl/dlpack.hpp>
#include <dstl/matrix.hpp>
#include <dstl/segmented/sort.hpp>
#include <dstl/vector.hpp>

namespace {

int allocations = 0;

template <class T>
struct counted_allocator : dstl::device_allocator<T> {
  using dstl::device_allocator<T>::device_allocator;

  [[nodiscard]] T* allocate(std::size_t count) const {
    ++allocations;
    return dstl::device_allocator<T>::allocate(count);
  }
  void deallocate(T* memory, std::size_t count) const noexcept {
    --allocations;
    dstl::device_allocator<T>::deallocate(memory, count);
  }
};

template <class T>
DLManagedTensor* copy_of(const DLTensor& tensor) {
  return dstl::to_dlpack(dstl::vector<T>(dstl::from_dlpack<const T, 1>(tensor)));
}

}  // namespace

extern "C" {

/// Returns the message of any exception.
const char* sort_rows(const DLManagedTensor* managed) try {
  /// [from_dlpack]
  const auto m = dstl::from_dlpack<float, 2>(managed->dl_tensor);
  dstl::segmented::sort(m.rows());
  /// [from_dlpack]
  return "";
} catch (const std::exception& error) {
  static std::string message;
  message = error.what();
  return message.c_str();
}

DLManagedTensor* copy_matrix(const DLManagedTensor* managed) {
  /// [to_dlpack]
  dstl::matrix<float, counted_allocator<float>> m(
      dstl::from_dlpack<const float, 2>(managed->dl_tensor));
  DLManagedTensor* exported = dstl::to_dlpack(std::move(m));
  /// [to_dlpack]
  return exported;
}

DLManagedTensor* copy_to_pitched(const DLManagedTensor* managed) {
  return dstl::to_dlpack(dstl::matrix<float, dstl::pitch_allocator<float>>(
      dstl::from_dlpack<const float, 2>(managed->dl_tensor)));
}

int live_allocations() { return allocations; }

#define COPY_OF(name, type)                                      \
  DLManagedTensor* copy_##name(const DLManagedTensor* managed) { \
    return copy_of<type>(managed->dl_tensor);                    \
  }
COPY_OF(bool, bool)
COPY_OF(int8, std::int8_t)
COPY_OF(uint16, std::uint16_t)
COPY_OF(int64, std::int64_t)
COPY_OF(float16, dstl::half)
COPY_OF(float64, double)
COPY_OF(complex64, dstl::complex<float>)
}

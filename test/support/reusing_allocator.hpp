// A user's allocator that hands freed memory out again at once, and never waits for the device.
#pragma once

#include <map>

#include <dstl/memory.hpp>

namespace test {

template <class T>
struct reusing_allocator {
  using value_type = T;
  using is_device_allocator = std::true_type;

  reusing_allocator() = default;
  template <class U>
  reusing_allocator(const reusing_allocator<U>& /*other*/) {}

  [[nodiscard]] T* allocate(std::size_t count) const {
    const auto found = spare().find(count);
    if (found == spare().end()) return dstl::device_allocator<T>().allocate(count);
    return spare().extract(found).mapped();
  }
  void deallocate(T* memory, std::size_t count) const { spare().emplace(count, memory); }

  friend bool operator==(reusing_allocator /*a*/, reusing_allocator /*b*/) { return true; }

 private:
  struct blocks : std::multimap<std::size_t, T*> {
    ~blocks() {
      for (const auto& [count, memory] : *this)
        dstl::device_allocator<T>().deallocate(memory, count);
    }
  };
  static blocks& spare() {
    static blocks all;
    return all;
  }
};

}  // namespace test

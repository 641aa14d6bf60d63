#pragma once

#include <chrono>

#include <dstl/runtime.hpp>

/// Times a second run, because the first run also loads the kernels.
double milliseconds(const auto& work) {
  work();
  dstl::synchronize();
  const auto start = std::chrono::steady_clock::now();
  work();
  dstl::synchronize();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

// What the lessons share: a check, a stopwatch, and a `main` that reports errors in one line.
#pragma once

#include <chrono>
#include <iostream>
#include <stdexcept>
#include <string>

#include <dstl/runtime.hpp>

inline void expect(bool is_true, const std::string& claim) {
  if (!is_true) throw std::logic_error("it is not true that " + claim);
  std::cout << "checked: " << claim << '\n';
}

/// The time of a second run, since the first also loads the kernels.
double milliseconds(const auto& work) {
  work();
  dstl::synchronize();
  const auto start = std::chrono::steady_clock::now();
  work();
  dstl::synchronize();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

void lesson();

int main() try {  // NOLINT(misc-definitions-in-headers): each lesson is a program of one file.
  lesson();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

// What the lessons share: checks, a stopwatch, and a `main` that reports errors in one line.
#pragma once

#include <iostream>
#include <stdexcept>
#include <string>

#include "stopwatch.hpp"

inline void expect(bool is_true, const std::string& claim) {
  if (!is_true) throw std::logic_error("it is not true that " + claim);
  std::cout << "checked: " << claim << '\n';
}

// Replace a lesson's YOUR_ANSWER line with your own code.
#ifdef WITH_ANSWERS
#include "answers.hpp"
#define YOUR_ANSWER(lesson) ANSWER_##lesson
inline void exercise(bool is_solved) { expect(is_solved, "the exercise is solved"); }
#else
#define YOUR_ANSWER(lesson) static_cast<void>(0)
inline void exercise(bool is_solved) {
  std::cout << (is_solved ? "exercise: solved\n" : "exercise: not solved yet\n");
}
#endif

void lesson();

int main() try {  // NOLINT(misc-definitions-in-headers): each lesson is a program of one file.
  lesson();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

#pragma once

#include <cerrno>
#include <cstring>
#include <fstream>
#include <stdexcept>
#include <string>

/// Reads to the end, since a pipe has no size to ask for.
inline std::string read_file(const std::string& path) {
  constexpr std::ptrdiff_t block = 1 << 20;
  std::ifstream file(path, std::ios::binary);
  std::string text;
  while (file) {
    const std::size_t filled = text.size();
    text.resize(filled + block);
    text.resize(filled + file.read(&text[filled], block).gcount());
  }
  if (!file.eof()) throw std::runtime_error("cannot read " + path + ": " + std::strerror(errno));
  return text;
}

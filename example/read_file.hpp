#pragma once

#include <cerrno>
#include <cstring>
#include <fstream>
#include <stdexcept>
#include <string>

/// Reads until the end of the file, because a pipe has no known size.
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

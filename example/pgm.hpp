// Grey images in Netpbm's PGM format.
#pragma once

#include <cctype>
#include <cstdint>
#include <cstdio>
#include <fstream>
#include <stdexcept>
#include <string>
#include <vector>

struct grey_image {
  int width = 0;
  int height = 0;
  int white = 255;
  std::vector<std::uint16_t> pixels;
};

/// Skips a comment, up to the CR or LF that ends it.
inline void skip_comment(std::istream& in) {
  if (in.peek() != '#') return;
  while (in.good() && in.peek() != '\n' && in.peek() != '\r') in.get();
}

/// Returns the next number after any comments, or -1 if there is none.
inline int next_number(std::istream& in) {
  while ((in >> std::ws).peek() == '#') skip_comment(in);
  int number = 0;
  return in >> number ? number : -1;
}

/// Reads the binary form or the plain one, with up to 16 bits per pixel.
inline grey_image read_pgm(const std::string& path) {
  const auto refuse = [&path](const std::string& why) { throw std::runtime_error(path + why); };
  std::ifstream in(path, std::ios::binary);
  if (!in) refuse(" cannot be opened");
  std::string magic(2, ' ');
  in.read(magic.data(), 2);
  if (magic != "P2" && magic != "P5") refuse(" is not a PGM image, which starts with P2 or P5");
  grey_image image{next_number(in), next_number(in), next_number(in), {}};
  if (image.width <= 0 || image.height <= 0 || image.white <= 0 || image.white > UINT16_MAX)
    refuse(" lacks a valid width, height or greatest value");
  skip_comment(in);
  if (std::isspace(in.get()) == 0) refuse(" lacks white space after its greatest value");
  // That character ends the header. More white space, such as a CRLF's LF, would look like pixels.
  const bool may_be_header = std::isspace(in.peek()) != 0 || in.peek() == '#';

  const auto next_pixel = [&] {
    if (magic == "P2") return next_number(in);
    const int high = image.white > UINT8_MAX ? in.get() : 0;
    const int low = in.get();
    return in ? high * 256 + low : -1;
  };
  for (auto left = std::int64_t{image.width} * image.height; left > 0; --left) {
    const int pixel = next_pixel();
    if (pixel < 0 || pixel > image.white)
      refuse(" has no valid value for pixel " + std::to_string(image.pixels.size()));
    image.pixels.push_back(static_cast<std::uint16_t>(pixel));
  }
  if (magic == "P5" && may_be_header && in.peek() != EOF)
    refuse(" has bytes after its pixels; end its header with one LF, and not with CRLF");
  return image;
}

inline void write_pgm(const std::string& path, const grey_image& image) {
  std::ofstream out(path, std::ios::binary);
  out << "P5\n" << image.width << ' ' << image.height << '\n' << image.white << '\n';
  for (const std::uint16_t pixel : image.pixels) {
    if (image.white > UINT8_MAX) out.put(static_cast<char>(pixel / 256));
    out.put(static_cast<char>(pixel % 256));
  }
  if (!out.flush()) throw std::runtime_error(path + " cannot be written");
}

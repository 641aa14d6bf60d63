// Reads and writes gzip data with zlib, if DSTL_USE_ZLIB is defined. Otherwise, stubs report that
// zlib is needed.
#pragma once

#include <istream>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <dstl/runtime/non_copyable.hpp>

// Code that depends on whether zlib is available lives in an inline namespace named DSTL_PER_ZLIB,
// so that one program can mix files built with zlib and files built without it.
#ifdef DSTL_USE_ZLIB
#include <zlib.h>
#define DSTL_PER_ZLIB with_zlib
#else
#define DSTL_PER_ZLIB without_zlib
#endif

namespace dstl::detail {
inline namespace DSTL_PER_ZLIB {

#ifdef DSTL_USE_ZLIB

/// Decompresses gzip data from an input stream.
class gzip_reader : non_copyable {
 public:
  explicit gzip_reader(std::istream& in) : in_(in) {
    constexpr int gzip_header = 16;
    if (inflateInit2(&state_, MAX_WBITS + gzip_header) != Z_OK) throw std::bad_alloc();
  }
  ~gzip_reader() { inflateEnd(&state_); }

  /// Returns the reason that decompression stopped early, or null if it did not.
  [[nodiscard]] const char* failure() const { return failure_; }

  /// Decompresses up to `count` bytes into `to`, and returns how many. The result is less than
  /// `count` only at the end of the data or after a failure.
  std::size_t read(char* to, std::size_t count) {
    state_.next_out = reinterpret_cast<Bytef*>(to);
    state_.avail_out = static_cast<uInt>(count);
    while (state_.avail_out > 0 && failure_ == nullptr) {
      if (state_.avail_in == 0) {
        in_.read(packed_.data(), std::ssize(packed_));
        state_.next_in = reinterpret_cast<Bytef*>(packed_.data());
        state_.avail_in = static_cast<uInt>(in_.gcount());
      }
      if (status_ == Z_STREAM_END) {  // Another gzip member may follow this one.
        if (state_.avail_in == 0) break;
        inflateReset(&state_);
      }
      status_ = inflate(&state_, Z_NO_FLUSH);
      if (status_ == Z_MEM_ERROR) throw std::bad_alloc();
      if (status_ != Z_OK && status_ != Z_STREAM_END)
        failure_ = "its gzip data is damaged or cut short";
    }
    return count - state_.avail_out;
  }

 private:
  std::istream& in_;
  std::vector<char> packed_ = std::vector<char>(std::size_t{1} << 16U);
  z_stream state_{};
  int status_ = Z_OK;
  const char* failure_ = nullptr;
};

/// Calls `write(put)`, and compresses all the text passed to `put` into the file `name`. Returns
/// false on failure.
template <class Write>
bool write_gzip(const std::string& name, const Write& write) {
  std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(name.c_str(), "wb"), gzclose);
  if (file == nullptr) return false;
  bool is_whole = true;
  write([&](std::string_view text) {
    is_whole = is_whole && gzwrite(file.get(), text.data(), static_cast<unsigned>(text.size())) > 0;
  });
  return gzclose(file.release()) == Z_OK && is_whole;
}

#else

struct gzip_reader {
  explicit gzip_reader(std::istream& /*in*/) {}
  [[nodiscard]] const char* failure() const {
    return "it is compressed with gzip; unpack it, or build with -DDSTL_USE_ZLIB and -lz";
  }
  std::size_t read(char* /*to*/, std::size_t /*count*/) { return 0; }
};

template <class Write>
bool write_gzip(const std::string& /*name*/, const Write& /*write*/) {
  throw std::invalid_argument(
      "dstl: a name that ends in .gz asks for gzip; choose another, or build with -DDSTL_USE_ZLIB "
      "and -lz");
}

#endif

}  // namespace DSTL_PER_ZLIB
}  // namespace dstl::detail

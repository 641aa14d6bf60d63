// Reading and writing gzip through zlib, where DSTL_USE_ZLIB is defined.
#pragma once

#include <istream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

// Code that differs with zlib lives in an inline namespace of this name, so that one program can
// have files that are built with it and files that are not.
#ifdef DSTL_USE_ZLIB
#include <zlib.h>
#define DSTL_PER_ZLIB with_zlib
#else
#define DSTL_PER_ZLIB without_zlib
#endif

namespace dstl::detail {
inline namespace DSTL_PER_ZLIB {

#ifdef DSTL_USE_ZLIB

/// The bytes that a gzip stream stands for.
class gzip_reader {
 public:
  explicit gzip_reader(std::istream& in) : in_(in) {
    constexpr int gzip_header = 16;
    if (inflateInit2(&state_, MAX_WBITS + gzip_header) != Z_OK) throw std::bad_alloc();
  }
  gzip_reader(const gzip_reader&) = delete;
  gzip_reader& operator=(const gzip_reader&) = delete;
  ~gzip_reader() { inflateEnd(&state_); }

  /// Why it stopped early, or null.
  [[nodiscard]] const char* failure() const { return failure_; }

  /// Returns the number of bytes read, which is less than `count` only at the end.
  std::size_t read(char* to, std::size_t count) {
    state_.next_out = reinterpret_cast<Bytef*>(to);
    state_.avail_out = static_cast<uInt>(count);
    while (state_.avail_out > 0 && failure_ == nullptr) {
      if (state_.avail_in == 0) {
        in_.read(packed_.data(), std::ssize(packed_));
        state_.next_in = reinterpret_cast<Bytef*>(packed_.data());
        state_.avail_in = static_cast<uInt>(in_.gcount());
      }
      if (status_ == Z_STREAM_END) {  // Another member may follow.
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

/// Makes a gzip file of the text that `write(put)` passes to `put`. Returns false on failure.
template <class Write>
bool write_gzip(const std::string& name, const Write& write) {
  gzFile file = gzopen(name.c_str(), "wb");
  if (file == nullptr) return false;
  bool is_whole = true;
  write([&](std::string_view text) {
    is_whole = is_whole && gzwrite(file, text.data(), static_cast<unsigned>(text.size())) > 0;
  });
  return gzclose(file) == Z_OK && is_whole;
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

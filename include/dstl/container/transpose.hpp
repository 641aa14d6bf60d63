#pragma once

#include <dstl/algorithm/copy.hpp>
#include <dstl/container/assign.hpp>
#include <dstl/container/shape.hpp>
#include <dstl/container/slice.hpp>

namespace dstl {
namespace detail {

template <class R>
concept two_axes = shaped<R> && std::remove_cvref_t<R>::rank == 2;

inline namespace DSTL_PER_COMPILER {

struct transpose_function {
  template <two_axes In, two_axes Out>
  void operator()(const In& in, Out&& out) const {
    into(in, out);
  }
  template <two_axes In, two_axes Out>
  void operator()(on_stream where, const In& in, Out&& out) const {
    into(in, out, where);
  }
  template <two_axes M>
  void operator()(M&& m) const {
    in_place(m);
  }
  template <two_axes M>
  void operator()(on_stream where, M&& m) const {
    in_place(m, where);
  }

  template <has_entries In, has_entries Out>
  void operator()(const In& in, Out& out) const {
    transpose_entries(device_executor{}, in, out);
  }
  template <has_entries M>
  void operator()(M& m) const {
    transpose_entries(device_executor{}, m, m);
  }

 private:
  static void into(const auto& in, auto& out, auto... where) {
    require_same_shape(in.transposed().extents(), out.extents());
    dstl::assign(where..., out, in.transposed());
  }

  template <class M>
  static void in_place(M& m, auto... where) {
    if constexpr (requires { m.reshape(0, 0); }) {
      const stream_handle streams[] = {where.stream..., default_stream()};
      const auto n = std::ssize(m);
      const auto copy =
          scratch_in<typename M::value_type, space_of<typename M::iterator>>(n, streams[0]);
      dstl::copy(where..., m.transposed(), copy.begin());
      m.reshape(m.number_columns(), m.number_rows());
      dstl::copy_n(where..., copy.begin(), n, m);
    } else {
      into(m, m, where...);
    }
  }
};

}  // namespace DSTL_PER_COMPILER
}  // namespace detail

/// `transpose([on(stream),] in, out)` writes `in(r, c)` to `out(c, r)`, which must have that shape.
/// `transpose([on(stream),] m)` turns a matrix, or a square slice, in place, through one copy of
/// it. Both take sparse matrices too, without a stream.
inline constexpr detail::transpose_function transpose{};

}  // namespace dstl

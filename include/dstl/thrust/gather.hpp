// Thrust's `gather`, `scatter` and `shuffle`. As in Thrust, indices are not checked.
#pragma once

#include <dstl/algorithm/copy.hpp>
#include <dstl/algorithm/gather.hpp>
#include <dstl/algorithm/shuffle.hpp>
#include <dstl/thrust/stencil.hpp>

namespace dstl::detail::ported {
inline namespace DSTL_PER_COMPILER {

struct gather_call {
  DSTL_BODY static auto run(auto where, iterator auto indices, iterator auto indices_end,
                            iterator auto in, iterator auto out) {
    return dstl::gather(where, indices, indices_end, in, out, no_check_t{});
  }
};

struct gather_if_call {
  DSTL_BODY static auto run(auto where, iterator auto indices, iterator auto indices_end,
                            iterator auto stencil, iterator auto in, iterator auto out) {
    return dstl::gather_where(where, indices, indices_end, stencil, in, out, no_check_t{});
  }
  DSTL_BODY static auto run(auto where, iterator auto indices, iterator auto indices_end,
                            iterator auto stencil, iterator auto in, iterator auto out,
                            auto predicate) {
    return run(where, indices, indices_end, ported::mask_of(stencil, predicate), in, out);
  }
};

struct scatter_call {
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last,
                            iterator auto indices, iterator auto out) {
    dstl::scatter(where, first, last, indices, out, no_check_t{});
  }
};

struct scatter_if_call {
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last,
                            iterator auto indices, iterator auto stencil, iterator auto out) {
    dstl::scatter_where(where, first, last, indices, stencil, out, no_check_t{});
  }
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last,
                            iterator auto indices, iterator auto stencil, iterator auto out,
                            auto predicate) {
    run(where, first, last, indices, ported::mask_of(stencil, predicate), out);
  }
};

struct shuffle_call {
  /// Thrust's engines are not standard generators, so two of their numbers seed one that is.
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last, auto&& engine) {
    const auto high = static_cast<std::uint64_t>(engine());
    philox seeded((high << 32U) ^ static_cast<std::uint64_t>(engine()));
    dstl::shuffle(where, first, last, seeded);
  }
};

struct shuffle_copy_call {
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last, iterator auto out,
                            auto&& engine) {
    shuffle_call::run(where, out, dstl::copy(where, first, last, out), engine);
  }
};

}  // namespace DSTL_PER_COMPILER
}  // namespace dstl::detail::ported

namespace dstl::thrust {

DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::gather_call> gather{};
DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::gather_if_call> gather_if{};
DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::scatter_call> scatter{};
DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::scatter_if_call> scatter_if{};
DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::shuffle_call> shuffle{};
DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::shuffle_copy_call> shuffle_copy{};

}  // namespace dstl::thrust

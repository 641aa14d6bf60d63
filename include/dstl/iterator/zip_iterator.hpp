// `zip_iterator`: iterates over several ranges together.
#pragma once

#include <dstl/iterator/named_reference.hpp>
#include <dstl/iterator/transform_iterator.hpp>
#include <dstl/utility/tuple.hpp>

namespace dstl {

/// Iterates over several ranges together. Dereferencing it returns a `dstl::tuple` of references to
/// their elements.
///
/// @snippet doc/types.cu zip_iterator
template <detail::random_access... Iterators>
class zip_iterator
    : public detail::iterator_facade<
          zip_iterator<Iterators...>, tuple<detail::value_of<Iterators>...>,
          tuple<std::iter_reference_t<Iterators>...>, detail::common_space<Iterators...>> {
  static_assert(detail::share_a_memory<Iterators...>,
                "dstl: a zip cannot mix host and device ranges; copy one of them across first");

 public:
  using members = std::index_sequence_for<Iterators...>;

  zip_iterator() = default;
  DSTL_FN explicit zip_iterator(const Iterators&... bases) : bases_(bases...) {}
  DSTL_FN explicit zip_iterator(const tuple<Iterators...>& bases) : bases_(bases) {}

  /// Returns the underlying iterators at the current position.
  [[nodiscard]] DSTL_FN const tuple<Iterators...>& bases() const { return bases_; }

  DSTL_FN tuple<std::iter_reference_t<Iterators>...> operator*() const { return read(members{}); }
  DSTL_FN void advance(detail::index n) { advance(n, members{}); }
  DSTL_EITHER_SIDE
  [[nodiscard]] DSTL_FN detail::index distance_from(const zip_iterator& other) const {
    return dstl::get<0>(bases_) - dstl::get<0>(other.bases_);
  }
  [[nodiscard]] DSTL_FN auto unwrapped() const { return unwrapped(members{}); }
  template <class Visit>
  void for_each_footprint(detail::index n, const Visit& visit) const {
    detail::with_members(bases_,
                         [&](auto&... each) { (detail::for_each_footprint(each, n, visit), ...); });
  }

 private:
  DSTL_EITHER_SIDE
  template <std::size_t... Members>
  [[nodiscard]] DSTL_FN auto read(std::index_sequence<Members...> /*each*/) const {
    return tuple<std::iter_reference_t<Iterators>...>(*dstl::get<Members>(bases_)...);
  }
  DSTL_EITHER_SIDE
  template <std::size_t... Members>
  DSTL_FN void advance(detail::index n, std::index_sequence<Members...> /*each*/) {
    ((dstl::get<Members>(bases_) += n), ...);
  }
  template <std::size_t... Members>
  [[nodiscard]] DSTL_FN auto unwrapped(std::index_sequence<Members...> /*each*/) const {
    return zip_iterator<detail::unwrapped_t<Iterators>...>(
        detail::unwrap(dstl::get<Members>(bases_))...);
  }

  tuple<Iterators...> bases_;
};

/// Returns `zip_iterator(bases...)`. The name matches Thrust's.
DSTL_EITHER_SIDE
template <detail::random_access... Iterators>
DSTL_FN zip_iterator<Iterators...> make_zip_iterator(Iterators... bases) {
  return zip_iterator<Iterators...>(bases...);
}

template <detail::random_access... Iterators>
DSTL_FN zip_iterator<Iterators...> make_zip_iterator(const tuple<Iterators...>& bases) {
  return zip_iterator<Iterators...>(bases);
}

namespace detail {

template <class I>
concept is_zip = instance_of<I, zip_iterator>;

/// Calls a binary function on the two members of a tuple, and converts the result to `Result`.
template <class Result, class F>
struct on_members {
  F function;

  template <class Tuple>
  DSTL_FN Result operator()(const Tuple& both) {
    return static_cast<Result>(function(dstl::get<0>(both), dstl::get<1>(both)));
  }
};

/// Returns an iterator over the sequence `Result(f(a[i], b[i]))`.
template <class Result, class A, class B, class F>
DSTL_FN auto combined(const A& a, const B& b, const F& f) {
  return detail::transformed(zip_iterator<A, B>(a, b), on_members<Result, F>{f});
}

}  // namespace detail
}  // namespace dstl

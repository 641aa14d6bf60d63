// Thrust's iterators. Most are dstl's own, with Thrust's template parameters and members.
#pragma once

#include <dstl/algorithm/fill.hpp>
#include <dstl/iterator/permutation_iterator.hpp>
#include <dstl/iterator/reverse_iterator.hpp>
#include <dstl/iterator/transform_output_iterator.hpp>
#include <dstl/iterator/zip_iterator.hpp>
#include <dstl/thrust/iterator_facade.hpp>

namespace dstl::detail::ported {

/// The type in which an adaptor holds `I`. A raw pointer that is combined with a device iterator
/// must itself point to device memory.
template <class I, class... All>
using among = std::conditional_t<std::is_pointer_v<I> && (is_device_iterator_v<All> || ...),
                                 device_ptr<std::remove_pointer_t<I>>, I>;

/// Undoes `among`.
DSTL_EITHER_SIDE
template <class I, class Held>
DSTL_FN I held_as(const Held& held) {
  if constexpr (std::is_same_v<I, Held>) {
    return held;
  } else {
    return held.get();
  }
}

/// dstl's iterator over `start`, `start + 1`, and so on.
template <class T>
struct counting_from {
  using type = transform_iterator<counting_iterator<index>, offset_from<T>>;
  DSTL_FN static type of(const T& start) { return {positions(), {start}}; }
  DSTL_FN static index distance(const T& from, const T& to) {
    return static_cast<index>(to - from);
  }
};
template <std::integral T>
struct counting_from<T> {
  using type = counting_iterator<T>;
  DSTL_FN static type of(T start) { return type(start); }
};

/// `F`, with its result converted to `Result` if that is a type of value.
template <class F, class Result>
using with_result =
    std::conditional_t<std::is_same_v<Result, thrust::use_default> || std::is_reference_v<Result>,
                       F, returning<Result, F>>;

/// The reference of a `transform_input_output_iterator`.
template <class I, class Read, class Write>
struct converting_reference {
  I place;
  mutable Read read;
  mutable Write write;

  using value_type = std::remove_cvref_t<typename result_of<Read, value_of<I>&>::type>;

  DSTL_FN converting_reference(const I& it, const Read& in, const Write& out)
      : place(it), read(in), write(out) {}
  converting_reference(const converting_reference&) = default;

  DSTL_FN operator value_type() const {
    value_of<I> stored = element();
    return read(stored);
  }
  DSTL_FN const converting_reference& operator=(const value_type& value) const {
    assign(element(), write(value));
    return *this;
  }
  DSTL_FN const converting_reference& operator=(const converting_reference& other) const {
    return *this = static_cast<value_type>(other);
  }

  DSTL_EITHER_SIDE
  [[nodiscard]] DSTL_FN std::iter_reference_t<I> element() const { return *place; }
};

/// The reference of a `tabulate_output_iterator`.
template <class F, class Index>
struct tabulating_reference {
  mutable F function;
  Index position;

  template <class T>
  DSTL_FN const tabulating_reference& operator=(const T& value) const {
    function(position, value);
    return *this;
  }
};

}  // namespace dstl::detail::ported

namespace dstl::detail {
template <class I, class Read, class Write>
inline constexpr bool is_proxy<ported::converting_reference<I, Read, Write>> = true;
template <class F, class Index>
inline constexpr bool is_proxy<ported::tabulating_reference<F, Index>> = true;
}  // namespace dstl::detail

namespace dstl::thrust {

using dstl::make_reverse_iterator;
using dstl::reverse_iterator;

/// An iterator over `start`, `start + 1`, and so on.
template <class T, class System = use_default, class Traversal = use_default,
          class Difference = use_default>
class counting_iterator
    : public detail::ported::renamed<counting_iterator<T, System, Traversal, Difference>,
                                     typename detail::ported::counting_from<T>::type, System> {
  using counting = detail::ported::counting_from<T>;

 public:
  DSTL_FN counting_iterator() : counting_iterator(T()) {}
  DSTL_FN explicit counting_iterator(T start) : counting_iterator::renamed(counting::of(start)) {}

  [[nodiscard]] DSTL_FN T base() const { return **this; }

 private:
  friend iterator_core_access;

  [[nodiscard]] DSTL_FN bool equal(const counting_iterator& other) const {
    return distance_to(other) == 0;
  }
  [[nodiscard]] DSTL_FN std::ptrdiff_t distance_to(const counting_iterator& other) const {
    const std::ptrdiff_t steps = other.inner() - this->inner();
    if constexpr (std::is_integral_v<T>) {
      return steps;
    } else {  // The two iterators may count from different starts.
      return steps +
             counting::distance(this->inner().function().start, other.inner().function().start);
    }
  }
};

template <class T>
DSTL_FN counting_iterator<T> make_counting_iterator(T start) {
  return counting_iterator<T>(start);
}

/// An iterator that returns the same value at every position.
template <storable T, class Index = use_default, class System = use_default>
class constant_iterator : public detail::ported::renamed<constant_iterator<T, Index, System>,
                                                         dstl::constant_iterator<T>, System> {
 public:
  DSTL_FN constant_iterator() : constant_iterator(T()) {}
  DSTL_FN constant_iterator(const T& value, std::ptrdiff_t position = 0)
      : constant_iterator::renamed(dstl::constant_iterator<T>(value, position)) {}

  [[nodiscard]] DSTL_FN T value() const { return **this; }
  [[nodiscard]] DSTL_FN std::ptrdiff_t base() const {
    return this->inner() - dstl::constant_iterator<T>(value());
  }
};

template <class T>
DSTL_FN constant_iterator<detail::copy_of<T>> make_constant_iterator(T value) {
  return {value};
}
template <class T, std::integral Index>
DSTL_FN constant_iterator<detail::copy_of<T>, Index> make_constant_iterator(T value,
                                                                            Index position) {
  return {value, static_cast<std::ptrdiff_t>(position)};
}

/// An output iterator that ignores what is written to it.
template <class System = use_default>
class discard_iterator
    : public detail::ported::renamed<discard_iterator<System>, dstl::discard_iterator, System> {
 public:
  DSTL_FN discard_iterator(std::ptrdiff_t position = 0)
      : discard_iterator::renamed(dstl::discard_iterator(position)) {}

  [[nodiscard]] DSTL_FN std::ptrdiff_t base() const {
    return this->inner() - dstl::discard_iterator();
  }
};

DSTL_FN inline discard_iterator<> make_discard_iterator(std::ptrdiff_t position = 0) {
  return {position};
}

/// An iterator that returns `f(*base)`.
template <class F, detail::random_access I, class Reference = use_default,
          class Value = use_default>
class transform_iterator
    : public detail::ported::renamed<
          transform_iterator<F, I, Reference, Value>,
          dstl::transform_iterator<
              I, detail::ported::with_result<F, detail::ported::given_or<Reference, Value>>>> {
  using function = detail::ported::with_result<F, detail::ported::given_or<Reference, Value>>;

 public:
  transform_iterator() = default;
  DSTL_EITHER_SIDE
  DSTL_FN transform_iterator(const I& base, F f)
      : transform_iterator::renamed({base, function{f}}) {}
  DSTL_EITHER_SIDE
  DSTL_FN explicit transform_iterator(const I& base) : transform_iterator(base, F()) {}

  [[nodiscard]] DSTL_FN const I& base() const { return this->inner().base(); }
  DSTL_EITHER_SIDE
  [[nodiscard]] DSTL_FN F functor() const {
    if constexpr (std::is_same_v<function, F>) {
      return this->inner().function();
    } else {
      return this->inner().function().function;
    }
  }
};

/// This is an object, so that argument-dependent lookup cannot also find dstl's function.
struct make_transform_iterator_t {
  DSTL_EITHER_SIDE
  template <class F, detail::random_access I>
  DSTL_FN transform_iterator<F, I> operator()(I base, F f) const {
    return {base, f};
  }
};
DSTL_CONSTANT make_transform_iterator_t make_transform_iterator{};

/// An output iterator that turns `*it = x` into `*base = f(x)`.
template <class F, detail::random_access I>
class transform_output_iterator
    : public detail::ported::renamed<transform_output_iterator<F, I>,
                                     dstl::transform_output_iterator<I, F>> {
 public:
  transform_output_iterator() = default;
  DSTL_EITHER_SIDE
  DSTL_FN transform_output_iterator(const I& base, F f)
      : transform_output_iterator::renamed({base, f}) {}

  [[nodiscard]] DSTL_FN const I& base() const { return this->inner().base(); }
};

DSTL_EITHER_SIDE
template <class F, detail::random_access I>
DSTL_FN transform_output_iterator<F, I> make_transform_output_iterator(I base, F f) {
  return {base, f};
}

/// An iterator that returns `read(*base)`, and turns `*it = x` into `*base = write(x)`.
template <class Read, class Write, detail::random_access I>
class transform_input_output_iterator
    : public iterator_adaptor<
          transform_input_output_iterator<Read, Write, I>, I,
          typename detail::ported::converting_reference<I, Read, Write>::value_type, use_default,
          use_default, detail::ported::converting_reference<I, Read, Write>> {
 public:
  transform_input_output_iterator() = default;
  DSTL_FN transform_input_output_iterator(const I& base, Read read, Write write)
      : transform_input_output_iterator::iterator_adaptor(base), read_(read), write_(write) {}

  [[nodiscard]] DSTL_FN auto unwrapped() const {
    return transform_input_output_iterator<Read, Write, detail::unwrapped_t<I>>(
        detail::unwrap(this->base()), read_.get(), write_.get());
  }
  template <class Visit>
  void for_each_footprint(detail::index n, const Visit& visit) const {
    detail::for_each_footprint(this->base(), n, visit);
  }

 private:
  friend iterator_core_access;

  [[nodiscard]] DSTL_FN detail::ported::converting_reference<I, Read, Write> dereference() const {
    return {this->base(), read_.get(), write_.get()};
  }

  detail::function_box<Read> read_;
  detail::function_box<Write> write_;
};

template <class Read, class Write, detail::random_access I>
DSTL_FN transform_input_output_iterator<Read, Write, I> make_transform_input_output_iterator(
    I base, Read read, Write write) {
  return {base, read, write};
}

/// An output iterator that turns `it[i] = x` into `f(i, x)`.
template <class F, class System = use_default, class Index = std::ptrdiff_t>
class tabulate_output_iterator
    : public iterator_adaptor<tabulate_output_iterator<F, System, Index>,
                              dstl::counting_iterator<Index>, detail::any_value, System,
                              use_default, detail::ported::tabulating_reference<F, Index>> {
 public:
  tabulate_output_iterator() = default;
  DSTL_FN tabulate_output_iterator(F f) : function_(f) {}

 private:
  friend iterator_core_access;

  [[nodiscard]] DSTL_FN detail::ported::tabulating_reference<F, Index> dereference() const {
    return {function_.get(), *this->base()};
  }

  detail::function_box<F> function_;
};

template <class F>
DSTL_FN tabulate_output_iterator<F> make_tabulate_output_iterator(F f) {
  return {f};
}

/// An iterator that reads and writes `elements[*indices]`.
template <detail::random_access Elements, detail::random_access Indices>
class permutation_iterator
    : public detail::ported::renamed<
          permutation_iterator<Elements, Indices>,
          dstl::permutation_iterator<detail::ported::among<Elements, Indices>,
                                     detail::ported::among<Indices, Elements>>> {
  using held_elements = detail::ported::among<Elements, Indices>;
  using held_indices = detail::ported::among<Indices, Elements>;

 public:
  permutation_iterator() = default;
  DSTL_EITHER_SIDE
  DSTL_FN explicit permutation_iterator(Elements elements, Indices indices)
      : permutation_iterator::renamed({held_elements(elements), held_indices(indices)}) {}

  DSTL_EITHER_SIDE
  [[nodiscard]] DSTL_FN Indices base() const {
    return detail::ported::held_as<Indices>(this->inner().cursor(this->inner()));
  }
};

struct make_permutation_iterator_t {
  DSTL_EITHER_SIDE
  template <detail::random_access Elements, detail::random_access Indices>
  DSTL_FN permutation_iterator<Elements, Indices> operator()(Elements elements,
                                                             Indices indices) const {
    return permutation_iterator<Elements, Indices>(elements, indices);
  }
};
DSTL_CONSTANT make_permutation_iterator_t make_permutation_iterator{};

/// An iterator over several ranges together. Its template argument is a tuple of their iterators.
template <class Tuple>
class zip_iterator;

template <class... Is>
class zip_iterator<tuple<Is...>>
    : public detail::ported::renamed<zip_iterator<tuple<Is...>>,
                                     dstl::zip_iterator<detail::ported::among<Is, Is...>...>> {
  using zipped = dstl::zip_iterator<detail::ported::among<Is, Is...>...>;
  using members = std::index_sequence_for<Is...>;

 public:
  using iterator_tuple = tuple<Is...>;

  zip_iterator() = default;
  DSTL_EITHER_SIDE
  DSTL_FN zip_iterator(const Is&... bases)
      : zip_iterator::renamed(zipped(detail::ported::among<Is, Is...>(bases)...)) {}
  DSTL_FN zip_iterator(const iterator_tuple& bases) : zip_iterator(bases, members{}) {}

  [[nodiscard]] DSTL_FN iterator_tuple get_iterator_tuple() const { return bases(members{}); }

 private:
  template <std::size_t... Each>
  DSTL_FN zip_iterator(const iterator_tuple& bases, std::index_sequence<Each...> /*each*/)
      : zip_iterator(dstl::get<Each>(bases)...) {}

  DSTL_EITHER_SIDE
  template <std::size_t... Each>
  [[nodiscard]] DSTL_FN iterator_tuple bases(std::index_sequence<Each...> /*each*/) const {
    return {detail::ported::held_as<Is>(dstl::get<Each>(this->inner().bases()))...};
  }
};

template <detail::random_access... Is>
zip_iterator(Is...) -> zip_iterator<tuple<Is...>>;
template <class... Is>
zip_iterator(tuple<Is...>) -> zip_iterator<tuple<Is...>>;

struct make_zip_iterator_t {
  DSTL_EITHER_SIDE
  template <detail::random_access... Is>
  DSTL_FN zip_iterator<tuple<Is...>> operator()(Is... bases) const {
    return {bases...};
  }
  template <detail::random_access... Is>
  DSTL_FN zip_iterator<tuple<Is...>> operator()(const tuple<Is...>& bases) const {
    return {bases};
  }
};
DSTL_CONSTANT make_zip_iterator_t make_zip_iterator{};

}  // namespace dstl::thrust

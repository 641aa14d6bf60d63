// Thrust's iterator traits, and the base classes from which a program builds its own iterators.
#pragma once

#include <dstl/iterator/facade.hpp>
#include <dstl/iterator/range.hpp>

namespace dstl::thrust {

/// Stands for a template argument that is to be deduced.
struct use_default {};

/// The system of an iterator whose elements are in host memory.
struct host_system_tag {};
/// The system of an iterator whose elements are in device memory.
struct device_system_tag {};
/// The system of an iterator whose elements are computed.
struct any_system_tag {};

using single_pass_traversal_tag = std::input_iterator_tag;
using forward_traversal_tag = std::forward_iterator_tag;
using bidirectional_traversal_tag = std::bidirectional_iterator_tag;
using random_access_traversal_tag = std::random_access_iterator_tag;

}  // namespace dstl::thrust

/// The internal names of `dstl::thrust`.
namespace dstl::detail::ported {

template <class Given, class Default>
using given_or = std::conditional_t<std::is_same_v<Given, thrust::use_default>, Default, Given>;

/// Names a memory space where Thrust expects a system.
template <space Space>
struct in_space {
  static constexpr space value = Space;
};

template <class System>
struct space_of_system : System {};
template <>
struct space_of_system<thrust::host_system_tag> : in_space<space::host> {};
template <>
struct space_of_system<thrust::device_system_tag> : in_space<space::device> {};
template <>
struct space_of_system<thrust::any_system_tag> : in_space<space::none> {};

template <class I>
struct system_like : in_space<space_of<I>> {};

template <class I>
concept stays_on_host = I::memory_space == space::host;

struct distance_function {
  template <class I>
  DSTL_FN index operator()(I first, I last) const {
    return detail::length(first, last);
  }
};

template <int Direction>
struct step_function {
  DSTL_EITHER_SIDE
  template <class I>
  DSTL_FN I operator()(I it, index n = 1) const {
    return detail::advanced(it, Direction * n);
  }
};

struct advance_function {
  DSTL_EITHER_SIDE
  template <class I>
  DSTL_FN void operator()(I& it, index n) const {
    it = detail::advanced(it, n);
  }
};

}  // namespace dstl::detail::ported

namespace dstl::thrust {

using std::iterator_traits;

template <class I>
using iterator_value_t = typename iterator_traits<I>::value_type;
template <class I>
using iterator_reference_t = typename iterator_traits<I>::reference;
template <class I>
using iterator_difference_t = typename iterator_traits<I>::difference_type;
template <class I>
using iterator_traversal_t = typename iterator_traits<I>::iterator_category;
template <class I>
using iterator_system_t = std::conditional_t<
    is_device_iterator_v<I>, device_system_tag,
    std::conditional_t<detail::in_host_memory<I>, host_system_tag, any_system_tag>>;

template <class I>
struct iterator_value : std::type_identity<iterator_value_t<I>> {};
template <class I>
struct iterator_reference : std::type_identity<iterator_reference_t<I>> {};
template <class I>
struct iterator_difference : std::type_identity<iterator_difference_t<I>> {};
template <class I>
struct iterator_traversal : std::type_identity<iterator_traversal_t<I>> {};
template <class I>
struct iterator_system : std::type_identity<iterator_system_t<I>> {};

DSTL_CONSTANT detail::ported::distance_function distance{};
DSTL_CONSTANT detail::ported::advance_function advance{};
DSTL_CONSTANT detail::ported::step_function<1> next{};
DSTL_CONSTANT detail::ported::step_function<-1> prev{};

// The members of a host iterator may be host code. nvcc checks those of every other iterator.
#define DSTL_CORE_MEMBER(name)                                     \
  template <class I, class... Args>                                \
  DSTL_FN static decltype(auto) name(I& it, const Args&... args) { \
    return it.name(args...);                                       \
  }                                                                \
  DSTL_EITHER_SIDE                                                 \
  template <detail::ported::stays_on_host I, class... Args>        \
  DSTL_FN static decltype(auto) name(I& it, const Args&... args) { \
    return it.name(args...);                                       \
  }

/// An iterator makes this class a friend, so that `iterator_facade` can call its private members.
class iterator_core_access {
 public:
  DSTL_CORE_MEMBER(dereference)
  DSTL_CORE_MEMBER(increment)
  DSTL_CORE_MEMBER(decrement)
  DSTL_CORE_MEMBER(advance)
  DSTL_CORE_MEMBER(equal)
  DSTL_CORE_MEMBER(distance_to)
};

#undef DSTL_CORE_MEMBER

/// Builds an iterator's operators from the members of `Derived` that `iterator_core_access` lists.
template <class Derived, class Value, class System, class Traversal, class Reference,
          class Difference = std::ptrdiff_t>
class iterator_facade {
  using core = iterator_core_access;

 public:
  using value_type = std::remove_cv_t<Value>;
  using reference = Reference;
  using pointer = void;
  using difference_type = Difference;
  using iterator_category = Traversal;
  static constexpr detail::space memory_space = detail::ported::space_of_system<System>::value;

  DSTL_FN reference operator*() const { return core::dereference(self()); }
  DSTL_FN reference operator[](difference_type n) const { return *(self() + n); }

  DSTL_FN Derived& operator++() {
    core::increment(self());
    return self();
  }
  DSTL_FN Derived& operator--() {
    core::decrement(self());
    return self();
  }
  DSTL_FN Derived operator++(int) {
    Derived old = self();
    ++*this;
    return old;
  }
  DSTL_FN Derived operator--(int) {
    Derived old = self();
    --*this;
    return old;
  }
  DSTL_FN Derived& operator+=(difference_type n) {
    core::advance(self(), n);
    return self();
  }
  DSTL_FN Derived& operator-=(difference_type n) { return *this += -n; }

  DSTL_FN friend Derived operator+(Derived it, difference_type n) { return it += n; }
  DSTL_FN friend Derived operator+(difference_type n, Derived it) { return it += n; }
  DSTL_FN friend Derived operator-(Derived it, difference_type n) { return it -= n; }
  DSTL_FN friend difference_type operator-(const Derived& a, const Derived& b) {
    return core::distance_to(b, a);
  }
  DSTL_FN friend bool operator==(const Derived& a, const Derived& b) { return core::equal(a, b); }
  DSTL_FN friend bool operator<(const Derived& a, const Derived& b) { return a - b < 0; }
  DSTL_FN friend bool operator>(const Derived& a, const Derived& b) { return a - b > 0; }
  DSTL_FN friend bool operator<=(const Derived& a, const Derived& b) { return a - b <= 0; }
  DSTL_FN friend bool operator>=(const Derived& a, const Derived& b) { return a - b >= 0; }

 private:
  DSTL_FN Derived& self() { return static_cast<Derived&>(*this); }
  [[nodiscard]] DSTL_FN const Derived& self() const { return static_cast<const Derived&>(*this); }
};

/// An `iterator_facade` that behaves as a `Base` iterator, except where `Derived` replaces a
/// member.
template <class Derived, class Base, class Value = use_default, class System = use_default,
          class Traversal = use_default, class Reference = use_default,
          class Difference = use_default>
class iterator_adaptor
    : public iterator_facade<Derived, detail::ported::given_or<Value, iterator_value_t<Base>>,
                             detail::ported::given_or<System, detail::ported::system_like<Base>>,
                             detail::ported::given_or<Traversal, iterator_traversal_t<Base>>,
                             detail::ported::given_or<Reference, std::iter_reference_t<Base>>,
                             detail::ported::given_or<Difference, iterator_difference_t<Base>>> {
 public:
  using base_type = Base;

  iterator_adaptor() = default;
  DSTL_EITHER_SIDE
  DSTL_FN explicit iterator_adaptor(const Base& base) : base_(base) {}

  [[nodiscard]] DSTL_FN const Base& base() const { return base_; }

 protected:
  [[nodiscard]] DSTL_FN const Base& base_reference() const { return base_; }
  DSTL_FN Base& base_reference() { return base_; }

 private:
  friend iterator_core_access;

  DSTL_EITHER_SIDE
  [[nodiscard]] DSTL_FN detail::ported::given_or<Reference, std::iter_reference_t<Base>>
  dereference() const {
    return *base_;
  }
  DSTL_EITHER_SIDE
  DSTL_FN void increment() { ++base_; }
  DSTL_EITHER_SIDE
  DSTL_FN void decrement() { --base_; }
  DSTL_EITHER_SIDE
  DSTL_FN void advance(std::ptrdiff_t n) { base_ += n; }
  DSTL_EITHER_SIDE
  [[nodiscard]] DSTL_FN bool equal(const iterator_adaptor& other) const {
    return base_ == other.base_;
  }
  DSTL_EITHER_SIDE
  [[nodiscard]] DSTL_FN std::ptrdiff_t distance_to(const iterator_adaptor& other) const {
    return other.base_ - base_;
  }

  Base base_{};
};

}  // namespace dstl::thrust

namespace dstl::detail::ported {

/// Gives dstl's iterator `Inner` another type. An algorithm unwraps it before the launch, so the
/// kernel is the one that a call on `Inner` uses.
template <class Derived, class Inner, class System = thrust::use_default>
class renamed : public thrust::iterator_adaptor<Derived, Inner, thrust::use_default, System> {
  using adaptor = thrust::iterator_adaptor<Derived, Inner, thrust::use_default, System>;

 public:
  renamed() = default;
  DSTL_FN explicit renamed(const Inner& inner) : adaptor(inner) {}

  [[nodiscard]] DSTL_FN const Inner& inner() const { return adaptor::base(); }
  [[nodiscard]] DSTL_FN auto unwrapped() const { return detail::unwrap(inner()); }
};

/// An iterator over raw pointers that the program has said are pointers to device memory.
template <class I>
class on_device : public renamed<on_device<I>, I, thrust::device_system_tag> {
 public:
  static constexpr bool contiguous = std::is_pointer_v<I>;

  on_device() = default;
  DSTL_FN explicit on_device(const I& it) : on_device::renamed(it) {}
};

}  // namespace dstl::detail::ported

// Finds mistakes in a call at compile time. The checks run before the algorithm's body is
// instantiated, so each mistake produces one short error that says how to fix it.
#pragma once

#include <compare>

#include <dstl/dispatch/argument.hpp>
#include <dstl/dispatch/lambdas.hpp>
#include <dstl/execution/executor.hpp>
#include <dstl/primitive/segments.hpp>
#include <dstl/utility/projection.hpp>

namespace dstl::detail {

template <class I>
concept has_value_type = requires { typename value_of<I>; } && !std::is_void_v<value_of<I>>;

/// A proxy reference to which a `Value` can be assigned.
template <class Reference, class Value>
concept assignable_proxy =
    std::is_same_v<Value, discarded> ||
    (!std::is_same_v<Reference, Value> && std::is_assignable_v<Reference, Value>);

template <class I, class Reference = std::iter_reference_t<unwrapped_t<I>>>
concept writable =
    !has_value_type<I> ||
    (std::is_reference_v<Reference> && !std::is_const_v<std::remove_reference_t<Reference>>) ||
    assignable_proxy<Reference, value_of<I>>;

template <class I>
concept has_writable_rows = regular_segments<I> && writable<segment_iterator_of<I>>;

template <class F, class I>
concept takes_elements_of = is_device_lambda<std::remove_cvref_t<F>> ||
                            std::is_invocable_v<F&, std::iter_reference_t<unwrapped_t<I>>> ||
                            std::is_invocable_v<F&, value_of<I>&>;

/// Checks that one argument can do what its role needs.
template <class Argument, class First>
constexpr bool check_argument() {
  using iterator = typename Argument::iterator;
  using role = typename Argument::role;
  if constexpr (std::is_same_v<role, takes::unary>) {
    constexpr bool callable =
        takes_elements_of<decltype(Argument::value), typename First::iterator>;
    static_assert(callable, "dstl: this function cannot be called with the range's elements");
    return callable;
  } else {
    constexpr bool can_write = !role::must_be_writable || writable<iterator> ||
                               (role::may_be_rows && has_writable_rows<iterator>);
    static_assert(can_write, "dstl: this algorithm writes to a range that is const or computed");
    constexpr bool can_read = !role::is_read || has_value_type<iterator>;
    static_assert(can_read, "dstl: this algorithm reads from an iterator that is for output only");
    constexpr bool can_jump = !std::is_base_of_v<takes::reordered, role> || random_access<iterator>;
    static_assert(can_jump, "dstl: this algorithm needs a random-access range");
    return can_write && can_read && can_jump;
  }
}

/// The comparison that an argument stands for, or `void` if it is not a comparison.
template <class Argument>
struct comparison_of : std::type_identity<void> {};
template <class Role>
struct comparison_of<omitted_argument<Role>> : std::type_identity<typename Role::default_type> {};
template <class Role, class T>
  requires(Role::is_callable && Role::is_optional)
struct comparison_of<plain_argument<Role, T>> : std::type_identity<twin_of<std::decay_t<T>>> {};
template <class T>
struct comparison_of<plain_argument<takes::sought, T>> : std::type_identity<equal_to<>> {};

/// Defines two concepts. `has_name<A, B>` says that `a op b` compiles, in one order or the other.
/// `rewrites_name<T>` says that the compiler would implement `op` by calling `operator<=>`.
#define DSTL_OPERATOR_TESTS(name, op)                                                             \
  template <class A, class B>                                                                     \
  concept has_##name = requires(A& a, B& b) { a op b; } || requires(A& a, B& b) { b op a; } ||    \
                       requires(A& a, B& b) { detail::operand(a) op detail::operand(b); };        \
  template <class T>                                                                              \
  concept rewrites_##name = has_standard_three_way<T> && !requires(T& a) { a.operator op(a); } && \
                            !requires(T& a) { operator op(a, a); };

template <class T>
concept has_standard_three_way = requires(T& a) {
  { a.operator<=>(a) } -> std::convertible_to<std::partial_ordering>;
} || requires(T& a) {
  { operator<=>(a, a) } -> std::convertible_to<std::partial_ordering>;
};

DSTL_OPERATOR_TESTS(less, <)
DSTL_OPERATOR_TESTS(greater, >)
#undef DSTL_OPERATOR_TESTS

template <class A, class B>
concept has_equal = requires(A& a, B& b) { a == b; } ||
                    requires(A& a, B& b) { detail::operand(a) == detail::operand(b); };

/// Whether kernels can call the standard library's `constexpr` functions, as `<=>` needs them to.
#if defined(__NVCC__) && !defined(__CUDACC_RELAXED_CONSTEXPR__)
inline constexpr bool kernels_call_constexpr = false;
#else
inline constexpr bool kernels_call_constexpr = true;
#endif

/// Checks that the first range's elements, of type `T`, have the operator that the comparison `F`
/// applies. `Others` are the types that they might be compared with.
template <bool OnDevice, class F, class T, class... Others>
constexpr bool check_operator() {
  if constexpr (!std::is_class_v<T> || number<T> || any_range<T&> || std::is_void_v<F>) {
    return true;
  } else if constexpr (is_function<F, equal_to, T>) {
    constexpr bool exists = (has_equal<T, Others> || ...);
    static_assert(exists,
                  "dstl: the elements have no operator==; define one and mark it DSTL_FN, or pass "
                  "a predicate");
    return exists;
  } else if constexpr (is_function<F, less, T> || is_function<F, greater, T>) {
    constexpr bool is_less = is_function<F, less, T>;
    constexpr bool exists = ((is_less ? has_less<T, Others> : has_greater<T, Others>) || ...);
    static_assert(exists,
                  "dstl: the elements have no operator< (or operator>, for greater); define one "
                  "and mark it DSTL_FN, or pass a comparison");
    constexpr bool is_callable = !OnDevice || kernels_call_constexpr ||
                                 ordered_members<T>::count > 0 ||
                                 !(is_less ? rewrites_less<T> : rewrites_greater<T>);
    static_assert(is_callable,
                  "dstl: a kernel cannot compare through operator<=>; add an operator< marked "
                  "DSTL_FN, or compile with --expt-relaxed-constexpr");
    return exists && is_callable;
  } else {
    return true;
  }
}

template <class Argument>
inline constexpr bool is_function_pointer = false;
template <class Role, class T>
inline constexpr bool is_function_pointer<plain_argument<Role, T>> =
    Role::is_callable && is_address_of_code<std::decay_t<T>>;

template <class... Arguments>
inline constexpr bool has_long_double =
    !is_host_backend && (std::is_same_v<typename given_type<Arguments>::type, long double> || ...);

template <space Memory>
inline constexpr bool is_host_memory = Memory == space::raw || Memory == space::host;

/// Whether a call with this executor, on ranges in this memory, is for the device.
template <class Where, space Memory>
inline constexpr bool is_for_gpu = names_team<Where> || std::is_same_v<Where, on_stream> ||
                                   (std::is_same_v<Where, automatic_t> && !is_host_memory<Memory>);

/// Runs all the checks. `IsHostCode` says that the caller cannot be a kernel.
template <class Where, bool IsHostCode, class First, class... Others>
constexpr bool check_call() {
  constexpr space memory = space_of_call<First, Others...>;
  constexpr bool on_gpu = is_for_gpu<Where, memory> && !is_host_backend;
  constexpr bool launches = on_gpu && !names_team<Where> && memory != space::view;

  constexpr bool has_device_range = !std::is_same_v<Where, on_stream> || !is_host_memory<memory>;
  static_assert(has_device_range,
                "dstl: dstl::on(stream) needs a device range, and a raw pointer means host memory; "
                "wrap a pointer to device memory in dstl::device_ptr");
  constexpr bool has_no_pointer = !launches || !(is_function_pointer<Others> || ...);
  static_assert(has_no_pointer,
                "dstl: a kernel cannot call the host's pointer to a function; wrap the call in a "
                "DSTL_FN lambda");
  constexpr bool is_on_host =
      IsHostCode || any_in<space::host, typename First::iterator, typename Others::iterator...>;
  constexpr bool is_marked = !launches || !is_on_host || !needs_marking<First, Others...>;
  static_assert(is_marked, DSTL_NO_PLAIN_LAMBDA);

  if constexpr (!(check_argument<First, First>() && ... && check_argument<Others, First>())) {
    return false;
  } else {
    using element = typename given_type<First>::type;
    return has_device_range && has_no_pointer && is_marked &&
           (check_operator<on_gpu || !is_host_memory<memory>, typename comparison_of<Others>::type,
                           element, element, typename given_type<Others>::type...>() &&
            ...);
  }
}

template <class Where, bool IsHostCode, class... Arguments>
inline constexpr bool is_well_formed = check_call<Where, IsHostCode, Arguments...>();

}  // namespace dstl::detail

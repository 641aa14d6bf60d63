// Thrust's placeholders, with which an expression such as `2 * _1 + _2` is a function object.
#pragma once

#include <dstl/dispatch/argument.hpp>

namespace dstl::detail::ported {

// An expression is a tree of nodes. Each node's `evaluate` takes all the arguments of the call.

template <std::size_t Position>
struct argument_node {
  template <class... Args>
  DSTL_FN auto& evaluate(Args&... args) const {
    static_assert(sizeof...(Args) > Position,
                  "dstl: this placeholder's number is more than the function has arguments");
    return detail::nth<Position>(args...);
  }
};

template <class T>
struct constant_node {
  T value;

  template <class... Args>
  DSTL_FN const T& evaluate(Args&... /*args*/) const {
    return value;
  }
};

template <class Operator, class A>
struct unary_node {
  A a;

  template <class... Args>
  DSTL_FN decltype(auto) evaluate(Args&... args) const {
    return Operator::evaluate(a, args...);
  }
};

template <class Operator, class A, class B>
struct binary_node {
  A a;
  B b;

  template <class... Args>
  DSTL_FN decltype(auto) evaluate(Args&... args) const {
    return Operator::evaluate(a, b, args...);
  }
};

template <class Node>
struct expression;

template <class T>
concept any_expression = instance_of<T, expression>;

template <class A, class B>
concept either_is_expression = any_expression<A> || any_expression<B>;

/// Returns the tree of an expression, or a node that holds a copy of any other operand.
template <class T>
DSTL_FN constexpr auto node_of(const T& operand) {
  if constexpr (any_expression<T>) {
    return operand.node;
  } else {
    return constant_node<copy_of<T>>{operand};
  }
}

template <class Operator, class A, class B>
DSTL_FN constexpr auto joined(const A& a, const B& b) {
  using node = binary_node<Operator, decltype(ported::node_of(a)), decltype(ported::node_of(b))>;
  return expression<node>{{ported::node_of(a), ported::node_of(b)}};
}

// An operator evaluates its own operands, so that `&&` and `||` can skip the second.
#define DSTL_BINARY_OPERATOR(name, op)                                              \
  struct name {                                                                     \
    template <class A, class B, class... Args>                                      \
    DSTL_FN static decltype(auto) evaluate(const A& a, const B& b, Args&... args) { \
      return a.evaluate(args...) op b.evaluate(args...);                            \
    }                                                                               \
  };

#define DSTL_BINARY_EXPRESSION(name, op)                       \
  DSTL_BINARY_OPERATOR(name, op)                               \
  template <class A, class B>                                  \
    requires either_is_expression<A, B>                        \
  DSTL_FN constexpr auto operator op(const A& a, const B& b) { \
    return ported::joined<name>(a, b);                         \
  }

#define DSTL_UNARY_EXPRESSION(name, before, after, ...)                    \
  struct name {                                                            \
    template <class A, class... Args>                                      \
    DSTL_FN static decltype(auto) evaluate(const A& a, Args&... args) {    \
      return before a.evaluate(args...) after;                             \
    }                                                                      \
  };                                                                       \
  template <class A>                                                       \
  DSTL_FN constexpr expression<unary_node<name, A>> operator before after( \
      const expression<A>& a __VA_OPT__(, ) __VA_ARGS__) {                 \
    return {{a.node}};                                                     \
  }

// A literal such as the 0 in `_1 > 0` is an `int` here, whatever it is compared with.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsign-compare"
// clang-format off
DSTL_BINARY_OPERATOR(assigns, =)
DSTL_BINARY_EXPRESSION(adds, +)
DSTL_BINARY_EXPRESSION(subtracts, -)
DSTL_BINARY_EXPRESSION(multiplies_by, *)
DSTL_BINARY_EXPRESSION(divides_by, /)
DSTL_BINARY_EXPRESSION(takes_remainder, %)
DSTL_BINARY_EXPRESSION(ands_bits, &)
DSTL_BINARY_EXPRESSION(ors_bits, |)
DSTL_BINARY_EXPRESSION(xors_bits, ^)
DSTL_BINARY_EXPRESSION(shifts_left, <<)
DSTL_BINARY_EXPRESSION(shifts_right, >>)
DSTL_BINARY_EXPRESSION(tests_equal, ==)
DSTL_BINARY_EXPRESSION(tests_unequal, !=)
DSTL_BINARY_EXPRESSION(tests_less, <)
DSTL_BINARY_EXPRESSION(tests_greater, >)
DSTL_BINARY_EXPRESSION(tests_at_most, <=)
DSTL_BINARY_EXPRESSION(tests_at_least, >=)
DSTL_BINARY_EXPRESSION(tests_both, &&)
DSTL_BINARY_EXPRESSION(tests_either, ||)
DSTL_BINARY_EXPRESSION(adds_in_place, +=)
DSTL_BINARY_EXPRESSION(subtracts_in_place, -=)
DSTL_BINARY_EXPRESSION(multiplies_in_place, *=)
DSTL_BINARY_EXPRESSION(divides_in_place, /=)
DSTL_BINARY_EXPRESSION(takes_remainder_in_place, %=)
DSTL_BINARY_EXPRESSION(ands_bits_in_place, &=)
DSTL_BINARY_EXPRESSION(ors_bits_in_place, |=)
DSTL_BINARY_EXPRESSION(xors_bits_in_place, ^=)
DSTL_BINARY_EXPRESSION(shifts_left_in_place, <<=)
DSTL_BINARY_EXPRESSION(shifts_right_in_place, >>=)
DSTL_UNARY_EXPRESSION(promotes, +, )
DSTL_UNARY_EXPRESSION(negates, -, )
DSTL_UNARY_EXPRESSION(flips_bits, ~, )
DSTL_UNARY_EXPRESSION(tests_false, !, )
DSTL_UNARY_EXPRESSION(increments, ++, )
DSTL_UNARY_EXPRESSION(decrements, --, )
DSTL_UNARY_EXPRESSION(increments_after, , ++, int)
DSTL_UNARY_EXPRESSION(decrements_after, , --, int)
// clang-format on
#pragma GCC diagnostic pop

#undef DSTL_UNARY_EXPRESSION
#undef DSTL_BINARY_EXPRESSION
#undef DSTL_BINARY_OPERATOR

/// The function object that an expression of placeholders is.
template <class Node>
struct expression {
  Node node;

  template <class... Args>
  DSTL_FN auto operator()(Args&&... args) const {
    return node.evaluate(args...);
  }

  /// Returns an expression that assigns, as in `_1 = _2`.
  template <class B>
  DSTL_FN constexpr auto operator=(const B& b) const {
    return ported::joined<assigns>(*this, b);
  }
};

template <std::size_t Number>
using placeholder = expression<argument_node<Number - 1>>;

}  // namespace dstl::detail::ported

namespace dstl::thrust::placeholders {

DSTL_CONSTANT detail::ported::placeholder<1> _1{};
DSTL_CONSTANT detail::ported::placeholder<2> _2{};
DSTL_CONSTANT detail::ported::placeholder<3> _3{};
DSTL_CONSTANT detail::ported::placeholder<4> _4{};
DSTL_CONSTANT detail::ported::placeholder<5> _5{};
DSTL_CONSTANT detail::ported::placeholder<6> _6{};
DSTL_CONSTANT detail::ported::placeholder<7> _7{};
DSTL_CONSTANT detail::ported::placeholder<8> _8{};
DSTL_CONSTANT detail::ported::placeholder<9> _9{};
DSTL_CONSTANT detail::ported::placeholder<10> _10{};

}  // namespace dstl::thrust::placeholders

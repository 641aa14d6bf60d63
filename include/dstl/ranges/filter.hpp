// `views::filter`, and the versions of the algorithms that read a filter in one pass.
#pragma once

#include <dstl/algorithm/copy.hpp>
#include <dstl/algorithm/count.hpp>
#include <dstl/algorithm/find.hpp>
#include <dstl/algorithm/for_each.hpp>
#include <dstl/algorithm/min_max.hpp>
#include <dstl/algorithm/reduce.hpp>
#include <dstl/algorithm/remove.hpp>
#include <dstl/iterator/transform_output_iterator.hpp>
#include <dstl/iterator/views.hpp>

namespace dstl {
namespace detail {

/// What `guarded` does with an element that the filter rejects: return false, do nothing, or return
/// an empty `maybe`.
enum class if_rejected : unsigned char { is_false, does_nothing, is_absent };

/// Calls `then(element)` only if `keeps(element)` is true. `Otherwise` decides the result for the
/// other elements.
template <if_rejected Otherwise, class Keeps, class Then>
struct guarded {
  using is_made_of_parts = void;
  mutable Keeps keeps;
  mutable Then then;

  DSTL_EITHER_SIDE
  template <class Element>
  DSTL_FN auto operator()(Element&& element) const {
    if constexpr (Otherwise == if_rejected::is_false) {
      return keeps(element) && static_cast<bool>(then(element));
    } else if constexpr (Otherwise == if_rejected::does_nothing) {
      if (keeps(element)) then(element);
    } else {
      using result = maybe<referred_t<std::remove_cvref_t<decltype(then(element))>>>;
      return keeps(element) ? result{{then(element)}, true} : result{};
    }
  }
  DSTL_EITHER_SIDE
  template <class Adapt>
  DSTL_FN auto with_parts() const {
    return guarded<Otherwise, decltype(Adapt::of(keeps)), decltype(Adapt::of(then))>{
        Adapt::of(keeps), Adapt::of(then)};
  }
};

/// The result of `views::filter`. It stands for `shown(x)` for each element `x` of `base` that
/// `keeps` accepts. `shown` holds the transformations that follow the filter in a pipeline.
template <class I, class Keeps, class Shown = std::identity>
struct filtered {
  using predicate_of_filter = Keeps;
  subrange<I> base;
  Keeps keeps;
  Shown shown{};

  /// Returns the range of `shown(x)` for every element, whether or not it is kept. A search of the
  /// filter returns an iterator into this range.
  DSTL_EITHER_SIDE
  [[nodiscard]] DSTL_FN auto unfiltered() const {
    if constexpr (is_identity<Shown>) {
      return base;
    } else {
      return transform_adaptor::apply(base, shown);
    }
  }
  /// Returns the iterator that a search returns when no element is kept.
  [[nodiscard]] DSTL_FN auto end() const { return unfiltered().end(); }

  /// Returns a function that can be called on any element `x` of `base`, and calls `f(shown(x))`
  /// only if `x` is kept.
  DSTL_EITHER_SIDE
  template <if_rejected Otherwise, class F>
  [[nodiscard]] DSTL_FN auto guarding(const F& f) const {
    return guarded<Otherwise, Keeps, decltype(after_shown(f))>{keeps, after_shown(f)};
  }
  /// Returns this filter with `f` applied after `shown`.
  DSTL_EITHER_SIDE
  template <class F>
  [[nodiscard]] DSTL_FN auto transformed(const F& f) const {
    return filtered<I, Keeps, decltype(after_shown(f))>{base, keeps, after_shown(f)};
  }

 private:
  DSTL_EITHER_SIDE
  template <class F>
  [[nodiscard]] DSTL_FN auto after_shown(const F& f) const {
    return detail::through(twin_of<F>(device_twin<F>::of(f)), shown);
  }
};

struct filter_adaptor {
  static constexpr bool takes_filters = true;

  DSTL_EITHER_SIDE
  template <class R, class Predicate>
  DSTL_FN static auto apply(R& range, const Predicate& keeps) {
    if constexpr (is_filter<R>) {
      auto both = range.template guarding<if_rejected::is_false>(keeps);
      return filtered<decltype(range.base.begin()), decltype(both), decltype(range.shown)>{
          range.base, both, range.shown};
    } else {
      return filtered<iterator_of<R>, callable_for<twin_of<Predicate>>>{
          {begin_of(range), end_of(range)}, {device_twin<Predicate>::of(keeps)}};
    }
  }
};

/// Copies `shown(x)` for each element `x` that `keeps` accepts.
struct copy_shown_definition
    : extension<selecting<
          signature<takes::input, takes::shorter_output, takes::unary, takes::function>>> {
  DSTL_BODY static auto run(auto executor, sequence auto& in, sequence auto& out, auto keeps,
                            auto shown) {
    const keep_if<decltype(keeps)> keep{keeps};
    const index room = room_for_kept(executor, in.size(), in.begin(), keep, out);
    const transform_output_iterator to(out.open(room), shown);
    return out.close(compact_within(executor, in.size(), in.begin(), to, keep, room));
  }
};

/// Wraps a reduction so that it skips the elements that `keeps` rejects.
template <class Reduction, class Keeps>
struct reduction_of_kept : Reduction {
  using wrapped_function = std::conditional_t<takes_values<Reduction>, Keeps, Reduction>;
  Keeps keeps;

  template <class Element>
  DSTL_FN void add(state_of<Reduction>& total, index position, Element&& element) {
    if (keeps(element)) Reduction::add(total, position, element);
  }
};

/// Reduces `shown(x)` over the elements `x` that `keeps` accepts.
struct reduce_shown_definition
    : extension<
          signature<takes::input, takes::unary, takes::function, takes::initial, takes::sum>> {
  DSTL_EITHER_SIDE
  template <class In, class Keeps, class Shown>
  DSTL_FN static auto run(auto executor, In& in, Keeps keeps, Shown shown, const auto& given,
                          auto op) {
    auto initial = initial_or<transformed_t<Shown, const element_of<In>*>>(given);
    if (in.size() == 0) return initial;
    auto all = detail::reduction_of<decltype(in.begin())>(initial, op, shown);
    return detail::convert<decltype(initial)>(
        detail::reduce(executor, in.size(), reduction_of_kept<decltype(all), Keeps>{all, keeps},
                       in.begin())
            .held.value);
  }
};

/// Compares two elements of a filter. An element that is not kept is neither less nor greater than
/// any other.
template <class Less>
struct if_both_present {
  using is_made_of_parts = void;
  using wrapped_function = Less;
  mutable Less less;

  DSTL_EITHER_SIDE
  template <class T>
  DSTL_FN bool operator()(const maybe<T>& a, const maybe<T>& b) const {
    return a.present && b.present && less(a.held.value, b.held.value);
  }
  DSTL_EITHER_SIDE
  template <class Adapt>
  DSTL_FN auto with_parts() const {
    return if_both_present<decltype(Adapt::of(less))>{Adapt::of(less)};
  }
};

inline namespace DSTL_PER_COMPILER {

template <>
struct on_filter<copy_definition> {
  DSTL_BODY static auto run(auto where, const auto& filter, auto&& out) {
    if constexpr (is_identity<decltype(filter.shown)>) {
      return algorithm<copy_if_definition>{}(where, filter.base, out, filter.keeps);
    } else {
      return algorithm<copy_shown_definition>{}(where, filter.base, out, filter.keeps,
                                                filter.shown);
    }
  }
};

template <>
struct on_filter<reduce_definition> {
  DSTL_BODY static auto run(auto where, const auto& filter, const auto&... initial_and_op) {
    return algorithm<reduce_shown_definition>{}(where, filter.base, filter.keeps, filter.shown,
                                                initial_and_op...);
  }
};

template <>
struct on_filter<count_if_definition> {
  DSTL_BODY static index run(auto where, const auto& filter, const auto& matches) {
    return algorithm<count_if_definition>{}(
        where, filter.base, filter.template guarding<if_rejected::is_false>(matches));
  }
};

template <>
struct on_filter<count_definition> {
  DSTL_BODY static index run(auto where, const auto& filter) {
    return algorithm<count_if_definition>{}(where, filter.base, filter.keeps);
  }
  DSTL_BODY static index run(auto where, const auto& filter, const auto& value) {
    return on_filter<count_if_definition>::run(where, filter, detail::equal_to_value(value));
  }
};

template <>
struct on_filter<for_each_definition> {
  DSTL_BODY static void run(auto where, const auto& filter, const auto& f) {
    algorithm<for_each_definition>{}(where, filter.base,
                                     filter.template guarding<if_rejected::does_nothing>(f));
  }
};

/// `min_element` and `max_element` of a filter. The search starts from the first element that is
/// kept, like a sequential loop, so a rejected element can never win.
template <class Definition>
  requires std::same_as<Definition, min_element_definition> ||
           std::same_as<Definition, max_element_definition>
struct on_filter<Definition> {
  DSTL_EITHER_SIDE
  template <class Less = std::less<>>
  DSTL_FN static auto run(auto where, const auto& filter, const Less& less = {}) {
    const auto first = algorithm<find_if_definition>{}(where, filter.base, filter.keeps);
    const auto rest =
        detail::counted(dstl::make_transform_iterator(
                            first, filter.template guarding<if_rejected::is_absent>(identity{})),
                        filter.base.end() - first);
    const auto found = algorithm<Definition>{}(where, rest, if_both_present<Less>{less});
    return filter.unfiltered().begin() + (found.base() - filter.base.begin());
  }
};

}  // namespace DSTL_PER_COMPILER
}  // namespace detail

namespace views {

/// `range | filter(predicate)`
///
/// Selects the elements for which `predicate` is true. The result is not a range, because the
/// selected elements have no positions until they are stored. These algorithms can read it, in one
/// pass: `copy`, `reduce`, `count`, `count_if`, `for_each`, `min_element`, `max_element`, `to_host`
/// and `to`. In a pipeline, it may be followed by `filter`, `transform`, `elements` and `member`.
///
/// @snippet doc/ranges.cu filter
DSTL_CONSTANT detail::pipe<detail::filter_adaptor> filter{};

}  // namespace views
}  // namespace dstl

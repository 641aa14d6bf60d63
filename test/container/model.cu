// Vectors with their proxies, inserters, host copies and views, beside a `std::vector`.
#include <optional>
#include <span>

#include <dstl/algorithm/copy.hpp>
#include <dstl/algorithm/fill.hpp>
#include <dstl/algorithm/rotate.hpp>
#include <dstl/iterator.hpp>
#include <dstl/select.hpp>

#include "support/model.hpp"
#include "support/reusing_allocator.hpp"

namespace test {

BOOST_AUTO_TEST_SUITE(vector_model)

struct add_to_each {
  dstl::view<int> all;
  int amount;
  DSTL_FN void operator()(index i) const { all[i] += amount; }
};

template <class Vector>
struct vector_world : modelled {
  using modelled::modelled;

  /// A host copy with a name, and the elements that it stands for.
  struct named_copy {
    decltype(dstl::host_access(std::declval<Vector&>())) elements;
    explicit named_copy(Vector& v) : elements(dstl::host_access(v)) {}
    ~named_copy() {}  // NOLINT(modernize-use-equals-default): `optional` wants it `noexcept`.
  };
  struct named_proxy {
    dstl::device_reference<int> proxy;
    std::size_t position;
    int first_value;
    bool is_in_place = true;
  };

  Vector v;
  std::vector<int> model;
  queued work{};
  std::optional<dstl::back_insert_iterator<Vector>> inserter;
  std::optional<named_copy> copy;
  std::size_t copied = 0;  ///< So many of its elements have not been erased since.
  std::optional<named_proxy> named;

  /// Applies a change to both. If that moves the elements, references to them end, as in `std::`.
  void change_both(auto change) {
    const std::size_t capacity = v.capacity();
    change(v);
    change(model);
    if (v.capacity() != capacity) note_new_memory();
    copied = std::min(copied, model.size());
  }
  void note_new_memory() {
    copy.reset();
    if (named) named->is_in_place = false;
  }
  /// A position, after making sure that there is one.
  std::size_t any_position() {
    finish(work);
    if (model.empty()) push_back();
    return below(model.size());
  }

  void push_back() {
    finish(work);
    change_both([x = any_value()](auto& to) { to.push_back(x); });
  }
  void insert() {
    finish(work);
    const int at = below(model.size() + 1);
    change_both([&, more = some_values(20)](auto& to) {
      to.insert(to.begin() + at, more.begin(), more.end());
    });
  }
  void erase() {
    change_both([at = any_position()](auto& from) { from.erase(from.begin() + at); });
  }
  void resize() {
    finish(work);
    change_both([n = below(40), x = any_value()](auto& r) { r.resize(n, x); });
  }
  /// It does not wait for the streams.
  void reallocate() {
    v.reserve(v.capacity() + 1 + below(8));
    note_new_memory();
  }
  void move_away_and_back() {
    Vector other = std::move(v);
    expect(other.size() == model.size(), "the size after a move");
    swap(v, other);
  }
  void replace_with_a_copy() {
    finish(work);
    v = Vector(v);
    note_new_memory();
  }

  void write_element() {
    change_both([i = any_position(), x = any_value()](auto& r) { r[i] += x; });
  }
  void swap_elements() {
    const std::size_t i = any_position();
    change_both([i, j = any_position()](auto& r) { std::ranges::swap(r[i], r[j]); });
  }
  void name_a_proxy() {
    const std::size_t i = any_position();
    named.emplace(named_proxy{v[i], i, model[i]});
  }
  /// It gives the value that a copy and a reference agree on, and throws if they do not.
  void read_the_proxy() {
    finish(work);
    if (!named || (named->is_in_place && named->position >= model.size())) return;
    const bool has_changed = named->is_in_place && model[named->position] != named->first_value;
    try {
      expect(named->proxy == named->first_value && !has_changed, "a named proxy");
    } catch (const std::logic_error&) {
      expect(has_changed, "a proxy's refusal");
    }
  }

  void append_through_the_inserter() {
    finish(work);
    auto& out = inserter ? *inserter : inserter.emplace(v);
    const std::size_t capacity = v.capacity();
    for (const int x : some_values(6)) {
      *out++ = x;
      model.push_back(x);
    }
    if (v.capacity() != capacity) note_new_memory();
  }
  void end_the_inserter() { inserter.reset(); }
  void append_by_algorithm() {
    finish(work);
    change_both([more = some_values(6)](auto& to) { dstl::copy(more, std::back_inserter(to)); });
  }

  void name_a_host_copy() {
    finish(work);
    copy.emplace(v);
    copied = model.size();
  }
  void use_the_host_copy() {
    const std::size_t i = any_position();
    if (!copy || i >= copied) return;
    const auto& elements = copy->elements;
    expect(elements[i] == model[i], "a host copy");
    elements[i] = model[i] = any_value();
  }
  void end_the_host_copy() { copy.reset(); }
  void loop_over_a_part() {
    const std::size_t from = any_position();
    for (int& x : dstl::host_access(v.subspan(from))) x /= 2;
    for (int& x : std::span(model).subspan(from)) x /= 2;
  }
  void loop_over_a_selection() {
    const std::size_t i = any_position();
    const std::vector positions{i, any_position(), i};
    dstl::host_access(dstl::select(v, positions))[0] += 1;
    model[i] += 1;
  }

  void reverse() {
    finish(work);
    change_both([](auto& r) { dstl::reverse(r); });
  }
  void queue_a_kernel_on_a_view() {
    const int amount = any_value();
    const auto where = on_next(work);
    dstl::for_each_index(where, std::ssize(v), add_to_each{v.view(), amount});
    for (int& x : model) x += amount;
  }
  void queue_a_copy_of_a_temporary() {
    const std::vector<int> values = some_values(std::min(3, static_cast<int>(model.size())));
    dstl::copy(on_next(work), Vector(values), v);
    std::ranges::copy(values, model.begin());
  }
  void queue_a_fill_of_a_temporary() {
    queued other{};
    Vector doomed(3);
    dstl::fill(on_either(other), doomed, -1);
  }

  void compare() {
    finish(work);
    expect(v.size() == model.size() && dstl::to_host(v) == model, "the vector");
  }
};

using vectors = boost::mpl::list<dstl::vector<int>, dstl::vector<int, dstl::pool_allocator<int>>,
                                 dstl::vector<int, reusing_allocator<int>>>;

BOOST_AUTO_TEST_CASE_TEMPLATE(a_vector_and_its_helpers, Vector, vectors) {
  using world = vector_world<Vector>;
  follow_model<world>({MODEL_STEP(push_back),
                       MODEL_STEP(insert),
                       MODEL_STEP(erase),
                       MODEL_STEP(resize),
                       MODEL_STEP(reallocate),
                       MODEL_STEP(move_away_and_back),
                       MODEL_STEP(replace_with_a_copy),
                       MODEL_STEP(write_element),
                       MODEL_STEP(swap_elements),
                       MODEL_STEP(name_a_proxy),
                       MODEL_STEP(read_the_proxy),
                       MODEL_STEP(append_through_the_inserter),
                       MODEL_STEP(end_the_inserter),
                       MODEL_STEP(append_by_algorithm),
                       MODEL_STEP(name_a_host_copy),
                       MODEL_STEP(use_the_host_copy),
                       MODEL_STEP(use_the_host_copy),
                       MODEL_STEP(end_the_host_copy),
                       MODEL_STEP(loop_over_a_part),
                       MODEL_STEP(loop_over_a_selection),
                       MODEL_STEP(reverse),
                       MODEL_STEP(queue_a_kernel_on_a_view),
                       MODEL_STEP(queue_a_copy_of_a_temporary),
                       MODEL_STEP(queue_a_fill_of_a_temporary),
                       MODEL_STEP(compare)});
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace test

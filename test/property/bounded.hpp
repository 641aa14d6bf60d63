// Records a call on bounded vectors once, replays it on inputs of many sizes, and compares every
// vector with what `std::` leaves in a model.
#pragma once

#include <optional>

#include <dstl/bounded_vector.hpp>
#include <dstl/graph.hpp>

#include "property/harness.hpp"

namespace test::bounded {

/// What the vectors hold past their sizes. No input has it, and no function may see it.
inline constexpr int junk = -77;

template <template <class...> class Vector, class T>
struct vectors {
  /// `b` is as long as `a`, and `c` is shorter. `places` is a permutation of the positions of `a`.
  Vector<T> a, b, c, out, more;
  Vector<long> places, numbers;
};
template <class T>
using model = vectors<std::vector, T>;

/// The functions that the calls take. They raise a flag in pinned memory if they see junk.
struct functions {
  int* saw_junk;

  DSTL_FN int see(auto x) const {
    if (x == junk) *saw_junk = 1;
    return static_cast<int>(x);
  }
};
struct odd : functions {
  DSTL_FN bool operator()(auto x) const { return see(x) % 2 != 0; }
};
struct tripled : functions {
  DSTL_FN auto operator()(auto x) const { return static_cast<decltype(x)>(3 * see(x)); }
};
struct tens_less : functions {
  DSTL_FN bool operator()(auto x, auto y) const { return see(x) / 10 < see(y) / 10; }
};
struct tens_equal : functions {
  DSTL_FN bool operator()(auto x, auto y) const { return see(x) / 10 == see(y) / 10; }
};
struct later : functions {
  DSTL_FN auto operator()(auto x, auto y) const { return see(x) > see(y) ? x : y; }
};

inline functions watchful() {
  static std::vector<int, dstl::pinned_allocator<int>> flag(1);
  return {flag.data()};
}

enum class input : bool { any, sorted };
enum class kind : bool { recorded, reads_size };

/// A length with more tiles than there are blocks, so that blocks loop.
inline index longest() { return dstl::is_simulator ? 100'000 : many(); }

template <class T>
class property {
 public:
  using on_device = vectors<dstl::bounded_vector, T>;
  using call = void (*)(const dstl::on_stream&, on_device&);

  static void check(kind how, input shape, call actual, void (*expected)(model<T>&)) {
    // A call that reads the size first is an ordinary call from there on.
    const index room = how == kind::recorded ? longest() : 4097;
    const auto make = [&]<class Element>(Element /*type*/, index copies = 1) {
      return dstl::bounded_vector<Element>(static_cast<std::size_t>(copies * room));
    };
    on_device v{make(T{}), make(T{}), make(T{}), make(T{}, 2), make(T{}, 2), make(0L), make(0L)};
    const auto queue = [&](const dstl::stream& s) { actual(dstl::on(s), v); };
    const dstl::stream stream;
    std::optional<dstl::graph> graph;
    if (how == kind::recorded) {
      graph.emplace(queue);
    } else {
      BOOST_CHECK_EXCEPTION(dstl::graph{queue}, dstl::cuda_error, mentions("would have to wait"));
    }

    const auto seed =
        static_cast<unsigned>(number_in("DSTL_TEST_SEED", number_in("DSTL_SIMULATOR_SEED", 1)));
    std::vector<index> lengths{33, 0, room, 1, 4097, std::min<index>(room * 7 / 10, 200'000), 2};
    std::mt19937 engine(seed);
    for (int round = number_in("DSTL_TEST_ROUNDS", 0); round > 0; --round)
      lengths.push_back(static_cast<index>(engine() % (2U << engine() % 19)) % room);
    for (const index n : lengths) {
      model<T> right = drawn(n, shape, seed);
      for_each_vector(v, right, [](auto& vector, const auto& values, const char* /*name*/) {
        // Filling all of a long vector would take the simulator long.
        std::vector all(std::min(vector.capacity(), values.size() + 5000),
                        static_cast<std::decay_t<decltype(values[0])>>(junk));
        dstl::copy(all, vector);
        dstl::copy(values, vector);
      });
      graph ? graph->launch() : queue(stream);
      expected(right);
      for_each_vector(v, right, [&](auto& vector, const auto& values, const char* name) {
        BOOST_TEST_REQUIRE(holds(vector, values),
                           name << " is wrong for " << n << " elements, seed " << seed);
      });
      BOOST_TEST_REQUIRE(std::exchange(*watchful().saw_junk, 0) == 0, "junk was seen for " << n);
    }
  }

 private:
  static model<T> drawn(index n, input shape, unsigned seed) {
    const int limit = n % 2 == 0 ? 100 : 3000;
    model<T> m{random_values<T>(n, limit, seed),
               random_values<T>(n, limit, seed + 1),
               random_values<T>(n / 3, limit, seed + 2),
               {T(5)},
               {},
               std::vector<long>(n),
               {5}};
    std::iota(m.places.begin(), m.places.end(), 0);
    std::shuffle(m.places.begin(), m.places.end(), std::mt19937(seed));
    if (shape == input::sorted) {
      std::sort(m.a.begin(), m.a.end());
      std::sort(m.c.begin(), m.c.end());
    }
    return m;
  }

  static void for_each_vector(on_device& v, const model<T>& m, auto visit) {
    visit(v.a, m.a, "a");
    visit(v.b, m.b, "b");
    visit(v.c, m.c, "c");
    visit(v.out, m.out, "out");
    visit(v.more, m.more, "more");
    visit(v.places, m.places, "places");
    visit(v.numbers, m.numbers, "numbers");
  }
};

/// Returns an iterator that replaces a vector's contents.
auto into(auto& vector) {
  vector.clear();
  return std::back_inserter(vector);
}

}  // namespace test::bounded

/// A test that the statement `actual`, on the vectors `v` and the executor `on`, does what the last
/// argument does on the model `m`.
#define BOUNDED_PROPERTY(how, name, T, shape, actual, ...)                      \
  void name##_on_device(const dstl::on_stream& on, property<T>::on_device& v) { \
    UNWRAPPED actual;                                                           \
  }                                                                             \
  BOOST_AUTO_TEST_CASE(bounded_##name##_is_as_std) {                            \
    property<T>::check(kind::how, input::shape, name##_on_device,               \
                       [](model<T>& m) { __VA_ARGS__; });                       \
  }
#define RECORDED(...) BOUNDED_PROPERTY(recorded, __VA_ARGS__)
#define READS_SIZE(...) BOUNDED_PROPERTY(reads_size, __VA_ARGS__)

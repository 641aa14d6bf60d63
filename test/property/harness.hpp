// Runs a call on every executor, and compares its result and all the memory around it with
// `std::`'s.
//
// Each property is compiled for one of thirteen element types, which its name picks, and
// DSTL_TEST_ROTATION moves on to the next. In the environment, DSTL_TEST_SEED picks the input, and
// DSTL_TEST_ROUNDS asks for that many more inputs at random sizes.
#pragma once

#include <array>

#include <boost/core/demangle.hpp>

#include "property/routes.hpp"

#ifndef DSTL_TEST_ROTATION
#define DSTL_TEST_ROTATION 0
#endif

namespace test {

/// The longest range worth giving to so many threads. In the simulator, each barrier costs a switch
/// for every thread.
inline index largest_for(index threads) {
  if (dstl::is_simulator) return threads > 256 ? 33 : threads > 32 ? 1024 : 257;
  return is_small_run() ? 257 : threads < 256 ? 4097 : 70001;
}

/// The first rotation has every executor in a kernel, and the others take turns.
template <class Call, class Types, layout Layout, std::size_t Turn>
void add_routes(std::vector<route<Types>>& routes) {
  constexpr bool has_all = DSTL_TEST_ROTATION == 0;
  routes.push_back({"device", run_from_host<Call, Types, Layout>, {}, PTRDIFF_MAX, true});
  if constexpr (has_all || Turn == 0)
    routes.push_back({"thread", run_in_kernel<Call, Types, Layout>, {}, 1024, false});
#ifdef DSTL_HAS_KERNELS
  if constexpr (has_all || Turn == 1) {
    // A kernel with no launch bounds has room for 512 threads, or in debug code for 256.
    constexpr unsigned layers = is_device_debug ? 2 : 4;
    for (const block_extents block : {block_extents{}, {11, 3}, {256}, {16, 8, layers}}) {
      routes.push_back({"block",
                        run_in_kernel<Call, Types, Layout, std::decay_t<decltype(dstl::block)>>,
                        block, largest_for(index{block.x} * block.y * block.z), false});
    }
  }
  if constexpr (Layout == layout::dense && (has_all || Turn == 2)) {
    for (const unsigned lanes : {32, 7})
      routes.push_back({"warp",
                        run_in_kernel<Call, Types, Layout, std::decay_t<decltype(dstl::warp)>>,
                        {lanes},
                        largest_for(lanes),
                        false});
  }
#endif
}

/// A team of known size. The properties take turns with the sizes, and a rotation moves each on.
template <class Call, class Types, std::size_t Turn>
void add_sized_route([[maybe_unused]] std::vector<route<Types>>& routes) {
#ifdef DSTL_HAS_KERNELS
  constexpr block_extents block =
      std::array<block_extents, 5>{{{16, 6}, {11, 3}, {8}, {1}, {32}}}[Turn];
  constexpr int threads = block.x * block.y;
  if constexpr (threads == 8 || threads == 32) {
    routes.push_back({"warp_of",
                      run_in_kernel<Call, Types, layout::dense, dstl::warp_of_t<threads>>, block,
                      largest_for(threads), false});
  } else {
    routes.push_back({"block_of",
                      run_in_kernel<Call, Types, layout::dense, dstl::block_of_t<threads>>, block,
                      largest_for(threads), false});
  }
#endif
}

/// A property with its call erased, so that this part is compiled once for each type.
template <class Types>
struct property {
  using host_ranges = typename trial<Types>::host_ranges;

  values drawn_from;
  index largest;
  bool only_writes_out;
  void (*prepare)(const host_ranges&);
  void (*settle)(const host_ranges&, outcome);
  outcome (*expected)(const host_ranges&);
  std::vector<route<Types>> routes;

  /// The first failure on one input, or nothing.
  [[nodiscard]] std::string failure(int seed, index n, bool overlaps) const {
    trial<Types> t(seed, n, drawn_from, overlaps);
    prepare(t.ranges_in(t.start));
    // To read first, `std::` gets its input from a copy that follows the arena.
    memory_image<Types> right = t.start;
    if (overlaps) right.in.insert(right.in.end(), t.start.in.begin(), t.start.in.end());
    host_ranges r(right.in.data() + (overlaps ? t.size() : 0), right.out_data(), t.at);
    r.arena = right.in.data();
    right.result = expected(r);
    right.in.resize(t.size(), t.at.value);
    settle(t.ranges_in(right), right.result);

    for (const route<Types>& way : routes) {
      if (n > way.largest || (overlaps && !way.takes_overlap)) continue;
      std::string found;
      try {
        memory_image<Types> actual = way.run(t, way.block);
        if (actual.result == right.result) settle(t.ranges_in(actual), actual.result);
        found = t.difference(actual, right);
      } catch (const std::exception& error) {
        found = error.what();
      }
      if (found.empty()) continue;
      return found + "\n  on " + way.name + " of " + std::to_string(way.block.x) + ", with " +
             boost::core::demangle(typeid(Types).name()) + "\n  seed " + std::to_string(seed) +
             ", " + t.description();
    }
    return {};
  }

  void check(std::size_t sample) const {
    const int seed = number_in("DSTL_TEST_SEED", number_in("DSTL_SIMULATOR_SEED", 1));
    std::vector<std::pair<int, index>> inputs;
    auto turn = static_cast<std::size_t>(seed) + sample;
    for (const index n : sizes) {
      // Two of the simulator's seeds share the larger sizes between them.
      if (dstl::is_simulator && n > 3 && ++turn % 2 == 0) continue;
      if (!is_small_run() || n <= 1 || n == 33 || n == 257 || n == 70001)
        inputs.emplace_back(seed, n);
    }
    std::mt19937 engine(seed);
    for (int round = number_in("DSTL_TEST_ROUNDS", 0); round > 0; --round)
      inputs.emplace_back(seed + round, engine() % (2U << engine() % 16));

    for (const auto& [each_seed, n] : inputs) {
      for (const bool overlaps : {false, true}) {
        if (n > largest || (overlaps && !(only_writes_out && trial<Types>::has_one_type))) continue;
        std::string found = failure(each_seed, n, overlaps);
        for (index shorter = n / 2; !found.empty() && shorter > 0; shorter /= 2) {
          const std::string smaller = failure(each_seed, shorter, overlaps);
          if (!smaller.empty()) found = smaller;
        }
        BOOST_TEST_REQUIRE(found.empty(), found);
      }
    }
  }
};

constexpr std::size_t sample_for(std::string_view name) {
  std::size_t sum = 0;
  for (const char letter : name) sum = (sum * 31 + static_cast<std::size_t>(letter)) % 1009;
  return sum + DSTL_TEST_ROTATION;
}

enum class layouts : bool { dense, all };

/// Checks that `Actual::run(ranges, executor...)` does what `Expected::run(ranges)` does.
template <class Expected, class Actual, class How, std::size_t Sample,
          layouts Layouts = layouts::dense>
void check_property() {
  using drawn = sampled_types<Sample>;
  constexpr bool narrows = sizeof(typename drawn::out) < sizeof(typename drawn::in);
  using types = sampled_types<How::is_for_ints || (How::reads_out && narrows) ? 0 : Sample>;
  using host_ranges = typename trial<types>::host_ranges;
  property<types> p{
      How::drawn_from,
      half_precision<typename types::in> && How::drawn_from == values::exact ? 255 : How::largest,
      How::only_writes_out,
      [](const host_ranges& r) { How::prepare(r); },
      [](const host_ranges& r, outcome result) { How::settle(r, result); },
      [](const host_ranges& r) { return outcome_of<Expected>(r); },
      {{"host", run_on_host<Actual, types>, {}, PTRDIFF_MAX, true},
       {"a busy stream", run_on_busy_stream<Actual, types>, {}, PTRDIFF_MAX, true},
       {"a device short of memory", run_short_of_memory<Actual, types>, {}, 257, false}}};
  add_routes<Actual, types, layout::dense, Sample % 3>(p.routes);
  add_sized_route<Actual, types, Sample % 5>(p.routes);
  if constexpr (dstl::is_host_backend)
    p.routes.push_back(
        {"dstl::host",
         run_from_host<Actual, types, layout::dense, std::decay_t<decltype(dstl::host)>>,
         {},
         PTRDIFF_MAX,
         true});
  if constexpr (Layouts == layouts::all && (DSTL_TEST_ROTATION == 0 || Sample % 4 == 0))
    add_routes<Actual, types, layout::pitched, Sample % 3>(p.routes);
  if constexpr (Layouts == layouts::all && (DSTL_TEST_ROTATION == 0 || Sample % 4 == 2))
    add_routes<Actual, types, layout::strided, Sample % 3>(p.routes);
  p.check(Sample);
}

}  // namespace test

/// The head of `Actual::run`.
#define RUN_ON_ANY_EXECUTOR(result)          \
  DSTL_EITHER_SIDE                           \
  template <class Ranges, class... Executor> \
  DSTL_FN static result run(const Ranges& r, Executor... executor)

#define UNWRAPPED(...) __VA_ARGS__

/// `std::` also gets the arguments in the parentheses `more`.
#define DEFINE_PROPERTY(name, which, how, more, algorithm, ...)                           \
  struct name##_by_std {                                                                  \
    static auto run(const auto& r) { return std::algorithm(__VA_ARGS__ UNWRAPPED more); } \
  };                                                                                      \
  struct name##_by_dstl {                                                                 \
    RUN_ON_ANY_EXECUTOR(auto) { return dstl::algorithm(executor..., __VA_ARGS__); }       \
  };                                                                                      \
  BOOST_AUTO_TEST_CASE(name##_is_as_std) {                                                \
    check_property<name##_by_std, name##_by_dstl, how, sample_for(#name), which>();       \
  }

/// A test that `dstl::algorithm(arguments...)` does what `std::`'s does. They name a `ranges` as
/// `r`.
#define AS_STD(algorithm, how, ...) \
  DEFINE_PROPERTY(algorithm, layouts::dense, how, (), algorithm, __VA_ARGS__)
/// The same, for a second call of one algorithm.
#define ALSO_AS_STD(name, algorithm, how, ...) \
  DEFINE_PROPERTY(name, layouts::dense, how, (), algorithm, __VA_ARGS__)
/// The same, over pitched and strided ranges too.
#define AS_STD_ON_ALL_LAYOUTS(algorithm, how, ...) \
  DEFINE_PROPERTY(algorithm, layouts::all, how, (), algorithm, __VA_ARGS__)
/// For a call in the default order, which `std::` is told puts NaNs at the ends.
#define AS_STD_WITH_NANS(algorithm, which, how, ...) \
  DEFINE_PROPERTY(algorithm, layouts::which, how, (, nans_at_ends{}), algorithm, __VA_ARGS__)

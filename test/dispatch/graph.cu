#include <optional>
#include <set>
#include <thread>

#include <dstl/algorithm.hpp>
#include <dstl/bounded_vector.hpp>
#include <dstl/graph.hpp>
#include <dstl/numeric.hpp>
#include <dstl/random.hpp>
#include <dstl/segmented.hpp>
#include <dstl/select.hpp>
#include <dstl/unordered_set.hpp>

#include "support/common.hpp"

namespace test::graphs {

using dstl::on;
using stream = const dstl::stream&;
using ints = dstl::bounded_vector<int>;

struct plus_one {
  DSTL_FN int operator()(int x) const { return x + 1; }
};
struct minus_one {
  DSTL_FN int operator()(int x) const { return x - 1; }
};
struct push_one {
  dstl::bounded_view<int> out;
  DSTL_FN void operator()(index /*one*/) const { out.push_back(1); }
};

BOOST_AUTO_TEST_CASE(a_graph_runs_nothing_until_it_is_launched) {
  dstl::vector<int> v{3, 1, 2, 0};
  dstl::matrix<int> m{{4, 3}, {2, 1}};
  std::vector<int, dstl::pinned_allocator<int>> pinned(4);
  int calls = 0;
  const dstl::graph work([&](stream s) {
    ++calls;
    dstl::transform(on(s), v, v, plus_one{});
    dstl::nth_element(on(s), v, v.begin() + 1);
    dstl::stable_sort(on(s), v);
    dstl::reverse(on(s), v);
    dstl::copy(on(s), v, pinned);
    dstl::segmented::sort(on(s), m.rows());
    dstl::segmented::inclusive_scan(on(s), m.rows(), m);
  });
  BOOST_TEST(holds(v, {3, 1, 2, 0}));
  BOOST_TEST(holds(m, {4, 3, 2, 1}));
  work.launch();
  BOOST_TEST(holds(m, {3, 7, 1, 3}));
  dstl::graph(work).launch();
  BOOST_TEST(holds(pinned, {5, 4, 3, 2}));
  BOOST_TEST(calls == 1);
}

BOOST_AUTO_TEST_CASE(a_graph_works_again_after_an_output_was_too_small) {
  dstl::vector<int> in(1000, 1);
  ints kept(999);
  dstl::vector<int> total(1);
  const dstl::graph work([&](stream s) {
    dstl::copy_if(on(s), in, kept, is_odd{});
    dstl::sort(on(s), kept);
    dstl::reduce_into(on(s), kept, total);
  });
  const dstl::stream queue;
  work.launch(on(queue));
  BOOST_CHECK_EXCEPTION(queue.synchronize(), std::length_error, mentions("needs 1000"));
  std::thread([&] { BOOST_CHECK_THROW(work.launch(), std::length_error); }).join();
  in[7] = 2;
  work.launch();
  BOOST_TEST(total[0] == 999);
}

BOOST_AUTO_TEST_CASE(a_graph_keeps_the_check_of_indices) {
  const dstl::vector<int> in{10, 20, 30};
  dstl::vector<int> indices{2, 3};
  dstl::vector<int> gathered(2);
  dstl::vector<int> scattered(3);
  const dstl::graph work([&](stream s) {
    dstl::gather(on(s), indices, in, gathered);
    dstl::scatter(on(s), gathered, indices, scattered);
  });
  BOOST_CHECK_EXCEPTION(work.launch(), std::out_of_range,
                        mentions("index 3 is out of range for extent 3"));
  BOOST_TEST(holds(gathered, {0, 0}));
  indices[1] = 0;
  work.launch();
  BOOST_TEST(holds(scattered, {10, 0, 30}));
}

BOOST_AUTO_TEST_CASE(a_graph_refuses_what_it_cannot_record) {
  dstl::vector<int> v{3, 1, 2};
  ints kept(3);
  const dstl::stream other;
  const auto refuses = [](const char* words, auto f) {
    BOOST_CHECK_EXCEPTION(dstl::graph{f}, dstl::cuda_error, mentions(words));
  };
  refuses("record reduce, because the host would have to wait",
          [&](stream s) { dstl::reduce(on(s), v); });
  refuses("bounded_vector", [&](stream s) { dstl::copy_if(on(s), v, v, is_odd{}); });
  refuses("record sort, because it is not on the stream", [&](stream /*s*/) { dstl::sort(v); });
  refuses("not on the stream", [&](stream /*s*/) { dstl::fill(on(other), v, 0); });
  refuses("wait", [&](stream /*s*/) { static_cast<void>(kept.size()); });
  refuses("wait", [&](stream /*s*/) { v[0] = 9; });
  refuses("Create", [&](stream /*s*/) { dstl::vector<int> made(9); });
  refuses("wait", [&](stream s) { s.synchronize(); });
  refuses("wait", [&](stream s) { dstl::sample(on(s), v, kept, 2, dstl::philox()); });
  refuses("not on the stream", [&](stream s) {
    dstl::repeat_while(on(s), kept, [&](stream /*body*/) { kept.clear(on(s)); });
  });
  const auto throws = [&](stream s) {
    dstl::repeat_while(on(s), kept, [&](stream body) {
      dstl::sort(on(body), v);
      throw std::domain_error("mine");
    });
  };
  BOOST_CHECK_THROW(dstl::graph{throws}, std::domain_error);
  BOOST_TEST(holds(v, {3, 1, 2}));
  dstl::graph([&](stream s) { dstl::sort(on(s), v); }).launch();
  BOOST_TEST(holds(v, {1, 2, 3}));
}

BOOST_AUTO_TEST_CASE(a_refused_recording_changes_no_element) {
  dstl::vector<int> v{1, 2, 3};
  const dstl::vector<int> other{7, 8};
  dstl::matrix<int> m{{1, 2, 3}, {4, 5, 6}};
  dstl::unordered_set<int> set{1, 2};
  dstl::unordered_set<int> no_room;
  const auto refuses = [](auto f) { BOOST_CHECK_THROW(dstl::graph{f}, dstl::cuda_error); };
  refuses([&](stream /*s*/) { v = other; });
  refuses([&](stream /*s*/) { v.assign(2, 5); });
  refuses([&](stream /*s*/) { set.clear(); });
  refuses([&](stream s) { dstl::transpose(on(s), m); });
  refuses([&](stream s) { no_room.contains_each(on(s), other, v); });
  BOOST_TEST(holds(v, {1, 2, 3}));
  BOOST_TEST(set.size() == 2U);
  BOOST_TEST(m.number_rows() == 2U);
}

BOOST_AUTO_TEST_CASE(a_graph_refuses_changes_that_only_the_host_makes) {
  dstl::vector<int> a(3);
  dstl::vector<int> b(3);
  dstl::matrix<int> m(2, 3);
  ints no_room;
  const auto refuses = [](const char* words, auto f) {
    BOOST_CHECK_EXCEPTION(dstl::graph{f}, std::logic_error, mentions(words));
  };
  refuses("only once", [&](stream /*s*/) { a.swap(b); });
  refuses("only once", [&](stream /*s*/) { a.pop_back(); });
  refuses("only once", [&](stream /*s*/) { m.reshape(3, 2); });
  refuses("capacity", [&](stream s) { dstl::reduce_into(on(s), no_room, b); });
}

BOOST_AUTO_TEST_CASE(a_graph_notices_freed_containers) {
  const auto is_stale = [](const dstl::graph& work) {
    BOOST_CHECK_EXCEPTION(work.launch(), std::logic_error, mentions("reallocated or destroyed"));
  };
  dstl::vector<int> v(5);
  const auto first = v.begin();
  const dstl::graph by_range([&](stream s) { dstl::fill(on(s), v, 1); });
  const dstl::graph by_iterator([&](stream s) { dstl::fill_n(on(s), first, 5, 1); });
  dstl::vector<int> moved = std::move(v);
  by_range.launch();
  moved.resize(1000);
  is_stale(by_range);
  is_stale(by_iterator);

  dstl::vector<int> two(2);
  std::optional chosen(dstl::select(moved, std::vector{2, 0}));
  const dstl::graph by_selection([&](stream s) { dstl::copy(on(s), *chosen, two); });
  by_selection.launch();
  chosen.reset();
  is_stale(by_selection);

  std::optional<ints> pushed(std::in_place, 4);
  const dstl::graph by_view([&](stream s) { dstl::for_each_index(on(s), 1, push_one{*pushed}); });
  const dstl::graph nested([&](stream s) { by_view.launch(on(s)); });
  nested.launch();
  BOOST_TEST(pushed->size() == 1U);
  pushed.reset();
  is_stale(by_view);
  is_stale(nested);
}

BOOST_AUTO_TEST_CASE(a_launch_sees_unsent_writes_and_outlives_its_graph) {
  dstl::vector<int> v = random_values(many());
  const dstl::stream queue(dstl::detail::non_blocking_stream);
  {
    const dstl::graph work([&](stream s) { dstl::sort(on(s), v); });
    auto on_host = dstl::host_access(v);
    on_host[5] = -1;
    work.launch(on(queue));
  }
  queue.synchronize();
  dstl::trim_pool();
  BOOST_TEST(v[0] == -1);
  BOOST_TEST(dstl::is_sorted(v));
}

BOOST_AUTO_TEST_CASE(each_launch_draws_new_random_numbers) {
  const dstl::uniform_int_distribution<int> digits(0, 1'000'000);
  dstl::vector<int> a(101);
  dstl::vector<int> b(7);
  dstl::vector<int> right_a(101);
  dstl::vector<int> right_b(7);
  dstl::philox engine(5);
  dstl::philox twin(5);
  const dstl::graph work([&](stream s) {
    dstl::generate_random(on(s), a, engine, digits);
    dstl::generate_random(on(s), b, engine, digits);
  });
  dstl::generate_random(right_a, engine, digits);
  for (int round = 0; round < 3; ++round) {
    work.launch();
    BOOST_TEST((a != right_a));
    dstl::generate_random(right_a, twin, digits);
    dstl::generate_random(right_b, twin, digits);
    BOOST_TEST((a == right_a && b == right_b));
  }
}

BOOST_AUTO_TEST_CASE(many_recordings_never_repeat_their_numbers) {
  dstl::vector<std::uint64_t> one(1);
  dstl::philox engine;
  std::set<std::uint64_t> seen;
  const std::size_t recordings = dstl::is_host_backend ? 20'000 : 20;
  for (std::size_t i = 0; i < recordings; ++i) {
    dstl::graph([&](stream s) {
      dstl::generate_random(on(s), one, engine, dstl::uniform_int_distribution<std::uint64_t>());
    }).launch();
    seen.insert(one[0]);
  }
  BOOST_TEST(seen.size() == recordings);
}

BOOST_AUTO_TEST_CASE(each_launch_shuffles_anew_and_fills_only_the_size) {
  dstl::vector<int> v(100);
  ints some(100);
  dstl::fill_n(some, 100, -1);
  dstl::fill_n(some, 50, -1);
  dstl::philox engine;
  const dstl::graph work([&](stream s) {
    dstl::iota(on(s), v, 0);
    dstl::shuffle(on(s), v, engine);
    dstl::generate_random(on(s), some, engine, dstl::uniform_int_distribution<int>(0, 999));
  });
  work.launch();
  const dstl::vector<int> first = v;
  const ints drawn = some;
  work.launch();
  BOOST_TEST((v != first && some != drawn));
  BOOST_TEST(dstl::is_permutation(v, dstl::views::iota(0, 100)));
  BOOST_TEST(dstl::count(some.begin(), some.begin() + 100, -1) == 50);
}

BOOST_AUTO_TEST_CASE(loops_test_first_and_nest) {
  dstl::vector<int> outer{0};
  dstl::vector<int> inner{0};
  dstl::vector<int> rounds{0};
  const dstl::graph count_round(
      [&](stream s) { dstl::transform(on(s), rounds, rounds, plus_one{}); });
  const dstl::graph work([&](stream s) {
    dstl::repeat_while(on(s), outer, [&](stream body) {
      dstl::copy(on(body), outer, inner);
      dstl::repeat_while(on(body), inner, [&](stream innermost) {
        count_round.launch(on(innermost));
        dstl::transform(on(innermost), inner, inner, minus_one{});
      });
      dstl::transform(on(body), outer, outer, minus_one{});
    });
  });
  work.launch();
  BOOST_TEST(rounds[0] == 0);
  outer[0] = 40;
  work.launch();
  BOOST_TEST(rounds[0] == 820);
  BOOST_CHECK_EXCEPTION(dstl::graph([&](stream s) { work.launch(on(s)); }), dstl::cuda_error,
                        mentions("repeat_while"));
  BOOST_CHECK_THROW(dstl::repeat_while(dstl::vector<int>(2), [](stream /*s*/) {}),
                    std::invalid_argument);
}

BOOST_AUTO_TEST_CASE(a_loop_can_sort_and_reduce) {
  const index n = dstl::is_simulator || is_small_run() ? 80'000 : 1 << 20;
  auto values = random_values(n, 1000);
  dstl::vector<int> v = values;
  dstl::vector<long> total(1);
  dstl::vector<int> left{2};
  const dstl::stream queue;
  dstl::repeat_while(on(queue), left, [&](stream s) {
    dstl::transform(on(s), v, v, std::negate<>{});
    dstl::sort(on(s), v);
    dstl::reduce_into(on(s), v, total);
    dstl::transform(on(s), left, left, minus_one{});
  });
  std::sort(values.begin(), values.end());
  BOOST_TEST(holds(v, values));
  BOOST_TEST(total[0] == std::accumulate(values.begin(), values.end(), 0L));
}

BOOST_AUTO_TEST_CASE(a_failure_ends_a_loop) {
  ints v(10, {1});
  const auto grow = [&](stream s) { dstl::for_each_index(on(s), 1, push_one{v}); };
  BOOST_CHECK_THROW(dstl::repeat_while(v, grow), std::length_error);
}

BOOST_AUTO_TEST_CASE(a_loop_refuses_a_swap_that_would_happen_once) {
  ints a(4, {1, 2, 3});
  ints b(4);
  const auto step = [&](stream s) {
    dstl::transform(on(s), a, b, minus_one{});
    dstl::remove(on(s), b, 0);
    std::swap(a, b);
  };
  BOOST_CHECK_EXCEPTION(dstl::repeat_while(a, step), std::logic_error, mentions("swaps"));
  std::swap(a, b);
  dstl::repeat_while(a, [&](stream s) {
    step(s);
    step(s);
  });
  BOOST_TEST(a.empty());
}

/// Counts its bytes, and returns memory that is not aligned.
template <class T>
struct counting_allocator {
  using value_type = T;
  using is_device_allocator = std::true_type;

  index* taken;
  index* returned;

  counting_allocator(index* given, index* back) : taken(given), returned(back) {}
  template <class U>
  counting_allocator(const counting_allocator<U>& other)
      : taken(other.taken), returned(other.returned) {}

  T* allocate(std::size_t n) const {
    *taken += static_cast<index>(n * sizeof(T));
    return dstl::device_allocator<T>().allocate(n + 1) + 1;
  }
  void deallocate(T* memory, std::size_t n) const {
    *returned += static_cast<index>(n * sizeof(T));
    dstl::device_allocator<T>().deallocate(memory - 1, n + 1);
  }
};

BOOST_AUTO_TEST_CASE(scratch_comes_from_the_callers_allocator) {
  index taken = 0;
  index returned = 0;
  const dstl::stream queue;
  const auto where = on(queue, counting_allocator<double>(&taken, &returned));
  auto values = random_values(many(), 1000);
  dstl::vector<int> v = values;
  ints kept(values.size());
  dstl::trim_pool();
#ifdef DSTL_BACKEND_CUDA
  std::uint64_t most_used = 0;
  cudaMemPool_t pool = dstl::detail::current_card().pool;
  dstl::check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &most_used));
  std::uint64_t used = 0;
  dstl::check(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used));
#endif
  dstl::copy_if(where, v, kept, is_odd{});
  dstl::sort(where, kept);
  dstl::copy(where, v.first(v.size() - 1), v.last(v.size() - 1));
  BOOST_TEST(taken >= (std::ssize(values) - 1) * 4);
  BOOST_TEST(taken == returned);
#ifdef DSTL_BACKEND_CUDA
  dstl::check(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &most_used));
  BOOST_TEST(most_used <= used);
#endif
  dstl::sort(on(queue, dstl::pool_allocator<char>()), kept);
  std::erase_if(values, std::not_fn(is_odd{}));
  std::sort(values.begin(), values.end());
  BOOST_TEST(holds(kept, values));
}

#ifdef DSTL_BACKEND_CUDA
BOOST_AUTO_TEST_CASE(a_users_capture_can_be_cloned_and_instantiated_twice) {
  const index n = many();
  dstl::vector<int> ones(n, 1);
  dstl::vector<int> sums(n);
  const dstl::stream queue;
  cudaGraph_t graph = nullptr;
  cudaGraph_t clone = nullptr;
  dstl::check(cudaStreamBeginCapture(queue, cudaStreamCaptureModeGlobal));
  dstl::inclusive_scan(on(queue), ones, sums);
  dstl::check(cudaStreamEndCapture(queue, &graph));
  dstl::check(cudaGraphClone(&clone, graph));
  dstl::check(cudaGraphDestroy(graph));
  cudaGraphExec_t instances[2] = {};
  for (cudaGraphExec_t& each : instances) dstl::check(cudaGraphInstantiate(&each, clone));
  dstl::check(cudaGraphDestroy(clone));
  dstl::trim_pool();
  for (cudaGraphExec_t each : instances) {
    sums.fill(0);
    dstl::check(cudaGraphLaunch(each, queue));
    BOOST_TEST(sums.back() == n);
    dstl::check(cudaGraphExecDestroy(each));
  }
}

BOOST_AUTO_TEST_CASE(calls_in_a_graph_share_scratch_and_give_it_back) {
  const auto pool_bytes = [] {
    std::uint64_t used = 0;
    dstl::check(cudaMemPoolGetAttribute(dstl::detail::current_card().pool,
                                        cudaMemPoolAttrUsedMemCurrent, &used));
    return static_cast<index>(used);
  };
  const index n = 1 << 22;
  dstl::vector<int> v(n);
  dstl::trim_pool();
  const index before = pool_bytes();
  {
    const dstl::graph work([&](stream s) {
      for (index part = 40; part > 0; --part) dstl::sort(on(s), v.first(n - part * 90'000));
    });
    BOOST_TEST(pool_bytes() - before < 5 * n * 4);
  }
  for (int tries = 0; tries < 100 && pool_bytes() > before; ++tries) {
    std::this_thread::sleep_for(
        std::chrono::milliseconds(10));  // CUDA releases it from another thread.
    dstl::trim_pool();
  }
  BOOST_TEST(pool_bytes() <= before);
}
#endif

}  // namespace test::graphs

// Programs in Thrust's style. The including file decides which library `thrust` names.
//
// Kernels are slow to compile, so most algorithms run only if DSTL_THRUST_EVERY_ALGORITHM is
// defined. It is on the host back end, and in the long tests. Those also define
// DSTL_THRUST_HOST_VECTORS, which repeats the calls on host vectors.
#pragma once

#include <cmath>
#include <list>

#include "transcript.hpp"

namespace test {
namespace {  // NOLINT(misc-anonymous-namespace-in-header): each library needs its own copy.

using thrust::placeholders::_1;
using thrust::placeholders::_2;

struct is_odd {
  __host__ __device__ bool operator()(int x) const { return x % 2 != 0; }
};

struct halve {
  __host__ __device__ int operator()(int x) const { return x / 2; }
};

struct add_members {
  template <class Tuple>
  __host__ __device__ void operator()(Tuple row) const {
    thrust::get<2>(row) = thrust::get<0>(row) + thrust::get<1>(row);
  }
};

struct store_at {
  int* places;
  __host__ __device__ void operator()(std::ptrdiff_t i, int value) const { places[2 * i] = value; }
};

/// Sorts and sums one row of three, inside a kernel.
struct summarise_row {
  int* rows;
  __host__ __device__ int operator()(int row) const {
    int* const first = rows + 3 * row;
    thrust::sort(thrust::seq, first, first + 3, [](int a, int b) { return a % 4 < b % 4; });
    thrust::default_random_engine engine;
    engine.discard(1000ULL * row);
    return thrust::reduce(thrust::seq, first, first + 2, 0) +
           100 * thrust::uniform_int_distribution<int>(1, 9)(engine);
  }
};

/// Visits each element twice.
template <class I>
class twice : public thrust::iterator_adaptor<twice<I>, I> {
  using adaptor = thrust::iterator_adaptor<twice<I>, I>;

 public:
  __host__ __device__ explicit twice(const I& first) : adaptor(first), first_(first) {}

 private:
  friend class thrust::iterator_core_access;
  __host__ __device__ typename adaptor::reference dereference() const {
    return *(first_ + (this->base() - first_) / 2);
  }
  I first_;
};

template <class Vector>
void elementwise(printer& print) {
  const Vector in{5, 2, 7, 4, 4, 9};
  const Vector flags{1, 0, 0, 3, 1, 0};
  const Vector places{3, 0, 5, 1, 2, 4};
  Vector v(6);
  const auto first = in.begin();
  const auto last = in.end();
  const auto out = v.begin();
  const auto show = [&](const char* name, auto end) { print.range(name, out, end); };

  thrust::sequence(out, v.end(), 10, -3);
  show("for_each", thrust::for_each(out, v.end(), _1 *= 2));
  show("for_each_n", thrust::for_each_n(out, 4, _1 += 1));
  thrust::tabulate(out, v.end(), thrust::square<int>());
  thrust::replace(out, v.end(), 4, -4);
  thrust::replace_if(out, v.end(), _1 > 10 && _1 != 25, 0);
  thrust::replace_if(out, v.end(), flags.begin(), _1 == 3, 33);
  thrust::reverse(out, v.end());
  print.all("replace", v);
  show("fill_n", thrust::fill_n(out, 2, 8));
  show("copy_n", thrust::copy_n(first, 3, out));
  show("transform", thrust::transform(first, last, flags.begin(), out, 2 * _1 - _2));
  show("transform_if", thrust::transform_if(first, last, out, -_1, is_odd()));
  show("transform_if of two", thrust::transform_if(first, last, places.begin(), flags.begin(), out,
                                                   thrust::plus<int>(), is_odd()));
  show("replace_copy", thrust::replace_copy(first, last, out, 4, 0));
  show("replace_copy_if", thrust::replace_copy_if(first, last, flags.begin(), out, is_odd(), -1));
  show("reverse_copy", thrust::reverse_copy(first, last, out));
  show("uninitialized_copy", thrust::uninitialized_copy(first, last, out));
  show("gather", thrust::gather(places.begin(), places.end(), first, out));
  const Vector before{-2, -1, 1};
  show("gather from the middle", thrust::gather(before.begin(), before.end(), first + 2, out));
  show("gather_if", thrust::gather_if(places.begin(), places.end(), flags.begin(), first, out));
  thrust::scatter(first, last, places.begin(), out);
  print.all("scatter", v);
  thrust::scatter_if(flags.begin(), flags.end(), places.begin(), first, out, is_odd());
  print.all("scatter_if", v);
}

template <class Vector>
void totals(printer& print) {
  const Vector in{5, 2, 7, 4, 4, 9};
  const Vector keys{1, 1, 2, 2, 2, 5};
  const Vector large(8, 2000000000);
  Vector v(6);
  Vector w(6);
  const auto first = in.begin();
  const auto last = in.end();
  const auto out = v.begin();
  const auto show = [&](const char* name, auto end) { print.range(name, out, end); };
  const thrust::plus<int> add;

  print.values("reduce", thrust::reduce(first, last), thrust::reduce(first, last, 0.5),
               thrust::reduce(large.begin(), large.end(), 0LL),
               thrust::reduce(first, last, 0, thrust::maximum<int>()),
               thrust::transform_reduce(first, last, halve(), 100, add),
               thrust::inner_product(first, last, keys.begin(), 0));
  const auto extremes = thrust::minmax_element(first, last);
  print.values("count", thrust::count(first, last, 4), thrust::unique_count(first, last),
               thrust::count_if(first, last, thrust::not_fn(is_odd())),
               thrust::all_of(first, last, _1 > 1), thrust::get<0>(extremes) - first,
               extremes.second - first);
  print.values("find", thrust::find(first, last, 4) - first, thrust::equal(first, last, first),
               thrust::mismatch(first, last, keys.begin()).first - first,
               thrust::is_sorted_until(first, last) - first,
               thrust::upper_bound(keys.begin(), keys.end(), 2) - keys.begin(),
               thrust::equal_range(keys.begin(), keys.end(), 2).first - keys.begin());
  show("lower_bound", thrust::lower_bound(keys.begin(), keys.end(), first, last, out));
  show("binary_search", thrust::binary_search(keys.begin(), keys.end(), first, last, out));
  show("inclusive_scan", thrust::inclusive_scan(first, last, out, 10, add));
  show("exclusive_scan", thrust::exclusive_scan(out, v.end(), out));
  show("transform_inclusive", thrust::transform_inclusive_scan(first, last, out, halve(), add));
  show("transform_exclusive", thrust::transform_exclusive_scan(first, last, out, halve(), 1, add));
  show("inclusive_by_key", thrust::inclusive_scan_by_key(keys.begin(), keys.end(), first, out));
  show("exclusive_by_key", thrust::exclusive_scan_by_key(keys.begin(), keys.end(), first, out, 3));
  show("adjacent_difference", thrust::adjacent_difference(first, last, out));
  const thrust::host_vector<unsigned char> narrow{5, 3, 200, 200};
  thrust::host_vector<int> steps(narrow.size());
  thrust::adjacent_difference(narrow.begin(), narrow.end(), steps.begin());
  print.values("narrow", steps[1],
               thrust::minmax_element(narrow.begin(), narrow.end()).second - narrow.begin());
  show("reduce_by_key",
       thrust::reduce_by_key(keys.begin(), keys.end(), first, thrust::make_discard_iterator(), out)
           .second);
  show("unique_by_key_copy",
       thrust::unique_by_key_copy(keys.begin(), keys.end(), first, w.begin(), out).second);
}

template <class Vector>
void rearrangements(printer& print) {
  const Vector in{5, 2, 7, 4, 4, 9};
  const Vector flags{1, 0, 0, 3, 1, 0};
  const Vector a{1, 2, 2, 5};
  const Vector b{2, 3, 5, 8};
  Vector v(8);
  Vector w(8);
  const auto first = in.begin();
  const auto last = in.end();
  const auto out = v.begin();
  const auto show = [&](const char* name, auto end) { print.range(name, out, end); };
  const auto refill = [&] { return thrust::copy(first, last, out); };

  show("copy_if", thrust::copy_if(first, last, flags.begin(), out, is_odd()));
  show("remove_copy", thrust::remove_copy(first, last, out, 4));
  show("remove_if", thrust::remove_if(out, refill(), flags.begin(), is_odd()));
  show("unique", thrust::unique(out, refill()));
  show("stable_partition", thrust::stable_partition(out, refill(), flags.begin(), is_odd()));
  print.all("both parts", v);
  print.values("partition", thrust::partition(out, refill(), out, is_odd()) - out,
               thrust::is_partitioned(out, out + 6, is_odd()));
  show("partition_copy",
       thrust::stable_partition_copy(first, last, flags.begin(), w.begin(), out, is_odd()).second);

  thrust::default_random_engine engine(7);
  thrust::shuffle_copy(first, last, out, engine);
  thrust::sequence(w.begin(), w.end());
  thrust::stable_sort_by_key(out, out + 6, w.begin(), thrust::greater<int>());
  show("sorted", out + 6);

  const auto a_end = a.end();
  const auto b_end = b.end();
  show("merge_by_key", thrust::merge_by_key(a.begin(), a_end, b.begin(), b_end, first,
                                            flags.begin(), w.begin(), out)
                           .second);
  show("set_difference", thrust::set_difference(a.begin(), a_end, b.begin(), b_end, out));
  show("set_union_by_key", thrust::set_union_by_key(a.begin(), a_end, b.begin(), b_end, first,
                                                    flags.begin(), w.begin(), out)
                               .second);
  show("set_intersection_by_key",
       thrust::set_intersection_by_key(a.begin(), a_end, b.begin(), b_end, first, w.begin(), out,
                                       thrust::less<int>())
           .second);
}

template <class Vector>
void adaptors(printer& print) {
  Vector v{5, 2, 7, 4};
  Vector w(4);
  const auto both = thrust::make_zip_iterator(v.begin(), w.begin());
  thrust::transform(both, both + 4, w.begin(), thrust::make_zip_function(thrust::minus<int>()));
  print.values("zip", thrust::get<1>(both[2]),
               thrust::get<1>((both + 3).get_iterator_tuple()) - w.begin());
  const auto scaled = thrust::make_transform_input_output_iterator(v.begin(), _1 * 10, halve());
  thrust::transform(scaled, scaled + 4, scaled, _1 + 2);
  print.all("input and output", v);
  // A dependent type, so that a build which skips this function names no kernel here.
  using real = std::common_type_t<typename Vector::value_type, float>;
  const thrust::counting_iterator<real> from_half(0.5F);
  print.values("counting floats", thrust::reduce(from_half, thrust::counting_iterator<real>(4.5F)));
}

void vectors(printer& print) {
  thrust::host_vector<int> host(3, 7);
  thrust::device_vector<int> device = host;
  device.push_back(1);
  device[0] += device[3];
  thrust::device_vector<int> other = device;
  other[1] = other[3];
  thrust::swap(device, other);
  const thrust::device_ptr<int> memory = device.data();
  host = device;
  print.all("assigned to the host", host);
  host.pop_back();
  device = host;
  const thrust::host_vector<double> converted(device.rbegin(), device.rend());
  print.all("converted", converted);
  print.values("kept", device.data() == memory, host == device, device != host, *(memory + 1));

  const thrust::host_vector<bool> truths = thrust::device_vector<bool>(2, true);
  const std::list<int> list{1, 2, 3};
  int array[] = {3, 1, 2};
  thrust::sort(thrust::host, array, array + 3);
  thrust::copy(thrust::seq, array + 2, array + 3, array + 1);
  thrust::copy_n(thrust::host, thrust::make_counting_iterator(8), 2,
                 thrust::make_tabulate_output_iterator(store_at{array}));
  print.values("on the host", *truths.data(), array[1], array[2],
               thrust::reduce(list.begin(), list.end()), thrust::max<float>(1, 2.5F));
}

void numbers(printer& print) {
  thrust::default_random_engine engine(12345);
  thrust::uniform_real_distribution<float> real(-1, 3);
  thrust::uniform_int_distribution<int> integer(10, 99);
  for (const unsigned long long skipped : {0ULL, 1ULL, 1ULL << 40U}) {
    engine.discard(skipped);
    const auto raw = engine();
    const float fraction = real(engine);
    print.values("random", raw, fraction, integer(engine));
  }
  // Thrust draws normal numbers in another way without nvcc, so compare only their spread.
  thrust::normal_distribution<double> normal(0, 2);
  double squares = 0;
  for (int i = 0; i < 40000; ++i) squares += std::pow(normal(engine), 2);
  print.values("variance", std::lround(squares / 40000 * 4));
}

/// The calls that run as kernels in every build.
void kernels(printer& print) {
  thrust::device_vector<int> v(6);
  thrust::device_vector<int> w(6);
  thrust::sequence(v.begin(), v.end(), 9, -1);

  const thrust::counting_iterator<int> zero(0);
  const auto halves = thrust::make_transform_iterator(zero, halve());
  const auto rows = thrust::make_zip_iterator(
      thrust::make_tuple(thrust::make_permutation_iterator(v.begin(), halves),
                         thrust::make_constant_iterator(100), w.begin()));
  thrust::for_each(rows, rows + 6, add_members());
  print.all("adaptors", w);

  const twice<thrust::device_vector<int>::iterator> doubled(v.begin());
  thrust::copy(doubled, doubled + 6, thrust::make_transform_output_iterator(w.begin(), -_1));
  print.all("own iterator", w);

  int* const raw = thrust::raw_pointer_cast(v.data());
  const thrust::device_ptr<int> sums = thrust::device_malloc<int>(2);
  int* const end =
      thrust::transform(thrust::device, zero, zero + 2, sums.get(), summarise_row{raw});
  print.range("in a kernel", sums, thrust::device_pointer_cast(end));
  thrust::copy(thrust::device, sums.get(), end,
               thrust::make_tabulate_output_iterator(store_at{raw}));
  thrust::device_free(sums);
  print.all("raw pointers", v);

  print.range("stencil", w.begin(), thrust::copy_if(v.begin(), v.end(), zero, w.begin(), is_odd()));
}

template <class Vector>
void algorithms(printer& print) {
  elementwise<Vector>(print);
  totals<Vector>(print);
  rearrangements<Vector>(print);
  adaptors<Vector>(print);
}

transcript run_programs() {
  printer print;
  vectors(print);
  numbers(print);
  kernels(print);
#ifdef DSTL_THRUST_EVERY_ALGORITHM
  algorithms<thrust::device_vector<int>>(print);
#endif
#ifdef DSTL_THRUST_HOST_VECTORS
  algorithms<thrust::host_vector<int>>(print);
#endif
  return print.lines;
}

}  // namespace
}  // namespace test

// Removes speckles from a PGM image with a 5x5 median filter, and on a GPU times it against CUB.
//
//     example/run median_filter [IN.pgm [OUT.pgm]]
//
// With no file, it generates a speckled image.
#include <iostream>
#include <random>

#include <dstl/algorithm/copy.hpp>
#include <dstl/algorithm/partial_sort.hpp>
#include <dstl/algorithm/scalar.hpp>
#include <dstl/launch.hpp>
#include <dstl/matrix.hpp>

#ifdef DSTL_BACKEND_CUDA
#include <cub/thread/thread_sort.cuh>
#endif

#include "pgm.hpp"
#include "stopwatch.hpp"

using pixel = std::uint16_t;
constexpr int side = 5;
constexpr int area = side * side;

struct with_dstl {
  __device__ unsigned operator()(unsigned (&window)[area]) const {
    dstl::nth_element(window, window + area / 2);  // The length is fixed, so this uses registers.
    return window[area / 2];
  }
};

#ifdef DSTL_BACKEND_CUDA
struct with_cub {
  __device__ unsigned operator()(unsigned (&window)[area]) const {
    cub::NullType no_values[area];
    cub::StableOddEvenSort(window, no_values, dstl::less<>{});
    return window[area / 2];
  }
};
#endif

/// Beyond the image's edge, the nearest pixel repeats.
template <class Median>
__global__ void filter(dstl::view<const pixel, 2> in, dstl::view<pixel, 2> out, Median median) {
  const auto height = in.extents()[0];
  const auto width = in.extents()[1];
  const auto i = std::ptrdiff_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= height * width) return;
  const auto near = [](std::ptrdiff_t centre, int step, std::ptrdiff_t extent) {
    return dstl::clamp(centre + step - side / 2, std::ptrdiff_t{0}, extent - 1);
  };
  unsigned window[area];
  for (int k = 0; k < area; ++k)
    window[k] = in(near(i / width, k / side, height), near(i % width, k % side, width));
  out.begin()[i] = static_cast<pixel>(median(window));
}

template <class Median>
dstl::matrix<pixel> filtered(const dstl::matrix<pixel>& in, const char* name, Median median) {
  dstl::matrix<pixel> out(in.number_rows(), in.number_columns(), dstl::no_init);
  const double time = milliseconds(
      [&] { dstl::launch(filter<Median>, (in.size() + 255) / 256, 256, in, out, median); });
  std::cout << name << time << " ms\n";
  return out;
}

/// Returns a mid-grey image in which one pixel in twenty is white.
grey_image speckled_image() {
  const int length = dstl::is_simulator ? 128 : 4096;
  grey_image image{length, length, 255, std::vector<pixel>(std::size_t{1} * length * length)};
  std::minstd_rand engine(1);
  for (pixel& each : image.pixels) each = engine() % 20 == 0 ? 255 : 128;
  return image;
}

int main(int argc, char** argv) try {
  grey_image image = argc > 1 ? read_pgm(argv[1]) : speckled_image();
  dstl::matrix<pixel> in(image.height, image.width, dstl::no_init);
  dstl::copy(image.pixels, in);
  const auto out = filtered(in, "dstl   ", with_dstl{});
#ifdef DSTL_BACKEND_CUDA
  if (filtered(in, "CUB    ", with_cub{}) != out) throw std::logic_error("dstl and CUB disagree");
#endif
  std::cout << "white  " << std::ranges::count(image.pixels, image.white) << " pixels before, ";
  dstl::copy(out, image.pixels);
  std::cout << std::ranges::count(image.pixels, image.white) << " after\n";
  if (argc > 2) write_pgm(argv[2], image);
} catch (const std::exception& error) {
  std::cerr << "median_filter: " << error.what() << '\n';
  return 1;
}

// Heat diffusion without writing a kernel, saved as the image heat.pgm.
#include <cmath>
#include <fstream>

#include <dstl/algorithm/for_each.hpp>
#include <dstl/algorithm/transform.hpp>
#include <dstl/matrix.hpp>
#include <dstl/numeric.hpp>

#include "lesson.hpp"

constexpr int side = 96;

void diffuse(dstl::view<const float, 2> now, dstl::view<float, 2> next) {
  dstl::for_each_index({side, side}, [=] DSTL_FN(int r, int c) {
    const auto at = [&](int row, int column) {
      return now(dstl::clamp(row, 0, side - 1), dstl::clamp(column, 0, side - 1));
    };
    next(r, c) = (at(r, c) + at(r - 1, c) + at(r + 1, c) + at(r, c - 1) + at(r, c + 1)) / 5;
  });
}

void lesson() {
  dstl::matrix<float> plate(side, side);
  dstl::fill(plate.sub_block({20, 15}, {20, 30}), 1.0F);
  dstl::fill(plate.sub_block({55, 60}, {30, 10}), 1.0F);
  dstl::matrix<float> next = plate;
  for (int step = 0; step < 60; ++step) {
    diffuse(plate, next);
    swap(plate, next);  // Exchanges two pointers.
  }

  std::vector<char> pixels(plate.size());
  dstl::transform(plate, pixels, [] DSTL_FN(float heat) {
    return static_cast<char>(static_cast<int>(heat * 255));
  });
  std::ofstream image("heat.pgm", std::ios::binary);
  image << "P5 " << side << ' ' << side << " 255\n";
  expect(image.write(pixels.data(), std::ssize(pixels)).good(), "heat.pgm is written");
  expect(std::abs(dstl::reduce(plate, 0.0) - 900) < 0.01, "the insulated plate kept its heat");

  // Exercise: fill in the multiplication table with for_each_index. Capture a view.
  dstl::matrix<int> products(2, 3);
  YOUR_ANSWER(8);
  exercise(products == dstl::matrix<int>{{1, 2, 3}, {2, 4, 6}});
}

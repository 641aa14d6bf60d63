// An answer to each lesson's exercise. The tests build the lessons with these.
#pragma once

#define ANSWER_1                                                 \
  dstl::erase_if(readings, [] DSTL_FN(int x) { return x < 0; }); \
  dstl::sort(readings, std::greater<>{})

#define ANSWER_2 dstl::copy(list, table.get_column(1))

#define ANSWER_3                                               \
  const std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; \
  if (i < v.size()) v[i] = static_cast<int>(i * i)

#define ANSWER_4                                          \
  auto row = m[blockIdx.x];                               \
  const int least = *dstl::min_element(dstl::block, row); \
  __syncthreads();                                        \
  dstl::transform(dstl::block, row, row, [=](int x) { return x - least; })

#define ANSWER_5 dstl::segmented::max_element(scores.columns(), winners)

#define ANSWER_6 \
  sum = dstl::reduce(views::iota(1, 101) | views::transform([] DSTL_FN(int i) { return i * i; }))

#define ANSWER_7 dstl::assign(dstl::select(stripes, dstl::all, dstl::seq(0, -1, 2)), 1)

#define ANSWER_8                      \
  const auto cells = products.view(); \
  dstl::for_each_index({2, 3}, [=] DSTL_FN(int r, int c) { cells(r, c) = (r + 1) * (c + 1); })

#define ANSWER_9                   \
  dstl::sort_by_key(shops, sales); \
  dstl::reduce_by_key(shops, sales, dstl::discard_iterator{}, totals)

#define ANSWER_10 dstl::reduce_into(dstl::on(stream), heights, peak, 0, dstl::maximum<>{})

#define ANSWER_11 __syncthreads()

#define ANSWER_12 dstl::sort(where, values, dstl::greater<>{})

#define ANSWER_13                       \
  const auto cells = remainders.view(); \
  dstl::for_each(numbers, [=] DSTL_FN(int x) { dstl::atomic_add(cells[x % 3], 1); })

#define ANSWER_14 counts.find_each(dstl::split(animals, " "), sightings, 0)

#define ANSWER_15                                                     \
  __shared__ float cells[tile][tile];                                 \
  const unsigned x = threadIdx.x;                                     \
  const unsigned y = threadIdx.y;                                     \
  cells[y][x ^ y] = in(blockIdx.y * tile + y, blockIdx.x * tile + x); \
  __syncthreads();                                                    \
  out(blockIdx.x* tile + y, blockIdx.y * tile + x) = cells[x][y ^ x]

#define ANSWER_16 negatives = dstl::count_if(x, [] DSTL_FN(float each) { return each < 0; })

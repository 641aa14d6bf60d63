// Functions that g++ and nvcc each build, from the same templates, for the other to call.
#pragma once

#include <dstl/algorithm/copy.hpp>
#include <dstl/dynamic_bitset.hpp>
#include <dstl/flat_map.hpp>
#include <dstl/matrix.hpp>
#include <dstl/ragged_vector.hpp>
#include <dstl/soa_vector.hpp>
#include <dstl/string.hpp>
#include <dstl/unordered_map.hpp>
#include <dstl/vector.hpp>

using padded = dstl::matrix<int, dstl::pitch_allocator<int>>;

/// Each compiler has its own copy, but they share what it instantiates.
static inline padded grown(const std::vector<double>& values) {
  dstl::vector<int> v(values);
  v.insert(v.begin(), 2, 7);
  padded m(2, 2);
  dstl::copy(v, m);
  m.resize(3, 2, 9);
  return m;
}

padded grown_by_gcc(const std::vector<double>& values);
int reduce_by_gcc(const padded& m);

/// What a `.cpp` file can do with the containers that need no kernel for it.
struct held {
  dstl::unordered_map<int, int> map;
  dstl::ragged_vector<int> rows;
};
held extended_by_gcc(const held& given);

struct more_held {
  dstl::flat_map<int, int> map;
  dstl::unordered_map<dstl::string, int> words;
  dstl::soa_vector<int, float> rows;
  dstl::dynamic_bitset<> bits;
  dstl::string text;
};
more_held extended_by_gcc(const more_held& given);

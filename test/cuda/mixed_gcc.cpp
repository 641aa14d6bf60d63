#include <dstl/algorithm/reduce.hpp>

#include "mixed.hpp"

padded grown_by_gcc(const std::vector<double>& values) { return grown(values); }

int reduce_by_gcc(const padded& m) { return dstl::reduce(dstl::host, m); }

held extended_by_gcc(const held& given) {
  held copy = given;
  copy.rows.push_back({static_cast<int>(copy.map.size())});
  for (int& x : dstl::host_access(copy.rows.values())) ++x;
  return copy;
}

more_held extended_by_gcc(const more_held& given) {
  more_held copy = given;
  copy.rows.push_back({static_cast<int>(copy.map.size()), 0.5F});
  copy.bits.push_back(true);
  copy.text += copy.text;
  return copy;
}

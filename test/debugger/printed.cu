// A program for gdb to stop in. Each `gdb:` comment has an expression, and what printing it shows.
#include <string>
#include <vector>

#include <dstl/dstl.hpp>

namespace {

struct point {
  float x;
  float y;
  float z;
};

void stop_here() {}

}  // namespace

int main() {  // NOLINT(bugprone-exception-escape): gdb reports it.
  dstl::vector<int> v{1, 2, 3};
  v.reserve(10);
  const dstl::vector<int> none;
  const auto& alias = v;
  const dstl::array<int, 2> two{4, 5};
  const dstl::inline_array<int, 2> held{6, 7};
  const auto element = v[1];
  const dstl::device_ptr<int> null;
  // gdb: v => dstl::vector of 3 = {1, 2, 3}
  // gdb: -elements 2 -- v => dstl::vector of 3 = {1, 2...}
  // gdb: none => dstl::vector of 0
  // gdb: alias => dstl::vector of 3 = {1, 2, 3}
  // gdb: two => dstl::array of 2 = {4, 5}
  // gdb: held => {6, 7}
  // gdb: element => 2
  // gdb: null => dstl::device_ptr to 0x0

  const dstl::bounded_vector<int> some(9, {1, 2});
  const auto some_view = some.view();
  // gdb: some => dstl::bounded_vector of 2 = {1, 2}
  // gdb: some_view => dstl::bounded_view of 2 = {1, 2}

  dstl::matrix<int> m{{1, 2}, {3, 4}};
  const dstl::matrix<int, dstl::pitch_allocator<int>> padded{{1, 2}, {3, 4}};
  const dstl::cube<point, dstl::pitch_allocator<point>> points(2, 1, 1, point{1, 2, 3});
  const dstl::host_matrix<int> local{{8, 9}};
  const auto column = m.get_column(1);
  const auto turned = padded.transposed();
  const auto cells = m.view();
  const auto backwards = dstl::select(v, dstl::seq(-1, 0, -1));
  const auto picked = dstl::select(m, std::vector{1, 1}, dstl::all);
  const auto copy = dstl::host_access(alias);
  // gdb: m => dstl::matrix of 2x2 = {[0,0] = 1, [0,1] = 2, [1,0] = 3, [1,1] = 4}
  // gdb: padded => dstl::matrix of 2x2 = {[0,0] = 1, [0,1] = 2, [1,0] = 3, [1,1] = 4}
  // gdb: -elements 9 -- points => dstl::cube of 2x1x1 = {[0,0,0] = {x = 1, y = 2, z = 3},
  // gdb+ [1,0,0] = {x = 1, y = 2, z = 3}}
  // gdb: local => dstl::matrix of 1x2 = {[0,0] = 8, [0,1] = 9}
  // gdb: column => dstl::slice of 2 = {2, 4}
  // gdb: turned => dstl::slice of 2x2 = {[0,0] = 1, [0,1] = 3, [1,0] = 2, [1,1] = 4}
  // gdb: cells => dstl::view of 2x2 = {[0,0] = 1, [0,1] = 2, [1,0] = 3, [1,1] = 4}
  // gdb: backwards => dstl::slice of 3 = {3, 2, 1}
  // gdb: picked => dstl::selection of 2x2 = {[0,0] = 3, [0,1] = 4, [1,0] = 3, [1,1] = 4}
  // gdb: copy => dstl::host_slice of 3 = {1, 2, 3}

  dstl::ragged_vector<int> rows{{1, 2}, {}, {3}};
  const dstl::ragged_view<int> rows_view = rows;
  const dstl::vector<char> letters = std::string("to be");
  const dstl::string_view word(letters);
  const dstl::vector<char> many_letters = std::string(40'000, 'a') + 'z';
  const dstl::string_view long_word(many_letters);
  // gdb: rows => dstl::ragged_vector of 3 = {{1, 2}, {}, {3}}
  // gdb: rows_view => dstl::ragged_view of 3 = {{1, 2}, {}, {3}}
  // gdb: word => "to be"
  // gdb: long_word => 'a' <repeats 40000 times>, "z"

  // A key of -1 has a slot of its own, and an erased key leaves a mark.
  dstl::unordered_map<int, int> packed{{-1, 10}, {5, 50}, {6, 60}};
  packed.erase(6);
  dstl::unordered_map<long, double> tagged{{7, 0.5}, {8, 1.5}};
  tagged.erase(8);
  const dstl::unordered_set<short> members{3};
  const dstl::unordered_set<int> no_members;
  const auto packed_view = packed.view();
  const auto members_view = members.view();
  // gdb: packed => dstl::unordered_map = {[-1] = 10, [5] = 50}
  // gdb: tagged => dstl::unordered_map = {[7] = 0.5}
  // gdb: members => dstl::unordered_set = {3}
  // gdb: no_members => dstl::unordered_set
  // gdb: packed_view => dstl::map_view = {[-1] = 10, [5] = 50}
  // gdb: members_view => dstl::set_view = {3}

  dstl::flat_map<int, int> ordered;
  ordered.insert(2, 20);
  ordered.insert(1, 10);
  dstl::flat_set<int> ordered_keys;
  ordered_keys.insert(4);
  const auto ordered_view = ordered.view();
  // gdb: ordered => dstl::flat_map = {[1] = 10, [2] = 20}
  // gdb: ordered_keys => dstl::flat_set = {4}
  // gdb: ordered_view => dstl::flat_map_view = {[1] = 10, [2] = 20}

  dstl::dynamic_bitset bits(70);
  const auto bits_view = bits.set(3).set(69).view();
  const dstl::soa_vector<int, float> table{{1, 0.5F}, {2, 1.5F}};
  const auto table_view = table.view();
  const dstl::string owned = "or not";
  // gdb: bits => dstl::dynamic_bitset of 70 = {3, 69}
  // gdb: bits_view => dstl::bitset_view of 70 = {3, 69}
  // gdb: table => dstl::soa_vector of 2 = {column 0 = {1, 2}, column 1 = {0.5, 1.5}}
  // gdb: table_view => dstl::soa_view of 2 = {column 0 = {1, 2}, column 1 = {0.5, 1.5}}
  // gdb: owned => "or not"

  const dstl::csr_matrix<int> sparse(dstl::matrix<int>{{0, 9}});
  const auto sparse_view = sparse.view();
  // gdb: sparse => dstl csr matrix of 1x2 = {row_offsets = dstl::vector of 2 = {0, 1},
  // gdb+ column_indices = dstl::vector of 1 = {1}, values = dstl::vector of 1 = {9}}
  // gdb: sparse_view => dstl csr matrix of 1x2 = {row_offsets = dstl::view of 2 = {0, 1},
  // gdb+ column_indices = dstl::view of 1 = {1}, values = dstl::view of 1 = {9}}

  [](const auto&... /*printed*/) {
    stop_here();
  }(held, element, null, column, turned, cells, backwards, rows_view, word, long_word, packed_view,
    members_view, sparse_view, some_view, ordered_view, bits_view, table_view);
}

#include <filesystem>
#include <sstream>

#include <dstl/complex.hpp>
#include <dstl/matrix_market.hpp>

#include "support/common.hpp"

namespace test {

using dense = dstl::host_matrix<double>;

template <class Matrix = dense>
Matrix read(const std::string& text) {
  return dstl::read_matrix_market<Matrix>(std::istringstream(text));
}

const std::string banner = "%%MatrixMarket matrix ";
const std::string clean = banner + "coordinate real general\n2 2 2\n1 2 1.5\n2 1 -3e2\n";

BOOST_AUTO_TEST_CASE(every_format_field_and_symmetry) {
  BOOST_TEST(holds(read(clean), {0, 1.5, -300, 0}));
  BOOST_TEST(holds(read(banner + "array integer general\n2 2\n1\n2\n3\n4"), {1, 3, 2, 4}));
  BOOST_TEST(holds(read(banner + "array real symmetric\n2 2\n1\n2\n3"), {1, 2, 2, 3}));
  BOOST_TEST(holds(read(banner + "array real skew-symmetric\n2 2\n5"), {0, -5, 5, 0}));
  BOOST_TEST(holds(read(banner + "coordinate pattern symmetric\n2 2 2\n2 1\n2 2"), {0, 1, 1, 1}));
  using complex = dstl::complex<double>;
  BOOST_TEST(holds(
      read<dstl::host_matrix<complex>>(banner + "coordinate complex hermitian\n2 2 1\n2 1 3 4"),
      {{}, {3, -4}, {3, 4}, {}}));
  BOOST_TEST(holds(
      read<dstl::csr_matrix<float>>(banner + "array real general\n3 1\n1e-60\n0\n4").row_offsets(),
      {0, 0, 0, 1}));
}

BOOST_AUTO_TEST_CASE(a_file_as_people_save_it) {
  BOOST_TEST(holds(read("\xEF\xBB\xBF%%matrixmarket MATRIX Coordinate Real GENERAL \r\n% "
                        "note\r\n\r\n 2\t2  +2\r\n+1 2\t+1.5 \r\n\r\n%\r\n2 1 -3E+02"),
                   {0, 1.5, -300, 0}));
  BOOST_TEST(holds(read(banner + "array real general\r% note\r\r1 2\r1.5\r-2\r"), {1.5, -2}));
}

BOOST_AUTO_TEST_CASE(errors_give_the_line_and_the_cause) {
  const std::string head = banner + "coordinate real general\n";
  const std::pair<std::string, const char*> cases[] = {
      {"", "line 1: it is empty"},
      {head + "2\u00a02 0", "line 2: '2??2' (with ? for bytes outside printable ASCII) is not"},
      {"2 2 0", "line 1: '2' is not the %%MatrixMarket banner"},
      {banner + "coordinate complex general\n", "values are complex"},
      {banner + "coordinate real symmetric\n2 3 0",
       "line 2: a matrix with symmetry must be square"},
      {head + "2 3000000000 0", "line 2: 3000000000 overflows the index type"},
      {head + "2 2 2000000000\n1 1 1\n", "line 3: it ends after 1 entries"},
      {head + "2 2 1\n3 1 1", "line 3: 3 is out of range for a row"},
      {head + "2 2 1\n1 1", "line 3: a value is missing"},
      {head + "2 2 1\n1 1 1,5", "line 3: '1,5' is not a value"},
      {head + "2 2 1\n1 1 1e99", "line 3: '1e99' is out of range"},
      {head + "2 2 1\n1 1 1 1", "line 3: the line goes on"},
      {head + "2 2 1\n1 1 1\n2 2 2", "line 4: there are more entries"}};
  for (const auto& [text, message] : cases) {
    BOOST_TEST_CONTEXT(message) {
      BOOST_CHECK_EXCEPTION(read<dstl::host_coo_matrix<float>>(text), dstl::matrix_market_error,
                            mentions(message));
    }
  }
  BOOST_CHECK_THROW(read<dstl::host_matrix<int>>(clean), dstl::matrix_market_error);
  BOOST_CHECK_EXCEPTION(dstl::read_matrix_market<dense>("no/such.mtx"), std::system_error,
                        mentions("no/such.mtx"));
  BOOST_CHECK_THROW(dstl::write_matrix_market("no/such.mtx", dense(1, 1)), std::system_error);
}

BOOST_AUTO_TEST_CASE(numbers_round_trip_exactly) {
  const dense original{{0.1, 1.0 / 3, 5e-324}, {-1.7976931348623157e308, 0, 1e22}};
  std::ostringstream as_array;
  std::ostringstream as_coordinates;
  dstl::write_matrix_market(as_array, dstl::matrix<double>(original));
  dstl::write_matrix_market(as_coordinates, dstl::host_csr_matrix<double>(original));
  BOOST_CHECK(read(as_array.str()) == original);
  BOOST_CHECK(read(as_coordinates.str()) == original);
}

BOOST_AUTO_TEST_CASE(a_path_is_text_or_a_filesystem_path) {
  const auto path = std::filesystem::temp_directory_path() /
                    ("dstl-" + std::to_string(std::random_device{}()) + ".mtx");
  const std::string text = path;
  const dense original{{1, 2}, {3, 4}};
  dstl::write_matrix_market(path, original);
  BOOST_CHECK(dstl::read_matrix_market<dense>(path) == original);
  BOOST_CHECK(dstl::read_matrix_market<dense>(std::string_view(text)) == original);
  std::filesystem::remove(path);
}

BOOST_AUTO_TEST_CASE(a_mutated_file_is_read_or_refused) {
  const std::string originals[] = {clean, banner + "array integer skew-symmetric\n3 3\n1\n2\n3\n"};
  std::minstd_rand engine(11);
  int refused = 0;
  constexpr int rounds = 4000;
  for (int round = 0; round < rounds; ++round) {
    std::string text = originals[round % 2];
    for (int edits = 1 + round % 3; edits > 0; --edits) {
      const char letter =
          engine() % 4 == 0 ? static_cast<char>(engine()) : "0919 \n-+.e%"[engine() % 11];
      text.replace(text.size() - 1 - engine() % (text.size() / (1 + round % 4)), engine() % 2,
                   engine() % 7 == 0 ? 12 : engine() % 2, letter);
    }
    try {
      read<dstl::host_coo_matrix<float>>(text);
    } catch (const dstl::matrix_market_error&) {
      ++refused;
    }
  }
  BOOST_TEST(refused > rounds / 4);
  BOOST_TEST(refused < rounds);
}

BOOST_AUTO_TEST_CASE(published_files, *boost::unit_test::precondition(has_data)) {
  using complex = dstl::complex<double>;
  const std::tuple<const char*, std::size_t, complex> files[] = {
      {"coordinate_real_general", 8, 69},
      {"coordinate_complex_general", 8, {69, 1585.04}},
      {"coordinate_pattern_symmetric", 9, 9},
      {"array_real_general", 12, 78},
      {"5pt_10x10", 460, 40},
      {"coordinate_symmetric_row", 5, 90},
      {"coordinate_skew_symmetric_row", 4, 0},
      {"coordinate_hermitian_row", 5, 90}};
  for (const auto& [name, count, sum] : files) {
    const auto m = dstl::read_matrix_market<dstl::csr_matrix<complex>>(
        data_folder() + "/matrix-market/" + name + ".mtx");
    BOOST_TEST(m.number_entries() == count, name);
    BOOST_TEST(abs(dstl::reduce(m.values()) - sum) < 1e-9, name);
  }
}

}  // namespace test

#include <csignal>
#include <filesystem>
#include <sstream>

#include <dstl/complex.hpp>
#include <dstl/half.hpp>
#include <dstl/matrix_market.hpp>

#include "support/common.hpp"

#ifdef __linux__
#include <fcntl.h>
#include <sys/resource.h>
#endif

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

template <class T>
T read_one(const std::string& field, const std::string& value) {
  return read<dstl::host_matrix<T>>(banner + "array " + field + " general\n1 1\n" + value)(0, 0);
}

BOOST_AUTO_TEST_CASE(unsigned_integers_are_a_field) {
  BOOST_TEST(read_one<std::uint64_t>("unsigned-integer", "18446744073709551615") == UINT64_MAX);
  BOOST_TEST(read_one<double>("Unsigned-Integer", "7") == 7);
  BOOST_TEST(holds(read<dstl::host_matrix<std::uint8_t>>(
                       banner + "coordinate unsigned-integer symmetric\n2 2 1\n2 1 255"),
                   {0, 255, 255, 0}));
}

BOOST_AUTO_TEST_CASE(a_whole_number_is_an_integer_in_any_notation) {
  const std::pair<const char*, std::int64_t> whole[] = {
      {"3.0", 3},
      {"+3.", 3},
      {"-0.0", 0},
      {"0e99999999999", 0},
      {".5e1", 5},
      {"001200E-02", 12},
      {"1e+16", 10'000'000'000'000'000},
      {"-4.2000000000000000e+001", -42},
      {"9007199254740993.0", 9'007'199'254'740'993},
      {"9.223372036854775807e18", INT64_MAX},
      {"-9223372036854775808.000", INT64_MIN}};
  const std::pair<const char*, const char*> refused[] = {
      {"3.5", "has a fraction"},
      {"9007199254740993.5", "has a fraction"},
      {"1e-99999999999", "has a fraction"},
      {"9.223372036854775808e18", "out of range"},
      {"1e400", "out of range"},
      {"1e99999999999", "out of range"},
      {"inf", "not an integer"},
      {"nan", "not an integer"},
      {"1e", "not an integer"},
      {"1.0.0", "not an integer"},
      {"+", "not an integer"}};
  for (const char* field : {"integer", "real"}) {
    for (const auto& [text, value] : whole)
      BOOST_TEST(read_one<std::int64_t>(field, text) == value, text);
    for (const auto& [text, message] : refused) {
      BOOST_TEST_CONTEXT(text) {
        BOOST_CHECK_EXCEPTION(read_one<std::int64_t>(field, text), dstl::matrix_market_error,
                              mentions(message));
      }
    }
    BOOST_TEST(read_one<std::uint64_t>(field, "1.8446744073709551615e19") == UINT64_MAX);
    BOOST_TEST(read_one<unsigned>(field, "-0") == 0U);
    BOOST_CHECK_THROW(read_one<unsigned>(field, "-1.0"), dstl::matrix_market_error);
    BOOST_CHECK_THROW(read_one<std::int8_t>(field, "1.28e2"), dstl::matrix_market_error);
  }
  BOOST_TEST(holds(read(banner + "coordinate real general\n1.0 2e0 1.0\n1.0 2.0e+00 7"), {0, 7}));
}

BOOST_AUTO_TEST_CASE(a_number_too_near_zero_is_zero) {
  BOOST_TEST(read_one<float>("real", "1e-45") == std::numeric_limits<float>::denorm_min());
  BOOST_TEST(read_one<double>("real", "1e-400") == 0);
  BOOST_TEST(std::signbit(read_one<float>("real", "-1000e-60")));
  BOOST_CHECK_THROW(read_one<float>("real", "0.001e60"), dstl::matrix_market_error);
}

BOOST_AUTO_TEST_CASE(an_entry_and_its_mirror_image_are_refused) {
  for (const char* symmetry : {"symmetric", "skew-symmetric", "hermitian"}) {
    const std::string text = banner + "coordinate real " + symmetry +
                             "\n3 3 6\n2 1 5\n1 1 0\n2 3 4\n% note\n3 1 1\n3 2 4\n1 2 5\n";
    const auto names_both = mentions("line 8: this entry mirrors the one on line 5");
    BOOST_CHECK_EXCEPTION(read(text), dstl::matrix_market_error, names_both);
    BOOST_CHECK_EXCEPTION(read<dstl::csr_matrix<int>>(text), dstl::matrix_market_error, names_both);
  }
  BOOST_CHECK_THROW(read(banner + "coordinate pattern symmetric\n2 2 2\n1 2\n2 1"),
                    dstl::matrix_market_error);
}

BOOST_AUTO_TEST_CASE(entries_may_be_in_either_triangle_and_repeat) {
  const std::string head = banner + "coordinate real symmetric\n";
  BOOST_TEST(holds(read(head + "2 2 1\n1 2 5"), {0, 5, 5, 0}));
  BOOST_TEST(
      holds(read(head + "3 3 5\n2 1 1\n1 3 2\n2 2 7\n2 1 4\n1 3 1"), {0, 5, 3, 5, 7, 0, 3, 0, 0}));
}

BOOST_AUTO_TEST_CASE(errors_give_the_line_and_the_cause) {
  const std::string head = banner + "coordinate real general\n";
  const std::pair<std::string, const char*> cases[] = {
      {"", "line 1: it is empty"},
      {head + "2\u00a02 0", "line 2: '2??2' (with ? for bytes outside printable ASCII) is not"},
      {"2 2 0", "line 1: '2' is not the %%MatrixMarket banner"},
      {banner + "coordinate complex general\n", "values are complex"},
      {banner + "coordinate pattern skew-symmetric\n2 2 1\n2 1", "only be general or symmetric"},
      {banner + "coordinate pattern hermitian\n2 2 1\n2 1", "only be general or symmetric"},
      {std::string(257, 'a') + "ustar", "it is a tar archive"},
      {"\xFF\xFE%", "it is UTF-16 text"},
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

BOOST_AUTO_TEST_CASE(a_file_of_many_pieces_gives_the_same_entries_and_lines) {
  constexpr int n = 40'000;
  const auto rows = random_values(n, 5000, 1);
  const auto columns = random_values(n, 5000, 2);
  const dstl::host_coo_matrix<int> expected(5000, 5000, rows, columns, rows);
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    std::string entries;
    for (int i = 0; i < n; ++i) {
      entries += std::to_string(rows[i] + 1) + ' ' + std::to_string(columns[i] + 1) + ' ' +
                 std::to_string(rows[i]);
      entries.append(end).append(i == 9 ? 600'000 : 120, '%').append(end);
    }
    const auto read_as = [&](int count, const std::string& more) {
      std::ostringstream text;
      text << banner << "coordinate integer general" << end << "5000 5000 " << count << end
           << entries << more;
      return read<dstl::host_coo_matrix<int>>(text.str());
    };
    const auto m = read_as(n, "");
    BOOST_CHECK(m.row_indices() == expected.row_indices() &&
                m.column_indices() == expected.column_indices() && m.values() == expected.values());
    BOOST_TEST(std::ranges::is_sorted(
        dstl::to_host(dstl::views::zip(m.row_indices(), m.column_indices())), std::less<>{}));
    BOOST_CHECK_EXCEPTION(
        read_as(2 * n, std::string("1 x").append(end).append(entries).append("y")),
        dstl::matrix_market_error, mentions("line 80003: 'x'"));
    BOOST_CHECK_EXCEPTION(read_as(n / 2, "x"), dstl::matrix_market_error,
                          mentions("line 40003: there are more"));
    BOOST_CHECK_EXCEPTION(read_as(n + 1, ""), dstl::matrix_market_error,
                          mentions("line 80002: it ends after 40000"));
  }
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

BOOST_AUTO_TEST_CASE(a_hermitian_diagonal_is_real) {
  using matrix = dstl::host_matrix<dstl::complex<double>>;
  for (const char* rest :
       {"coordinate complex hermitian\n1 1 1\n1 1 2 3", "array complex hermitian\n1 1\n2 3"})
    BOOST_CHECK_EXCEPTION(read<matrix>(banner + rest), dstl::matrix_market_error,
                          mentions("line 3: a Hermitian matrix has real numbers"));
}

BOOST_AUTO_TEST_CASE(a_sum_of_repeated_entries_fits_or_is_refused) {
  const std::string head = banner + "coordinate integer general\n";
  const std::string twice = "1 2 2000000000\n1 2 2000000000\n";
  const auto names_the_place = mentions("row 1, column 2 overflows");
  BOOST_CHECK_EXCEPTION(read<dstl::host_matrix<int>>(head + "1 2 2\n" + twice),
                        dstl::matrix_market_error, names_the_place);
  BOOST_CHECK_EXCEPTION(read<dstl::csr_matrix<int>>(head + "1 2 2\n" + twice),
                        dstl::matrix_market_error, names_the_place);
  BOOST_CHECK_EXCEPTION(read(head + "1 2 2\n1 2 1e308\n1 2 1e308"), dstl::matrix_market_error,
                        names_the_place);
  const std::string fits = head + "1 2 3\n" + twice + "1 2 -2000000001";
  BOOST_TEST(holds(read<dstl::host_matrix<int>>(fits), {0, 1'999'999'999}));
  BOOST_TEST(holds(read<dstl::csr_matrix<int>>(fits).values(), {1'999'999'999}));
}

BOOST_AUTO_TEST_CASE(a_written_file_that_is_cut_anywhere_is_refused) {
  const dense original{{1, 1.25e-30}};
  std::ostringstream as_array;
  std::ostringstream as_coordinates;
  dstl::write_matrix_market(as_array, original);
  dstl::write_matrix_market(as_coordinates, dstl::host_csr_matrix<double>(original));
  for (const std::string& text : {as_array.str(), as_coordinates.str()}) {
    for (std::size_t n = 0; n < text.size(); ++n)
      BOOST_CHECK_THROW(read(text.substr(0, n)), dstl::matrix_market_error);
    BOOST_CHECK(read(text + " % A note with no newline.") == original);
  }
  // As version 0.2 wrote it.
  BOOST_CHECK(read(banner + "array real general\n1 2\n1\n1.25e-30\n") == original);
}

BOOST_AUTO_TEST_CASE(halves_are_read_and_written) {
  const std::string head = banner + "array real skew-symmetric\n2 2\n";
  std::ostringstream text;
  dstl::write_matrix_market(text, read<dstl::host_csr_matrix<dstl::half>>(head + "1.5"));
  BOOST_TEST(holds(read(text.str()), {0, -1.5, 1.5, 0}));
  BOOST_CHECK_THROW(read<dstl::host_csr_matrix<dstl::half>>(head + "7e4"),
                    dstl::matrix_market_error);
}

namespace fs = std::filesystem;

struct in_a_new_folder {
  fs::path folder = fs::temp_directory_path() / ("dstl-" + std::to_string(std::random_device{}()));
  fs::path path = folder / "m.mtx";
  dense small{{1, 2}, {3, 4}};

  in_a_new_folder() { fs::create_directory(folder); }
  in_a_new_folder(const in_a_new_folder&) = delete;
  in_a_new_folder& operator=(const in_a_new_folder&) = delete;
  ~in_a_new_folder() { fs::remove_all(folder); }
};

std::string text_of(const fs::path& path) {
  return (std::ostringstream() << std::ifstream(path, std::ios::binary).rdbuf()).str();
}

BOOST_FIXTURE_TEST_CASE(a_path_is_text_or_a_filesystem_path, in_a_new_folder) {
  const std::string text = path.string();
  dstl::write_matrix_market(path, small);
  BOOST_CHECK(dstl::read_matrix_market<dense>(path) == small);
  BOOST_CHECK(dstl::read_matrix_market<dense>(std::string_view(text)) == small);
}

#ifdef DSTL_USE_ZLIB
BOOST_FIXTURE_TEST_CASE(gzip_is_read_whole_or_refused, in_a_new_folder) {
  dense large(300, 300);
  std::iota(large.begin(), large.end(), 0.5);
  path += ".gz";
  dstl::write_matrix_market(path, large);
  BOOST_CHECK(dstl::read_matrix_market<dense>(path) == large);

  const auto packed = [&](const std::string& text) {
    dstl::detail::write_gzip(path.string(), [&](auto put) { put(text); });
    return text_of(path);
  };
  BOOST_TEST(
      holds(read(packed(clean.substr(0, 50)) + packed(clean.substr(50))), {0, 1.5, -300, 0}));
  std::string bytes = packed(clean);
  for (std::size_t n = 1; n < bytes.size(); ++n)
    BOOST_CHECK_EXCEPTION(read(bytes.substr(0, n)), dstl::matrix_market_error, mentions("gzip"));
  ++bytes[bytes.size() - 6];  // In the checksum.
  BOOST_CHECK_EXCEPTION(read(bytes), dstl::matrix_market_error, mentions("gzip"));
}
#else
BOOST_FIXTURE_TEST_CASE(gzip_is_refused_by_name, in_a_new_folder) {
  BOOST_CHECK_EXCEPTION(read("\x1f\x8b\x08"), dstl::matrix_market_error, mentions("gzip"));
  BOOST_CHECK_EXCEPTION(dstl::write_matrix_market(folder / "m.mtx.gz", small),
                        std::invalid_argument, mentions("gzip"));
  BOOST_TEST(fs::is_empty(folder));
}
#endif

#ifdef __linux__
BOOST_FIXTURE_TEST_CASE(a_failed_write_leaves_the_old_file_whole, in_a_new_folder) {
  dstl::write_matrix_market(path, small);
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit tight{200, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  int refused = 0;
  for (const fs::path& name : {path, folder / "new.mtx"}) {
    try {
      dstl::write_matrix_market(name, dense(20, 20));
    } catch (const std::system_error& error) {
      refused += error.code() == std::errc::file_too_large ? 1 : 0;
    }
  }
  setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);
  BOOST_TEST(refused == 2);
  BOOST_CHECK(dstl::read_matrix_market<dense>(path) == small);
  BOOST_TEST(std::distance(fs::directory_iterator(folder), {}) == 1);
}

BOOST_FIXTURE_TEST_CASE(writing_follows_links_and_keeps_permissions, in_a_new_folder) {
  const fs::path link = folder / "link.mtx";
  fs::create_symlink(path.filename(), link);
  dstl::write_matrix_market(link, dense(1, 1));
  const auto unusual = fs::perms::owner_all | fs::perms::group_read;
  fs::permissions(path, unusual);
  dstl::write_matrix_market(link, small);
  BOOST_CHECK(fs::is_symlink(link) && fs::status(path).permissions() == unusual);
  BOOST_CHECK(dstl::read_matrix_market<dense>(path) == small);
}

BOOST_FIXTURE_TEST_CASE(pipes_and_open_files_are_written_in_place, in_a_new_folder) {
  const auto arrives_through = [&](int descriptor, const fs::path& name) {
    dstl::write_matrix_market(name, small);
    std::string text(200, '\0');
    text.resize(std::max<index>(::read(descriptor, text.data(), text.size()), 0));
    close(descriptor);
    return read(text) == small;
  };
  const int file = open(path.c_str(), O_RDWR | O_CREAT, S_IRUSR | S_IWUSR);
  BOOST_TEST(arrives_through(file, "/dev/fd/" + std::to_string(file)));
  const fs::path pipe = folder / "pipe";
  mkfifo(pipe.c_str(), S_IRUSR | S_IWUSR);
  BOOST_TEST(arrives_through(open(pipe.c_str(), O_RDONLY | O_NONBLOCK), pipe));
}
#endif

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

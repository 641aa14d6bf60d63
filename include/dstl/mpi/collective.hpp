// Local work whose failure on one rank becomes an exception on all.
#pragma once

#include <cstdio>
#include <exception>
#include <vector>

#include <mpi.h>

#include <dstl/memory/staging.hpp>
#include <dstl/runtime/error.hpp>
#include <dstl/utility/storage.hpp>

namespace dstl {
namespace mpi {

/// What the other ranks throw when one fails, unless its error was a `std::bad_alloc` or a
/// `std::invalid_argument`, which they throw too. It is also what a failed MPI call throws.
class error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace mpi

namespace detail {

inline void check_mpi(int code) {
  if (code == MPI_SUCCESS) return;
  char text[MPI_MAX_ERROR_STRING];
  int length = 0;
  MPI_Error_string(code, text, &length);
  throw mpi::error(std::string("dstl: an MPI call failed: ") + text);
}

/// Makes an MPI call on `communicator`, and throws `mpi::error` if it fails. MPI's default handler
/// would abort, so the communicator's own is set aside for that time.
template <class Call>
void call_mpi(MPI_Comm communicator, const Call& call) {
  // No handler of this communicator's would hear of these.
  int has_begun = 0;
  int has_ended = 0;
  MPI_Initialized(&has_begun);
  MPI_Finalized(&has_ended);
  if (has_ended != 0) throw mpi::error("dstl: an MPI call came after MPI_Finalize");
  if (has_begun == 0) throw mpi::error("dstl: an MPI call came before MPI_Init");
  if (communicator == MPI_COMM_NULL) throw mpi::error("dstl: this communicator is MPI_COMM_NULL");

  MPI_Errhandler users = MPI_ERRHANDLER_NULL;
  check_mpi(MPI_Comm_get_errhandler(communicator, &users));
  MPI_Comm_set_errhandler(communicator, MPI_ERRORS_RETURN);
  const int code = call();
  MPI_Comm_set_errhandler(communicator, users);
  MPI_Errhandler_free(&users);
  check_mpi(code);
}

/// Within its scope, transfers start no threads if the program told MPI that it has only one.
class mpi_thread_level {
 public:
  mpi_thread_level() {
    int level = MPI_THREAD_SINGLE;
    int has_ended = 0;
    MPI_Finalized(&has_ended);
    if (has_ended == 0) MPI_Query_thread(&level);
    transfers_alone = before_ || level == MPI_THREAD_SINGLE;
  }
  mpi_thread_level(const mpi_thread_level&) = delete;
  mpi_thread_level& operator=(const mpi_thread_level&) = delete;
  ~mpi_thread_level() { transfers_alone = before_; }

 private:
  bool before_ = transfers_alone;
};

class remote_bad_alloc : public std::bad_alloc {
 public:
  explicit remote_bad_alloc(const std::string& message) : message_(message) {}
  [[nodiscard]] const char* what() const noexcept override { return message_.what(); }

 private:
  std::runtime_error message_;  // Unlike a string, it is copied without throwing.
};

/// The ranks of a communicator, which it does not own.
class ranks {
 public:
  explicit ranks(MPI_Comm communicator) : communicator_(communicator) {
    call_mpi(communicator, [&] { return MPI_Comm_rank(communicator, &own_); });
    call_mpi(communicator, [&] { return MPI_Comm_size(communicator, &count_); });
  }

  [[nodiscard]] MPI_Comm communicator() const { return communicator_; }
  [[nodiscard]] int own() const { return own_; }
  [[nodiscard]] int count() const { return count_; }

  /// Calls `function(arguments..., communicator)`, as `call_mpi` does.
  template <class Function, class... Arguments>
  void collective(Function function, Arguments... arguments) const {
    call_mpi(communicator_, [&] { return function(arguments..., communicator_); });
  }

  /// Every rank's `work()`, in rank order. If any throws, all do.
  template <class Work>
  auto gather(const Work& work) const {
    using result = decltype(work());
    maybe<result> own{};
    std::exception_ptr failure;
    try {
      const mpi_thread_level level;
      own = {work(), true};
    } catch (...) {
      failure = std::current_exception();
    }
    std::vector<maybe<result>> all(static_cast<std::size_t>(count_));
    constexpr int bytes = sizeof own;
    collective(MPI_Allgather, &own, bytes, MPI_BYTE, all.data(), bytes, MPI_BYTE);
    std::vector<result> results;
    for (const maybe<result>& each : all) {
      if (!each.present) throw_from(static_cast<int>(results.size()), failure);
      results.push_back(each.held.value);
    }
    return results;
  }

  /// Runs `work()` on every rank. If any throws, all do.
  template <class Work>
  void run(const Work& work) const {
    gather([&] {
      work();
      return 0;
    });
  }

 private:
  struct report {
    enum : int { other, no_memory, bad_argument } kind = other;  // NOLINT(performance-enum-size)
    char message[400] = "an exception that is not a std::exception";
  };

  static report describe(const std::exception_ptr& failure) {
    report described;
    try {
      std::rethrow_exception(failure);
    } catch (const std::exception& error) {
      std::snprintf(described.message, sizeof described.message, "%s", error.what());
      if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr)
        described.kind = report::no_memory;
      if (dynamic_cast<const std::invalid_argument*>(&error) != nullptr)
        described.kind = report::bad_argument;
    } catch (...) {  // NOLINT(bugprone-empty-catch): the report's default says so.
    }
    return described;
  }

  [[noreturn]] void throw_from(int failed, const std::exception_ptr& own_failure) const {
    report described = own_ == failed ? describe(own_failure) : report{};
    collective(MPI_Bcast, &described, int{sizeof described}, MPI_BYTE, failed);
    if (own_failure) std::rethrow_exception(own_failure);
    const std::string message = "on rank " + std::to_string(failed) + ": " + described.message;
    if (described.kind == report::no_memory) throw remote_bad_alloc(message);
    if (described.kind == report::bad_argument) throw std::invalid_argument(message);
    throw mpi::error(message);
  }

  MPI_Comm communicator_;
  int own_ = 0;
  int count_ = 1;
};

}  // namespace detail
}  // namespace dstl

// Local work whose failure on one rank becomes an exception on all.
#pragma once

#include <cstdio>
#include <exception>
#include <vector>

#include <mpi.h>

#include <dstl/iterator/element.hpp>
#include <dstl/runtime/error.hpp>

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
    check_mpi(MPI_Comm_rank(communicator, &own_));
    check_mpi(MPI_Comm_size(communicator, &count_));
  }

  [[nodiscard]] MPI_Comm communicator() const { return communicator_; }
  [[nodiscard]] int own() const { return own_; }
  [[nodiscard]] int count() const { return count_; }

  /// Every rank's `work()`, in rank order. If any throws, all do.
  template <class Work>
  auto gather(const Work& work) const {
    using result = decltype(work());
    maybe<result> own{};
    std::exception_ptr failure;
    try {
      own = {work(), true};
    } catch (...) {
      failure = std::current_exception();
    }
    std::vector<maybe<result>> all(static_cast<std::size_t>(count_));
    check_mpi(
        MPI_Allgather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, communicator_));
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
    check_mpi(MPI_Bcast(&described, sizeof described, MPI_BYTE, failed, communicator_));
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

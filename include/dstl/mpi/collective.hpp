// Runs local work on every MPI rank, so that an exception on one rank is thrown on all of them.
#pragma once

#include <atomic>
#include <cstdio>
#include <exception>
#include <memory>
#include <vector>

#include <mpi.h>

#include <dstl/memory/staging.hpp>
#include <dstl/runtime/error.hpp>
#include <dstl/utility/storage.hpp>

namespace dstl {
namespace mpi {

/// Thrown when an MPI call fails, and on the other ranks when one rank's work throws. If that rank
/// threw `std::bad_alloc` or `std::invalid_argument`, the other ranks throw that type instead.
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

inline bool has_mpi_ended() {
  int has_ended = 0;
  MPI_Finalized(&has_ended);
  return has_ended != 0;
}

/// Throws unless MPI has been initialised and not yet finalised. At any other time, an MPI call
/// would abort the program.
inline void require_mpi_running() {
  int has_begun = 0;
  MPI_Initialized(&has_begun);
  if (has_mpi_ended()) throw mpi::error("dstl: an MPI call came after MPI_Finalize");
  if (has_begun == 0) throw mpi::error("dstl: an MPI call came before MPI_Init");
}

/// dstl's duplicate of a user's communicator. The duplicate keeps dstl's messages apart from the
/// user's, and returns errors as codes without changing the user's error handler.
class private_communicator {
 public:
  /// Returns the duplicate of `users`, which is cached as an attribute of that communicator. The
  /// first call for each communicator is collective.
  static std::shared_ptr<const private_communicator> of(MPI_Comm users) {
    require_mpi_running();
    if (users == MPI_COMM_NULL) throw mpi::error("dstl: this communicator is MPI_COMM_NULL");
    static const int key = new_key();
    owner* kept = nullptr;
    int is_kept = 0;
    check_mpi(MPI_Comm_get_attr(users, key, static_cast<void*>(&kept), &is_kept));
    if (is_kept != 0) return *kept;
    auto made = std::make_unique<owner>(std::make_shared<private_communicator>(users));
    check_mpi(MPI_Comm_set_attr(users, key, made.get()));
    return *made.release();
  }

  explicit private_communicator(MPI_Comm users) : users_(users) {
    int has_two_groups = 0;
    check_mpi(MPI_Comm_test_inter(users, &has_two_groups));
    if (has_two_groups != 0)
      throw std::invalid_argument(
          "dstl: this is an intercommunicator; join its groups with MPI_Intercomm_merge");
    check_mpi(MPI_Comm_dup(users, &own_));
    MPI_Comm_set_errhandler(own_, MPI_ERRORS_RETURN);
  }
  private_communicator(const private_communicator&) = delete;
  private_communicator& operator=(const private_communicator&) = delete;
  ~private_communicator() {
    if (!has_mpi_ended()) MPI_Comm_free(&own_);
  }

  [[nodiscard]] MPI_Comm get() const { return own_; }
  /// Returns the user's communicator, or the duplicate if the user has freed the original.
  [[nodiscard]] MPI_Comm for_user() const { return users_; }

 private:
  using owner = std::shared_ptr<private_communicator>;

  static int new_key() {
    const auto on_free = [](MPI_Comm /*users*/, int /*key*/, void* value, void* /*state*/) {
      const std::unique_ptr<owner> kept(static_cast<owner*>(value));
      (*kept)->users_ = (*kept)->own_;
      return MPI_SUCCESS;
    };
    int key = MPI_KEYVAL_INVALID;
    check_mpi(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_free, &key, nullptr));
    return key;
  }

  std::atomic<MPI_Comm> users_;
  MPI_Comm own_ = MPI_COMM_NULL;
};

/// Within its scope, stops transfers from starting helper threads if MPI was initialised with
/// `MPI_THREAD_SINGLE`.
class mpi_thread_level {
 public:
  mpi_thread_level() {
    int level = MPI_THREAD_SINGLE;
    if (!has_mpi_ended()) MPI_Query_thread(&level);
    transfers_alone = before_ || level == MPI_THREAD_SINGLE;
  }
  mpi_thread_level(const mpi_thread_level&) = delete;
  mpi_thread_level& operator=(const mpi_thread_level&) = delete;
  ~mpi_thread_level() { transfers_alone = before_; }

 private:
  bool before_ = transfers_alone;
};

/// The `std::bad_alloc` that a rank throws when another rank has run out of memory.
class remote_bad_alloc : public std::bad_alloc {
 public:
  explicit remote_bad_alloc(const std::string& message) : message_(message) {}
  [[nodiscard]] const char* what() const noexcept override { return message_.what(); }

 private:
  std::runtime_error message_;  // Unlike a std::string, this can be copied without throwing.
};

/// The ranks of a communicator, and the collective operations on them. The operations still work
/// after the user has freed the communicator.
class ranks {
 public:
  explicit ranks(MPI_Comm communicator) : communicator_(private_communicator::of(communicator)) {
    check_mpi(MPI_Comm_rank(communicator_->get(), &own_));
    check_mpi(MPI_Comm_size(communicator_->get(), &count_));
  }

  [[nodiscard]] const private_communicator& communicator() const { return *communicator_; }
  [[nodiscard]] int own() const { return own_; }
  [[nodiscard]] int count() const { return count_; }

  /// Calls `function(arguments..., communicator)`, and throws `mpi::error` if it fails.
  template <class Function, class... Arguments>
  void collective(Function function, Arguments... arguments) const {
    require_mpi_running();
    check_mpi(function(arguments..., communicator_->get()));
  }

  /// Calls `work()` on every rank, and returns all the results in rank order. If `work` throws on
  /// any rank, every rank throws.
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

  /// Calls `work()` on every rank. If `work` throws on any rank, every rank throws.
  template <class Work>
  void run(const Work& work) const {
    gather([&] {
      work();
      return 0;
    });
  }

  /// Works like `run`, but also throws `std::invalid_argument` unless all ranks pass the same
  /// `value`.
  template <class Work>
  void run_agreeing_on(const char* what, std::size_t value, const Work& work) const {
    const auto values = gather([&] {
      work();
      return value;
    });
    if (std::count(values.begin(), values.end(), value) != count_)
      throw std::invalid_argument(std::string("dstl: the ranks disagree about ") + what);
  }

 private:
  /// Describes an exception in a form that can be broadcast to the other ranks.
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

  /// Broadcasts the error of rank `failed`, and throws on every rank. A rank that has an exception
  /// of its own rethrows that one.
  [[noreturn]] void throw_from(int failed, const std::exception_ptr& own_failure) const {
    report described = own_ == failed ? describe(own_failure) : report{};
    collective(MPI_Bcast, &described, int{sizeof described}, MPI_BYTE, failed);
    if (own_failure) std::rethrow_exception(own_failure);
    const std::string message = "on rank " + std::to_string(failed) + ": " + described.message;
    if (described.kind == report::no_memory) throw remote_bad_alloc(message);
    if (described.kind == report::bad_argument) throw std::invalid_argument(message);
    throw mpi::error(message);
  }

  std::shared_ptr<const private_communicator> communicator_;
  int own_ = 0;
  int count_ = 1;
};

}  // namespace detail
}  // namespace dstl

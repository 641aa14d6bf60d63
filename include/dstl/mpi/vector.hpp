// `dstl::mpi::vector`, a vector whose elements are distributed over the GPUs of several MPI ranks.
#pragma once

#include <dstl/container/vector.hpp>
#include <dstl/mpi/redistribute.hpp>
#include <dstl/runtime/device.hpp>

namespace dstl::detail {

/// Gives the library's algorithms access to a vector's private `ranks`.
struct ranks_access {
  const ranks& operator()(const auto& v) const { return v.ranks_; }
};
inline constexpr ranks_access ranks_of{};

}  // namespace dstl::detail

namespace dstl::mpi {

/// Makes a GPU current for this rank, and returns its device number. The ranks on a node are
/// assigned to that node's GPUs in round-robin order. This call is collective.
///
/// @snippet mpi_sort.cu sort
inline int select_device(MPI_Comm communicator = MPI_COMM_WORLD) {
  const detail::ranks all(communicator);
  MPI_Comm node = MPI_COMM_NULL;
  int on_node = 0;
  detail::check_mpi(
      MPI_Comm_split_type(all.communicator().get(), MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node));
  detail::check_mpi(MPI_Comm_rank(node, &on_node));
  detail::check_mpi(MPI_Comm_free(&node));
  const int id = on_node % std::max(device::count(), 1);
  all.run([&] { detail::select_device(id); });
  return id;
}

/// A vector distributed over the GPUs of a communicator's ranks. Each rank holds one contiguous
/// block of elements, in rank order. The blocks differ in size by at most one element, and the
/// larger blocks come first. Construction, copying, `scatter` and `gather` are collective.
///
/// @snippet mpi_sort.cu sort
template <storable T>
class vector {
 public:
  using value_type = T;
  using size_type = std::size_t;

  vector(MPI_Comm communicator, size_type size, no_init_t /*tag*/)
      : ranks_(communicator), size_(size) {
    ranks_.run_agreeing_on("a vector's size", size,
                           [&] { local_.resize(offset_of(ranks_.own() + 1) - offset(), no_init); });
  }
  vector(MPI_Comm communicator, size_type size, const T& value = T())
      : vector(communicator, size, no_init) {
    ranks_.run([&] { local_.fill(value); });
  }
  vector(const vector& other) : ranks_(other.ranks_), size_(other.size_) {
    ranks_.run([&] { local_ = other.local_; });
  }
  vector(vector&& other) noexcept
      : ranks_(other.ranks_),  // NOLINT(performance-move-constructor-init): both keep their ranks.
        size_(std::exchange(other.size_, 0)),
        local_(std::move(other.local_)) {}
  vector& operator=(vector other) noexcept {
    std::swap(ranks_, other.ranks_);
    std::swap(size_, other.size_);
    local_.swap(other.local_);
    return *this;
  }
  ~vector() = default;

  /// Returns the communicator that the vector was constructed with. If that communicator has been
  /// freed, returns a duplicate that dstl owns.
  [[nodiscard]] MPI_Comm communicator() const { return ranks_.communicator().for_user(); }
  /// Returns the total number of elements on all ranks.
  [[nodiscard]] size_type size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  /// Returns the global position of this rank's first element.
  [[nodiscard]] size_type offset() const { return offset_of(ranks_.own()); }
  /// Returns the global position of the first element on `rank`. If `rank` equals the number of
  /// ranks, returns `size()`.
  [[nodiscard]] size_type offset_of(int rank) const {
    const auto before = static_cast<size_type>(rank);
    const auto count = static_cast<size_type>(ranks_.count());
    return size_ / count * before + std::min(before, size_ % count);
  }
  /// Returns a slice of this rank's elements.
  [[nodiscard]] slice<T> local() { return local_; }
  [[nodiscard]] slice<const T> local() const { return local_; }

  /// Fills the vector from `all`, a host or device range on rank `root`. The ranges that the other
  /// ranks pass are not read.
  template <std::ranges::random_access_range R>
    requires std::same_as<std::ranges::range_value_t<R>, T>
  void scatter(const R& all, int root = 0) {
    run_with_root(root, [&] {
      if (ranks_.own() == root && std::ranges::size(all) != size_) {
        detail::fail<std::invalid_argument>(
            "dstl: %lld elements cannot be scattered to a vector of %lld", std::ranges::ssize(all),
            static_cast<detail::index>(size_));
      }
    });
    detail::redistribute(ranks_, whole(detail::begin_of(all), root), block(local_.begin(), root));
  }

  /// Returns all the elements on rank `root`, and an empty vector on the other ranks.
  [[nodiscard]] std::vector<T> gather(int root = 0) const {
    std::vector<T> all;
    run_with_root(root, [&] {
      if (ranks_.own() == root) all.resize(size_);
    });
    detail::redistribute(ranks_, block(local_.begin(), root), whole(all.begin(), root));
    return all;
  }

 private:
  friend struct detail::ranks_access;

  /// Calls `work()` on every rank, and throws unless all ranks pass the same valid `root`.
  template <class Work>
  void run_with_root(int root, const Work& work) const {
    ranks_.run_agreeing_on("which of them is the root", static_cast<size_type>(root), [&] {
      if (root < 0 || root >= ranks_.count())
        detail::fail<std::invalid_argument>("dstl: there is no rank %lld among %lld", root,
                                            ranks_.count());
      work();
    });
  }

  /// Describes the whole range to `redistribute`. On `root` there is one stretch for each rank's
  /// block, and on other ranks all stretches are empty.
  template <class I>
  [[nodiscard]] detail::stretches<I> whole(I first, int root) const {
    std::vector<detail::index> cuts(ranks_.count() + 1);
    for (int r = 0; r <= ranks_.count() && ranks_.own() == root; ++r)
      cuts[r] = static_cast<detail::index>(offset_of(r));
    return {first, cuts};
  }

  /// Describes this rank's block to `redistribute`, as the stretch that is exchanged with `root`.
  template <class I>
  [[nodiscard]] detail::stretches<I> block(I first, int root) const {
    std::vector<detail::index> cuts(ranks_.count() + 1);
    std::fill(cuts.begin() + root + 1, cuts.end(), std::ssize(local_));
    return {first, cuts};
  }

  detail::ranks ranks_;
  size_type size_;
  dstl::vector<T> local_;
};

}  // namespace dstl::mpi

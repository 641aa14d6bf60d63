#pragma once

#include <dstl/container/vector.hpp>
#include <dstl/mpi/redistribute.hpp>
#include <dstl/runtime/device.hpp>

namespace dstl::detail {

/// Gives the library's algorithms the ranks of a vector.
struct ranks_access {
  const ranks& operator()(const auto& v) const { return v.ranks_; }
};
inline constexpr ranks_access ranks_of{};

}  // namespace dstl::detail

namespace dstl::mpi {

/// Makes a GPU current for this rank, going round the node's GPUs by rank on the node, and gives
/// its number. Collective.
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

/// Elements spread in rank order over the devices of a communicator. Blocks
/// differ in size by at most one, the larger first. Construction, copying, `scatter` and `gather`
/// are collective.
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

  /// The one that it was built with. If that has been freed, it is a duplicate that dstl owns.
  [[nodiscard]] MPI_Comm communicator() const { return ranks_.communicator().for_user(); }
  /// The number of elements on all ranks together.
  [[nodiscard]] size_type size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  /// The global position of this rank's first element.
  [[nodiscard]] size_type offset() const { return offset_of(ranks_.own()); }
  /// The same for any rank; for the number of ranks, `size()`.
  [[nodiscard]] size_type offset_of(int rank) const {
    const auto before = static_cast<size_type>(rank);
    const auto count = static_cast<size_type>(ranks_.count());
    return size_ / count * before + std::min(before, size_ % count);
  }
  /// This rank's elements.
  [[nodiscard]] slice<T> local() { return local_; }
  [[nodiscard]] slice<const T> local() const { return local_; }

  /// Takes all elements from a host or device range on `root`. Other ranks' ranges are not read.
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

  /// All elements on `root`, and none on the other ranks.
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

  template <class Work>
  void run_with_root(int root, const Work& work) const {
    ranks_.run_agreeing_on("which of them is the root", static_cast<size_type>(root), [&] {
      if (root < 0 || root >= ranks_.count())
        detail::fail<std::invalid_argument>("dstl: there is no rank %lld among %lld", root,
                                            ranks_.count());
      work();
    });
  }

  /// On `root`, a stretch for each rank's block.
  template <class I>
  [[nodiscard]] detail::stretches<I> whole(I first, int root) const {
    std::vector<detail::index> cuts(ranks_.count() + 1);
    for (int r = 0; r <= ranks_.count() && ranks_.own() == root; ++r)
      cuts[r] = static_cast<detail::index>(offset_of(r));
    return {first, cuts};
  }

  /// This rank's block, as the stretch for `root`.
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

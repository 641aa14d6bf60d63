// cuSPARSE's csrgeam2, as a reference and a peer. It reads dstl's arrays as they are.
#pragma once

#include <cusparse.h>

#include <dstl/sparse.hpp>

class cusparse_sum {
 public:
  /// Allocates everything that `run` needs.
  cusparse_sum(const dstl::csr_matrix<float>& a, const dstl::csr_matrix<float>& b)
      : a_(a),
        b_(b),
        offsets_(a.number_rows() + 1),
        columns_(a.number_entries() + b.number_entries()),
        values_(columns_.size()) {
    require(cusparseCreate(&handle_));
    require(cusparseCreateMatDescr(&general_));
    std::size_t bytes = 0;
    with_arguments(cusparseScsrgeam2_bufferSizeExt, &bytes);
    scratch_.resize(bytes);
  }
  cusparse_sum(const cusparse_sum&) = delete;
  cusparse_sum& operator=(const cusparse_sum&) = delete;
  ~cusparse_sum() {
    cusparseDestroyMatDescr(general_);
    cusparseDestroy(handle_);
  }

  void run() {
    require(cusparseXcsrgeam2Nnz(handle_, rows(), columns(), general_, count(a_),
                                 a_.row_offsets().data(), a_.column_indices().data(), general_,
                                 count(b_), b_.row_offsets().data(), b_.column_indices().data(),
                                 general_, offsets_.data(), &entries_, scratch_.data()));
    with_arguments(cusparseScsrgeam2, scratch_.data());
    dstl::synchronize();
  }

  [[nodiscard]] bool equals(const dstl::csr_matrix<float>& c) const {
    return offsets_ == c.row_offsets() && columns_.sub_block(0, entries_) == c.column_indices() &&
           values_.sub_block(0, entries_) == c.values();
  }

 private:
  static void require(cusparseStatus_t status) {
    if (status != CUSPARSE_STATUS_SUCCESS) throw std::runtime_error(cusparseGetErrorString(status));
  }
  static int count(const dstl::csr_matrix<float>& m) {
    return static_cast<int>(m.number_entries());
  }
  [[nodiscard]] int rows() const { return static_cast<int>(a_.number_rows()); }
  [[nodiscard]] int columns() const { return static_cast<int>(a_.number_columns()); }

  template <class Function, class Last>
  void with_arguments(Function function, Last last) {
    const float one = 1;
    require(function(handle_, rows(), columns(), &one, general_, count(a_), a_.values().data(),
                     a_.row_offsets().data(), a_.column_indices().data(), &one, general_, count(b_),
                     b_.values().data(), b_.row_offsets().data(), b_.column_indices().data(),
                     general_, values_.data(), offsets_.data(), columns_.data(), last));
  }

  const dstl::csr_matrix<float>& a_;
  const dstl::csr_matrix<float>& b_;
  dstl::vector<int> offsets_;
  dstl::vector<int> columns_;
  dstl::vector<float> values_;
  dstl::vector<char> scratch_;
  int entries_ = 0;
  cusparseHandle_t handle_ = nullptr;
  cusparseMatDescr_t general_ = nullptr;
};

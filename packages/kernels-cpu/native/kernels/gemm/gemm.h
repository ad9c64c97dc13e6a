#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/extents.h"
#include "kernels/gemm/block_product.h"
#include "kernels/gemm/panels.h"
#include "runtime/thread_pool.h"

namespace tensorloom {

// `[m, k]` by `[k, n]`. A and B have any strides. C has contiguous rows, `c_row` apart, and overlaps neither.
struct GemmShape {
  int64_t m;
  int64_t n;
  int64_t k;
  MatrixStrides a;
  MatrixStrides b;
  int64_t c_row;
};

struct GemmOptions {
  // No sum is split among threads, so that an epilogue can follow it.
  bool whole_sums = false;
  // `Run` is given B as `Panels(k, n)`.
  bool prepacked = false;
  // Adds terms in the order that a prepacked product does, so that the two give the same bits.
  bool like_prepacked = false;

  bool in_panels() const { return prepacked || like_prepacked; }
};

// A cache-blocked, threaded matrix product in float or double. Planning one allocates nothing.
template <typename T>
class Gemm {
 public:
  Gemm(const GemmShape& shape, Threads threads, GemmOptions options = {});

  bool gains_by_packing() const { return !swapped_ && !dots_ && !compact_ && shape_.k > 0; }
  size_t ScratchBytes() const;
  // `scratch` is aligned to 64 bytes.
  void Run(const T* a, const T* b, T* c, std::byte* scratch, Update update = Update::kAssign,
           const Epilogue<T>& epilogue = {}) const;

 private:
  // One thread's share, with pointers at its first elements.
  struct Part {
    int64_t m, n, k;
    const T* a;
    const T* b;
    T* c;
    Update update;
    Epilogue<T> epilogue;
  };

  void ChooseGrid();
  void ChooseBlocks();
  void MultiplyByBlocks(const Part& part, T* packed) const;
  void MultiplyByDots(const Part& part) const;
  int64_t ColumnUnit() const { return options_.in_panels() ? PanelColumns<T>() : VectorColumns<T>(); }
  int64_t OffsetInB(int64_t row, int64_t column) const;
  int64_t PackingSize() const { return packs_ ? panels_.size() : 0; }
  int Tasks() const { return m_parts_ * n_parts_ * k_parts_; }
  int64_t PartialSize() const { return WholeLines<T>(shape_.m * shape_.n); }

  GemmShape shape_;
  Threads threads_;
  GemmOptions options_;
  // B is read about as quickly where it lies as it would be from panels.
  bool compact_ = false;
  bool swapped_ = false;
  bool dots_ = false;
  bool packs_ = false;
  int m_parts_ = 1;
  int n_parts_ = 1;
  int k_parts_ = 1;
  int64_t slab_depth_ = 0;
  int64_t slab_columns_ = 0;
  Panels<T> panels_;
};

extern template class Gemm<float>;
extern template class Gemm<double>;

}  // namespace tensorloom

#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/extents.h"
#include "kernels/gemm/block_product.h"
#include "kernels/gemm/matrix_rows.h"
#include "runtime/packed_forms.h"
#include "runtime/thread_pool.h"

namespace tensorloom {

// How much of B a thread works on at once. It stays in a second-level cache, with room beside it for A and C.
inline constexpr int64_t kSlabBytes = 384 << 10;

// The most columns, in whole panels, for which `depth` rows of B make a slab.
template <typename T>
int64_t SlabColumns(int64_t depth) {
  return std::max<int64_t>(kSlabBytes / (std::max<int64_t>(depth, 1) * PanelBytes()), 1) * PanelColumns<T>();
}

// B laid out for the microkernel: one panel after another, each with aligned rows that follow each other.
template <typename T>
class Panels {
 public:
  Panels() = default;
  Panels(int64_t depth, int64_t columns)
      : width_(std::clamp(RoundUp(columns, VectorColumns<T>()), VectorColumns<T>(), PanelColumns<T>())),
        panel_(depth * width_),
        size_(WholeLines<T>(CeilDivide(columns, width_) * panel_)) {}

  int64_t row_stride() const { return width_; }
  int64_t panel_stride() const { return panel_; }
  int64_t size() const { return size_; }

  // Fills `rows` rows of each panel, from the one at `to`.
  void Pack(const T* from, MatrixStrides strides, int64_t rows, int64_t columns, T* to) const {
    // Rows are read a few at a time across all panels, which is an order that hardware prefetches.
    const int64_t band = strides.column == 1 && columns > width_ ? 8 : rows;
    for (int64_t row = 0; row < rows; row += band) {
      for (int64_t at = 0; at < columns; at += width_) {
        CopyMatrix(MatrixCopy<T>{std::min(band, rows - row), std::min(width_, columns - at),
                                 from + row * strides.row + at * strides.column, strides,
                                 to + row * width_ + at / width_ * panel_, width_});
      }
    }
  }

 private:
  int64_t width_ = 0;
  int64_t panel_ = 0;
  int64_t size_ = 0;
};

// A matrix of `taps` pieces that lie `tap_stride` apart, each of `depth` rows.
struct StackedMatrix {
  int64_t taps;
  int64_t tap_stride;
  int64_t depth;
  int64_t columns;
  MatrixStrides strides;
};

// The whole matrix as `Panels(taps * depth, columns)`, kept with its buffer. Null if that is not worth it.
template <typename T>
const T* KeptPanels(PackedForms* forms, const T* from, const StackedMatrix& matrix, Threads threads) {
  if (forms == nullptr) return nullptr;
  const Panels<T> panels(matrix.taps * matrix.depth, matrix.columns);
  const int64_t width = panels.row_stride();
  const auto fill = [&](std::byte* to) {
    const int64_t grain = StreamingGrain(panels.panel_stride() * sizeof(T));
    threads.Split(CeilDivide(matrix.columns, width), grain, [&](int64_t begin, int64_t end, int) {
      const int64_t columns = std::min(end * width, matrix.columns) - begin * width;
      for (int64_t tap = 0; tap < matrix.taps; ++tap) {
        panels.Pack(from + tap * matrix.tap_stride + begin * width * matrix.strides.column, matrix.strides,
                    matrix.depth, columns,
                    reinterpret_cast<T*>(to) + begin * panels.panel_stride() + tap * matrix.depth * width);
      }
    });
  };
  // Taps always follow each other, and the sign tells float from double.
  const PackedForms::Key key{PackedForms::Key::Layout::kPanels,
                             from,
                             {sizeof(T) == 4 ? matrix.taps : -matrix.taps, matrix.depth, matrix.columns,
                              matrix.strides.row, matrix.strides.column}};
  return reinterpret_cast<const T*>(forms->Obtain(key, panels.size() * sizeof(T), fill));
}

}  // namespace tensorloom

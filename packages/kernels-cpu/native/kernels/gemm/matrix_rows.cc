#include "kernels/gemm/matrix_rows.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/gemm/matrix_rows.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/partial_vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensorloom::HWY_NAMESPACE {
namespace {

// Each round moves one bit of an element's lane into its row, so log2(lanes) rounds swap the two.
template <typename T>
HWY_INLINE void Transpose(Vector<T> (&square)[kLanesOf<T>]) {
#if HWY_TARGET != HWY_SCALAR
  constexpr int kLanes = kLanesOf<T>;
  const hn::ScalableTag<T> d;
#pragma GCC unroll 4
  for (int round = 1; round < kLanes; round *= 2) {
    Vector<T> next[kLanes];
#pragma GCC unroll 8
    for (int i = 0; i < kLanes / 2; ++i) {
      next[i] = hn::ConcatEven(d, square[2 * i + 1], square[2 * i]);
      next[i + kLanes / 2] = hn::ConcatOdd(d, square[2 * i + 1], square[2 * i]);
    }
#pragma GCC unroll 16
    for (int i = 0; i < kLanes; ++i) square[i] = next[i];
  }
#else
  (void)square;
#endif
}

template <typename T>
void CopyTransposed(const MatrixCopy<T> copy) {
  constexpr int kLanes = kLanesOf<T>;
  ForEachVector<T>(copy.columns, [&](int64_t column, auto column_lanes) HWY_ATTR {
    ForEachVector<T>(copy.rows, [&](int64_t row, auto row_lanes) HWY_ATTR {
      Vector<T> square[kLanes];
      const T* from = copy.from + row + column * copy.strides.column;
#pragma GCC unroll 16
      for (int i = 0; i < kLanes; ++i) {
        square[i] = row_lanes.Load(from);
        if (column + i + 1 < copy.columns) from += copy.strides.column;
      }
      Transpose<T>(square);
#pragma GCC unroll 16
      for (int i = 0; i < kLanes; ++i) {
        if (row + i < copy.rows) column_lanes.Store(square[i], copy.to + (row + i) * copy.to_row + column);
      }
    });
  });
}

template <typename T>
void Copy(const MatrixCopy<T> copy) {
  if (copy.strides.row == 1 && copy.strides.column != 1) return CopyTransposed(copy);
  for (int64_t row = 0; row < copy.rows; ++row) {
    const T* from = copy.from + row * copy.strides.row;
    T* to = copy.to + row * copy.to_row;
    if (copy.strides.column == 1) {
      ForEachVector<T>(copy.columns,
                       [&](int64_t at, auto lanes) HWY_ATTR { lanes.Store(lanes.Load(from + at), to + at); });
    } else {
      for (int64_t at = 0; at < copy.columns; ++at) to[at] = from[at * copy.strides.column];
    }
  }
}

template <int kRows, typename T>
HWY_INLINE void DotSomeRows(const RowDots<T>& dots, int64_t row) {
  const hn::ScalableTag<T> d;
  const T* matrix = dots.matrix + row * dots.matrix_row;
  Vector<T> sums[kRows];
  for (auto& sum : sums) sum = hn::Zero(d);
  ForEachVector<T>(dots.depth, [&](int64_t at, auto lanes) HWY_ATTR {
    const Vector<T> factor = lanes.Load(dots.vector + at);
#pragma GCC unroll 4
    for (int i = 0; i < kRows; ++i)
      sums[i] = hn::MulAdd(lanes.Load(matrix + i * dots.matrix_row + at), factor, sums[i]);
  });
  for (int i = 0; i < kRows; ++i) dots.result[row + i] = hn::GetLane(hn::SumOfLanes(d, sums[i]));
}

template <typename T>
void Dot(const RowDots<T> dots) {
  int64_t row = 0;
  for (; row + 4 <= dots.rows; row += 4) DotSomeRows<4>(dots, row);
  for (; row < dots.rows; ++row) DotSomeRows<1>(dots, row);
}

void CopyFloat(const MatrixCopy<float>& copy) { Copy(copy); }
void CopyDouble(const MatrixCopy<double>& copy) { Copy(copy); }
void DotFloat(const RowDots<float>& dots) { Dot(dots); }
void DotDouble(const RowDots<double>& dots) { Dot(dots); }

}  // namespace
}  // namespace tensorloom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensorloom {

HWY_EXPORT(CopyFloat);
HWY_EXPORT(CopyDouble);
HWY_EXPORT(DotFloat);
HWY_EXPORT(DotDouble);

void CopyMatrix(const MatrixCopy<float>& copy) { HWY_DYNAMIC_DISPATCH(CopyFloat)(copy); }
void CopyMatrix(const MatrixCopy<double>& copy) { HWY_DYNAMIC_DISPATCH(CopyDouble)(copy); }
void DotRows(const RowDots<float>& dots) { HWY_DYNAMIC_DISPATCH(DotFloat)(dots); }
void DotRows(const RowDots<double>& dots) { HWY_DYNAMIC_DISPATCH(DotDouble)(dots); }

}  // namespace tensorloom
#endif

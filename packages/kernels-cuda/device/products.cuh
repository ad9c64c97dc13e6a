// The products that cuBLASLt has no routine for.
#pragma once
#include "movement.cuh"

struct Strides {
  i64 batch, row, column;
};

// `[batch, m, k]` by `[batch, k, n]`. The shift and the addend may be null.
template <typename T, typename Result>
__forceinline__ void matmul(i64 at, const T* a, const T* b, const Result* shift, const Result* addend, Result* output,
                            i64 m, i64 k, i64 n, Strides ofA, Strides ofB) {
  const T* row = a + at / (m * n) * ofA.batch + at / n % m * ofA.row;
  const T* column = b + at / (m * n) * ofB.batch + at % n * ofB.column;
  Lane<T> sum = 0;
  for (i64 i = 0; i < k; ++i) sum = add(sum, multiply(widen(row[i * ofA.column]), widen(column[i * ofB.row])));
  if (shift != nullptr) sum = add(sum, widen(shift[at % n]));
  if (addend != nullptr) sum = add(sum, widen(addend[at]));
  output[at] = narrow<Result>(sum);
}

// `rows` is sorted, and `positions` says where each of those entries was.
template <typename T, typename Row, typename Column>
__forceinline__ void sparseMatmul(i64 at, const Row* rows, const i32* positions, const Column* columns,
                                  const T* weights, const T* dense, T* output, i64 entries, Picking shape) {
  const Row row = Row(at / shape.inner % shape.m);
  T sum = 0;
  for (i64 i = placeAmong<false>(rows, entries, row); i < entries && rows[i] == row; ++i) {
    sum = fma(weights[positions[i]], dense[shape.inSource(at, columns[positions[i]])], sum);
  }
  output[at] = sum;
}

// Kernels that move elements. A function whose first parameter is `at` runs once for each of a range of numbers.
#pragma once
#include "scalar.cuh"

struct PadAxis {
  i64 extent, inputExtent, before, step;
};

template <typename T, int kRank>
__forceinline__ void pad(i64 at, const T* input, const T* filler, T* output, const PadAxis (&axes)[kRank]) {
  i64 rest = at, from = 0, stride = 1;
  bool inside = true;
#pragma unroll
  for (int axis = kRank - 1; axis >= 0; --axis) {
    const PadAxis& each = axes[axis];
    const i64 shifted = rest % each.extent - each.before;
    inside &= shifted >= 0 && shifted % each.step == 0 && shifted / each.step < each.inputExtent;
    from += shifted / each.step * stride;
    stride *= each.inputExtent;
    rest /= each.extent;
  }
  output[at] = inside ? input[from] : filler == nullptr ? T{} : *filler;
}

template <typename T>
__forceinline__ void copyRows(i64 at, const T* input, T* output, i64 width, i64 outputWidth) {
  output[at / width * outputWidth + at % width] = input[at];
}

// Reads `[batch, columns, rows]` and writes `[batch, rows, columns]`, both in whole lines, through a tile of 32 by 32.
template <typename T>
__forceinline__ void transpose(const T* input, T* output, i64 rows, i64 columns) {
  __shared__ T tile[32][33];
  const i64 down = (rows + 31) / 32, across = (columns + 31) / 32;
  const i64 base = blockIdx.x / (down * across) * rows * columns;
  const i64 top = blockIdx.x / across % down * 32, left = blockIdx.x % across * 32;
  const int x = threadIdx.x % 32;
  for (int y = threadIdx.x / 32; y < 32; y += blockDim.x / 32) {
    if (left + y < columns && top + x < rows) tile[y][x] = input[base + (left + y) * rows + top + x];
  }
  __syncthreads();
  for (int y = threadIdx.x / 32; y < 32; y += blockDim.x / 32) {
    if (top + y < rows && left + x < columns) output[base + (top + y) * columns + left + x] = tile[x][y];
  }
}

// Reports the first index outside [0, limit), if the one at `at` is such a one.
template <typename Index, bool kSkipsNegative = false>
__forceinline__ bool checkIndex(i64 at, const Index* indices, i64 limit, Site site) {
  const auto isGood = [&](i64 i) { return (kSkipsNegative || indices[i] >= 0) && indices[i] < limit; };
  if (isGood(at)) return true;
  if (!site.claim()) return false;
  i64 first = 0;
  while (isGood(first)) ++first;
  site.describe(indices[first], first);
  return false;
}

// A source `[batch, outer, n, inner]`, and `[batch, outer, m, inner]` picked from it.
struct Picking {
  i64 outer, n, m, inner;

  i64 slice(i64 at) const { return at / (m * inner); }
  i64 indexOf(i64 at) const { return slice(at) / outer * m + at / inner % m; }
  i64 inSource(i64 at, i64 index) const { return (slice(at) * n + index) * inner + at % inner; }
};

template <typename T, typename Index>
__forceinline__ void gather(i64 at, const T* source, const Index* indices, T* output, Picking shape, Site site) {
  const i64 which = shape.indexOf(at);
  if (checkIndex(which, indices, shape.n, site)) output[at] = source[shape.inSource(at, indices[which])];
}

// One thread for each column of a slice applies all its updates.
template <typename T, typename Index, typename Reduction>
__forceinline__ void scatterFew(i64 at, const Index* indices, const T* updates, T* output, Picking shape) {
  for (i64 j = 0; j < shape.m; ++j) {
    const i64 from = (at / shape.inner * shape.m + j) * shape.inner + at % shape.inner;
    const i64 index = indices[shape.indexOf(from)];
    if (index < 0) continue;
    T& target = output[shape.inSource(from, index)];
    target = Reduction::apply(target, updates[from]);
  }
}

// The thread at the start of each run of equal indices applies that run in order, so results repeat exactly.
template <typename T, typename Index, typename Reduction>
__forceinline__ void scatterSorted(i64 at, const Index* sorted, const i32* positions, const T* updates, T* output,
                                   Picking shape) {
  const i64 first = shape.indexOf(at), j = first % shape.m, index = sorted[first];
  if (index < 0 || (j > 0 && sorted[first - 1] == index)) return;
  T total = output[shape.inSource(at, index)];
  for (i64 k = 0; j + k < shape.m && sorted[first + k] == index; ++k) {
    total = Reduction::apply(total, updates[at + (positions[first + k] - j) * shape.inner]);
  }
  output[shape.inSource(at, index)] = total;
}

// The sum of integers is the same in any order.
template <typename T, typename Index>
__forceinline__ void scatterAtomic(i64 at, const Index* indices, const T* updates, T* output, Picking shape) {
  const i64 index = indices[shape.indexOf(at)];
  if (index >= 0) atomicAdd(output + shape.inSource(at, index), updates[at]);
}

// How many of the sorted elements are less than `value`, or, on the right, not greater.
template <bool kRight, typename T>
__forceinline__ i64 placeAmong(const T* sorted, i64 count, T value) {
  i64 low = 0;
  while (count > 0) {
    const i64 half = count / 2;
    const bool after = kRight ? !(value < sorted[low + half]) : sorted[low + half] < value;
    low += after ? half + 1 : 0;
    count = after ? count - half - 1 : half;
  }
  return low;
}

inline void checkSplits(i64 at, const i64* splits, i64 runs, i64 total, Site site) {
  if (at == runs ? splits[0] != 0 || splits[runs] != total : splits[at] > splits[at + 1]) site.fail();
}

inline i64 rowsRead(i64 run, const u8* advances, const i64* splits) {
  return minimum(splits[run + 1] - splits[run], advances[run] ? greatest<i64>() : 1);
}

inline void checkRun(i64 at, const i64* starts, const u8* advances, const i64* splits, i64 rows, Site site) {
  const auto strays = [&](i64 run) {
    const i64 read = rowsRead(run, advances, splits);
    return read > 0 && (starts[run] < 0 || starts[run] > rows - read);
  };
  if (!strays(at) || !site.claim()) return;
  i64 first = 0;
  while (!strays(first)) ++first;
  site.describe(rowsRead(first, advances, splits), starts[first]);
}

template <typename T>
__forceinline__ void gatherRuns(i64 at, const T* source, const i64* starts, const u8* advances, const i64* splits,
                                T* output, i64 runs, i64 inner) {
  const i64 row = at / inner, run = placeAmong<true>(splits, runs + 1, row) - 1;
  output[at] = source[(starts[run] + (advances[run] ? row - splits[run] : 0)) * inner + at % inner];
}

inline void countTrue(i64 at, const u8* mask, i64* counts, i64 size, i64 chunk) {
  i64 count = 0;
  for (i64 i = at * chunk; i < minimum(size, (at + 1) * chunk); ++i) count += mask[i] != 0;
  counts[at] = count;
}

// `ends` holds the running totals of `countTrue`.
template <int kRank>
__forceinline__ void listTrue(i64 at, const u8* mask, const i64* ends, i64* output, i64 size, i64 chunk, i64 expected,
                              const i64 (&shape)[kRank], Site site) {
  const i64 total = ends[size == 0 ? 0 : (size - 1) / chunk];
  if (total != expected) return site.fail(total);
  i64 next = at == 0 ? 0 : ends[at - 1];
  for (i64 i = at * chunk; i < minimum(size, (at + 1) * chunk); ++i) {
    if (mask[i] == 0) continue;
    i64 rest = i;
    for (int axis = kRank - 1; axis >= 0; rest /= shape[axis--]) output[next * kRank + axis] = rest % shape[axis];
    ++next;
  }
}

inline void checkTrue(i64 at, const u8* conditions, Site site) {
  if (conditions[at] == 0) site.fail();
}

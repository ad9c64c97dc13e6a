// Sorting, searching, extremes and running totals.
#pragma once
#include "movement.cuh"

// Positions break ties, which makes any sorting network stable.
struct alignas(16) Entry {
  u64 key;
  i64 position;
};

// An unsigned number that sorts as `value` does, with the two zeros equal and NaN greatest.
template <typename T>
__forceinline__ u64 sortKey(T value) {
  constexpr u64 kSign = 1ull << 63;
  if constexpr (kFloating<T>) {
    const u64 bits = bitCast<u64>(double(value)), size = bits & ~kSign;
    return value != value ? ~0ull : bits & kSign ? kSign - size : kSign + size;
  } else {
    return kSigned<T> ? u64(value) ^ kSign : u64(value);
  }
}

// Each row is padded to `width`, a power of two, with entries that sort last.
template <typename T, bool kDescending>
__forceinline__ void makeEntries(i64 at, const T* values, Entry* entries, i64 n, i64 width) {
  const i64 position = at % width;
  const u64 key = position < n ? sortKey(values[at / width * n + position]) : 0;
  entries[at] = {position >= n ? ~0ull : kDescending ? ~key : key, position};
}

// One comparison of a bitonic network that is merging runs into ones of `run`. `origin` is the index of `entries[0]`.
__forceinline__ void orderPair(i64 at, Entry* entries, i64 origin, i64 width, i64 run, i64 distance) {
  const i64 low = 2 * at - (at & (distance - 1));
  const Entry a = entries[low], b = entries[low + distance];
  const bool rises = ((origin + low) & (width - 1) & run) == 0;
  if ((a.key > b.key || (a.key == b.key && a.position > b.position)) != rises) return;
  entries[low] = b;
  entries[low + distance] = a;
}

inline void orderAcrossTiles(Entry* entries, i64 width, i64 run, i64 distance) {
  orderPair(threadIndex(), entries, 0, width, run, distance);
}

// All the comparisons, for runs from `firstRun` to `lastRun`, that stay inside a block's tile of two entries a thread.
template <int kTile>
void orderTile(Entry* entries, i64 count, i64 width, i64 firstRun, i64 lastRun) {
  __shared__ Entry tile[kTile];
  const i64 origin = i64(blockIdx.x) * kTile, size = minimum<i64>(kTile, count - origin);
  for (i64 i = threadIdx.x; i < size; i += kTile / 2) tile[i] = entries[origin + i];
  for (i64 run = firstRun; run <= lastRun; run *= 2) {
    for (i64 distance = minimum<i64>(run, kTile) / 2; distance > 0; distance /= 2) {
      __syncthreads();
      if (2 * threadIdx.x < size) orderPair(threadIdx.x, tile, origin, width, run, distance);
    }
  }
  __syncthreads();
  for (i64 i = threadIdx.x; i < size; i += kTile / 2) entries[origin + i] = tile[i];
}

template <typename T>
__forceinline__ void takeSorted(i64 at, const T* values, const Entry* entries, T* sorted, i32* positions, i64 n,
                                i64 width, i64 count) {
  const i64 row = at / count, position = entries[row * width + at % count].position;
  sorted[at] = values[row * n + position];
  positions[at] = i32(position);
}

template <typename T, bool kRight>
__forceinline__ void searchSorted(i64 at, const T* sorted, const T* values, i32* places, i64 n, i64 m) {
  places[at] = i32(placeAmong<kRight>(sorted + at / m * n, n, values[at]));
}

template <typename T>
struct Candidate {
  T value;
  i64 position;
};

template <typename Extreme>
struct Earliest {
  template <typename T>
  static Candidate<T> apply(Candidate<T> a, Candidate<T> b) {
    const Candidate<T> first = a.position < b.position ? a : b, second = a.position < b.position ? b : a;
    return Extreme::beats(second.value, first.value) ? second : first;
  }
};

// A group of threads for each line.
template <typename T, typename Extreme, int kGroup>
__forceinline__ void argExtreme(i64 at, const T* values, i64* positions, i64 n, i64 inner) {
  const i64 line = at / kGroup;
  const T* first = values + line / inner * n * inner + line % inner;
  Candidate<T> best{*first, 0};
  for (i64 i = at % kGroup; i < n; i += kGroup) {
    if (Extreme::beats(first[i * inner], best.value)) best = {first[i * inner], i};
  }
  best = acrossGroup<kGroup, Earliest<Extreme>>(best);
  if (at % kGroup == 0) positions[line] = best.position;
}

// Lines `[outer, n, inner]` cut into `[outer, chunks, inner]`, counted in the direction of the scan.
struct Chunking {
  i64 n, inner, chunks, length, reverse;

  i64 chunk(i64 at) const { return at / inner % chunks; }
  i64 begin(i64 at) const { return chunk(at) * length; }
  i64 end(i64 at) const { return minimum(n, begin(at) + length); }
  i64 element(i64 at, i64 i) const {
    return (at / inner / chunks * n + (reverse ? n - 1 - i : i)) * inner + at % inner;
  }
};

template <typename T, typename Total, typename Reduction>
__forceinline__ void totalChunk(i64 at, const T* input, Total* totals, Chunking shape) {
  Total total = Total(input[shape.element(at, shape.begin(at))]);
  for (i64 i = shape.begin(at) + 1; i < shape.end(at); ++i) {
    total = Reduction::apply(total, Total(input[shape.element(at, i)]));
  }
  totals[at] = total;
}

// `carried` holds the running totals of the chunks. The first chunk of a line does not read it.
template <typename T, typename Total, typename Reduction, bool kExclusive>
__forceinline__ void scanChunk(i64 at, const T* input, const Total* carried, T* output, Chunking shape) {
  Total total = shape.chunk(at) == 0 ? Reduction::template identity<Total>() : carried[at - shape.inner];
  for (i64 i = shape.begin(at); i < shape.end(at); ++i) {
    const Total before = total, value = Total(input[shape.element(at, i)]);
    total = i == 0 ? value : Reduction::apply(total, value);
    output[shape.element(at, i)] = T(kExclusive ? before : total);
  }
}

#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace tensorloom {

constexpr int64_t CeilDivide(int64_t value, int64_t divisor) { return (value + divisor - 1) / divisor; }
constexpr int64_t RoundUp(int64_t value, int64_t multiple) { return CeilDivide(value, multiple) * multiple; }

// `count` elements, rounded up to whole cache lines so that what follows is aligned and no line is shared.
template <typename T>
constexpr int64_t WholeLines(int64_t count) {
  return RoundUp(count, 64 / sizeof(T));
}

struct Interval {
  int64_t begin;
  int64_t end;

  int64_t size() const { return end - begin; }
};

// One of `parts` nearly equal parts of [0, size), which meet at multiples of `unit`.
inline Interval EvenPart(int64_t size, int64_t parts, int64_t part, int64_t unit = 1) {
  const int64_t units = CeilDivide(size, unit);
  return {std::min(size, units * part / parts * unit), std::min(size, units * (part + 1) / parts * unit)};
}

// Calls visit(row, columns) for each row that a range of positions touches, in a matrix that is `width` wide.
template <typename Visit>
void ForEachRowIn(Interval positions, int64_t width, const Visit& visit) {
  if (positions.size() == 0) return;
  for (int64_t row = positions.begin / width, start = row * width; start < positions.end; ++row, start += width) {
    visit(row, Interval{std::max<int64_t>(positions.begin - start, 0), std::min(positions.end - start, width)});
  }
}

// The least work that repays waking a thread: bytes for a kernel that streams, multiply-adds for one that contracts.
inline constexpr int64_t kBytesPerThread = 64 << 10;
inline constexpr int64_t kMultiplyAddsPerThread = 128 << 10;

// How many items of `item_bytes` each are worth a thread.
constexpr int64_t StreamingGrain(int64_t item_bytes) {
  return CeilDivide(kBytesPerThread, std::max<int64_t>(item_bytes, 1));
}

}  // namespace tensorloom

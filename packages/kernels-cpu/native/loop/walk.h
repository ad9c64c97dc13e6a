#pragma once

#include <cstdint>
#include <vector>

#include "loop/loop.h"

namespace tensorloom::loop {

// How an access moves along one of a loop's three groups of dimensions, whose positions are numbered in order.
class Axis {
 public:
  // Positions that lie evenly in memory.
  struct Run {
    int64_t offset;
    int64_t length;
  };

  Axis() = default;
  Axis(const Dims& extents, const int64_t* strides);

  bool varies() const { return stride_ != 0 || !outer_.empty(); }
  int64_t stride() const { return stride_; }
  // Whether each position is `stride` elements past the one before.
  bool HasStride(int64_t stride) const { return outer_.empty() && (extent_ == 1 || stride_ == stride); }

  // The run that starts at `position`.
  Run From(int64_t position) const {
    if (outer_.empty()) return {position * stride_, extent_ - position};
    Run run{position % extent_ * stride_, extent_ - position % extent_};
    position /= extent_;
    for (const Dimension& dimension : outer_) {
      run.offset += position % dimension.extent * dimension.stride;
      position /= dimension.extent;
    }
    return run;
  }

 private:
  struct Dimension {
    int64_t extent;
    int64_t stride;
  };

  int64_t extent_ = 1;
  int64_t stride_ = 0;
  // Innermost first.
  std::vector<Dimension> outer_;
};

// An access, arranged for finding the elements of a tile.
struct Walk {
  Walk() = default;
  Walk(const Loop& loop, const Access& access, int64_t elements);

  int64_t offset = 0;
  Axis batch;
  Axis rows;
  Axis columns;
  // Position i is element offset + i.
  bool is_dense = false;
  // How many elements there are to read.
  int64_t limit = 0;
};

}  // namespace tensorloom::loop

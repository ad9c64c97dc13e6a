#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/extents.h"
#include "runtime/kernel.h"

namespace tensorloom {

// Shares out the walks along the middle axis of `[outer, n, inner]`, a strip of neighbouring columns at a time.
class AxisWalk {
 public:
  // The most columns in a strip, so that a walk's state fits on the stack.
  static constexpr int64_t kStrip = 512;

  AxisWalk(const Operand& operand, Threads threads)
      : outer_(operand.shape[0]),
        inner_(operand.shape[2]),
        grain_(StreamingGrain(operand.shape[1] * SizeOf(operand.dtype))),
        threads_(threads) {}

  // Calls visit(slice, columns).
  template <typename Visit>
  void Run(const Visit& visit) const {
    threads_.Split(outer_ * inner_, grain_, [&](int64_t begin, int64_t end, int) {
      ForEachRowIn({begin, end}, inner_, [&](int64_t slice, Interval columns) {
        for (int64_t at = columns.begin; at < columns.end; at += kStrip) {
          visit(slice, Interval{at, std::min(columns.end, at + kStrip)});
        }
      });
    });
  }

 private:
  int64_t outer_;
  int64_t inner_;
  int64_t grain_;
  Threads threads_;
};

}  // namespace tensorloom

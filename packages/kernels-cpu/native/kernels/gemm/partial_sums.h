#pragma once

#include <cstdint>

#include "kernels/extents.h"
#include "runtime/thread_pool.h"

namespace tensorloom {

// Adds `count` arrays of `size` elements, `stride` apart, to `total`. The order is fixed, so results repeat.
template <typename T>
void AddPartialSums(const Threads& threads, const T* partials, int64_t count, int64_t stride, int64_t size, T* total) {
  if (count == 0) return;
  threads.Split(size, StreamingGrain(count * sizeof(T)), [&](int64_t begin, int64_t end, int) {
    for (const T* partial = partials; partial != partials + count * stride; partial += stride) {
      for (int64_t i = begin; i < end; ++i) total[i] += partial[i];
    }
  });
}

}  // namespace tensorloom

#pragma once

#include <cstdint>
#include <vector>

#include "kernels/gemm/gemm.h"

namespace tensorloom {

struct BatchAxis {
  int64_t size;
  int64_t a_stride;
  int64_t b_stride;
};

// Matrix products whose results follow each other densely.
struct BatchedShape {
  std::vector<BatchAxis> batch;
  GemmShape each;

  int64_t count() const {
    int64_t count = 1;
    for (const BatchAxis& axis : batch) count *= axis.size;
    return count;
  }
};

}  // namespace tensorloom

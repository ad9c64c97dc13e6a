#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/kernel.h"

namespace tensorloom {

// Maps a position to an element: offset + sum(position[i] * strides[i]).
struct Access {
  int64_t offset = 0;
  Dims strides;
};

// A JavaScript number as a size, an offset or a stride. Throws unless it is an integer that can be one.
int64_t ToInteger(double number);

// Throws if an extent is negative or the product overflows.
int64_t CountElements(const Dims& shape);

// Throws unless every position of `shape` maps to one of the first `elements` elements.
void CheckAccess(const Dims& shape, const Access& access, int64_t elements);

}  // namespace tensorloom

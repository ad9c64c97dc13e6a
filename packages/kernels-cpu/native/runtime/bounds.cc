#include "runtime/bounds.h"

#include <algorithm>
#include <cmath>
#include <string>

namespace tensorloom {

int64_t ToInteger(double number) {
  if (number != std::trunc(number)) throw Internal("a plan must hold integers, got " + std::to_string(number) + ".");
  if (std::abs(number) > 0x1p62) {
    throw ResourceExhausted("a size must fit in memory, got " + std::to_string(number) + ". Use smaller tensors.");
  }
  return static_cast<int64_t>(number);
}

int64_t CountElements(const Dims& shape) {
  if (std::find(shape.begin(), shape.end(), 0) != shape.end()) return 0;
  int64_t count = 1;
  for (const int64_t extent : shape) {
    if (extent < 0) throw Internal("an extent must not be negative, got " + std::to_string(extent) + ".");
    if (__builtin_mul_overflow(count, extent, &count) || count > int64_t{1} << 62) {
      throw ResourceExhausted("a shape must have at most 2^62 elements, got more. Use smaller tensors.");
    }
  }
  return count;
}

void CheckAccess(const Dims& shape, const Access& access, int64_t elements) {
  if (access.strides.size() != shape.size()) {
    throw Internal("an access must have a stride for each of its " + std::to_string(shape.size()) +
                   " dimensions, got " + std::to_string(access.strides.size()) + ".");
  }
  if (CountElements(shape) == 0) return;
  int64_t first = access.offset;
  int64_t last = access.offset;
  bool overflowed = false;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    int64_t reach;
    overflowed |= __builtin_mul_overflow(shape[axis] - 1, access.strides[axis], &reach);
    int64_t& end = reach < 0 ? first : last;
    overflowed |= __builtin_add_overflow(end, reach, &end);
  }
  if (overflowed || first < 0 || last >= elements) {
    throw Internal("an access must stay inside its buffer of " + std::to_string(elements) + " elements, got elements " +
                   std::to_string(first) + " to " + std::to_string(last) + ".");
  }
}

}  // namespace tensorloom

#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "kernels/extents.h"
#include "runtime/thread_pool.h"

namespace tensorloom {

// Calls visit(bytes). The size of an element or of an RGB pixel arrives as a constant, so that a memcpy of it is
// a move and not a call.
template <typename Visit>
void WithRowBytes(int64_t bytes, const Visit& visit) {
  switch (bytes) {
    case 1:
      return visit(std::integral_constant<int64_t, 1>());
    case 2:
      return visit(std::integral_constant<int64_t, 2>());
    case 3:
      return visit(std::integral_constant<int64_t, 3>());
    case 4:
      return visit(std::integral_constant<int64_t, 4>());
    case 8:
      return visit(std::integral_constant<int64_t, 8>());
    case 12:
      return visit(std::integral_constant<int64_t, 12>());
    case 16:
      return visit(std::integral_constant<int64_t, 16>());
    default:
      return visit(bytes);
  }
}

inline void CopyInParallel(const Threads& threads, const std::byte* from, int64_t bytes, std::byte* to) {
  if (bytes == 0) return;
  threads.Split(bytes, kBytesPerThread,
                [=](int64_t begin, int64_t end, int) { std::memcpy(to + begin, from + begin, end - begin); });
}

}  // namespace tensorloom

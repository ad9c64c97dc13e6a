#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "runtime/status.h"

namespace tensorloom {

// Throws for the first index outside [0, limit), letting negative ones pass if they are to be skipped.
template <typename Index>
void CheckIndices(const Index* indices, int64_t count, int64_t limit, bool skip_negative) {
  const auto is_bad = [=](Index index) { return (index >= limit) | ((index < 0) & !skip_negative); };
  const Index* bad = std::find_if(indices, indices + count, is_bad);
  if (bad == indices + count) return;
  throw InvalidArgument("index must be in [0, " + std::to_string(limit) + "), got " + std::to_string(*bad) +
                        " at position " + std::to_string(bad - indices) + ".");
}

}  // namespace tensorloom

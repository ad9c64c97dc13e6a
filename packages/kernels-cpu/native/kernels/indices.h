#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>

#include "runtime/status.h"

namespace tensorloom {

// Throws for the first index outside [0, limit), letting negative ones pass if they are to be skipped.
template <typename Index>
void CheckIndices(const Index* indices, int64_t count, int64_t limit, bool skip_negative) {
  const Index least = skip_negative ? std::numeric_limits<Index>::min() : 0;
  const Index most = std::min<int64_t>(limit - 1, std::numeric_limits<Index>::max());
  const auto is_bad = [=](Index index) { return (index < least) | (index > most); };
  // A loop with no early exit is vectorised.
  Index any_bad = 0;
  for (int64_t i = 0; i < count; ++i) any_bad |= is_bad(indices[i]);
  if (!any_bad) return;
  const Index* bad = std::find_if(indices, indices + count, is_bad);
  throw InvalidArgument("index must be in [0, " + std::to_string(limit) + "), got " + std::to_string(*bad) +
                        " at position " + std::to_string(bad - indices) + ".");
}

}  // namespace tensorloom

#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <limits>
#include <string>
#include <type_traits>

#include "kernels/extents.h"
#include "runtime/status.h"
#include "runtime/thread_pool.h"

namespace tensorloom {

// Throws for the first index outside [0, limit), letting negative ones pass if they are to be skipped.
template <typename Index>
void CheckIndices(const Threads& threads, const Index* indices, int64_t count, int64_t limit, bool skip_negative) {
  using Bits = std::make_unsigned_t<Index>;
  const Bits most = std::min<int64_t>(limit - 1, std::numeric_limits<Index>::max());
  const Bits refuses_negative = skip_negative ? 0 : ~Bits{0};
  // Negative for a bad index. A loop with no comparison and no early exit is vectorised on any CPU.
  const auto verdict = [=](Bits index) -> Index { return ((most - index) & ~index) | (index & refuses_negative); };
  std::atomic<bool> any_bad = false;
  threads.Split(count, 4 * StreamingGrain(sizeof(Index)), [&](int64_t begin, int64_t end, int) {
    Index verdicts = 0;
    for (int64_t i = begin; i < end; ++i) verdicts |= verdict(indices[i]);
    if (verdicts < 0) any_bad = true;
  });
  if (!any_bad) return;
  const Index* bad = std::find_if(indices, indices + count, [&](Index index) { return verdict(index) < 0; });
  throw InvalidArgument("index must be in [0, " + std::to_string(limit) + "), got " + std::to_string(*bad) +
                        " at position " + std::to_string(bad - indices) + ".");
}

}  // namespace tensorloom

#pragma once

#include <algorithm>
#include <cstddef>

namespace tensorloom {

// Decides when to ask V8 for a collection. Its unit is weight: the bytes of the buffers that have an owner, dead or
// alive. It looks at what is held and not at what was handed out, so a loop that releases its buffers forces nothing.
class CollectionPolicy {
 public:
  // Small buffers weigh something too, so that the table of handles stays bounded.
  static size_t WeightOf(size_t bytes) { return bytes + 1024; }

  bool WantsMinor(size_t held) const { return held >= next_minor_; }

  // An owner that survives two minor collections is promoted, and then only a full one can find it dead. A full one
  // promotes all that is alive, so there must be room for that much garbage, or each would bring on the next.
  bool WantsFull(size_t held_after_minor) const {
    return held_after_minor > std::max(kMinCeiling - kMinInterval, live_ / 8 * 17);
  }

  // `alive` is the part of `held` that the collection showed to be reachable.
  void Collected(size_t held, size_t alive) {
    // A collection may fall between two steps of a loop, when little is alive, so the estimate sinks slowly.
    const size_t remembered = std::clamp(held, live_ / 8 * 7, live_);
    live_ = std::max(alive, remembered);
    next_minor_ = std::min(held + std::max(kMinInterval, live_), std::max(Ceiling(), held + kMinInterval));
  }

 private:
  static constexpr size_t kMinInterval = size_t{16} << 20;
  static constexpr size_t kMinCeiling = size_t{64} << 20;

  size_t Ceiling() const { return std::max(kMinCeiling, live_ * 3); }

  size_t live_ = 0;
  size_t next_minor_ = kMinInterval;
};

}  // namespace tensorloom

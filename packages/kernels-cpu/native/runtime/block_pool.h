#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <vector>

namespace tensorloom {

// Memory aligned to 64 bytes. `data` is never null, even when `size` is 0.
struct Block {
  std::byte* data = nullptr;
  size_t size = 0;
};

// Hands out blocks by size class, and keeps a bounded number of freed ones. Any thread may use it.
class BlockPool {
 public:
  struct Counters {
    size_t live_bytes = 0;
    size_t pooled_bytes = 0;
    size_t peak_bytes = 0;
  };

  // `limit` is the most that all pools of the process may take from the system.
  explicit BlockPool(size_t limit);
  ~BlockPool() { Trim(); }

  // Throws ResourceExhausted.
  Block Allocate(size_t size);
  void Free(Block block);
  // Returns every pooled block to the system.
  void Trim();

  size_t limit() const { return limit_; }
  Counters counters() const;
  void ResetPeak();

 private:
  struct SizeClass {
    std::vector<std::byte*> blocks;
    uint64_t last_use = 0;
  };

  std::byte* Grow(size_t capacity);
  void EvictDownTo(size_t pooled_bytes);

  const size_t limit_;
  const size_t max_pooled_;
  mutable std::mutex mutex_;
  std::array<SizeClass, 8 * 48> classes_;
  Counters counters_;
  // The most that was live since the last trim. It bounds what the pool takes from the system.
  size_t demand_ = 0;
  uint64_t clock_ = 0;
};

// A block that goes back to its pool at the end of a scope.
class Lease {
 public:
  Lease(BlockPool& pool, Block block) : pool_(pool), block_(block) {}
  ~Lease() { pool_.Free(block_); }
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;

  std::byte* data() const { return block_.data; }

 private:
  BlockPool& pool_;
  const Block block_;
};

}  // namespace tensorloom

#pragma once

#include <node_api.h>

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <vector>

#include "addon/collection_policy.h"
#include "runtime/block_pool.h"
#include "runtime/failure.h"
#include "runtime/packed_forms.h"
#include "runtime/run_queue.h"

namespace tensorloom {

// A block that lives while it has an owner in JavaScript or a run has pinned it.
struct Buffer {
  explicit Buffer(BlockPool& pool) : forms(pool) {}

  Block block;
  PackedForms forms;
  // Weak. Null once the buffer was released or its owner was collected.
  napi_ref owner = nullptr;
  // Strong. The typed array whose bytes the block is, or null for a block of the pool.
  napi_ref lender = nullptr;
  int32_t handle = 0;
  int32_t pins = 0;
  // How many collections it has survived, up to the age at which it is old, and where it is in its generation.
  uint32_t age = 0;
  uint32_t position = 0;
  Ticket last_write = 0;
  Ticket last_use = 0;
  // Why the run that was to fill it did not. The queue's thread sets it, so it is read after `last_write`.
  std::shared_ptr<const Failure> failure;
};

// The buffers of one JavaScript thread. It finds those whose owners have died without waiting for finalizers, which
// never run in a loop that does not yield.
class BufferTable {
 public:
  struct Counters {
    size_t buffers = 0;
    size_t minor_collections = 0;
    size_t full_collections = 0;
    // Held by nothing but runs.
    size_t orphaned_weight = 0;
  };

  // `collect_garbage(full)` runs V8's collector.
  BufferTable(napi_env env, BlockPool& pool, std::function<void(bool full)> collect_garbage);
  ~BufferTable();

  // Takes over the block, also if it throws, unless it is a lender's.
  Buffer& Adopt(Block block, napi_value owner, napi_value lender = nullptr);
  // Throws unless the handle is of a buffer that has an owner.
  Buffer& Find(int32_t handle);
  void Release(Buffer& buffer);

  void Pin(Buffer& buffer) { ++buffer.pins; }
  void Unpin(Buffer& buffer);

  // These free any buffer that is neither reachable nor pinned.
  void CollectIfDue() {
    if (policy_.WantsMinor(held_)) Collect();
  }
  void CollectFully();

  const Counters& counters() const { return counters_; }

 private:
  static constexpr uint32_t kOld = 2;

  std::vector<Buffer*>& GenerationOf(const Buffer& buffer) { return buffer.age < kOld ? young_ : old_; }
  void Enlist(Buffer& buffer);
  void Delist(Buffer& buffer);
  void Collect();
  void Sweep(std::vector<Buffer*>& generation);
  size_t AgeSurvivors();
  void Destroy(Buffer& buffer);

  const napi_env env_;
  BlockPool& pool_;
  const std::function<void(bool)> collect_garbage_;
  std::deque<Buffer> buffers_;
  std::vector<Buffer*> unused_;
  std::vector<Buffer*> young_;
  std::vector<Buffer*> old_;
  CollectionPolicy policy_;
  size_t held_ = 0;
  Counters counters_;
};

}  // namespace tensorloom

#pragma once

#include <node_api.h>

#include <atomic>
#include <deque>
#include <functional>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "addon/buffer_table.h"
#include "loop/elementwise.h"
#include "runtime/block_pool.h"
#include "runtime/plan.h"
#include "runtime/run_queue.h"

namespace tensorloom {

// The memory and the runs of one JavaScript thread, which alone may call it.
class Device {
 public:
  struct Options {
    size_t memory_limit;
    std::function<void(bool full)> collect_garbage;
    // Called on another thread when an off-thread run has ended.
    std::function<void()> on_finished;
  };

  // The buffers of a run. `handles` holds those of the inputs, and then receives those of the outputs.
  struct Arguments {
    std::span<int32_t> handles;
    std::span<const napi_value> output_owners;
  };

  // Every run up to `finished` has ended.
  struct Progress {
    Ticket finished = 0;
    std::vector<std::pair<Ticket, Failure>> failures;
  };

  Device(napi_env env, Options options);
  ~Device();

  int32_t Upload(std::span<const std::byte> bytes, napi_value owner);
  // Uses the bytes of the typed array `lender` in place. Returns -1 if they are empty or misaligned.
  int32_t Borrow(std::span<std::byte> bytes, napi_value lender, napi_value owner, size_t alignment);
  void Download(int32_t handle, std::span<std::byte> target);
  int32_t Copy(int32_t handle, napi_value owner);
  void Release(int32_t handle) { table_.Release(table_.Find(handle)); }
  // The run that a reader would have to wait for, or 0.
  Ticket PendingWrite(int32_t handle);

  int32_t Apply(const Elementwise& kernel, int64_t size, const int32_t* operands, napi_value owner);
  void Run(std::shared_ptr<const Executable> executable, const Arguments& arguments, std::span<double> durations);
  // The run counts as writing the buffer `guard`, unless that is negative, and is dropped if that buffer has failed.
  Ticket Start(std::shared_ptr<const Executable> executable, const Arguments& arguments, int32_t guard);

  // Each failure is reported once.
  Progress TakeProgress();
  bool idle() const { return started_.empty(); }
  // Stops the off-thread runs at their next step, and waits for them.
  void Cancel();

  void Collect();
  // Frees what finished runs had pinned.
  void Reap() {
    if (!started_.empty()) ReapStarted();
  }
  BlockPool& pool() { return pool_; }
  const BufferTable& table() const { return table_; }

 private:
  class Invocation;

  Block Allocate(size_t size);
  void AwaitContents(const Buffer& buffer);
  void AwaitStarted();
  void ReapStarted();
  void RunOffThread(Invocation& invocation);

  const napi_env env_;
  BlockPool pool_;
  BufferTable table_;
  std::deque<std::unique_ptr<Invocation>> started_;
  Progress progress_;
  std::atomic<bool> cancelled_ = false;
  // Kept between elementwise calls, which are too short to pay for an allocation.
  std::vector<std::byte> elementwise_scratch_;
  RunQueue queue_;
};

}  // namespace tensorloom

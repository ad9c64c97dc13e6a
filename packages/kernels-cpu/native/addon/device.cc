#include "addon/device.h"

#include <cstring>
#include <string>

#include "runtime/denormals.h"
#include "runtime/thread_count.h"

namespace tensorloom {
namespace {

// A program that queues runs and drops their buffers faster than they finish is made to wait beyond this.
constexpr size_t kMaxOrphanedWeight = size_t{128} << 20;

void CheckLength(const Buffer& buffer, size_t expected) {
  if (buffer.block.size == expected) return;
  throw InvalidArgument("a buffer must have " + std::to_string(expected) + " bytes, got " +
                        std::to_string(buffer.block.size) + ".");
}

// An operand is pinned before anything is allocated: its handle alone does not keep its owner from being collected.
class Pinned {
 public:
  explicit Pinned(BufferTable& table) : table_(table) {}
  ~Pinned() {
    for (int i = 0; i < count_; ++i) table_.Unpin(*buffers_[i]);
  }

  Buffer& Add(int32_t handle) {
    Buffer& buffer = table_.Find(handle);
    table_.Pin(buffer);
    return *(buffers_[count_++] = &buffer);
  }

 private:
  BufferTable& table_;
  Buffer* buffers_[Elementwise::kMaxOperands];
  int count_ = 0;
};

class CancellationFlag final : public Cancellation {
 public:
  explicit CancellationFlag(const std::atomic<bool>& flag) : flag_(flag) {}
  bool Requested() override { return flag_; }

 private:
  const std::atomic<bool>& flag_;
};

// Ends a run on a worker that is being terminated, which would otherwise wait for a loop that may never end.
class ThreadTermination final : public Cancellation {
 public:
  explicit ThreadTermination(napi_env env) : env_(env) {}

  // Node-API has no query for this, but refuses any call that might run JavaScript.
  bool Requested() override {
    if (++steps_ % kStepsBetweenProbes != 0) return false;
    napi_value undefined;
    bool equal;
    return napi_get_undefined(env_, &undefined) != napi_ok ||
           napi_strict_equals(env_, undefined, undefined, &equal) != napi_ok;
  }

 private:
  static constexpr unsigned kStepsBetweenProbes = 32;

  const napi_env env_;
  unsigned steps_ = 0;
};

}  // namespace

// One run of a plan. It pins its buffers, inputs first, for as long as it lives.
class Device::Invocation {
 public:
  Invocation(Device& device, std::shared_ptr<const Executable> executable)
      : device_(device), executable_(std::move(executable)) {}

  ~Invocation() {
    for (Buffer* buffer : buffers_) device_.table_.Unpin(*buffer);
    if (guard != nullptr) device_.table_.Unpin(*guard);
  }

  void Bind(const Arguments& arguments) {
    const size_t count = plan().inputs.size() + plan().outputs.size();
    if (arguments.handles.size() != count || arguments.output_owners.size() != plan().outputs.size()) {
      throw Internal("a run must be given a buffer for each input and output of its plan.");
    }
    buffers_.reserve(count);
    data_.reserve(count);
    forms_.reserve(count);
    for (const Plan::Input& input : plan().inputs) {
      CheckLength(Add(device_.table_.Find(arguments.handles[buffers_.size()])), input.bytes);
    }
    for (size_t i = 0; i < plan().outputs.size(); ++i) {
      const Block block = device_.Allocate(plan().outputs[i]);
      arguments.handles[plan().inputs.size() + i] = Add(device_.table_.Adopt(block, arguments.output_owners[i])).handle;
    }
  }

  void Execute(Block workspace, Cancellation* cancellation, std::span<double> durations = {}) const {
    const Lease lease(device_.pool_, workspace);
    executable_->Run(data_.data(), forms_.data(), lease.data(), cancellation, durations);
  }

  void ReleaseOutputs() const {
    for (Buffer* output : outputs()) device_.table_.Release(*output);
  }

  const Plan& plan() const { return *executable_->plan(); }
  size_t workspace_bytes() const { return executable_->workspace_bytes(); }
  std::span<Buffer* const> inputs() const {
    return std::span(buffers_).first(std::min(buffers_.size(), plan().inputs.size()));
  }
  std::span<Buffer* const> outputs() const { return std::span(buffers_).subspan(inputs().size()); }

  Ticket ticket = 0;
  Buffer* guard = nullptr;
  std::shared_ptr<const Failure> failure;

 private:
  Buffer& Add(Buffer& buffer) {
    device_.table_.Pin(buffer);
    buffers_.push_back(&buffer);
    data_.push_back(buffer.block.data);
    // A lender may change its bytes at any time.
    forms_.push_back(buffer.lender == nullptr ? &buffer.forms : nullptr);
    return buffer;
  }

  Device& device_;
  const std::shared_ptr<const Executable> executable_;
  std::vector<Buffer*> buffers_;
  std::vector<std::byte*> data_;
  std::vector<PackedForms*> forms_;
};

Device::Device(napi_env env, Options options)
    : env_(env),
      pool_(options.memory_limit),
      table_(env, pool_, std::move(options.collect_garbage)),
      queue_(std::move(options.on_finished)) {}

Device::~Device() { Cancel(); }

Block Device::Allocate(size_t size) {
  Reap();
  table_.CollectIfDue();
  while (!started_.empty() && table_.counters().orphaned_weight > kMaxOrphanedWeight) {
    queue_.Wait(started_.front()->ticket);
    Reap();
  }
  try {
    return pool_.Allocate(size);
  } catch (const Status&) {
    if (size > pool_.limit()) throw;
  }
  AwaitStarted();
  table_.CollectFully();
  return pool_.Allocate(size);
}

void Device::AwaitContents(const Buffer& buffer) {
  queue_.Wait(buffer.last_write);
  if (buffer.failure) throw *buffer.failure;
}

int32_t Device::Upload(std::span<const std::byte> bytes, napi_value owner) {
  const Block block = Allocate(bytes.size());
  if (!bytes.empty()) std::memcpy(block.data, bytes.data(), bytes.size());
  return table_.Adopt(block, owner).handle;
}

int32_t Device::Borrow(std::span<std::byte> bytes, napi_value lender, napi_value owner, size_t alignment) {
  if (bytes.empty() || alignment == 0 || reinterpret_cast<uintptr_t>(bytes.data()) % alignment != 0) return -1;
  table_.CollectIfDue();
  return table_.Adopt({bytes.data(), bytes.size()}, owner, lender).handle;
}

void Device::Download(int32_t handle, std::span<std::byte> target) {
  const Buffer& buffer = table_.Find(handle);
  if (target.size() < buffer.block.size) {
    throw InvalidArgument("the target must hold the buffer's " + std::to_string(buffer.block.size) + " bytes, got " +
                          std::to_string(target.size()) + ".");
  }
  AwaitContents(buffer);
  if (buffer.block.size > 0) std::memcpy(target.data(), buffer.block.data, buffer.block.size);
}

int32_t Device::Copy(int32_t handle, napi_value owner) {
  Pinned pinned(table_);
  const Buffer& source = pinned.Add(handle);
  AwaitContents(source);
  return Upload({source.block.data, source.block.size}, owner);
}

Ticket Device::PendingWrite(int32_t handle) {
  const Ticket ticket = table_.Find(handle).last_write;
  return queue_.HasFinished(ticket) ? 0 : ticket;
}

int32_t Device::Apply(const Elementwise& kernel, int64_t size, const int32_t* operands, napi_value owner) {
  Pinned pinned(table_);
  const void* inputs[Elementwise::kMaxOperands];
  for (int i = 0; i < kernel.arity(); ++i) {
    const Buffer& buffer = pinned.Add(operands[i]);
    CheckLength(buffer, kernel.OperandBytes(i, size));
    AwaitContents(buffer);
    inputs[i] = buffer.block.data;
  }
  Buffer& result = table_.Adopt(Allocate(kernel.ResultBytes(size)), owner);
  try {
    const FlushDenormals flush;
    kernel.Run(size, inputs, result.block.data, Threads(ThreadCount()), elementwise_scratch_);
  } catch (...) {
    table_.Release(result);
    throw;
  }
  return result.handle;
}

void Device::Run(std::shared_ptr<const Executable> executable, const Arguments& arguments,
                 std::span<double> durations) {
  Invocation invocation(*this, std::move(executable));
  try {
    invocation.Bind(arguments);
    for (size_t i = 0; i < invocation.inputs().size(); ++i) {
      const Buffer& input = *invocation.inputs()[i];
      if (invocation.plan().inputs[i].is_mutable) queue_.Wait(input.last_use);
      AwaitContents(input);
    }
    ThreadTermination termination(env_);
    invocation.Execute(Allocate(invocation.workspace_bytes()), &termination, durations);
  } catch (...) {
    invocation.ReleaseOutputs();
    throw;
  }
}

Ticket Device::Start(std::shared_ptr<const Executable> executable, const Arguments& arguments, int32_t guard) {
  Reap();
  auto invocation = std::make_unique<Invocation>(*this, std::move(executable));
  try {
    if (guard >= 0) table_.Pin(*(invocation->guard = &table_.Find(guard)));
    invocation->Bind(arguments);
    invocation->ticket = queue_.Push([this, run = invocation.get()] { RunOffThread(*run); });
  } catch (...) {
    invocation->ReleaseOutputs();
    throw;
  }
  const Invocation& run = *started_.emplace_back(std::move(invocation));
  for (size_t i = 0; i < run.inputs().size(); ++i) {
    run.inputs()[i]->last_use = run.ticket;
    if (run.plan().inputs[i].is_mutable) run.inputs()[i]->last_write = run.ticket;
  }
  for (Buffer* output : run.outputs()) output->last_use = output->last_write = run.ticket;
  if (run.guard != nullptr) run.guard->last_use = run.guard->last_write = run.ticket;
  return run.ticket;
}

// The workspace is taken only now, so that a long queue holds one arena and not one for each run.
void Device::RunOffThread(Invocation& invocation) {
  try {
    if (invocation.guard != nullptr && invocation.guard->failure) throw *invocation.guard->failure;
    for (const Buffer* input : invocation.inputs()) {
      if (input->failure) throw *input->failure;
    }
    CancellationFlag cancellation(cancelled_);
    invocation.Execute(pool_.Allocate(invocation.workspace_bytes()), &cancellation);
  } catch (...) {
    invocation.failure = std::make_shared<const Failure>(CurrentFailure());
    for (Buffer* output : invocation.outputs()) output->failure = invocation.failure;
    if (invocation.guard != nullptr) invocation.guard->failure = invocation.failure;
  }
}

void Device::ReapStarted() {
  for (; !started_.empty() && queue_.HasFinished(started_.front()->ticket); started_.pop_front()) {
    const Invocation& run = *started_.front();
    progress_.finished = run.ticket;
    if (run.failure) progress_.failures.emplace_back(run.ticket, *run.failure);
  }
}

void Device::AwaitStarted() {
  if (!started_.empty()) queue_.Wait(started_.back()->ticket);
  Reap();
}

Device::Progress Device::TakeProgress() {
  Reap();
  return {progress_.finished, std::exchange(progress_.failures, {})};
}

void Device::Cancel() {
  cancelled_ = true;
  AwaitStarted();
  cancelled_ = false;
}

void Device::Collect() {
  Reap();
  table_.CollectFully();
  pool_.Trim();
}

}  // namespace tensorloom

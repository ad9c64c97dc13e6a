#include "addon/buffer_table.h"

#include <napi.h>

#include <string>
#include <utility>

namespace tensorloom {
namespace {

size_t WeightOf(const Buffer& buffer) { return CollectionPolicy::WeightOf(buffer.block.size); }

}  // namespace

BufferTable::BufferTable(napi_env env, BlockPool& pool, std::function<void(bool)> collect_garbage)
    : env_(env), pool_(pool), collect_garbage_(std::move(collect_garbage)) {}

BufferTable::~BufferTable() {
  while (!young_.empty()) Release(*young_.back());
  while (!old_.empty()) Release(*old_.back());
}

Buffer& BufferTable::Adopt(Block block, napi_value owner, napi_value lender) {
  napi_ref reference;
  if (napi_create_reference(env_, owner, 0, &reference) != napi_ok) {
    if (lender == nullptr) pool_.Free(block);
    throw Internal("the owner of a buffer must be an object.");
  }
  if (unused_.empty()) {
    unused_.push_back(&buffers_.emplace_back(pool_));
    buffers_.back().handle = static_cast<int32_t>(buffers_.size() - 1);
  }
  Buffer& buffer = *unused_.back();
  unused_.pop_back();
  buffer.block = block;
  buffer.owner = reference;
  if (lender != nullptr) napi_create_reference(env_, lender, 1, &buffer.lender);
  buffer.age = 0;
  buffer.last_write = buffer.last_use = 0;
  Enlist(buffer);
  held_ += WeightOf(buffer);
  ++counters_.buffers;
  return buffer;
}

Buffer& BufferTable::Find(int32_t handle) {
  if (static_cast<size_t>(handle) >= buffers_.size() || buffers_[handle].owner == nullptr) {
    throw Status("FailedPrecondition", "a buffer must be alive, got one that was released.");
  }
  return buffers_[handle];
}

void BufferTable::Release(Buffer& buffer) {
  napi_delete_reference(env_, buffer.owner);
  buffer.owner = nullptr;
  Delist(buffer);
  held_ -= WeightOf(buffer);
  if (buffer.pins == 0) return Destroy(buffer);
  counters_.orphaned_weight += WeightOf(buffer);
}

void BufferTable::Unpin(Buffer& buffer) {
  if (--buffer.pins > 0 || buffer.owner != nullptr) return;
  counters_.orphaned_weight -= WeightOf(buffer);
  Destroy(buffer);
}

void BufferTable::Destroy(Buffer& buffer) {
  if (buffer.lender == nullptr)
    pool_.Free(buffer.block);
  else
    napi_delete_reference(env_, std::exchange(buffer.lender, nullptr));
  buffer.forms.Clear();
  buffer.failure.reset();
  unused_.push_back(&buffer);
  --counters_.buffers;
}

void BufferTable::Enlist(Buffer& buffer) {
  std::vector<Buffer*>& generation = GenerationOf(buffer);
  buffer.position = static_cast<uint32_t>(generation.size());
  generation.push_back(&buffer);
}

void BufferTable::Delist(Buffer& buffer) {
  std::vector<Buffer*>& generation = GenerationOf(buffer);
  generation.back()->position = buffer.position;
  generation[buffer.position] = generation.back();
  generation.pop_back();
}

void BufferTable::Collect() {
  collect_garbage_(false);
  ++counters_.minor_collections;
  Sweep(young_);
  const size_t alive = AgeSurvivors();
  if (policy_.WantsFull(held_)) {
    // V8 may have run a full collection of its own, and a sweep costs far less than another.
    Sweep(old_);
    if (policy_.WantsFull(held_ + held_ / 4)) return CollectFully();
  }
  policy_.Collected(held_, alive);
}

void BufferTable::CollectFully() {
  collect_garbage_(true);
  ++counters_.full_collections;
  Sweep(young_);
  Sweep(old_);
  policy_.Collected(held_, held_);
}

// Goes backwards, because a release moves the last buffer of the generation into the gap.
void BufferTable::Sweep(std::vector<Buffer*>& generation) {
  const Napi::HandleScope scope(env_);
  for (size_t i = generation.size(); i-- > 0;) {
    napi_value owner;
    if (napi_get_reference_value(env_, generation[i]->owner, &owner) == napi_ok && owner == nullptr) {
      Release(*generation[i]);
    }
  }
}

// Returns the weight of the buffers that were made since the previous collection.
size_t BufferTable::AgeSurvivors() {
  size_t newest = 0;
  for (size_t i = young_.size(); i-- > 0;) {
    Buffer& buffer = *young_[i];
    if (buffer.age == 0) newest += WeightOf(buffer);
    Delist(buffer);
    ++buffer.age;
    Enlist(buffer);
  }
  return newest;
}

}  // namespace tensorloom

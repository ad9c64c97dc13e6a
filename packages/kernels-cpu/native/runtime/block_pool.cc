#include "runtime/block_pool.h"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <string>

#include "runtime/status.h"

namespace tensorloom {
namespace {

constexpr size_t kMiB = size_t{1} << 20;
constexpr size_t kAlignment = 64;
constexpr size_t kHugePage = 2 * kMiB;
// From here up a block is a mapping of its own, so that freeing it really returns it. Classes are whole pages there.
constexpr size_t kMappedFrom = 128 * 1024;
// From here up it is worth asking the system what it has left.
constexpr size_t kCheckedFrom = 256 * kMiB;
constexpr size_t kMinFootprint = 72 * kMiB;

std::atomic<size_t> taken_from_system = 0;

// Classes step by 64 bytes up to 1 KiB, and then eight times in each doubling.
size_t ClassOf(size_t size) {
  const size_t units = size == 0 ? 0 : (size - 1) / kAlignment;
  if (units < 16) return units;
  const int shift = std::bit_width(units) - 4;
  return 8 * shift + (units >> shift);
}

size_t CapacityOf(size_t size_class) {
  if (size_class < 16) return (size_class + 1) * kAlignment;
  return ((size_class % 8 + 9) << (size_class / 8 - 1)) * kAlignment;
}

// Linux grants memory that it does not have, and kills the process once that is touched.
size_t AvailableBytes() {
  std::FILE* file = std::fopen("/proc/meminfo", "r");
  if (file == nullptr) return std::numeric_limits<size_t>::max();
  size_t total = 0;
  for (char line[128]; std::fgets(line, sizeof line, file) != nullptr;) {
    size_t kibibytes;
    if (std::sscanf(line, "MemAvailable: %zu", &kibibytes) == 1 ||
        std::sscanf(line, "SwapFree: %zu", &kibibytes) == 1) {
      total += kibibytes * 1024;
    }
  }
  std::fclose(file);
  return total == 0 ? std::numeric_limits<size_t>::max() : total;
}

std::byte* Map(size_t capacity) {
  const size_t slack = capacity >= kHugePage ? kHugePage : 0;
  void* mapping = mmap(nullptr, capacity + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) return nullptr;
  auto* start = static_cast<std::byte*>(mapping);
  if (slack == 0) return start;
  const size_t lead = -reinterpret_cast<uintptr_t>(start) % kHugePage;
  if (lead > 0) munmap(start, lead);
  munmap(start + lead + capacity, slack - lead);
#ifdef MADV_HUGEPAGE
  madvise(start + lead, capacity, MADV_HUGEPAGE);
#endif
  return start + lead;
}

std::byte* TakeFromSystem(size_t capacity, size_t limit) {
  if (taken_from_system + capacity > limit) return nullptr;
  if (capacity >= kCheckedFrom && capacity > AvailableBytes()) return nullptr;
  auto* data =
      capacity >= kMappedFrom ? Map(capacity) : static_cast<std::byte*>(std::aligned_alloc(kAlignment, capacity));
  if (data != nullptr) taken_from_system += capacity;
  return data;
}

void ReturnToSystem(std::byte* data, size_t capacity) {
  taken_from_system -= capacity;
  if (capacity >= kMappedFrom) {
    munmap(data, capacity);
  } else {
    std::free(data);
  }
}

std::string InMiB(size_t bytes) { return std::to_string((bytes + kMiB / 2) / kMiB) + " MiB"; }

}  // namespace

BlockPool::BlockPool(size_t limit)
    : limit_(std::min(limit, size_t{1} << 48)), max_pooled_(std::min(limit / 8, 1024 * kMiB)) {}

Block BlockPool::Allocate(size_t size) {
  const std::lock_guard lock(mutex_);
  std::byte* data = nullptr;
  if (size <= limit_) {
    const size_t index = ClassOf(size);
    SizeClass& size_class = classes_[index];
    size_class.last_use = ++clock_;
    if (size_class.blocks.empty()) {
      data = Grow(CapacityOf(index));
    } else {
      data = size_class.blocks.back();
      size_class.blocks.pop_back();
      counters_.pooled_bytes -= CapacityOf(index);
    }
  }
  if (data == nullptr) {
    throw ResourceExhausted("a buffer must fit in free memory, got a request for " + std::to_string(size) + " bytes (" +
                            InMiB(size) + ") with " + InMiB(counters_.live_bytes) + " of " + InMiB(limit_) +
                            " in use. Use smaller tensors or a smaller batch.");
  }
  counters_.live_bytes += size;
  counters_.peak_bytes = std::max(counters_.peak_bytes, counters_.live_bytes);
  demand_ = std::max(demand_, counters_.live_bytes);
  return {data, size};
}

// Makes room first, so that sizes which are no longer asked for do not pile up beside those that are.
std::byte* BlockPool::Grow(size_t capacity) {
  const size_t needed = counters_.live_bytes + capacity;
  const size_t footprint = std::max(kMinFootprint, std::max(demand_, needed) / 5 * 6);
  EvictDownTo(footprint - needed);
  if (std::byte* data = TakeFromSystem(capacity, limit_)) return data;
  EvictDownTo(0);
  return TakeFromSystem(capacity, limit_);
}

void BlockPool::Free(Block block) {
  const size_t index = ClassOf(block.size);
  const size_t capacity = CapacityOf(index);
  const std::lock_guard lock(mutex_);
  counters_.live_bytes -= block.size;
  if (capacity > max_pooled_) return ReturnToSystem(block.data, capacity);
  EvictDownTo(max_pooled_ - capacity);
  classes_[index].blocks.push_back(block.data);
  counters_.pooled_bytes += capacity;
}

void BlockPool::EvictDownTo(size_t pooled_bytes) {
  while (counters_.pooled_bytes > pooled_bytes) {
    const auto stalest = std::min_element(classes_.begin(), classes_.end(), [](const auto& a, const auto& b) {
      return !a.blocks.empty() && (b.blocks.empty() || a.last_use < b.last_use);
    });
    const size_t capacity = CapacityOf(stalest - classes_.begin());
    for (; !stalest->blocks.empty() && counters_.pooled_bytes > pooled_bytes; stalest->blocks.pop_back()) {
      ReturnToSystem(stalest->blocks.back(), capacity);
      counters_.pooled_bytes -= capacity;
    }
  }
}

void BlockPool::Trim() {
  const std::lock_guard lock(mutex_);
  EvictDownTo(0);
  demand_ = counters_.live_bytes;
}

BlockPool::Counters BlockPool::counters() const {
  const std::lock_guard lock(mutex_);
  return counters_;
}

void BlockPool::ResetPeak() {
  const std::lock_guard lock(mutex_);
  counters_.peak_bytes = counters_.live_bytes;
}

}  // namespace tensorloom

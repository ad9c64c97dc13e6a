#include <algorithm>
#include <cstring>
#include <string>

#include "kernels/closure_kernel.h"
#include "kernels/row_copy.h"

namespace tensorloom {
namespace {

struct Runs {
  const std::byte* source;
  const int64_t* starts;
  const uint8_t* advances;
  const int64_t* splits;
  int64_t source_rows;
  int64_t count;
};

void CheckRuns(const Runs& runs, int64_t total) {
  const int64_t* splits = runs.splits;
  if (splits[0] != 0 || splits[runs.count] != total || !std::is_sorted(splits, splits + runs.count + 1)) {
    throw InvalidArgument("row splits must rise from 0 to the " + std::to_string(total) + " values, got others.");
  }
  for (int64_t run = 0; run < runs.count; ++run) {
    const int64_t length = splits[run + 1] - splits[run], start = runs.starts[run];
    const int64_t read = std::min(length, runs.advances[run] ? length : 1);
    if (((start < 0) | (start > runs.source_rows - read)) & (length > 0)) {
      throw InvalidArgument("a run must lie in [0, " + std::to_string(runs.source_rows) + "), got one of " +
                            std::to_string(read) + " from " + std::to_string(start) + ".");
    }
  }
}

// A loop whose length changes from run to run ends in a mispredicted branch. So where there is room, a short run is
// written as `kBurst` bytes, and the runs after it overwrite the excess.
template <int64_t kBurst, typename Bytes>
void WriteRuns(const Runs runs, Bytes bytes, Interval rows, std::byte* result) {
  const int64_t burst_rows = kBurst / bytes;
  int64_t run = std::upper_bound(runs.splits, runs.splits + runs.count, rows.begin) - runs.splits - 1;
  for (int64_t at = rows.begin; at < rows.end; ++run) {
    const int64_t length = std::min(runs.splits[run + 1], rows.end) - at;
    if (length == 0) continue;
    const int64_t first = runs.starts[run] + (runs.advances[run] ? at - runs.splits[run] : 0);
    const std::byte* __restrict from = runs.source + first * bytes;
    std::byte* __restrict to = result + at * bytes;
    const bool bursts = length <= burst_rows && (rows.end - at) * bytes >= kBurst;
    if (!runs.advances[run]) {
      const auto fill = [&](int64_t copies) {
        for (int64_t i = 0; i < copies; ++i) std::memcpy(to + i * bytes, from, bytes);
      };
      bursts && !std::is_integral_v<Bytes> ? fill(burst_rows) : fill(length);
    } else if (bursts && (runs.source_rows - first) * bytes >= kBurst) {
      for (int64_t i = 0; i < kBurst; i += 16) std::memcpy(to + i, from + i, 16);
    } else {
      std::memcpy(to, from, length * bytes);
    }
    at += length;
  }
}

std::unique_ptr<Kernel> MakeGatherRuns(const KernelSpec& spec) {
  constexpr int64_t kShortBurst = 32, kLongBurst = 256;
  const int64_t n = spec.inputs[0].shape[0], count = spec.inputs[1].size(), total = spec.outputs[0].shape[0];
  const int64_t row_bytes = spec.inputs[0].shape[1] * SizeOf(spec.inputs[0].dtype);
  const bool are_short = 2 * total * row_bytes <= kShortBurst * count;
  return ClosureKernel([=, threads = spec.threads](const KernelCall& call) {
    const Runs runs = {
        call.input<std::byte>(0), call.input<int64_t>(1), call.input<uint8_t>(2), call.input<int64_t>(3), n, count};
    CheckRuns(runs, total);
    if (total * row_bytes == 0) return;
    threads.Split(total, StreamingGrain(row_bytes), [&](int64_t begin, int64_t end, int) {
      WithRowBytes(row_bytes, [&](auto bytes) {
        if (are_short) return WriteRuns<kShortBurst>(runs, bytes, {begin, end}, call.output<std::byte>(0));
        WriteRuns<kLongBurst>(runs, bytes, {begin, end}, call.output<std::byte>(0));
      });
    });
  });
}

const KernelRegistration kGatherRuns("gatherRuns", MakeGatherRuns);

}  // namespace
}  // namespace tensorloom

#include <algorithm>
#include <cstring>
#include <limits>

#include "kernels/closure_kernel.h"
#include "kernels/element_types.h"
#include "kernels/indices.h"
#include "kernels/reductions.h"
#include "kernels/row_copy.h"

namespace tensorloom {
namespace {

// Update `update` goes to row `row`.
struct Move {
  int64_t update;
  int64_t row;
};

// Applies moves in order. Taking a list of them keeps the index type out of the code for each dtype and reduction.
using ApplyMoves = void (*)(const Move* moves, int count, int64_t row_bytes, const std::byte* updates, std::byte* rows);

void Replace(const Move* moves, int count, int64_t row_bytes, const std::byte* updates, std::byte* rows) {
  WithRowBytes(row_bytes, [=](auto bytes) {
    for (int i = 0; i < count; ++i) std::memcpy(rows + moves[i].row * bytes, updates + moves[i].update * bytes, bytes);
  });
}

template <typename T, typename Reduction>
void Combine(const Move* moves, int count, int64_t row_bytes, const std::byte* updates, std::byte* rows) {
  const int64_t inner = row_bytes / sizeof(T);
  for (int i = 0; i < count; ++i) {
    const T* __restrict from = reinterpret_cast<const T*>(updates) + moves[i].update * inner;
    T* __restrict to = reinterpret_cast<T*>(rows) + moves[i].row * inner;
    for (int64_t j = 0; j < inner; ++j) to[j] = Reduction::Apply(to[j], from[j]);
  }
}

// Combines rows of one element, as a histogram does.
template <typename Index>
using ApplyElements = void (*)(const Index* indices, int64_t count, const std::byte* updates, std::byte* elements);

template <typename T, typename Reduction, typename Index>
void CombineElements(const Index* indices, int64_t count, const std::byte* updates, std::byte* elements) {
  const T* from = reinterpret_cast<const T*>(updates);
  T* to = reinterpret_cast<T*>(elements);
  for (int64_t i = 0; i < count; ++i) {
    if (indices[i] >= 0) to[indices[i]] = Reduction::Apply(to[indices[i]], from[i]);
  }
}

template <size_t kBytes, typename Index>
void ReplaceElements(const Index* indices, int64_t count, const std::byte* updates, std::byte* elements) {
  for (int64_t i = 0; i < count; ++i) {
    if (indices[i] >= 0) std::memcpy(elements + indices[i] * kBytes, updates + i * kBytes, kBytes);
  }
}

// Null where the scatter is of another kind.
template <typename Index>
ApplyElements<Index> FindElementCombiner(const KernelSpec& spec) {
  const std::string& combine = spec.attrs.String("combine");
  if (spec.inputs[0].shape[3] != 1) return nullptr;
  if (combine == "replace") {
    return WithNumber(spec.inputs[0].dtype,
                      []<typename T>() -> ApplyElements<Index> { return ReplaceElements<sizeof(T), Index>; });
  }
  return WithReduction(spec.inputs[0].dtype, combine, []<typename T, typename Reduction>() -> ApplyElements<Index> {
    return CombineElements<T, Reduction, Index>;
  });
}

// Judged from a sample, since only speed depends on it.
template <typename Index>
bool LooksSorted(const Index* indices, int64_t count) {
  const int64_t step = CeilDivide(count, 64);
  for (int64_t i = step; i < count; i += step) {
    if (indices[i] < indices[i - step]) return false;
  }
  return true;
}

enum class Share { kNone, kSome, kAll };

// How many of some checked indices lie in a range. Where indices are in order, it is nearly always none or all.
template <typename Index>
Share ShareIn(Interval range, const Index* indices, int64_t count) {
  using Bits = std::make_unsigned_t<Index>;
  if (range.end > std::numeric_limits<Index>::max()) return Share::kSome;
  const Bits first = range.begin, last = range.end - 1;
  Index any_outside = 0, all_outside = -1;
  for (int64_t i = 0; i < count; ++i) {
    const Index outside = (indices[i] - first) | (last - indices[i]) | indices[i];
    any_outside |= outside;
    all_outside &= outside;
  }
  return all_outside < 0 ? Share::kNone : any_outside < 0 ? Share::kSome : Share::kAll;
}

template <typename Index>
std::unique_ptr<Kernel> MakeScatterWith(const KernelSpec& spec, ApplyMoves apply) {
  const ApplyElements<Index> apply_elements = FindElementCombiner<Index>(spec);
  const Dims& shape = spec.inputs[0].shape;
  const int64_t batch = shape[0], outer = shape[1], n = shape[2], m = spec.inputs[1].shape[1];
  const int64_t row_bytes = shape[3] * SizeOf(spec.inputs[0].dtype);
  const bool skip_negative = spec.attrs.Bool("skipNegative");
  const Threads updaters(spec.threads.Parts(batch * outer * m, StreamingGrain(row_bytes)));
  // Sorting elements out among threads costs more than they do, unless they are in order and miss the cache.
  constexpr int64_t kCachedBytes = 256 << 10;
  const bool may_share = batch == 1 && outer < updaters.count() && n * row_bytes > kCachedBytes;
  return ClosureKernel([=, threads = spec.threads](const KernelCall& call) {
    CheckIndices(threads, call.input<Index>(1), batch * m, n, skip_negative);
    std::byte* result = call.output<std::byte>(0);
    if (result != call.inputs[0])
      CopyInParallel(threads, call.input<std::byte>(0), batch * outer * n * row_bytes, result);

    if (apply_elements != nullptr && !(may_share && LooksSorted(call.input<Index>(1), m))) {
      return updaters.Split(batch * outer, 1, [&](int64_t begin, int64_t end, int) {
        for (int64_t slice = begin; slice < end; ++slice) {
          const std::byte* updates = call.input<std::byte>(2) + slice * m * row_bytes;
          apply_elements(call.input<Index>(1) + slice / outer * m, m, updates, result + slice * n * row_bytes);
        }
      });
    }
    // A thread owns a range of the result's rows, and picks out the updates that land there, so their order holds.
    updaters.Split(batch * outer * n, 1, [&](int64_t begin, int64_t end, int) {
      constexpr int kMostMoves = 256;
      Move moves[kMostMoves];
      const std::byte* updates = call.input<std::byte>(2);
      ForEachRowIn({begin, end}, n, [&](int64_t slice, Interval owned) {
        const Index* indices = call.input<Index>(1) + (batch == 1 ? 0 : slice / outer * m);
        for (int64_t first = 0; first < m; first += kMostMoves) {
          const int64_t size = std::min<int64_t>(kMostMoves, m - first);
          const Share share = ShareIn(owned, indices + first, size);
          if (share == Share::kAll && apply_elements != nullptr) {
            std::byte* elements = result + slice * n * row_bytes;
            // Stores wait for their lines one after another, and prefetches do not.
            for (int64_t i = first; i < first + size; ++i) __builtin_prefetch(elements + indices[i] * row_bytes, 1);
            apply_elements(indices + first, size, updates + (slice * m + first) * row_bytes, elements);
          } else if (share != Share::kNone) {
            int count = 0;
            for (int64_t i = first; i < first + size; ++i) {
              moves[count] = {slice * m + i, slice * n + indices[i]};
              count += (indices[i] >= owned.begin) & (indices[i] < owned.end);
            }
            apply(moves, count, row_bytes, updates, result);
          }
        }
      });
    });
  });
}

std::unique_ptr<Kernel> MakeScatter(const KernelSpec& spec) {
  const std::string& combine = spec.attrs.String("combine");
  const auto combiner = []<typename T, typename Reduction>() -> ApplyMoves { return Combine<T, Reduction>; };
  const ApplyMoves apply = combine == "replace" ? Replace : WithReduction(spec.inputs[0].dtype, combine, combiner);
  return WithIndex(spec.inputs[1].dtype, [&]<typename Index>() { return MakeScatterWith<Index>(spec, apply); });
}

const KernelRegistration kScatter("scatter", MakeScatter);

}  // namespace
}  // namespace tensorloom

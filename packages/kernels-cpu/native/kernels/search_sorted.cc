#include <algorithm>

#include "kernels/closure_kernel.h"
#include "kernels/element_types.h"
#include "kernels/extents.h"

namespace tensorloom {
namespace {

using SearchRow = void (*)(const KernelCall& call, int64_t first, int64_t n, Interval values);

template <bool kRight, typename T>
bool GoesAfter(T value, T element) {
  return kRight ? !(value < element) : element < value;
}

// No branch depends on a comparison, so none is mispredicted and searches overlap.
template <bool kRight, typename T>
int64_t Bisect(const T* sorted, int64_t n, T value) {
  int64_t at = 0;
  for (int64_t left = n; left > 1; left -= left / 2)
    at += GoesAfter<kRight>(value, sorted[at + left / 2 - 1]) * (left / 2);
  return at + (n > 0 && GoesAfter<kRight>(value, sorted[at]));
}

// The place of a value that goes at `at` or soon after.
template <bool kRight, typename T>
int64_t Advance(const T* sorted, int64_t n, T value, int64_t at) {
  constexpr int64_t kSteps = 4;
  for (; at + kSteps <= n; at += kSteps) {
    if (GoesAfter<kRight>(value, sorted[at + kSteps - 1])) continue;
    int64_t passed = 0;
    for (int64_t step = 0; step < kSteps - 1; ++step) passed += GoesAfter<kRight>(value, sorted[at + step]);
    return at + passed;
  }
  while (at < n && GoesAfter<kRight>(value, sorted[at])) ++at;
  return at;
}

template <typename T, bool kRight>
void Search(const KernelCall& call, int64_t first, int64_t n, Interval values) {
  constexpr int64_t kLeastToMerge = 256, kStretches = 4;
  const T* sorted = call.input<T>(0) + first;
  const T* given = call.input<T>(1);
  int32_t* places = call.output<int32_t>(0);
  const bool may_merge = std::is_integral_v<T> && values.size() >= std::max(kLeastToMerge, n / 16);
  if (may_merge && std::is_sorted(given + values.begin, given + values.end)) {
    // Each value is found from the place of the last, so several stretches go side by side to hide that wait.
    const int64_t length = values.size() / kStretches;
    int64_t at[kStretches];
    for (int64_t s = 0; s < kStretches; ++s) at[s] = Bisect<kRight>(sorted, n, given[values.begin + s * length]);
    for (int64_t i = values.begin; i < values.begin + length; ++i) {
      for (int64_t s = 0; s < kStretches; ++s) {
        places[i + s * length] = at[s] = Advance<kRight>(sorted, n, given[i + s * length], at[s]);
      }
    }
    values.begin += kStretches * length;
  }
  for (int64_t i = values.begin; i < values.end; ++i) places[i] = Bisect<kRight>(sorted, n, given[i]);
}

std::unique_ptr<Kernel> MakeSearchSorted(const KernelSpec& spec) {
  constexpr int64_t kSearchesPerThread = 1024;
  const int64_t rows = spec.inputs[0].shape[0], n = spec.inputs[0].shape[1], m = spec.inputs[1].shape[1];
  const bool right = spec.attrs.String("side") == "right";
  const SearchRow search = WithOrdered(
      spec.inputs[0].dtype, [&]<typename T>() -> SearchRow { return right ? Search<T, true> : Search<T, false>; });
  return ClosureKernel([=, threads = spec.threads](const KernelCall& call) {
    threads.Split(rows * m, kSearchesPerThread, [&](int64_t begin, int64_t end, int) {
      ForEachRowIn({begin, end}, m, [&](int64_t row, Interval columns) {
        search(call, row * n, n, {row * m + columns.begin, row * m + columns.end});
      });
    });
  });
}

const KernelRegistration kSearchSorted("searchSorted", MakeSearchSorted);

}  // namespace
}  // namespace tensorloom

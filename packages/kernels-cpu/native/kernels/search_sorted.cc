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

// For values that are in order themselves: each is found a few steps after the last.
template <typename T, bool kRight>
void Merge(const T* sorted, int64_t n, const T* given, Interval values, int32_t* places) {
  constexpr int64_t kSteps = 4;
  for (int64_t i = values.begin, at = 0; i < values.end; ++i) {
    const T value = given[i];
    int64_t passed = kSteps;
    for (; passed == kSteps && at + kSteps <= n; at += passed) {
      passed = 0;
      for (int64_t step = 0; step < kSteps; ++step) passed += GoesAfter<kRight>(value, sorted[at + step]);
    }
    while (passed == kSteps && at < n && GoesAfter<kRight>(value, sorted[at])) ++at;
    places[i] = at;
  }
}

template <typename T, bool kRight>
void Search(const KernelCall& call, int64_t first, int64_t n, Interval values) {
  constexpr int64_t kLeastToMerge = 256;
  const T* sorted = call.input<T>(0) + first;
  const T* given = call.input<T>(1);
  int32_t* places = call.output<int32_t>(0);
  const bool may_merge = std::is_integral_v<T> && values.size() >= std::max(kLeastToMerge, n / 16);
  if (may_merge && std::is_sorted(given + values.begin, given + values.end)) {
    return Merge<T, kRight>(sorted, n, given, values, places);
  }
  for (int64_t i = values.begin; i < values.end; ++i) {
    const auto goes_after = [value = given[i]](T element) { return GoesAfter<kRight>(value, element); };
    // No branch depends on a comparison, so none is mispredicted and searches overlap.
    int64_t at = 0;
    for (int64_t left = n; left > 1; left -= left / 2) at += goes_after(sorted[at + left / 2 - 1]) * (left / 2);
    places[i] = at + (n > 0 && goes_after(sorted[at]));
  }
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

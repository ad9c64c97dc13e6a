#include <algorithm>

#include "kernels/axis_walk.h"
#include "kernels/closure_kernel.h"
#include "kernels/reductions.h"

namespace tensorloom {
namespace {

using FindInStrip = void (*)(const void* input, int64_t at, int64_t n, int64_t inner, int64_t columns, int64_t* found);

// Few stretches of a long row hold a new extreme, and a loop that only asks whether one does is vectorised.
template <typename T, typename Kind>
int64_t FindInRow(const T* row, int64_t n) {
  constexpr int64_t kStretch = 64;
  T best = row[0];
  int64_t found = 0;
  for (int64_t at = 0; at < n && !IsNan(best); at += kStretch) {
    if (at + kStretch <= n) {
      int winners = 0;
      for (int64_t i = 0; i < kStretch; ++i) winners += Kind::Beats(row[at + i], best);
      if (winners == 0) continue;
    }
    for (int64_t i = at; i < std::min(n, at + kStretch); ++i) {
      const bool wins = Kind::Beats(row[i], best);
      found = wins ? i : found;
      best = wins ? row[i] : best;
    }
  }
  return found;
}

template <typename T, typename Kind>
void Find(const void* input, int64_t at, int64_t n, int64_t inner, int64_t columns, int64_t* found) {
  const T* from = static_cast<const T*>(input) + at;
  if (inner == 1) {
    *found = FindInRow<T, Kind>(from, n);
    return;
  }
  T best[AxisWalk::kStrip];
  std::copy_n(from, columns, best);
  std::fill_n(found, columns, 0);
  for (int64_t i = 1; i < n; ++i) {
    const T* row = from + i * inner;
    for (int64_t j = 0; j < columns; ++j) {
      const bool wins = Kind::Beats(row[j], best[j]);
      found[j] = wins ? i : found[j];
      best[j] = wins ? row[j] : best[j];
    }
  }
}

std::unique_ptr<Kernel> MakeArgExtreme(const KernelSpec& spec) {
  const Operand& input = spec.inputs[0];
  const int64_t n = input.shape[1], inner = input.shape[2];
  if (n == 0) throw InvalidArgument("the axis to search must not be empty.");
  const bool greatest = spec.attrs.String("kind") == "max";
  const FindInStrip find = WithOrdered(
      input.dtype, [&]<typename T>() -> FindInStrip { return greatest ? Find<T, Maximum> : Find<T, Minimum>; });
  return ClosureKernel([=, walk = AxisWalk(input, spec.threads)](const KernelCall& call) {
    walk.Run([&](int64_t slice, Interval columns) {
      int64_t* found = call.output<int64_t>(0) + slice * inner + columns.begin;
      find(call.inputs[0], slice * n * inner + columns.begin, n, inner, columns.size(), found);
    });
  });
}

const KernelRegistration kArgExtreme("argExtreme", MakeArgExtreme);

}  // namespace
}  // namespace tensorloom

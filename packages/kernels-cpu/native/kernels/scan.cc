#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>

#include "kernels/axis_walk.h"
#include "kernels/closure_kernel.h"
#include "kernels/reductions.h"

namespace tensorloom {
namespace {

struct LogSumExp {
  template <typename T>
  static T Identity() {
    return -std::numeric_limits<T>::infinity();
  }

  static double Apply(double a, double b) {
    // Two like infinities would subtract to NaN.
    if (a == b && std::isinf(a)) return a;
    return Maximum::Apply(a, b) + std::log1p(std::exp(-std::abs(a - b)));
  }
};

// Totals are kept in double precision: a float32 sum stops growing at 2^24 times its terms.
template <typename T>
using Total =
    std::conditional_t<kIsComplex<T>, std::complex<double>, std::conditional_t<std::is_floating_point_v<T>, double, T>>;

// `n` rows of a strip, `step` elements apart.
struct Strip {
  int64_t n;
  int64_t step;
  int64_t columns;
  bool exclusive;
};

using ScanStrip = void (*)(Strip strip, const void* input, void* output, int64_t at);

template <typename T, typename Reduction>
void Scan(Strip strip, const void* input, void* output, int64_t at) {
  const T* from = static_cast<const T*>(input) + at;
  T* to = static_cast<T*>(output) + at;
  if (strip.exclusive) {
    std::fill_n(to, strip.columns, Reduction::template Identity<T>());
    if (--strip.n == 0) return;
    to += strip.step;
  }
  std::copy_n(from, strip.columns, to);
  if (strip.columns == 1) {
    Total<T> total = *from;
    for (int64_t i = 1; i < strip.n; ++i) {
      total = Reduction::Apply(total, Total<T>(from[i * strip.step]));
      to[i * strip.step] = T(total);
    }
    return;
  }
  Total<T> totals[AxisWalk::kStrip];
  std::copy_n(from, strip.columns, totals);
  for (int64_t i = 1; i < strip.n; ++i) {
    const T* __restrict row = from + i * strip.step;
    T* __restrict result = to + i * strip.step;
    for (int64_t j = 0; j < strip.columns; ++j) {
      totals[j] = Reduction::Apply(totals[j], Total<T>(row[j]));
      result[j] = T(totals[j]);
    }
  }
}

ScanStrip ChooseScan(DType dtype, const std::string& combine) {
  if (combine == "logSumExp") return WithFloat(dtype, []<typename T>() -> ScanStrip { return Scan<T, LogSumExp>; });
  return WithReduction(dtype, combine,
                       []<typename T, typename Reduction>() -> ScanStrip { return Scan<T, Reduction>; });
}

std::unique_ptr<Kernel> MakeScan(const KernelSpec& spec) {
  const Operand& input = spec.inputs[0];
  const int64_t n = input.shape[1], inner = input.shape[2];
  const bool reverse = spec.attrs.Bool("reverse"), exclusive = spec.attrs.Bool("exclusive");
  const ScanStrip scan = ChooseScan(input.dtype, spec.attrs.String("combine"));
  return ClosureKernel([=, walk = AxisWalk(input, spec.threads)](const KernelCall& call) {
    walk.Run([&](int64_t slice, Interval columns) {
      const int64_t first = (slice * n + (reverse ? n - 1 : 0)) * inner + columns.begin;
      scan({n, reverse ? -inner : inner, columns.size(), exclusive}, call.inputs[0], call.outputs[0], first);
    });
  });
}

const KernelRegistration kScan("scan", MakeScan);

}  // namespace
}  // namespace tensorloom

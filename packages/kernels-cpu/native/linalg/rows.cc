#include "linalg/rows.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "linalg/rows.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/partial_vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensorloom::HWY_NAMESPACE {
namespace {

template <typename T>
void AddScaledRow(int64_t count, T factor, const T* x, T* y) {
  const Vector<T> factors = hn::Set(hn::ScalableTag<T>(), factor);
  ForEachVector<T>(count, [&](int64_t at, auto lanes) HWY_ATTR {
    lanes.Store(hn::MulAdd(factors, lanes.Load(x + at), lanes.Load(y + at)), y + at);
  });
}

template <typename T>
void AddScaledPairs(int64_t count, std::complex<T> factor, const std::complex<T>* x, std::complex<T>* y) {
  for (int64_t i = 0; i < count; ++i) y[i] += linalg::Times(factor, x[i]);
}

template <typename T>
T DotOfRows(int64_t count, const T* x, const T* y) {
  const hn::ScalableTag<T> d;
  // Two sums take turns, so that one multiply-add need not wait for the last.
  Vector<T> older = hn::Zero(d);
  Vector<T> newer = hn::Zero(d);
  ForEachVector<T>(count, [&](int64_t at, auto lanes) HWY_ATTR {
    const Vector<T> sum = hn::MulAdd(lanes.Load(x + at), lanes.Load(y + at), older);
    older = newer;
    newer = sum;
  });
  return hn::GetLane(hn::SumOfLanes(d, hn::Add(older, newer)));
}

template <typename T>
void DivideRow(int64_t count, T divisor, T* x) {
  const Vector<T> divisors = hn::Set(hn::ScalableTag<T>(), divisor);
  ForEachVector<T>(
      count, [&](int64_t at, auto lanes) HWY_ATTR { lanes.Store(hn::Div(lanes.Load(x + at), divisors), x + at); });
}

// A rotation's second row is most often the next one's first, so it stays in registers.
template <int kVectors, typename T>
void RotateStrip(std::span<const linalg::Rotation<T>> rotations, T* rows, int64_t stride) {
  constexpr int64_t kLanes = kLanesOf<T>;
  const hn::ScalableTag<T> d;
  for (size_t next = 0; next < rotations.size();) {
    int64_t held_row = rotations[next].first;
    Vector<T> held[kVectors];
    for (int v = 0; v < kVectors; ++v) held[v] = hn::Load(d, rows + held_row * stride + v * kLanes);
    for (; next < rotations.size() && rotations[next].first == held_row; ++next) {
      const Vector<T> cosine = hn::Set(d, rotations[next].cosine);
      const Vector<T> sine = hn::Set(d, rotations[next].sine);
      T* first = rows + held_row * stride;
      held_row = rotations[next].second;
      for (int v = 0; v < kVectors; ++v) {
        const Vector<T> second = hn::Load(d, rows + held_row * stride + v * kLanes);
        hn::Store(hn::MulAdd(cosine, held[v], hn::Mul(sine, second)), d, first + v * kLanes);
        held[v] = hn::NegMulAdd(sine, held[v], hn::Mul(cosine, second));
      }
    }
    for (int v = 0; v < kVectors; ++v) hn::Store(held[v], d, rows + held_row * stride + v * kLanes);
  }
}

template <typename T>
void RotateRows(std::span<const linalg::Rotation<T>> rotations, T* rows, int64_t stride, int64_t width) {
  int64_t at = 0;
  for (; at + 4 * kLanesOf<T> <= width; at += 4 * kLanesOf<T>) RotateStrip<4>(rotations, rows + at, stride);
  for (; at < width; at += kLanesOf<T>) RotateStrip<1>(rotations, rows + at, stride);
}

template <typename T>
constexpr linalg::RowRoutines<T> kRoutines{AddScaledRow<T>, AddScaledPairs<T>, DotOfRows<T>, DivideRow<T>,
                                           RotateRows<T>};

void ChooseRowRoutines(linalg::RowRoutines<float>* floats, linalg::RowRoutines<double>* doubles) {
  *floats = kRoutines<float>;
  *doubles = kRoutines<double>;
}

}  // namespace
}  // namespace tensorloom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensorloom {
namespace {
HWY_EXPORT(ChooseRowRoutines);
}  // namespace

linalg::AllRowRoutines::AllRowRoutines() { HWY_DYNAMIC_DISPATCH(ChooseRowRoutines)(this, this); }

}  // namespace tensorloom
#endif

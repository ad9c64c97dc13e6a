// The exponential, the logarithm and their relatives, without branches so that they vectorise. Each is within a few
// units in the last place over its whole range. Results that are out of range are replaced at the end: were the
// argument clamped first, the compiler would compute each clamped case beside the general one.
// Highway includes this once for each target.
#if defined(TENSORLOOM_LOOP_EXPONENTIALS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TENSORLOOM_LOOP_EXPONENTIALS_INL_H
#undef TENSORLOOM_LOOP_EXPONENTIALS_INL_H
#else
#define TENSORLOOM_LOOP_EXPONENTIALS_INL_H
#endif

#include <array>
#include <limits>
#include <numbers>

#include "loop/routines/vectorized-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensorloom::loop::HWY_NAMESPACE {

template <typename T>
struct Format;

// ln 2 is in two parts, the first so short that its product with any exponent is exact.
template <>
struct Format<float> {
  using Bits = uint32_t;
  static constexpr int kMantissa = 23;
  static constexpr Bits kBias = 127;
  static constexpr float kLn2High = 0x1.62e4p-1f;
  static constexpr float kLn2Low = 1.42860682e-6f;
  // Between these, e^x is a normal number.
  static constexpr float kExpLeast = -0x1.5d589ep6f;
  static constexpr float kExpGreatest = 0x1.62e42ep6f;
  static constexpr int kExpTerms = 6;
  static constexpr int kLogTerms = 4;
};

template <>
struct Format<double> {
  using Bits = uint64_t;
  static constexpr int kMantissa = 52;
  static constexpr Bits kBias = 1023;
  static constexpr double kLn2High = 0x1.62e42feep-1;
  static constexpr double kLn2Low = 1.9082149292705877e-10;
  static constexpr double kExpLeast = -0x1.6232bdd7abcd2p9;
  static constexpr double kExpGreatest = 0x1.62e42fefa39efp9;
  static constexpr int kExpTerms = 12;
  static constexpr int kLogTerms = 10;
};

template <typename T>
inline constexpr T kInfinity = std::numeric_limits<T>::infinity();
template <typename T>
inline constexpr T kNaN = std::numeric_limits<T>::quiet_NaN();
// Adding this rounds to an integer, and leaves that in the low bits.
template <typename T>
inline constexpr T kRounder = static_cast<T>(uint64_t{3} << (Format<T>::kMantissa - 1));

template <typename T>
HWY_INLINE auto BitsOf(T x) {
  return std::bit_cast<typename Format<T>::Bits>(x);
}

template <typename T>
HWY_INLINE T MultiplyAdd(T a, T b, T c) {
#if HWY_ARCH_X86 && HWY_TARGET > HWY_AVX2
  return a * b + c;
#else
  return std::fma(a, b, c);
#endif
}

// The constant term comes first.
template <size_t kFrom = 0, typename T, size_t kTerms>
HWY_INLINE T Polynomial(T x, const std::array<T, kTerms>& coefficients) {
  if constexpr (kFrom + 1 == kTerms) {
    return coefficients[kFrom];
  } else {
    return MultiplyAdd(Polynomial<kFrom + 1>(x, coefficients), x, coefficients[kFrom]);
  }
}

// 1/2!, 1/3!, ...
template <typename T, int kTerms>
constexpr std::array<T, kTerms> ExpSeries() {
  std::array<T, kTerms> terms;
  double factorial = 1;
  for (int i = 0; i < kTerms; ++i) terms[i] = static_cast<T>(1 / (factorial *= i + 2));
  return terms;
}

// 2/3, 2/5, ...
template <typename T, int kTerms>
constexpr std::array<T, kTerms> LogSeries() {
  std::array<T, kTerms> terms;
  for (int i = 0; i < kTerms; ++i) terms[i] = static_cast<T>(2.0 / (2 * i + 3));
  return terms;
}

// e^x as 2^n * (1 + fraction).
template <typename T>
struct SplitExp {
  // n, in the place of an exponent.
  typename Format<T>::Bits exponent;
  T fraction;

  // y * 2^n, if that is a normal number.
  HWY_INLINE T Scale(T y) const { return std::bit_cast<T>(BitsOf(y) + exponent); }
};

template <typename T, int kTerms = Format<T>::kExpTerms>
HWY_INLINE SplitExp<T> Split(T x) {
  constexpr auto kSeries = ExpSeries<T, kTerms>();
  const T rounded = MultiplyAdd(x, std::numbers::log2e_v<T>, kRounder<T>);
  const T n = rounded - kRounder<T>;
  const T r = MultiplyAdd(n, -Format<T>::kLn2Low, MultiplyAdd(n, -Format<T>::kLn2High, x));
  return {BitsOf(rounded) << Format<T>::kMantissa, MultiplyAdd(r * r, Polynomial(r, kSeries), r)};
}

// Junk unless the result is a normal number.
template <typename T, int kTerms = Format<T>::kExpTerms>
HWY_INLINE T ExpInRange(T x) {
  const SplitExp<T> split = Split<T, kTerms>(x);
  return split.Scale(1 + split.fraction);
}

template <typename T, int kTerms = Format<T>::kExpTerms>
HWY_INLINE T Exp(T x) {
  const T result = x <= Format<T>::kExpGreatest ? ExpInRange<T, kTerms>(x) : x + kInfinity<T>;
  return x < Format<T>::kExpLeast ? 0 : result;
}

// The scale is halved because the greatest results need one more power of two than a number can hold.
template <typename T>
HWY_INLINE T Expm1(T x) {
  const SplitExp<T> split = Split(x);
  const T half_scale = split.Scale(0.5);
  const T result = 2 * MultiplyAdd(half_scale, split.fraction, half_scale - T{0.5});
  const T special = x < -40 ? -1 : x > Format<T>::kExpGreatest ? kInfinity<T> : x;
  const bool is_tiny = std::abs(x) < std::numeric_limits<T>::epsilon() / 4;
  return (x < -40) | (x > Format<T>::kExpGreatest) | is_tiny ? special : result;
}

template <typename T>
HWY_INLINE T Tanh(T x) {
  const SplitExp<T> split = Split(2 * std::abs(x));
  const T scale = split.Scale(1);
  const T expm1 = MultiplyAdd(scale, split.fraction, scale - 1);
  return std::copysign(std::abs(x) > 20 ? 1 : expm1 / (expm1 + 2), x);
}

template <typename T>
HWY_INLINE T Sigmoid(T x) {
  const T small = ExpInRange(-std::abs(x));
  const T result = (x > 0 ? 1 : small) / (1 + small);
  const T saturated = x > 0 ? 1 : x < 0 ? 0 : x;
  return std::abs(x) <= -Format<T>::kExpLeast ? result : saturated;
}

// With x = 2^n * (1 + f) and s = f / (2 + f), ln(1 + f) = 2s + 2s^3/3 + 2s^5/5 + ..., where 2s = f - sf.
template <typename T, int kTerms = Format<T>::kLogTerms>
HWY_INLINE T Log(T x) {
  using F = Format<T>;
  constexpr auto kSeries = LogSeries<T, kTerms>();
  const auto biased = (BitsOf(x) + (BitsOf<T>(1) - BitsOf(std::numbers::sqrt2_v<T> / 2))) >> F::kMantissa;
  const T n = std::bit_cast<T>(BitsOf(kRounder<T>) + biased) - (kRounder<T> + F::kBias);
  const T f = std::bit_cast<T>(BitsOf(x) - ((biased - F::kBias) << F::kMantissa)) - 1;
  const T s = f / (2 + f);
  const T rest = s * MultiplyAdd(s * s, Polynomial(s * s, kSeries), -f);
  const T result = MultiplyAdd(n, F::kLn2High, f + MultiplyAdd(n, F::kLn2Low, rest));
  const T special = x == 0 ? -kInfinity<T> : x < 0 ? kNaN<T> : x;
  return (x > 0) & (x < kInfinity<T>) ? result : special;
}

template <typename T>
HWY_INLINE T Log1p(T x) {
  const T sum = 1 + x;
  const T lost = (x - (sum - 1)) / sum;
  const T result = Log(sum) + (lost == lost ? lost : 0);
  return sum == 1 ? x : result;
}

}  // namespace tensorloom::loop::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

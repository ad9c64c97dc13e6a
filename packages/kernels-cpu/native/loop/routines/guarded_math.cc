// Functions with a formula that vectorises and covers the usual operands. The library computes the rest one by one.

#include <algorithm>
#include <concepts>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "loop/routines/guarded_math.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "loop/routines/exponentials-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensorloom::loop::HWY_NAMESPACE {
namespace {

template <auto kFormula, auto kCovers, typename Signature = decltype(kFormula)>
struct Guard;

template <auto kFormula, auto kCovers, typename T, typename... Operands>
struct Guard<kFormula, kCovers, T (*)(Operands...)> {
  // The library's routines write no more elements than they are asked for.
  static Routine Library(std::string_view name = {}) {
    static const Function library = FindLibraryFunction(name, DTypeOf<T>());
    static const Function found = library ? library : FindSpecialFunction(name, DTypeOf<T>());
    return found.routine;
  }

  static Function Named(std::string_view name, int cost) {
    Library(name);
    return {name, Run, sizeof...(Operands), DTypeOf<T>(), cost};
  }

  static HWY_FLATTEN void Run(void* out, const Source* operands, int64_t count) {
    RunBlocks(static_cast<T*>(out), operands, count, std::index_sequence_for<Operands...>());
  }

  template <size_t... kIndex>
  static HWY_INLINE void RunBlocks(T* out, const Source* operands, int64_t count, std::index_sequence<kIndex...>) {
    for (int64_t block = 0; block * kBlock < count; ++block) {
      RunBlock(out + block * kBlock, std::min(kBlock, count - block * kBlock), operands[kIndex].Block<T>(block)...);
    }
  }

  static HWY_INLINE void RunBlock(T* out, int64_t count, const Operands*... operands) {
    int32_t uncovered = 0;
    for (int64_t i = 0; i < kBlock; ++i) uncovered |= !kCovers(operands[i]...);
    // The result may be in the place of an operand, which the library has yet to read.
    T spare[kBlock];
    Blockwise<kFormula>::RunBlock(uncovered ? spare : out, operands...);
    if (!uncovered) return;
    for (int64_t i = 0; i < count; ++i) {
      const Source one[] = {{operands + i, 0}...};
      if (!kCovers(operands[i]...)) Library()(spare + i, one, 1);
    }
    std::memcpy(out, spare, sizeof spare);
  }
};

// A formula serves one name only.
template <auto kFormula, auto kCovers>
Function Guarded(std::string_view name, int cost) {
  return Guard<kFormula, kCovers>::Named(name, cost);
}

template <typename T, int kExponent>
HWY_INLINE bool IsBelowPowerOfTwo(T x) {
  return std::abs(x) < static_cast<T>(uint64_t{1} << kExponent);
}

// sin(x + k*pi/2) = (-1)^n * sin(r), with r = x - (n - k/2)*pi reduced in double precision. Below 2^20, a multiple of
// the first part of pi is exact.
template <int kQuarterTurns>
HWY_INLINE float ShiftedSine(float x) {
  constexpr double kPiHigh = 0x1.921fb544p1;
  constexpr double kPiLow = 1.2154201013012384e-10;
  constexpr std::array kSeries = {1.0,          -1 / 6.0,        1 / 120.0,       -1 / 5040.0,
                                  1 / 362880.0, -1 / 39916800.0, 1 / 6227020800.0};
  const double rounded = MultiplyAdd<double>(x, std::numbers::inv_pi, kQuarterTurns / 2.0) + kRounder<double>;
  const double turns = (rounded - kRounder<double>)-kQuarterTurns / 2.0;
  const double r = MultiplyAdd(turns, -kPiLow, MultiplyAdd<double>(turns, -kPiHigh, x));
  return static_cast<float>(std::bit_cast<double>(BitsOf(r * Polynomial(r * r, kSeries)) ^ BitsOf(rounded) << 63));
}

HWY_INLINE float Tan(float x) { return ShiftedSine<0>(x) / ShiftedSine<1>(x); }

// The angle is measured from the nearest axis or diagonal, where Taylor's series is short.
HWY_INLINE float Atan2(float y, float x) {
  constexpr std::array kSeries = {-1 / 3.0f,  1 / 5.0f,  -1 / 7.0f,  1 / 9.0f,
                                  -1 / 11.0f, 1 / 13.0f, -1 / 15.0f, 1 / 17.0f};
  constexpr float kPi = std::numbers::pi_v<float>;
  const bool is_steep = std::abs(y) > std::abs(x);
  const float low = is_steep ? std::abs(x) : std::abs(y), high = is_steep ? std::abs(y) : std::abs(x);
  const bool is_diagonal = low > high * (std::numbers::sqrt2_v<float> - 1);
  const float t = (is_diagonal ? low - high : low) / (is_diagonal ? low + high : high == 0 ? 1 : high);
  const float octant = MultiplyAdd(t * t * t, Polynomial(t * t, kSeries), t) + (is_diagonal ? kPi / 4 : 0);
  const float quadrant = is_steep ? kPi / 2 - octant : octant;
  return std::copysign(std::bit_cast<int32_t>(x) < 0 ? kPi - quadrant : quadrant, y);
}

// Whether the sum and the difference of the magnitudes are zero or normal numbers.
HWY_INLINE bool IsModerate(float y, float x) {
  const float sum = std::abs(y) + std::abs(x);
  return (sum < kInfinity<float>)&((sum > 0x1p-100f) | (sum == 0));
}

HWY_INLINE float Atan(float x) { return Atan2(x, 1); }
HWY_INLINE float Asin(float x) { return Atan2(x, std::sqrt((1 - x) * (1 + x))); }
HWY_INLINE float Acos(float x) { return Atan2(std::sqrt((1 - x) * (1 + x)), x); }

template <typename T>
HWY_INLINE T Sinh(T x) {
  const T expm1 = Expm1(std::abs(x));
  return std::copysign((expm1 + expm1 / (expm1 + 1)) / 2, x);
}

template <typename T>
HWY_INLINE T Cosh(T x) {
  const T exp = ExpInRange(std::abs(x));
  return (exp + 1 / exp) / 2;
}

template <typename T>
HWY_INLINE T Asinh(T x) {
  return std::copysign(Log1p(std::abs(x) + x * x / (1 + std::sqrt(1 + x * x))), x);
}

template <typename T>
HWY_INLINE T Acosh(T x) {
  return Log1p(x - 1 + std::sqrt((x - 1) * (x + 1)));
}

template <typename T>
HWY_INLINE bool IsAcoshOperand(T x) {
  return (x >= 1) & IsBelowPowerOfTwo<T, 60>(x);
}

template <typename T>
HWY_INLINE T Atanh(T x) {
  return std::copysign(Log1p(2 * std::abs(x) / (1 - std::abs(x))) / 2, x);
}

// Gamma(x + 8) / Gamma(x) = x (x + 1) ... (x + 7), in pairs from both ends, as a polynomial in x (x + 7).
constexpr std::array kRisingProduct = {0.0, 720.0, 252.0, 28.0, 1.0};
constexpr std::array kRisingProductSlope = {720.0, 504.0, 84.0, 4.0};

HWY_INLINE bool IsGammaOperand(float x) { return (x > 0) & IsBelowPowerOfTwo<float, 60>(x); }

// Stirling's series at x + 8. Double precision absorbs the cancellation near the zeros.
HWY_INLINE float Lgamma(float x) {
  constexpr std::array kSeries = {1 / 12.0,   -1 / 360.0,      1 / 1260.0, -1 / 1680.0,
                                  1 / 1188.0, -691 / 360360.0, 1 / 156.0};
  constexpr double kHalfLogTwoPi = 0.91893853320467274178;
  const double z = x + 8.0, inverse = 1 / z;
  const double shifted = (z - 0.5) * Log(z) - z + kHalfLogTwoPi + inverse * Polynomial(inverse * inverse, kSeries);
  const float result = static_cast<float>(shifted - Log(Polynomial(x * (x + 7.0), kRisingProduct)));
  return (x == 1) | (x == 2) ? 0 : result;
}

// The derivative of the formula above.
HWY_INLINE float Digamma(float x) {
  constexpr std::array kSeries = {1 / 12.0, -1 / 120.0, 1 / 252.0, -1 / 240.0, 1 / 132.0, -691 / 32760.0, 1 / 12.0};
  const double z = x + 8.0, inverse = 1 / z, pair = x * (x + 7.0);
  const double shifted = Log(z) - inverse * (0.5 + inverse * Polynomial(inverse * inverse, kSeries));
  const double slope = (2.0 * x + 7) * Polynomial(pair, kRisingProductSlope);
  return static_cast<float>(shifted - slope / Polynomial(pair, kRisingProduct));
}

// Whether double precision gives the whole part of the quotient, and then the remainder, exactly.
template <typename T>
HWY_INLINE bool DividesExactly(T a, T b) {
  if constexpr (std::is_floating_point_v<T>) {
    return (std::abs(a) < std::abs(b) * 0x1p24f) & (std::abs(b) < kInfinity<T>);
  } else if constexpr (sizeof(T) == 8) {
    return (b != 0) & (((Wrapping(a) + (uint64_t{1} << 50)) | (Wrapping(b) + (uint64_t{1} << 50))) >> 51 == 0);
  } else {
    return b != 0;
  }
}

// Before AVX-512, no instruction converts between doubles and 64-bit integers.
template <std::integral T>
HWY_INLINE double ToDouble(T x) {
  if constexpr (sizeof(T) == 4) return x;
  return std::bit_cast<double>(BitsOf(kRounder<double>) + x) - kRounder<double>;
}

template <std::integral T, bool kFloors>
HWY_INLINE T Quotient(T a, T b) {
  const double exact = ToDouble(a) / ToDouble(b);
  const double whole = kFloors ? std::floor(exact) : std::trunc(exact);
  return static_cast<T>(BitsOf(whole + kRounder<double>) - BitsOf(kRounder<double>));
}

template <typename T, bool kFloors>
HWY_INLINE T Remainder(T a, T b) {
  if constexpr (std::is_integral_v<T>) {
    return Subtract(a, Multiply(Quotient<T, kFloors>(a, b), b));
  } else {
    const T rest = std::copysign(static_cast<T>(a - std::trunc(double{a} / b) * b), a);
    return kFloors & (rest != 0) & ((rest < 0) != (b < 0)) ? rest + b : rest;
  }
}

template <typename T>
struct Hyperbolic {
  static Function Find(std::string_view name) {
    constexpr int kCost = 4 * sizeof(T);
    return Named(name, {
                           Guarded<Sinh<T>, IsBelowPowerOfTwo<T, 6>>("sinh", kCost),
                           Guarded<Cosh<T>, IsBelowPowerOfTwo<T, 6>>("cosh", kCost),
                           Guarded<Asinh<T>, IsBelowPowerOfTwo<T, 60>>("asinh", kCost),
                           Guarded<Acosh<T>, IsAcoshOperand<T>>("acosh", kCost),
                           Guarded<Atanh<T>, IsBelowPowerOfTwo<T, 0>>("atanh", kCost),
                       });
  }
};

template <typename T>
struct IntegerDivision {
  static Function Find(std::string_view name) {
    return Named(name, {
                           Guarded<Quotient<T, false>, DividesExactly<T>>("divide", 10),
                           Guarded<Quotient<T, true>, DividesExactly<T>>("floorDivide", 10),
                           Guarded<Remainder<T, false>, DividesExactly<T>>("truncateMod", 10),
                           Guarded<Remainder<T, true>, DividesExactly<T>>("floorMod", 10),
                       });
  }
};

}  // namespace

Function ChooseGuardedMath(std::string_view name, DType lane) {
  if (const Function function = FindFor<Hyperbolic, float, double>(lane, name)) return function;
  if (lane != DType::kFloat32) return FindFor<IntegerDivision, int32_t, int64_t>(lane, name);
  return Named(name, {
                         Guarded<ShiftedSine<0>, IsBelowPowerOfTwo<float, 20>>("sin", 16),
                         Guarded<ShiftedSine<1>, IsBelowPowerOfTwo<float, 20>>("cos", 16),
                         Guarded<Tan, IsBelowPowerOfTwo<float, 20>>("tan", 32),
                         Guarded<Asin, IsBelowPowerOfTwo<float, 0>>("asin", 20),
                         Guarded<Acos, IsBelowPowerOfTwo<float, 0>>("acos", 20),
                         Guarded<Atan, IsBelowPowerOfTwo<float, 60>>("atan", 16),
                         Guarded<Atan2, IsModerate>("atan2", 16),
                         Guarded<Lgamma, IsGammaOperand>("lgamma", 60),
                         Guarded<Digamma, IsGammaOperand>("digamma", 50),
                         Guarded<Remainder<float, false>, DividesExactly<float>>("truncateMod", 10),
                         Guarded<Remainder<float, true>, DividesExactly<float>>("floorMod", 10),
                     });
}

}  // namespace tensorloom::loop::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensorloom::loop {

HWY_EXPORT(ChooseGuardedMath);
Function FindGuardedMath(std::string_view name, DType lane) {
  return HWY_DYNAMIC_DISPATCH(ChooseGuardedMath)(name, lane);
}

}  // namespace tensorloom::loop
#endif

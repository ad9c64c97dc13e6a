#pragma once

#include <hwy/base.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <type_traits>

// Scalar functions that are simple enough for the compiler to vectorise wherever they are inlined.
namespace tensorloom::loop {

// Integers compute as unsigned, where overflow wraps and is not undefined.
template <typename T>
HWY_INLINE auto Wrapping(T x) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<std::make_unsigned_t<T>>(x);
  } else {
    return x;
  }
}

// clang-format off
template <typename T> HWY_INLINE T Identity(T x) { return x; }
template <typename T> HWY_INLINE T Negative(T x) { return static_cast<T>(-Wrapping(x)); }
template <typename T> HWY_INLINE T Add(T a, T b) { return static_cast<T>(Wrapping(a) + Wrapping(b)); }
template <typename T> HWY_INLINE T Subtract(T a, T b) { return static_cast<T>(Wrapping(a) - Wrapping(b)); }
template <typename T> HWY_INLINE T Multiply(T a, T b) { return static_cast<T>(Wrapping(a) * Wrapping(b)); }
template <typename T> HWY_INLINE T Maximum(T a, T b) { return ((a > b) | (a != a)) ? a : b; }
template <typename T> HWY_INLINE T Minimum(T a, T b) { return ((a < b) | (a != a)) ? a : b; }
template <typename T> HWY_INLINE T Signum(T x) { return x > 0 ? T{1} : (x != 0) & (x == x) ? static_cast<T>(-1) : x; }
template <typename T> HWY_INLINE T Select(int32_t condition, T a, T b) { return condition != 0 ? a : b; }

template <typename T> HWY_INLINE int32_t Equal(T a, T b) { return a == b; }
template <typename T> HWY_INLINE int32_t NotEqual(T a, T b) { return a != b; }
template <typename T> HWY_INLINE int32_t Less(T a, T b) { return a < b; }
template <typename T> HWY_INLINE int32_t LessEqual(T a, T b) { return a <= b; }

template <typename T> HWY_INLINE T Divide(T a, T b) { return a / b; }
template <typename T> HWY_INLINE T FloorDivide(T a, T b) { return std::floor(a / b); }
template <typename T> HWY_INLINE T RoundDown(T x) { return std::floor(x); }
template <typename T> HWY_INLINE T RoundUp(T x) { return std::ceil(x); }
template <typename T> HWY_INLINE T RoundToEven(T x) { return std::nearbyint(x); }
template <typename T> HWY_INLINE T SquareRoot(T x) { return std::sqrt(x); }
template <typename T> HWY_INLINE T ReciprocalSquareRoot(T x) { return 1 / std::sqrt(x); }

template <typename T> HWY_INLINE T BitNot(T x) { return ~x; }
template <typename T> HWY_INLINE T BitAnd(T a, T b) { return a & b; }
template <typename T> HWY_INLINE T BitOr(T a, T b) { return a | b; }
template <typename T> HWY_INLINE T BitXor(T a, T b) { return a ^ b; }
template <typename T> HWY_INLINE int32_t CountOnes(T x) { return std::popcount(Wrapping(x)); }
template <typename T> HWY_INLINE T ShiftDistance(T x) { return Minimum<T>(Maximum<T>(x, 0), 8 * sizeof(T) - 1); }
template <typename T> HWY_INLINE T LeftShift(T a, T b) { return static_cast<T>(Wrapping(a) << ShiftDistance(b)); }
template <typename T> HWY_INLINE T RightShift(T a, T b) { return a >> ShiftDistance(b); }
// clang-format on

template <typename T>
HWY_INLINE T Magnitude(T x) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::abs(x);
  } else if constexpr (std::is_signed_v<T>) {
    return x < 0 ? Negative(x) : x;
  } else {
    return x;
  }
}

}  // namespace tensorloom::loop

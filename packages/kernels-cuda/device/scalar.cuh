// The scalar functions that CUDA's maths library does not have under the same name, and the reductions.
#pragma once
#include "complex.cuh"

// Integers compute as unsigned, where overflow wraps and is not undefined.
template <typename T>
__forceinline__ auto wrapping(T x) {
  if constexpr (!kInteger<T>)
    return x;
  else if constexpr (sizeof(T) == 8)
    return u64(x);
  else
    return u32(x);
}

template <typename T>
__forceinline__ T negative(T x) {
  return T(-wrapping(x));
}
template <typename T>
__forceinline__ T add(T a, T b) {
  return T(wrapping(a) + wrapping(b));
}
template <typename T>
__forceinline__ T subtract(T a, T b) {
  return T(wrapping(a) - wrapping(b));
}
template <typename T>
__forceinline__ T multiply(T a, T b) {
  return T(wrapping(a) * wrapping(b));
}
template <typename T>
__forceinline__ T maximum(T a, T b) {
  return a > b || a != a ? a : b;
}
template <typename T>
__forceinline__ T minimum(T a, T b) {
  return a < b || a != a ? a : b;
}
template <typename T>
__forceinline__ T signum(T x) {
  return x > 0 ? T(1) : x != 0 && x == x ? T(-1) : x;
}
template <typename T>
__forceinline__ T sigmoid(T x) {
  return 1 / (1 + exp(-x));
}

template <typename T>
__forceinline__ bool isNegative(T x) {
  if constexpr (kSigned<T> || kFloating<T>)
    return x < 0;
  else
    return false;
}

template <typename T>
__forceinline__ T magnitude(T x) {
  if constexpr (kFloating<T>)
    return fabs(x);
  else
    return isNegative(x) ? negative(x) : x;
}

template <typename T>
__forceinline__ T invert(T x) {
  if constexpr (kSame<T, bool>)
    return !x;
  else
    return T(~x);
}

template <typename T>
__forceinline__ u8 populationCount(T x) {
  return __popcll(u64(x) << (64 - 8 * sizeof(T)));
}
template <typename T>
__forceinline__ int shiftDistance(T x) {
  return minimum<T>(maximum<T>(x, 0), 8 * sizeof(T) - 1);
}
template <typename T>
__forceinline__ T leftShift(T a, T b) {
  return T(wrapping(a) << shiftDistance(b));
}
template <typename T>
__forceinline__ T rightShift(T a, T b) {
  return T(a >> shiftDistance(b));
}

// Whether the truncated quotient that left this remainder is above the floored one.
template <typename T>
__forceinline__ bool wasRoundedUp(T rest, T divisor) {
  return rest != 0 && isNegative(rest) != isNegative(divisor);
}

template <typename T>
T floorMod(T a, T b) {
  const T rest = fmod(a, b);
  return wasRoundedUp(rest, b) ? rest + b : rest;
}

// The functions that can fail.
namespace integer {

template <typename T>
T divide(T a, T b, Site site) {
  if (b == 0) return site.fail(), T(0);
  return kSigned<T> && b == T(-1) ? negative(a) : T(a / b);
}

template <typename T>
T truncateMod(T a, T b, Site site) {
  return subtract(a, multiply(divide(a, b, site), b));
}

template <typename T>
T floorDivide(T a, T b, Site site) {
  return subtract(divide(a, b, site), T(wasRoundedUp(truncateMod(a, b, site), b)));
}

template <typename T>
T floorMod(T a, T b, Site site) {
  return subtract(a, multiply(floorDivide(a, b, site), b));
}

template <typename T>
T pow(T base, T exponent, Site site) {
  if (isNegative(exponent)) return site.fail(exponent), T(0);
  T power = 1;
  for (; exponent != 0; exponent >>= 1, base = multiply(base, base)) {
    if (exponent & 1) power = multiply(power, base);
  }
  return power;
}

}  // namespace integer

// Works on the bits, because arithmetic would flush the neighbours of zero.
template <typename Bits, typename T>
T nextAfter(T from, T toward) {
  if (from != from || toward != toward) return from + toward;
  const Bits sign = least<Bits>(), bits = bitCast<Bits>(from), goal = bitCast<Bits>(toward);
  const Bits here = bits < 0 ? sign - bits : bits, there = goal < 0 ? sign - goal : goal;
  if (here == there) return toward;
  if (here == 0) return bitCast<T>(Bits((goal & sign) | 1));
  return bitCast<T>(Bits((here < there) == (here > 0) ? bits + 1 : bits - 1));
}

template <typename To, typename From>
__forceinline__ To convert(From x) {
  if constexpr (kComplex<From> && kComplex<To>) {
    return To(x);
  } else if constexpr (kComplex<From>) {
    return convert<To>(x.re);
  } else if constexpr (kFloating<From> && kInteger<To>) {
    // The greatest value may round up as a float, and is then itself out of range.
    if (x >= From(greatest<To>())) return greatest<To>();
    return x != x ? To(0) : x < From(least<To>()) ? least<To>() : To(x);
  } else {
    return To(x);
  }
}

struct Sum {
  template <typename T>
  static T identity() {
    return T(0);
  }
  template <typename T>
  static T apply(T a, T b) {
    return add(a, b);
  }
};

struct Product {
  template <typename T>
  static T identity() {
    return T(1);
  }
  template <typename T>
  static T apply(T a, T b) {
    return multiply(a, b);
  }
};

struct Max {
  template <typename T>
  static T identity() {
    return least<T>();
  }
  template <typename T>
  static T apply(T a, T b) {
    return maximum(a, b);
  }
  // Whether `value` takes the place of an earlier `best`. The first NaN stays.
  template <typename T>
  static bool beats(T value, T best) {
    return !(value <= best) && best == best;
  }
};

struct Min {
  template <typename T>
  static T identity() {
    return greatest<T>();
  }
  template <typename T>
  static T apply(T a, T b) {
    return minimum(a, b);
  }
  template <typename T>
  static bool beats(T value, T best) {
    return !(value >= best) && best == best;
  }
};

struct Replace {
  template <typename T>
  static T apply(T, T b) {
    return b;
  }
};

struct LogSumExp {
  template <typename T>
  static T identity() {
    return least<T>();
  }
  // Two like infinities would subtract to NaN.
  static double apply(double a, double b) { return a == b && isinf(a) ? a : maximum(a, b) + log1p(exp(-fabs(a - b))); }
};

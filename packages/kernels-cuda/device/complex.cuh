// Complex numbers. Their functions are computed in double precision, and have C's branch cuts.
#pragma once
#include "base.cuh"

template <typename T>
struct alignas(2 * sizeof(T)) Complex {
  T re, im;

  Complex() = default;
  Complex(T real, T imaginary = 0) : re(real), im(imaginary) {}
  template <typename Other>
  explicit Complex(Complex<Other> other) : re(T(other.re)), im(T(other.im)) {}

  friend Complex operator-(Complex z) { return {-z.re, -z.im}; }
  friend Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
  friend Complex operator-(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }
  friend Complex operator*(Complex a, Complex b) { return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re}; }
  friend Complex operator*(Complex a, T b) { return {a.re * b, a.im * b}; }
  friend Complex operator/(Complex a, T b) { return {a.re / b, a.im / b}; }
  friend bool operator==(Complex a, Complex b) { return a.re == b.re && a.im == b.im; }
  friend bool operator!=(Complex a, Complex b) { return !(a == b); }

  // Smith's method, which squares nothing and so does not overflow early.
  friend Complex operator/(Complex a, Complex b) {
    if (b.im == 0) return a / b.re;
    if (fabs(b.re) >= fabs(b.im)) {
      const T ratio = b.im / b.re;
      return Complex(a.re + a.im * ratio, a.im - a.re * ratio) / (b.re + b.im * ratio);
    }
    const T ratio = b.re / b.im;
    return Complex(a.re * ratio + a.im, a.im * ratio - a.re) / (b.re * ratio + b.im);
  }
};

using c64 = Complex<float>;
using c128 = Complex<double>;

template <typename T>
constexpr bool kComplex = kSame<T, c64> || kSame<T, c128>;

template <typename T>
T realPart(T x) {
  return x;
}
template <typename T>
T realPart(Complex<T> z) {
  return z.re;
}
template <typename T>
T imaginaryPart(T) {
  return 0;
}
template <typename T>
T imaginaryPart(Complex<T> z) {
  return z.im;
}
template <typename T>
T conjugate(T x) {
  return x;
}
template <typename T>
Complex<T> conjugate(Complex<T> z) {
  return {z.re, -z.im};
}
template <typename T>
Complex<T> makeComplex(T real, T imaginary) {
  return {real, imaginary};
}
template <typename T>
T magnitude(Complex<T> z) {
  return hypot(z.re, z.im);
}

namespace complex {

inline c128 timesI(c128 z) { return {-z.im, z.re}; }
inline c128 overI(c128 z) { return {z.im, -z.re}; }

// A product in which an exact zero wins over an infinity.
inline double scaled(double size, double factor) { return factor == 0 ? factor : size * factor; }

inline __noinline__ c128 sqrt(c128 z) {
  if (isinf(z.im)) return {infinity(), z.im};
  if (z.re == 0 && z.im == 0) return {0, z.im};
  const double larger = ::sqrt(fabs(z.re) / 2 + hypot(z.re / 2, z.im / 2));
  const double smaller = fabs(z.im) / (2 * larger);
  return z.re >= 0 ? c128(larger, copysign(smaller, z.im)) : c128(smaller, copysign(larger, z.im));
}

inline __noinline__ c128 exp(c128 z) {
  const double size = ::exp(z.re);
  return size == 0 ? c128(0) : c128(size * ::cos(z.im), scaled(size, ::sin(z.im)));
}

inline __noinline__ c128 log(c128 z) { return {::log(magnitude(z)), atan2(z.im, z.re)}; }

// e^x cos y - 1 = expm1(x) cos y - 2 sin^2(y/2), which does not cancel near 0.
inline __noinline__ c128 expm1(c128 z) {
  if (!(fabs(z.re) < 1)) return exp(z) - c128(1);
  const double halfSine = ::sin(z.im / 2);
  return {::expm1(z.re) * ::cos(z.im) - 2 * halfSine * halfSine, ::exp(z.re) * ::sin(z.im)};
}

inline __noinline__ c128 log1p(c128 z) {
  if (!(magnitude(z) < 0.5)) return log({1 + z.re, z.im});
  return {::log1p(z.re * (2 + z.re) + z.im * z.im) / 2, atan2(z.im, 1 + z.re)};
}

inline __noinline__ c128 sinh(c128 z) { return {::sinh(z.re) * ::cos(z.im), scaled(::cosh(z.re), ::sin(z.im))}; }
inline __noinline__ c128 cosh(c128 z) { return {::cosh(z.re) * ::cos(z.im), scaled(::sinh(z.re), ::sin(z.im))}; }

// This and the inverse functions follow Kahan, "Branch cuts for complex elementary functions" (1987).
inline __noinline__ c128 tanh(c128 z) {
  if (fabs(z.re) > 40) return {copysign(1.0, z.re), 0};
  const double t = ::tan(z.im), s = ::sinh(z.re), secantSquared = 1 + t * t;
  return c128(secantSquared * ::sqrt(1 + s * s) * s, t) / (1 + secantSquared * s * s);
}

inline __noinline__ c128 asin(c128 z) {
  const c128 a = sqrt({1 - z.re, -z.im}), b = sqrt({1 + z.re, z.im});
  return {atan2(z.re, a.re * b.re - a.im * b.im), ::asinh(a.re * b.im - a.im * b.re)};
}

inline __noinline__ c128 acos(c128 z) {
  const c128 a = sqrt({1 - z.re, -z.im}), b = sqrt({1 + z.re, z.im});
  return {2 * atan2(a.re, b.re), ::asinh(b.re * a.im - b.im * a.re)};
}

inline __noinline__ c128 acosh(c128 z) {
  const c128 a = sqrt({z.re - 1, z.im}), b = sqrt({z.re + 1, z.im});
  return {::asinh(a.re * b.re + a.im * b.im), 2 * atan2(a.im, b.re)};
}

inline __noinline__ c128 pow(c128 base, c128 exponent) {
  return exponent == c128(0) ? c128(1) : exp(exponent * log(base));
}

inline c128 atanh(c128 z) { return (log1p(z) - log1p(-z)) / 2.0; }
inline c128 sin(c128 z) { return overI(sinh(timesI(z))); }
inline c128 cos(c128 z) { return cosh(timesI(z)); }
inline c128 tan(c128 z) { return overI(tanh(timesI(z))); }
inline c128 asinh(c128 z) { return overI(asin(timesI(z))); }
inline c128 atan(c128 z) { return overI(atanh(timesI(z))); }
inline c128 rsqrt(c128 z) { return c128(1) / sqrt(z); }
inline c128 sigmoid(c128 z) { return c128(1) / (c128(1) + exp(-z)); }

}  // namespace complex

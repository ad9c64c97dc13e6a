// Special functions, in double precision. Formula numbers are those of the NIST Digital Library of Mathematical
// Functions.
#pragma once
#include "scalar.cuh"

namespace special {

constexpr double kEpsilon = 1.1e-16;
constexpr double kTiny = 1e-300;
constexpr int kMaxTerms = 2000;

// The recurrence 5.5.2 up to 10, and then the series 5.11.2.
inline __noinline__ double digamma(double x) {
  double shift = 0;
  if (x <= 0) {
    if (x == floor(x)) return notANumber();
    shift = kPi / tan(kPi * (x - rint(x)));
    x = 1 - x;
  }
  for (; x < 10; x += 1) shift += 1 / x;
  const double z = 1 / (x * x);
  const double tail = 1.0 / 240 - z * (1.0 / 132 - z * (691.0 / 32760 - z / 12));
  return log(x) - 0.5 / x - z * (1.0 / 12 - z * (1.0 / 120 - z * (1.0 / 252 - z * tail))) - shift;
}

// Hurwitz's function, by Euler-Maclaurin summation.
inline __noinline__ double zeta(double x, double q) {
  if (x == 1) return infinity();
  if (!(x > 1) || q != q) return notANumber();
  if (q == infinity() || (isinf(x) && q > 1)) return 0;
  if (q <= 0 && q == floor(q)) return fmod(x, 2.0) == 0 ? infinity() : notANumber();
  if (q <= 0 && x != floor(x)) return notANumber();
  double sum = 0;
  for (int i = 0; i < 10 || q < 10; ++i, q += 1) {
    const double term = pow(q, -x);
    sum += term;
    if (fabs(term) <= kEpsilon * fabs(sum)) return sum;
  }
  const double bernoulli[] = {1.0 / 6, -1.0 / 30, 1.0 / 42, -1.0 / 30, 5.0 / 66, -691.0 / 2730, 7.0 / 6, -3617.0 / 510};
  const double last = pow(q, -x);
  sum += last * q / (x - 1) + last / 2;
  double factor = last * x / (2 * q);
  for (int k = 1; k <= 8; ++k) {
    sum += bernoulli[k - 1] * factor;
    factor *= (x + 2 * k - 1) * (x + 2 * k) / ((2 * k + 1) * (2 * k + 2) * q * q);
  }
  return sum;
}

inline __noinline__ double polygamma(double n, double x) {
  if (n < 0 || n != floor(n)) return notANumber();
  if (n == 0) return digamma(x);
  if (x == infinity()) return 0;
  return (fmod(n, 2.0) == 0 ? -1 : 1) * exp(lgamma(n + 1)) * zeta(n + 1, x);
}

// exp(-x) I(x) for x >= 0, by 10.25.2 or 10.40.1.
inline __noinline__ double scaledBessel(int order, double x) {
  const bool isSmall = x < 20;
  double term = isSmall && order == 1 ? x / 2 : 1, sum = term;
  for (int k = 1; k < 60 && fabs(term) > kEpsilon * sum; ++k) {
    term *= isSmall ? x * x / (4 * k * (k + order)) : ((2 * k - 1) * (2 * k - 1) - 4 * order) / (8 * k * x);
    sum += term;
  }
  return isSmall ? sum * exp(-x) : sum / sqrt(2 * kPi * x);
}

inline double besselI0e(double x) { return scaledBessel(0, fabs(x)); }
inline double besselI1e(double x) { return copysign(scaledBessel(1, fabs(x)), x); }

// One tail of the regularised incomplete gamma function, and its derivative by `a`.
struct GammaTail {
  bool isUpper;
  double value, slope;
};

// The series 8.11.4 gives the lower tail, and Legendre's continued fraction the upper.
inline __noinline__ GammaTail gammaTail(double a, double x) {
  if (!(x >= 0 && a > 0)) return {false, notANumber(), notANumber()};
  if (x == 0 || isinf(x)) return {x != 0, 0, 0};
  const double front = exp(a * log(x) - x - lgamma(a)), logSlope = log(x) - digamma(a);
  if (x <= 1 || x <= a) {
    double term = 1 / a, termSlope = -term / a, sum = term, slope = termSlope;
    for (int k = 1; k < kMaxTerms && term > kEpsilon * sum; ++k) {
      termSlope = (termSlope - term / (a + k)) * x / (a + k);
      term *= x / (a + k);
      sum += term;
      slope += termSlope;
    }
    return {false, front * sum, front * (slope + sum * logSlope)};
  }
  // Evaluated from its far end, which needs no rescaling.
  const int depth = int(fmin(double(kMaxTerms), 20 + 120 / x + 6 * sqrt(a)));
  double rest = x + 2 * depth + 1 - a, restSlope = -1;
  for (int k = depth; k > 0; --k) {
    const double ratio = k * (a - k) / rest;
    restSlope = (k - ratio * restSlope) / rest - 1;
    rest = x + 2 * k - 1 - a + ratio;
  }
  return {true, front / rest, front / rest * (logSlope - restSlope / rest)};
}

inline double igamma(double a, double x) {
  if (x == 0) return 0;
  const GammaTail tail = gammaTail(a, x);
  return tail.isUpper ? 1 - tail.value : tail.value;
}

inline double igammac(double a, double x) {
  const GammaTail tail = gammaTail(a, x);
  return tail.isUpper ? tail.value : 1 - tail.value;
}

inline double igammaGradA(double a, double x) {
  if (x == 0) return 0;
  const GammaTail tail = gammaTail(a, x);
  return tail.isUpper ? -tail.slope : tail.slope;
}

// The continued fraction 8.17.22, by Lentz's method.
inline __noinline__ double lowerBeta(double a, double b, double x) {
  double fraction = 1, numerator = 1, denominator = 0;
  for (int k = 1; k < kMaxTerms; ++k) {
    const int m = k / 2;
    const double term = x * (k % 2 == 0 ? m * (b - m) : -(a + m) * (a + b + m)) / ((a + k - 1) * (a + k));
    numerator = 1 + term / numerator;
    denominator = 1 + term * denominator;
    if (numerator == 0) numerator = kTiny;
    denominator = 1 / (denominator == 0 ? kTiny : denominator);
    fraction *= numerator * denominator;
    if (!(fabs(numerator * denominator - 1) > 2 * kEpsilon)) break;
  }
  return exp(a * log(x) + b * log1p(-x) + lgamma(a + b) - lgamma(a) - lgamma(b)) / (a * fraction);
}

inline double betainc(double a, double b, double x) {
  if (!(a > 0 && b > 0 && x >= 0 && x <= 1)) return notANumber();
  if (x == 0 || x == 1) return x;
  return x < (a + 1) / (a + b + 2) ? lowerBeta(a, b, x) : 1 - lowerBeta(b, a, 1 - x);
}

}  // namespace special

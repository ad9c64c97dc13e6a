// The scalar functions that run one element at a time: libm's, those of complex numbers, and integer division.

#include <cmath>
#include <complex>
#include <concepts>
#include <string>

#include "loop/routines/one_by_one.h"
#include "loop/routines/routines.h"
#include "loop/routines/scalars.h"

namespace tensorloom::loop {
namespace {

constexpr int kCheap = 30;

template <typename T>
T NonZero(T divisor) {
  if (divisor != 0) return divisor;
  throw InvalidArgument("an integer divisor must not be 0, got a division by zero. Cast to a float dtype first.");
}

// The least integer over -1 traps on x86, so -1 is never a divisor.
template <typename T>
bool IsMinusOne(T x) {
  return std::is_signed_v<T> && x == static_cast<T>(-1);
}

template <std::integral T>
T Quotient(T a, T b) {
  return IsMinusOne(b) ? Negative(a) : a / NonZero(b);
}

template <typename T>
T Remainder(T a, T b) {
  if constexpr (std::is_integral_v<T>) {
    return IsMinusOne(b) ? 0 : a % NonZero(b);
  } else {
    return std::fmod(a, b);
  }
}

// Whether the truncated quotient that left this remainder is above the floored one.
template <typename T>
bool WasRoundedUp(T remainder, T divisor) {
  return remainder != 0 && Less<T>(remainder, 0) != Less<T>(divisor, 0);
}

template <typename T>
T FlooredRemainder(T a, T b) {
  const T remainder = Remainder(a, b);
  return WasRoundedUp(remainder, b) ? remainder + b : remainder;
}

template <std::integral T>
T IntegerPower(T base, T exponent) {
  if (Less<T>(exponent, 0)) {
    throw InvalidArgument("an integer exponent must not be negative, got " + std::to_string(exponent) +
                          ". Cast to a float dtype first.");
  }
  T power = 1;
  for (; exponent != 0; exponent >>= 1, base = Multiply(base, base)) {
    if (exponent & 1) power = Multiply(power, base);
  }
  return power;
}

// e^x cos y - 1 = expm1(x) cos y - 2 sin^2(y/2), which does not cancel near 0.
template <typename Real>
std::complex<Real> ComplexExpm1(std::complex<Real> z) {
  if (!(std::abs(z.real()) < 1)) return std::exp(z) - Real{1};
  const Real half_sine = std::sin(z.imag() / 2);
  return {std::expm1(z.real()) * std::cos(z.imag()) - 2 * half_sine * half_sine,
          std::exp(z.real()) * std::sin(z.imag())};
}

// |1 + z|^2 = 1 + x(2 + x) + y^2
template <typename Real>
std::complex<Real> ComplexLog1p(std::complex<Real> z) {
  if (!(std::abs(z) < Real{0.5})) return std::log(z + Real{1});
  return {std::log1p(z.real() * (2 + z.real()) + z.imag() * z.imag()) / 2, std::atan2(z.imag(), 1 + z.real())};
}

template <typename T>
Function FindInexact(std::string_view name) {
  return Named(name, {
                         OneByOne<T>("sin", [](T x) { return std::sin(x); }),
                         OneByOne<T>("cos", [](T x) { return std::cos(x); }),
                         OneByOne<T>("tan", [](T x) { return std::tan(x); }),
                         OneByOne<T>("asin", [](T x) { return std::asin(x); }),
                         OneByOne<T>("acos", [](T x) { return std::acos(x); }),
                         OneByOne<T>("atan", [](T x) { return std::atan(x); }),
                         OneByOne<T>("sinh", [](T x) { return std::sinh(x); }),
                         OneByOne<T>("cosh", [](T x) { return std::cosh(x); }),
                         OneByOne<T>("asinh", [](T x) { return std::asinh(x); }),
                         OneByOne<T>("acosh", [](T x) { return std::acosh(x); }),
                         OneByOne<T>("atanh", [](T x) { return std::atanh(x); }),
                         OneByOne<T, T>("pow", [](T a, T b) { return b == T{0} ? T{1} : std::pow(a, b); }),
                     });
}

template <typename T>
Function FindReal(std::string_view name) {
  return Named(name, {
                         OneByOne<T, T>("floorMod", [](T a, T b) { return FlooredRemainder(a, b); }),
                         OneByOne<T, T>("truncateMod", [](T a, T b) { return Remainder(a, b); }),
                     });
}

template <typename T>
struct Library {
  static Function Find(std::string_view name) {
    if (const Function function = FindReal<T>(name)) return function;
    const auto floor_divide = [](T a, T b) -> T { return Quotient(a, b) - WasRoundedUp(Remainder(a, b), b); };
    return Named(name, {
                           OneByOne<T>(
                               "populationCount", [](T x) { return CountOnes(x); }, kCheap),
                           OneByOne<T, T>("divide", [](T a, T b) { return Quotient(a, b); }),
                           OneByOne<T, T>("floorDivide", floor_divide),
                           OneByOne<T, T>("pow", [](T a, T b) { return IntegerPower(a, b); }),
                       });
  }
};

template <std::floating_point T>
struct Library<T> {
  static Function Find(std::string_view name) {
    if (const Function function = FindReal<T>(name)) return function;
    if (const Function function = FindInexact<T>(name)) return function;
    return Named(name, {
                           OneByOne<T>("erf", [](T x) { return std::erf(x); }),
                           OneByOne<T>("erfc", [](T x) { return std::erfc(x); }),
                           OneByOne<T, T>("atan2", [](T a, T b) { return std::atan2(a, b); }),
                           OneByOne<T, T>("nextAfter", [](T a, T b) { return std::nextafter(a, b); }),
                           OneByOne<T, T>(
                               "complex", [](T a, T b) { return std::complex<T>(a, b); }, kCheap),
                       });
  }
};

template <typename Real>
struct Library<std::complex<Real>> {
  using T = std::complex<Real>;

  static Function Find(std::string_view name) {
    if (const Function function = FindInexact<T>(name)) return function;
    return Named(name, {
                           OneByOne<T>(
                               "negative", [](T x) { return -x; }, kCheap),
                           OneByOne<T>(
                               "real", [](T x) { return x.real(); }, kCheap),
                           OneByOne<T>(
                               "imag", [](T x) { return x.imag(); }, kCheap),
                           OneByOne<T>("abs", [](T x) { return std::abs(x); }),
                           OneByOne<T>("sqrt", [](T x) { return std::sqrt(x); }),
                           OneByOne<T>("rsqrt", [](T x) { return Real{1} / std::sqrt(x); }),
                           OneByOne<T>("exp", [](T x) { return std::exp(x); }),
                           OneByOne<T>("expm1", [](T x) { return ComplexExpm1(x); }),
                           OneByOne<T>("log", [](T x) { return std::log(x); }),
                           OneByOne<T>("log1p", [](T x) { return ComplexLog1p(x); }),
                           OneByOne<T>("tanh", [](T x) { return std::tanh(x); }),
                           OneByOne<T>("sigmoid", [](T x) { return Real{1} / (Real{1} + std::exp(-x)); }),
                           OneByOne<T, T>("divide", [](T a, T b) { return a / b; }),
                           OneByOne<T, T>(
                               "equal", [](T a, T b) { return Equal(a, b); }, kCheap),
                           OneByOne<T, T>(
                               "notEqual", [](T a, T b) { return NotEqual(a, b); }, kCheap),
                           OneByOne<int32_t, T, T>(
                               "select", [](int32_t c, T a, T b) { return c ? a : b; }, kCheap),
                       });
  }
};

}  // namespace

Function FindLibraryFunction(std::string_view name, DType lane) {
  const Function real = FindForReal<Library>(lane, name);
  return real ? real : FindForComplex<Library>(lane, name);
}

}  // namespace tensorloom::loop

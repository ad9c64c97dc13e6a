// Special functions come from Eigen, as TensorFlow's do. They are computed in double precision for either lane.

#include <cmath>
#include <numbers>
#include <unsupported/Eigen/SpecialFunctions>

#include "loop/routines/one_by_one.h"
#include "loop/routines/routines.h"

namespace tensorloom::loop {
namespace {

namespace special = Eigen::numext;

constexpr int kCost = 2000;

// Eigen's releases differ outside the domain and at infinity. These give what TensorFlow does.
double InverseNormal(double p) { return p >= 0 && p <= 1 ? special::ndtri(p) : NAN; }
double Zeta(double x, double q) {
  return x > 1 && (q == INFINITY || (x == INFINITY && q > 1)) ? 0 : special::zeta(x, q);
}

double Polygamma(double n, double x) {
  const bool vanishes = x == INFINITY && n >= 1 && n == std::floor(n);
  return vanishes ? 0 : special::polygamma(n, x);
}

double InverseErf(double x) {
  if (x == 0) return x;
  const double magnitude = std::abs(x);
  double y = -InverseNormal((1 - magnitude) / 2) / std::numbers::sqrt2;
  // The subtraction loses the low digits of a small x. One Newton step brings them back.
  if (magnitude < 0.5) y -= (std::erf(y) - magnitude) * std::exp(y * y) / (2 * std::numbers::inv_sqrtpi);
  return std::copysign(y, x);
}

template <typename T>
struct Special {
  static Function Find(std::string_view name) {
    using D = double;
    return Named(name, {
                           OneByOne<T>(
                               "erfinv", [](D x) -> T { return InverseErf(x); }, kCost),
                           OneByOne<T>(
                               "ndtri", [](D x) -> T { return InverseNormal(x); }, kCost),
                           OneByOne<T>(
                               "lgamma", [](D x) -> T { return special::lgamma(x); }, kCost),
                           OneByOne<T>(
                               "digamma", [](D x) -> T { return special::digamma(x); }, kCost),
                           OneByOne<T>(
                               "besselI0e", [](D x) -> T { return special::bessel_i0e(x); }, kCost),
                           OneByOne<T>(
                               "besselI1e", [](D x) -> T { return special::bessel_i1e(x); }, kCost),
                           OneByOne<T, T>(
                               "igamma", [](D a, D x) -> T { return special::igamma(a, x); }, kCost),
                           OneByOne<T, T>(
                               "igammac", [](D a, D x) -> T { return special::igammac(a, x); }, kCost),
                           OneByOne<T, T>(
                               "igammaGradA", [](D a, D x) -> T { return special::igamma_der_a(a, x); }, kCost),
                           OneByOne<T, T>(
                               "polygamma", [](D n, D x) -> T { return Polygamma(n, x); }, kCost),
                           OneByOne<T, T>(
                               "zeta", [](D x, D q) -> T { return Zeta(x, q); }, kCost),
                           OneByOne<T, T, T>(
                               "betainc", [](D a, D b, D x) -> T { return special::betainc(a, b, x); }, kCost),
                       });
  }
};

}  // namespace

Function FindSpecialFunction(std::string_view name, DType lane) { return FindFor<Special, float, double>(lane, name); }

}  // namespace tensorloom::loop

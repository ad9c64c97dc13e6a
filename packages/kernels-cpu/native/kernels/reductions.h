#pragma once

#include <limits>
#include <string>
#include <type_traits>

#include "kernels/element_types.h"

// The ways in which `scatter` and `scan` combine two values.
namespace tensorloom {

struct Sum {
  template <typename T>
  static T Identity() {
    return T(0);
  }

  template <typename T>
  static T Apply(T a, T b) {
    return a + b;
  }
};

struct Product {
  template <typename T>
  static T Identity() {
    return T(1);
  }

  template <typename T>
  static T Apply(T a, T b) {
    // A narrow type would be promoted to int, which may not overflow.
    if constexpr (std::is_integral_v<T>) {
      return std::common_type_t<T, unsigned>{a} * b;
    } else {
      return a * b;
    }
  }
};

template <bool kGreatest>
struct Extreme {
  template <typename T>
  static T Identity() {
    using Limits = std::numeric_limits<T>;
    if constexpr (Limits::has_infinity) return kGreatest ? -Limits::infinity() : Limits::infinity();
    return kGreatest ? Limits::lowest() : Limits::max();
  }

  // Whether `value` takes the place of an earlier `best`. The first NaN stays.
  template <typename T>
  static bool Beats(T value, T best) {
    return !(kGreatest ? value <= best : value >= best) & !IsNan(best);
  }

  template <typename T>
  static T Apply(T a, T b) {
    return Beats(b, a) ? b : a;
  }
};

using Maximum = Extreme<true>;
using Minimum = Extreme<false>;

// Calls `visit.operator()<T, Reduction>()`. Integers add and multiply as unsigned, which wraps.
template <typename Visit>
auto WithReduction(DType dtype, const std::string& name, const Visit& visit) {
  if (dtype == DType::kBool) {
    const bool any = name == "max" || name == "sum";
    return any ? visit.template operator()<uint8_t, Maximum>() : visit.template operator()<uint8_t, Product>();
  }
  if (name == "max" || name == "min") {
    return WithOrdered(dtype, [&]<typename T>() {
      return name == "max" ? visit.template operator()<T, Maximum>() : visit.template operator()<T, Minimum>();
    });
  }
  if (name != "sum" && name != "product") throw Internal("there is no reduction named " + name + ".");
  return WithNumber(dtype, [&]<typename T>() {
    using Wrapping =
        typename std::conditional_t<std::is_integral_v<T>, std::make_unsigned<T>, std::type_identity<T>>::type;
    return name == "sum" ? visit.template operator()<Wrapping, Sum>() : visit.template operator()<Wrapping, Product>();
  });
}

}  // namespace tensorloom

#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <type_traits>

#include "runtime/dtype.h"

namespace tensorloom::loop {

// Routines work on whole blocks of this many elements, so they have no tails. Whatever they read or write is padded to
// a whole block, and the lanes past the end hold junk.
inline constexpr int64_t kBlock = 64;
inline constexpr int kMaxArity = 4;

constexpr int64_t PadToBlock(int64_t count) { return (count + kBlock - 1) & -kBlock; }

// An operand. A step of 0 repeats one block, which is how one routine serves dense and broadcast operands alike.
struct Source {
  const void* data;
  // Elements from one block to the next.
  int64_t step;

  template <typename T>
  const T* Block(int64_t index) const {
    return static_cast<const T*>(data) + index * step;
  }
};

// `out` may be the memory of a dense operand with the same element size.
using Routine = void (*)(void* out, const Source* operands, int64_t count);

// A scalar function for one type of operand.
struct Function {
  std::string_view name;
  Routine routine = nullptr;
  int arity = 0;
  DType result = DType::kFloat32;
  // Roughly, in additions. It decides when a loop is worth a second thread.
  int cost = 1;

  explicit operator bool() const { return routine != nullptr; }
};

inline Function Named(std::string_view name, std::initializer_list<Function> functions) {
  for (const Function& function : functions) {
    if (function.name == name) return function;
  }
  return {};
}

// Types that exist only in memory. Each is widened to a lane before anything is computed on it.
enum class Half : uint16_t {};
enum class BrainHalf : uint16_t {};
enum class Flag : uint8_t {};

template <typename T>
constexpr DType DTypeOf() {
  if (std::is_same_v<T, Half>) return DType::kFloat16;
  if (std::is_same_v<T, BrainHalf>) return DType::kBFloat16;
  if (std::is_same_v<T, Flag>) return DType::kBool;
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? DType::kFloat32 : DType::kFloat64;
  if (!std::is_integral_v<T>) return sizeof(T) == 8 ? DType::kComplex64 : DType::kComplex128;
  const DType narrowest = std::is_signed_v<T> ? DType::kInt8 : DType::kUInt8;
  return static_cast<DType>(static_cast<int>(narrowest) + __builtin_ctz(sizeof(T)));
}

// The type in which a dtype is computed. A bool is 0 or 1.
constexpr DType LaneOf(DType dtype) {
  switch (dtype) {
    case DType::kFloat16:
    case DType::kBFloat16:
      return DType::kFloat32;
    case DType::kInt8:
    case DType::kInt16:
    case DType::kUInt8:
    case DType::kUInt16:
    case DType::kBool:
      return DType::kInt32;
    default:
      return dtype;
  }
}

// Returns Visitor<T>::Find(args...) for the one of `Ts` that is `dtype`, and an empty result if none is.
template <template <typename> class Visitor, typename First, typename... Ts, typename... Args>
auto FindFor(DType dtype, Args... args) -> decltype(Visitor<First>::Find(args...)) {
  if (dtype == DTypeOf<First>()) return Visitor<First>::Find(args...);
  if constexpr (sizeof...(Ts) > 0) return FindFor<Visitor, Ts...>(dtype, args...);
  return {};
}

template <template <typename> class Visitor, typename... Args>
auto FindForReal(DType lane, Args... args) {
  return FindFor<Visitor, float, double, int32_t, uint32_t, int64_t, uint64_t>(lane, args...);
}

template <template <typename> class Visitor, typename... Args>
auto FindForComplex(DType lane, Args... args) {
  return FindFor<Visitor, std::complex<float>, std::complex<double>>(lane, args...);
}

}  // namespace tensorloom::loop

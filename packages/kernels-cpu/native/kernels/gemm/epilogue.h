#pragma once

#include <cstdint>
#include <limits>

#include "runtime/kernel.h"

namespace tensorloom {

// What is done to each finished sum before it is stored: `clamp(sum * scale[j] + shift[j] + addend[i, j])`. Each
// pointer may be null. The addend is laid out as the result is.
template <typename T>
struct Epilogue {
  const T* scale = nullptr;
  const T* shift = nullptr;
  const T* addend = nullptr;
  T least = -std::numeric_limits<T>::infinity();
  T most = std::numeric_limits<T>::infinity();

  bool clamps() const { return least != Epilogue().least || most != Epilogue().most; }
  bool empty() const { return scale == nullptr && shift == nullptr && addend == nullptr && !clamps(); }

  // For the part of the result that starts `offset` elements in, and `columns` further along a row.
  Epilogue From(int64_t offset, int64_t columns) const {
    const auto moved = [](const T* pointer, int64_t by) { return pointer == nullptr ? nullptr : pointer + by; };
    return {moved(scale, columns), moved(shift, columns), moved(addend, offset + columns), least, most};
  }

  T Apply(T sum, int64_t row_offset, int64_t column) const {
    if (scale != nullptr) sum *= scale[column];
    if (shift != nullptr) sum += shift[column];
    if (addend != nullptr) sum += addend[row_offset + column];
    return sum <= least ? least : sum >= most ? most : sum;
  }
};

inline void CheckDenseVector(const Operand& operand, int64_t size) {
  if (operand.shape == Dims{size} && (size == 1 || operand.strides[0] == 1)) return;
  throw Internal("each operand of an epilogue must be a dense vector that fits the result.");
}

// A step's epilogue, as `EpilogueAttrs` describes it in TypeScript. Its operands follow the two factors.
class EpilogueSpec {
 public:
  EpilogueSpec() = default;

  explicit EpilogueSpec(const KernelSpec& spec) : present_(spec.attrs.Has("scaled")) {
    if (!present_) return;
    const Operand& result = spec.outputs[0];
    size_t next = 2;
    const auto take = [&](const char* flag, int64_t size) {
      if (!spec.attrs.Bool(flag)) return 0;
      const Operand& operand = spec.inputs.at(next);
      if (operand.dtype != DType::kFloat32) throw Internal("each operand of an epilogue must be float32.");
      CheckDenseVector(operand, size);
      return static_cast<int>(next++);
    };
    if (result.dtype != DType::kFloat32) throw Internal("only a float32 result may have an epilogue.");
    scale_ = take("scaled", result.shape.back());
    shift_ = take("shifted", result.shape.back());
    addend_ = take("added", result.size());
    least_ = spec.attrs.Float("least");
    most_ = spec.attrs.Float("most");
  }

  bool present() const { return present_; }

  template <typename T>
  Epilogue<T> Bind(const KernelCall& call) const {
    if (!present_) return {};
    const auto operand = [&](int index) { return index == 0 ? nullptr : call.input<T>(index); };
    return {operand(scale_), operand(shift_), operand(addend_), static_cast<T>(least_), static_cast<T>(most_)};
  }

 private:
  bool present_ = false;
  // The index of each operand, or 0.
  int scale_ = 0;
  int shift_ = 0;
  int addend_ = 0;
  double least_ = 0;
  double most_ = 0;
};

}  // namespace tensorloom

#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "runtime/bounds.h"
#include "runtime/kernel.h"
#include "runtime/plan.h"

namespace tensorloom {

enum class Combine { kSum, kProduct, kMax, kMin };

// `LoopInstruction` in TypeScript, which says what each op means.
struct Instruction {
  enum class Op { kLoad, kConstant, kIndex, kApply, kReduceColumns, kReduceRows, kStore };

  Op op = Op::kLoad;
  DType dtype = DType::kFloat32;
  std::vector<size_t> args;
  // Which input or output of the step.
  size_t port = 0;
  Access access;
  std::array<std::byte, 16> bytes = {};
  std::string function;
  Combine combine = Combine::kSum;
  bool per_row = false;
};

struct Loop {
  Dims batch;
  Dims rows;
  Dims columns;
  std::vector<Instruction> instructions;
  std::vector<Place> inputs;
  std::vector<Place> outputs;

  bool Has(Instruction::Op op) const { return std::ranges::count(instructions, op, &Instruction::op) > 0; }
};

// Throws unless the loop is well typed and stays inside its places.
std::unique_ptr<Kernel> CompileLoop(const Loop& loop, Threads threads);

}  // namespace tensorloom

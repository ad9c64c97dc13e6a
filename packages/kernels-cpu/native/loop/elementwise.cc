#include "loop/elementwise.h"

#include "loop/program.h"
#include "loop/schedule.h"

namespace tensorloom {
namespace {

using Op = Instruction::Op;

// The loop is compiled for this length, and a run stops short of it.
constexpr int64_t kMaxSize = int64_t{1} << 56;

Instruction& Append(Loop& loop, Op op, DType dtype) {
  Instruction& instruction = loop.instructions.emplace_back();
  instruction.op = op;
  instruction.dtype = dtype;
  return instruction;
}

size_t BytesOf(int64_t size, DType dtype) {
  if (size < 1) throw InvalidArgument("the number of elements must be at least 1, got " + std::to_string(size) + ".");
  return std::min(size, kMaxSize) * SizeOf(dtype);
}

}  // namespace

Elementwise::Elementwise(std::string label, const std::string& function, std::vector<Input> operands, DType result)
    : label_(std::move(label)), operands_(std::move(operands)), result_(result) {
  if (arity() > kMaxOperands) throw Internal("a scalar function has at most 3 operands, got more.");
  Loop loop;
  loop.columns = {kMaxSize};
  std::vector<size_t> args;
  for (size_t i = 0; i < operands_.size(); ++i) {
    loop.inputs.push_back({Place::Space::kInput, i, OperandBytes(i, kMaxSize)});
    Instruction& load = Append(loop, Op::kLoad, operands_[i].dtype);
    load.port = i;
    load.access.strides = {operands_[i].repeated ? 0 : 1};
    args.push_back(i);
  }
  Instruction& apply = Append(loop, Op::kApply, result);
  apply.function = function;
  apply.args = args;
  loop.outputs.push_back({Place::Space::kOutput, 0, ResultBytes(kMaxSize)});
  Append(loop, Op::kStore, result).args = {args.size()};
  program_ = std::make_shared<const loop::Program>(loop::Compile(std::move(loop)));
}

size_t Elementwise::OperandBytes(int operand, int64_t size) const {
  return BytesOf(operands_[operand].repeated ? 1 : size, operands_[operand].dtype);
}

size_t Elementwise::ResultBytes(int64_t size) const { return BytesOf(size, result_); }

void Elementwise::Run(int64_t size, const void* const* inputs, void* output, Threads threads,
                      std::vector<std::byte>& scratch) const {
  loop::Tiling tiling = program_->tiling;
  tiling.columns = size;
  const loop::Schedule schedule(*program_, tiling, threads);
  if (scratch.size() < schedule.ScratchBytes() + 64) scratch.resize(schedule.ScratchBytes() + 64);
  schedule.Run({inputs, &output, scratch.data() + -reinterpret_cast<uintptr_t>(scratch.data()) % 64});
}

}  // namespace tensorloom

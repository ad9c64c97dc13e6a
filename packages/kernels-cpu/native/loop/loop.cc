#include "loop/loop.h"

#include <list>
#include <string>

#include "loop/program.h"
#include "loop/prune.h"
#include "loop/schedule.h"

namespace tensorloom {
namespace {

using Op = Instruction::Op;

bool Writes(const Instruction& instruction) {
  return instruction.op == Op::kStore || instruction.op == Op::kReduceRows;
}

int64_t ElementsIn(const std::vector<Place>& places, const Instruction& instruction) {
  if (instruction.port >= places.size()) {
    throw Internal("an instruction must name one of the step's " + std::to_string(places.size()) + " places, got " +
                   std::to_string(instruction.port) + ".");
  }
  return places[instruction.port].bytes / SizeOf(instruction.dtype);
}

void Check(const Loop& loop) {
  Dims shape = loop.batch;
  for (const Dims* group : {&loop.rows, &loop.columns}) shape.insert(shape.end(), group->begin(), group->end());
  const int64_t positions = CountElements(shape);
  if (positions == 0) throw Internal("a loop must have positions, got an extent of 0.");

  for (size_t i = 0; i < loop.instructions.size(); ++i) {
    const Instruction& instruction = loop.instructions[i];
    for (const size_t arg : instruction.args) {
      if (arg >= i || Writes(loop.instructions[arg])) {
        throw Internal("an argument must be an earlier instruction with a value, got " + std::to_string(arg) + ".");
      }
    }
    if (instruction.op == Op::kLoad) CheckAccess(shape, instruction.access, ElementsIn(loop.inputs, instruction));
    if (instruction.op == Op::kIndex && instruction.access.strides.size() != shape.size()) {
      throw Internal("an index must have a stride for each dimension of its loop.");
    }
    if (Writes(instruction)) {
      int64_t count = positions;
      if (instruction.op == Op::kReduceRows) count /= CountElements(loop.rows);
      if (instruction.per_row) count /= CountElements(loop.columns);
      CheckAccess({count}, {0, {1}}, ElementsIn(loop.outputs, instruction));
    }
  }
}

class LoopKernel final : public Kernel {
 public:
  LoopKernel(const Loop& loop, Threads threads) {
    const bool has_long_rows = loop.Has(Op::kReduceColumns) && CountElements(loop.columns) > loop::kMaxResidentRow;
    if (has_long_rows && loop.Has(Op::kReduceRows) && CountElements(loop.rows) > 1) {
      // Totals along both axes at once would not stay in the cache. Stores go second, as they may overwrite inputs.
      AddPass(loop, threads, [](const Instruction& instruction) { return instruction.op == Op::kReduceRows; });
      AddPass(loop, threads, [](const Instruction& instruction) { return instruction.op == Op::kStore; });
    } else {
      AddPass(loop, threads, Writes);
    }
  }

  size_t ScratchBytes() const override {
    size_t bytes = 0;
    for (const Pass& pass : passes_) bytes = std::max(bytes, pass.schedule.ScratchBytes());
    return bytes;
  }

  void Run(const KernelCall& call) const override {
    for (const Pass& pass : passes_) pass.schedule.Run(call);
  }

 private:
  struct Pass {
    Pass(Loop loop, Threads threads)
        : program(loop::Compile(std::move(loop))), schedule(program, program.tiling, threads) {}

    const loop::Program program;
    const loop::Schedule schedule;
  };

  void AddPass(Loop loop, Threads threads, bool (*is_wanted)(const Instruction&)) {
    loop.instructions = loop::Prune(std::move(loop.instructions), is_wanted);
    if (!loop.instructions.empty()) passes_.emplace_back(std::move(loop), threads);
  }

  // A list, because a schedule refers to its program.
  std::list<Pass> passes_;
};

}  // namespace

std::unique_ptr<Kernel> CompileLoop(const Loop& loop, Threads threads) {
  Check(loop);
  return std::make_unique<LoopKernel>(loop, threads);
}

}  // namespace tensorloom

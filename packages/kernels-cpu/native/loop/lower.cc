#include <cstring>
#include <string>

#include "loop/graph.h"

namespace tensorloom::loop {
namespace {

using Op = Instruction::Op;
using Kind = Node::Kind;

bool IsComplex(DType dtype) { return dtype == DType::kComplex64 || dtype == DType::kComplex128; }
bool IsNarrowInteger(DType dtype) {
  return LaneOf(dtype) == DType::kInt32 && SizeOf(dtype) < 4 && dtype != DType::kBool;
}
DType PartOf(DType complex) { return complex == DType::kComplex64 ? DType::kFloat32 : DType::kFloat64; }

Function FindFunction(std::string_view name, DType lane) {
  for (const auto find : {FindArithmetic, FindVectorMath, FindGuardedMath, FindLibraryFunction, FindSpecialFunction}) {
    if (const Function function = find(name, lane)) return function;
  }
  throw Unimplemented("the CPU has no scalar function " + std::string(name) + " for " + NameOf(lane) + ".");
}

class Lowering {
 public:
  explicit Lowering(const Loop& loop) : loop_(loop) {
    for (const Instruction& instruction : loop.instructions) values_.push_back(Translate(instruction));
  }

  Graph graph() && { return std::move(graph_); }

 private:
  size_t Translate(const Instruction& instruction) {
    switch (instruction.op) {
      case Op::kLoad:
      case Op::kIndex:
        return Widen(Load(instruction));
      case Op::kConstant:
        return Widen(Constant(instruction.dtype, instruction.bytes.data()));
      case Op::kApply:
        return ApplyChecked(instruction);
      case Op::kReduceColumns:
        return Wrap(Reduce(Kind::kReduceColumns, instruction), instruction.dtype);
      case Op::kReduceRows:
        return Store(Add(Kind::kTotal, LaneOf(instruction.dtype), {Reduce(Kind::kAccumulate, instruction)}),
                     instruction);
      case Op::kStore:
        break;
    }
    return Store(Operand(instruction, 0, instruction.dtype), instruction);
  }

  size_t Add(Kind kind, DType type, std::vector<size_t> args) {
    Node& node = graph_.emplace_back();
    node.kind = kind;
    node.type = type;
    node.args = std::move(args);
    return graph_.size() - 1;
  }

  DType TypeOf(const Instruction& instruction, size_t operand) const {
    return loop_.instructions[instruction.args[operand]].dtype;
  }

  size_t Operand(const Instruction& instruction, size_t operand, DType expected) const {
    if (TypeOf(instruction, operand) != expected) {
      throw Internal(std::string("an operand must be ") + NameOf(expected) + ", got " +
                     NameOf(TypeOf(instruction, operand)) + ".");
    }
    return values_[instruction.args[operand]];
  }

  size_t Load(const Instruction& instruction) {
    const size_t id = Add(Kind::kLoad, instruction.dtype, {});
    Node& node = graph_[id];
    node.is_index = instruction.op == Op::kIndex;
    if (node.is_index && FindIndexWriter(node.type) == nullptr) {
      throw Internal(std::string("an index must be int32 or int64, got ") + NameOf(node.type) + ".");
    }
    node.port = instruction.port;
    node.walk = Walk(loop_, instruction.access, node.is_index ? 0 : loop_.inputs[node.port].bytes / SizeOf(node.type));
    node.extent = static_cast<Extent>(node.walk.rows.varies() + 2 * node.walk.columns.varies());
    return id;
  }

  size_t Constant(DType type, const void* bytes) {
    const size_t id = Add(Kind::kConstant, type, {});
    std::memcpy(graph_[id].constant.data(), bytes, SizeOf(type));
    return id;
  }

  size_t Integer(int32_t value) { return Constant(DType::kInt32, &value); }

  size_t Call(const Function& function, std::vector<size_t> args) {
    if (static_cast<size_t>(function.arity) != args.size()) {
      throw Internal(std::string(function.name) + " takes " + std::to_string(function.arity) + " operands, got " +
                     std::to_string(args.size()) + ".");
    }
    const size_t id = Add(Kind::kApply, function.result, std::move(args));
    graph_[id].function = function;
    return id;
  }

  size_t Apply(std::string_view name, const std::vector<size_t>& args) {
    return Call(FindFunction(name, graph_[args.back()].type), args);
  }

  size_t Convert(size_t value, DType to) {
    const Node& node = graph_[value];
    if (node.type == to) return value;
    // Narrowing undoes widening.
    if (node.function.name == "cast" && to != LaneOf(to) && graph_[node.args[0]].type == to) return node.args[0];
    return Call(FindConversion(node.type, to), {value});
  }

  size_t Widen(size_t value) { return Convert(value, LaneOf(graph_[value].type)); }

  size_t Wrap(size_t value, DType dtype) { return IsNarrowInteger(dtype) ? Widen(Convert(value, dtype)) : value; }

  size_t Cast(size_t value, DType to) {
    const DType from = graph_[value].type;
    if (IsComplex(from) && !IsComplex(to)) return Cast(Apply("real", {value}), to);
    if (IsComplex(to) && !IsComplex(from)) {
      const double zero = 0;
      return Apply("complex", {Cast(value, PartOf(to)), Constant(PartOf(to), &zero)});
    }
    if (LaneOf(to) == DType::kFloat32) value = Convert(value, DType::kFloat32);
    return Widen(Convert(value, to));
  }

  size_t ApplyChecked(const Instruction& instruction) {
    const std::string& name = instruction.function;
    if (instruction.args.empty()) throw Internal(name + " takes operands, got none.");
    const DType dtype = TypeOf(instruction, instruction.args.size() - 1);
    std::vector<size_t> args;
    for (size_t i = 0; i < instruction.args.size(); ++i) {
      args.push_back(Operand(instruction, i, name == "select" && i == 0 ? DType::kBool : dtype));
    }
    if (name == "cast") return Cast(args[0], instruction.dtype);
    const size_t result = ApplyOnLane(name, std::move(args), dtype);
    if (graph_[result].type != LaneOf(instruction.dtype)) {
      throw Internal(name + " of " + NameOf(dtype) + " cannot give " + NameOf(instruction.dtype) + ".");
    }
    return Wrap(result, instruction.dtype);
  }

  // The functions of bits must not see those that a lane has beyond the dtype's.
  size_t ApplyOnLane(const std::string& name, std::vector<size_t> args, DType dtype) {
    if (dtype == DType::kBool && name == "not") return Apply("xor", {args[0], Integer(1)});
    if (IsNarrowInteger(dtype)) {
      const int bits = 8 * SizeOf(dtype);
      if (name == "populationCount") args[0] = Apply("and", {args[0], Integer((1 << bits) - 1)});
      if (name == "leftShift" || name == "rightShift") args.back() = Apply("minimum", {args.back(), Integer(bits - 1)});
    }
    return Apply(name, args);
  }

  size_t Reduce(Kind kind, const Instruction& instruction) {
    const bool is_any = instruction.dtype == DType::kBool && instruction.combine == Combine::kSum;
    const size_t id = Add(kind, LaneOf(instruction.dtype), {Operand(instruction, 0, instruction.dtype)});
    graph_[id].reducer = FindReducer(is_any ? Combine::kMax : instruction.combine, graph_[id].type);
    if (graph_[id].reducer.fold == nullptr) throw Unimplemented("complex numbers have no maximum or minimum.");
    return id;
  }

  size_t Store(size_t value, const Instruction& instruction) {
    const size_t id = Add(Kind::kStore, instruction.dtype, {Convert(value, instruction.dtype)});
    graph_[id].port = instruction.port;
    graph_[id].extent = instruction.per_row ? Extent::kRow : Extent::kElement;
    if (instruction.op == Op::kReduceRows) graph_[id].extent = Extent::kTotal;
    return id;
  }

  const Loop& loop_;
  Graph graph_;
  // The node of each instruction.
  std::vector<size_t> values_;
};

}  // namespace

Graph Lower(const Loop& loop) { return Lowering(loop).graph(); }

}  // namespace tensorloom::loop

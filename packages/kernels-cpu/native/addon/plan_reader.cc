#include "addon/plan_reader.h"

#include <cstring>
#include <initializer_list>
#include <string>

#include "loop/loop.h"
#include "runtime/bounds.h"
#include "runtime/control.h"
#include "runtime/failure.h"
#include "runtime/kernel_registry.h"

namespace tensorloom {
namespace {

// A value inside a plan, with the name that it has there.
class Field {
 public:
  Field(Napi::Value value, std::string name) : value_(value), name_(std::move(name)) {}

  Field operator[](const char* name) const {
    Require(value_.IsObject(), "an object");
    return {value_.As<Napi::Object>().Get(name), name};
  }

  Napi::Value value() const { return value_; }

  bool Bool() const {
    Require(value_.IsBoolean(), "a boolean");
    return value_.As<Napi::Boolean>();
  }

  double Number() const {
    Require(value_.IsNumber(), "a number");
    return value_.As<Napi::Number>();
  }

  int64_t Integer() const { return ToInteger(Number()); }

  size_t Size() const {
    const int64_t size = Integer();
    Require(size >= 0, "at least 0");
    return size;
  }

  std::string String() const {
    Require(value_.IsString(), "a string");
    return value_.As<Napi::String>();
  }

  DType Type() const { return ParseDType(String()); }

  // `names` are in the order of the enum.
  template <typename Enum>
  Enum OneOf(std::initializer_list<const char*> names) const {
    const auto found = std::find(names.begin(), names.end(), String());
    Require(found != names.end(), "one of the names that its type lists");
    return static_cast<Enum>(found - names.begin());
  }

  void CopyBytes(void* target, size_t size) const {
    Require(value_.IsTypedArray() && value_.As<Napi::TypedArray>().ByteLength() == size, "the bytes of one element");
    std::memcpy(target, value_.As<Napi::Uint8Array>().Data(), size);
  }

  template <typename Read>
  auto List(const Read& read) const {
    Require(value_.IsArray(), "a list");
    const auto array = value_.As<Napi::Array>();
    std::vector<std::invoke_result_t<Read, Field>> items;
    for (uint32_t i = 0, length = array.Length(); i < length; ++i) {
      items.push_back(std::invoke(read, Field(array.Get(i), name_)));
    }
    return items;
  }

  Dims Integers() const { return List(&Field::Integer); }

  Attrs ToAttrs() const {
    Require(value_.IsObject(), "an object");
    std::map<std::string, Attrs::Value> values;
    for (const std::string& name : Field(value_.As<Napi::Object>().GetPropertyNames(), name_).List(&Field::String)) {
      values.emplace(name, (*this)[name.c_str()].ToAttr());
    }
    return Attrs(std::move(values));
  }

 private:
  Attrs::Value ToAttr() const {
    if (value_.IsBoolean()) return Bool();
    if (value_.IsNumber()) return Number();
    if (value_.IsString()) return String();
    return Integers();
  }

  void Require(bool holds, const char* kind) const {
    if (!holds) throw Internal("a plan's " + name_ + " must be " + kind + ".");
  }

  Napi::Value value_;
  std::string name_;
};

Access ReadAccess(const Field& access) { return {access["offset"].Integer(), access["strides"].Integers()}; }

Place ReadPlace(const Field& place) {
  const auto space = place["space"].OneOf<Place::Space>({"input", "output", "arena"});
  return {space, place["at"].Size(), place["byteLength"].Size()};
}

// Also points each place at its operand's first element.
std::vector<Operand> ReadOperands(const Field& operands, std::vector<Place>& places) {
  return operands.List([&](const Field& field) {
    Place& place = places.emplace_back(ReadPlace(field));
    const Access access = ReadAccess(field);
    const Operand operand{field["dtype"].Type(), field["shape"].Integers(), access.strides};
    CheckAccess(operand.shape, access, place.bytes / SizeOf(operand.dtype));
    if (operand.size() > 0) place.first_byte = access.offset * SizeOf(operand.dtype);
    return operand;
  });
}

void ReadKernelStep(const Field& field, Step& step) {
  step.make_kernel =
      [factory = FindKernel(field["kernel"].String()), inputs = ReadOperands(field["inputs"], step.inputs),
       outputs = ReadOperands(field["outputs"], step.outputs),
       attrs = field["attrs"].ToAttrs()](Threads threads) { return factory({inputs, outputs, attrs, threads}); };
}

Instruction ReadInstruction(const Field& field) {
  using Op = Instruction::Op;
  Instruction instruction;
  instruction.op =
      field["op"].OneOf<Op>({"load", "constant", "index", "apply", "reduceColumns", "reduceRows", "store"});
  instruction.dtype = field["dtype"].Type();
  const auto is = [&](auto... ops) { return ((instruction.op == ops) || ...); };
  if (is(Op::kLoad)) instruction.port = field["input"].Size();
  if (is(Op::kLoad, Op::kIndex)) instruction.access = ReadAccess(field["access"]);
  if (is(Op::kConstant)) field["bytes"].CopyBytes(instruction.bytes.data(), SizeOf(instruction.dtype));
  if (is(Op::kApply)) {
    instruction.function = field["fn"].String();
    instruction.args = field["args"].List(&Field::Size);
  }
  if (is(Op::kReduceColumns, Op::kReduceRows)) {
    instruction.combine = field["combine"].OneOf<Combine>({"sum", "product", "max", "min"});
  }
  if (is(Op::kReduceColumns, Op::kReduceRows, Op::kStore)) instruction.args = {field["arg"].Size()};
  if (is(Op::kReduceRows, Op::kStore)) instruction.port = field["output"].Size();
  if (is(Op::kStore)) instruction.per_row = field["per"].OneOf<bool>({"element", "row"});
  return instruction;
}

void ReadLoopStep(const Field& field, Step& step) {
  step.inputs = field["inputs"].List(ReadPlace);
  step.outputs = field["outputs"].List(ReadPlace);
  const Field loop = field["loop"];
  Loop read{loop["batch"].Integers(),
            loop["rows"].Integers(),
            loop["columns"].Integers(),
            loop["instructions"].List(ReadInstruction),
            step.inputs,
            step.outputs};
  step.make_kernel = [read = std::move(read)](Threads threads) { return CompileLoop(read, threads); };
}

void ReadControlStep(const Field& field, Step& step) {
  step.inputs = field["inputs"].List(ReadPlace);
  step.outputs = field["outputs"].List(ReadPlace);
  const auto read_operand = [](const Field& operand) {
    return Control::Operand{operand["side"].OneOf<bool>({"inputs", "outputs"}), operand["index"].Size()};
  };
  const auto read_body = [&](const Field& body) {
    return Control::Body{ReadPlan(body["plan"].value()), body["operands"].List(read_operand)};
  };
  Control read{field["kind"].String() == "while", field["bodies"].List(read_body), step.inputs, step.outputs};
  step.make_kernel = [read = std::move(read)](Threads threads) { return CompileControl(read, threads); };
}

Step ReadStep(const Field& field) {
  Step step;
  step.label = field["label"].String();
  try {
    constexpr void (*kReaders[])(const Field&, Step&) = {ReadKernelStep, ReadLoopStep, ReadControlStep,
                                                         ReadControlStep};
    kReaders[field["kind"].OneOf<int>({"kernel", "loop", "branch", "while"})](field, step);
  } catch (const Status&) {
    throw CurrentFailure(step.label);
  }
  return step;
}

}  // namespace

std::shared_ptr<const Plan> ReadPlan(Napi::Value value) {
  const Field field(value, "root");
  auto plan = std::make_shared<Plan>();
  plan->inputs = field["inputs"].List(
      [](const Field& input) { return Plan::Input{input["byteLength"].Size(), input["mutable"].Bool()}; });
  plan->outputs = field["outputs"].List(&Field::Size);
  plan->arena_bytes = field["arenaBytes"].Size();
  plan->steps = field["steps"].List(ReadStep);
  return plan;
}

std::unique_ptr<Elementwise> ReadElementwise(Napi::Value value) {
  const Field field(value, "signature");
  const std::string label = field["label"].String();
  try {
    auto operands = field["operands"].List(
        [](const Field& operand) { return Elementwise::Input{operand["dtype"].Type(), operand["repeated"].Bool()}; });
    return std::make_unique<Elementwise>(label, field["fn"].String(), std::move(operands), field["result"].Type());
  } catch (const Status&) {
    throw CurrentFailure(label);
  }
}

}  // namespace tensorloom

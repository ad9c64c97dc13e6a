#include "runtime/kernel.h"

#include "runtime/bounds.h"
#include "runtime/kernel_registry.h"

namespace tensorloom {
namespace {

std::map<std::string, KernelFactory>& Factories() {
  static std::map<std::string, KernelFactory> factories;
  return factories;
}

template <typename T>
const T& Get(const std::map<std::string, Attrs::Value>& values, const std::string& name, const char* kind) {
  const auto found = values.find(name);
  const T* value = found == values.end() ? nullptr : std::get_if<T>(&found->second);
  if (value == nullptr) throw Internal("the attr " + name + " must be " + kind + ".");
  return *value;
}

}  // namespace

int64_t Operand::size() const { return CountElements(shape); }

bool Attrs::Bool(const std::string& name) const { return Get<bool>(values_, name, "a boolean"); }

int64_t Attrs::Int(const std::string& name) const { return ToInteger(Float(name)); }

double Attrs::Float(const std::string& name) const { return Get<double>(values_, name, "a number"); }

const std::string& Attrs::String(const std::string& name) const { return Get<std::string>(values_, name, "a string"); }

const Dims& Attrs::Ints(const std::string& name) const { return Get<Dims>(values_, name, "a list of integers"); }

KernelRegistration::KernelRegistration(const char* name, KernelFactory factory) { Factories()[name] = factory; }

KernelFactory FindKernel(const std::string& name) {
  const auto found = Factories().find(name);
  if (found == Factories().end()) throw Unimplemented("the CPU has no kernel named " + name + ".");
  return found->second;
}

}  // namespace tensorloom

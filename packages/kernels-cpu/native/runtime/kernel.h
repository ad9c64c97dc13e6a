#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "runtime/cancellation.h"
#include "runtime/dtype.h"
#include "runtime/packed_forms.h"
#include "runtime/status.h"
#include "runtime/thread_pool.h"

namespace tensorloom {

using Dims = std::vector<int64_t>;

// An operand's layout. The runtime has checked that it stays inside its buffer.
struct Operand {
  DType dtype;
  Dims shape;
  Dims strides;

  int64_t size() const;
};

// A step's attrs, under the names that `KernelAttrs` gives them in TypeScript.
class Attrs {
 public:
  using Value = std::variant<bool, double, std::string, Dims>;

  explicit Attrs(std::map<std::string, Value> values) : values_(std::move(values)) {}

  bool Has(const std::string& name) const { return values_.contains(name); }
  bool Bool(const std::string& name) const;
  int64_t Int(const std::string& name) const;
  double Float(const std::string& name) const;
  const std::string& String(const std::string& name) const;
  const Dims& Ints(const std::string& name) const;

 private:
  std::map<std::string, Value> values_;
};

// Everything about a step that is known when its plan is compiled. A plan makes its kernels anew if `threads` changes.
struct KernelSpec {
  std::vector<Operand> inputs;
  std::vector<Operand> outputs;
  Attrs attrs;
  Threads threads;
};

// The memory of one run of a step. Pointers are at each operand's first element. Outputs and scratch start undefined.
struct KernelCall {
  const void* const* inputs;
  void* const* outputs;
  // Aligned to 64 bytes.
  std::byte* scratch;
  // For a kernel that may run for ever: set, if it is there, once the run should stop.
  Cancellation* cancellation = nullptr;
  // For each input, those of its buffer if that outlasts the run and this step leaves it alone. Otherwise null.
  PackedForms* const* forms = nullptr;

  PackedForms* packed_forms(int index) const { return forms == nullptr ? nullptr : forms[index]; }

  template <typename T>
  const T* input(int index) const {
    return static_cast<const T*>(inputs[index]);
  }

  template <typename T>
  T* output(int index) const {
    return static_cast<T*>(outputs[index]);
  }
};

// A prepared step. Two threads may run it at once, so all that a run changes lives in its scratch.
class Kernel {
 public:
  virtual ~Kernel() = default;
  virtual size_t ScratchBytes() const { return 0; }
  virtual void Run(const KernelCall& call) const = 0;
};

using KernelFactory = std::unique_ptr<Kernel> (*)(const KernelSpec& spec);

// Declared at namespace scope beside each kernel, under its name in `KernelAttrs`.
struct KernelRegistration {
  KernelRegistration(const char* name, KernelFactory factory);
};

}  // namespace tensorloom

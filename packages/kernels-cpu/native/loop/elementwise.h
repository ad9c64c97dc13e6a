#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "runtime/dtype.h"
#include "runtime/thread_pool.h"

namespace tensorloom {

namespace loop {
struct Program;
}

// A loop of one scalar function, whose length is given with each run.
class Elementwise {
 public:
  static constexpr int kMaxOperands = 3;

  struct Input {
    DType dtype;
    // It is one element, and not one for each position.
    bool repeated;
  };

  Elementwise(std::string label, const std::string& function, std::vector<Input> operands, DType result);

  const std::string& label() const { return label_; }
  int arity() const { return static_cast<int>(operands_.size()); }
  size_t OperandBytes(int operand, int64_t size) const;
  size_t ResultBytes(int64_t size) const;

  // Grows `scratch` as needed.
  void Run(int64_t size, const void* const* inputs, void* output, Threads threads,
           std::vector<std::byte>& scratch) const;

 private:
  std::string label_;
  std::vector<Input> operands_;
  DType result_;
  std::shared_ptr<const loop::Program> program_;
};

}  // namespace tensorloom

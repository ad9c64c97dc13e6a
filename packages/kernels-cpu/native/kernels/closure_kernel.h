#pragma once

#include <cstddef>
#include <memory>
#include <utility>

#include "runtime/kernel.h"

namespace tensorloom {

// A kernel that calls `body(call)`. The body captures what its factory worked out, and may not change it.
template <typename Body>
std::unique_ptr<Kernel> ClosureKernel(size_t scratch_bytes, Body body) {
  class Closure final : public Kernel {
   public:
    Closure(size_t scratch_bytes, Body body) : scratch_bytes_(scratch_bytes), body_(std::move(body)) {}
    size_t ScratchBytes() const override { return scratch_bytes_; }
    void Run(const KernelCall& call) const override { body_(call); }

   private:
    size_t scratch_bytes_;
    Body body_;
  };
  return std::make_unique<Closure>(scratch_bytes, std::move(body));
}

template <typename Body>
std::unique_ptr<Kernel> ClosureKernel(Body body) {
  return ClosureKernel(0, std::move(body));
}

}  // namespace tensorloom

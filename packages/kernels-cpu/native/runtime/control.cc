#include "runtime/control.h"

#include <algorithm>
#include <string>
#include <utility>

namespace tensorloom {
namespace {

void Require(bool holds, const char* rule) {
  if (!holds) throw Internal(std::string("a loop or branch must ") + rule + ".");
}

void CheckBody(const Control& control, const Control::Body& body) {
  Require(body.plan->outputs.empty() && body.operands.size() == body.plan->inputs.size(), "bind each input of a body");
  for (size_t i = 0; i < body.operands.size(); ++i) {
    const auto [is_output, index] = body.operands[i];
    const std::vector<Place>& places = is_output ? control.outputs : control.inputs;
    const Plan::Input& input = body.plan->inputs[i];
    Require(index < places.size() && places[index].bytes == input.bytes, "give each input of a body its own size");
    Require(is_output || !input.is_mutable, "write only to its outputs");
  }
}

void CheckControl(const Control& control) {
  Require(!control.bodies.empty() && !control.inputs.empty(), "have a body and an input");
  for (const Control::Body& body : control.bodies) CheckBody(control, body);
  if (!control.is_while) return Require(control.inputs[0].bytes == sizeof(int32_t), "choose by an int32");
  Require(!control.outputs.empty() && control.outputs[0].bytes == 1, "go on while a bool is true");
  for (size_t i = 0; i < control.outputs.size(); ++i) {
    Require(i < control.inputs.size() && control.inputs[i].bytes == control.outputs[i].bytes, "start every output");
  }
}

class ControlKernel final : public Kernel {
 public:
  ControlKernel(const Control& control, Threads threads) : control_(control) {
    for (const Control::Body& body : control_.bodies) {
      workspace_bytes_ = std::max(workspace_bytes_, bodies_.emplace_back(body.plan, threads).workspace_bytes());
    }
  }

  size_t ScratchBytes() const override { return workspace_bytes_; }

  void Run(const KernelCall& call) const override {
    if (!control_.is_while) {
      const size_t chosen = std::min<size_t>(*call.input<uint32_t>(0), bodies_.size() - 1);
      const auto [buffers, forms] = Bind(chosen, call);
      return bodies_[chosen].Run(buffers.data(), forms.data(), call.scratch, call.cancellation);
    }
    for (size_t i = 0; i < control_.outputs.size(); ++i) {
      if (call.outputs[i] != call.inputs[i])
        std::copy_n(call.input<char>(i), control_.outputs[i].bytes, call.output<char>(i));
    }
    const auto [buffers, forms] = Bind(0, call);
    while (*call.output<uint8_t>(0) != 0) bodies_[0].Run(buffers.data(), forms.data(), call.scratch, call.cancellation);
  }

 private:
  std::pair<std::vector<std::byte*>, std::vector<PackedForms*>> Bind(size_t body, const KernelCall& call) const {
    std::vector<std::byte*> buffers;
    std::vector<PackedForms*> forms;
    for (const auto [is_output, index] : control_.bodies[body].operands) {
      buffers.push_back(is_output ? call.output<std::byte>(index)
                                  : const_cast<std::byte*>(call.input<std::byte>(index)));
      forms.push_back(is_output ? nullptr : call.packed_forms(index));
    }
    return {std::move(buffers), std::move(forms)};
  }

  Control control_;
  std::vector<Executable> bodies_;
  size_t workspace_bytes_ = 0;
};

}  // namespace

std::unique_ptr<Kernel> CompileControl(const Control& control, Threads threads) {
  CheckControl(control);
  return std::make_unique<ControlKernel>(control, threads);
}

}  // namespace tensorloom

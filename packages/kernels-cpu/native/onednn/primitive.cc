#include "onednn/primitive.h"

#include <dnnl_threadpool.hpp>
#include <string_view>
#include <unordered_map>

#include "kernels/extents.h"

namespace tensorloom::onednn {
namespace {

class ThreadPool final : public dnnl::threadpool_interop::threadpool_iface {
 public:
  explicit ThreadPool(Threads threads) : threads_(threads) {}

  int get_num_threads() const override { return threads_.count(); }
  bool get_in_parallel() const override { return running_; }
  uint64_t get_flags() const override { return 0; }
  void wait() override {}

  void parallel_for(int tasks, const std::function<void(int, int)>& body) override {
    running_ = true;
    threads_.Run(tasks, [&](int task) { body(task, tasks); });
    running_ = false;
  }

 private:
  Threads threads_;
  bool running_ = false;
};

Status ToStatus(const dnnl::error& error) {
  const std::string reason = std::string("oneDNN ") + error.what() + ".";
  return error.status == dnnl_out_of_memory ? ResourceExhausted(reason) : Internal(reason);
}

class PrimitiveKernel final : public Kernel {
 public:
  PrimitiveKernel(Threads threads, const Description& description) : threads_(threads) {
    main_ = Prepare(description.primitive);
    for (const Argument& argument : description.operands) {
      Binding binding{argument, description.primitive.query_md(dnnl::query::exec_arg_md, argument.name), {}, 0};
      if (binding.wanted != argument.layout) {
        const bool is_output = &argument == &description.operands.back();
        const auto& from = is_output ? binding.wanted : argument.layout;
        const auto& to = is_output ? argument.layout : binding.wanted;
        binding.reorder = Prepare(dnnl::reorder::primitive_desc(Engine(), from, Engine(), to, Attributes()));
        binding.scratch_offset = copies_bytes_;
        copies_bytes_ += WholeLines<std::byte>(binding.wanted.get_size());
      }
      bindings_.push_back(binding);
    }
  }

  size_t ScratchBytes() const override { return copies_bytes_ + scratchpad_bytes_; }

  void Run(const KernelCall& call) const override {
    try {
      Execute(call);
    } catch (const dnnl::error& error) {
      throw ToStatus(error);
    }
  }

 private:
  using Arguments = std::unordered_map<int, dnnl::memory>;

  struct Stage {
    dnnl::primitive primitive;
    dnnl::memory::desc scratchpad;
  };

  struct Binding {
    Argument argument;
    dnnl::memory::desc wanted;
    Stage reorder;
    size_t scratch_offset;
  };

  Stage Prepare(const dnnl::primitive_desc_base& description) {
    scratchpad_bytes_ = std::max(scratchpad_bytes_, description.scratchpad_desc().get_size());
    return {dnnl::primitive(description.get()), description.scratchpad_desc()};
  }

  void Execute(const KernelCall& call) const {
    dnnl_threadpool_interop_set_max_concurrency(threads_.count());
    ThreadPool pool(threads_);
    dnnl::stream stream = dnnl::threadpool_interop::make_stream(Engine(), &pool);
    const auto run = [&](const Stage& stage, Arguments arguments) {
      arguments.emplace(DNNL_ARG_SCRATCHPAD, dnnl::memory(stage.scratchpad, Engine(), call.scratch + copies_bytes_));
      stage.primitive.execute(stream, arguments);
    };
    const auto given = [&](const Binding& binding, const void* data) {
      return dnnl::memory(binding.argument.layout, Engine(), const_cast<void*>(data));
    };

    Arguments arguments;
    for (size_t i = 0; i < bindings_.size(); ++i) {
      const Binding& binding = bindings_[i];
      const bool is_input = i + 1 < bindings_.size();
      const void* data = is_input ? call.inputs[i] : call.outputs[0];
      const bool reorders = static_cast<bool>(binding.reorder.primitive);
      const dnnl::memory memory = reorders
                                      ? dnnl::memory(binding.wanted, Engine(), call.scratch + binding.scratch_offset)
                                      : given(binding, data);
      if (reorders && is_input) run(binding.reorder, {{DNNL_ARG_FROM, given(binding, data)}, {DNNL_ARG_TO, memory}});
      arguments.emplace(binding.argument.name, memory);
    }
    run(main_, arguments);
    if (const Binding& output = bindings_.back(); output.reorder.primitive) {
      run(output.reorder,
          {{DNNL_ARG_FROM, arguments.at(output.argument.name)}, {DNNL_ARG_TO, given(output, call.outputs[0])}});
    }
    stream.wait();
  }

  Threads threads_;
  Stage main_;
  std::vector<Binding> bindings_;
  size_t copies_bytes_ = 0;
  size_t scratchpad_bytes_ = 0;
};

}  // namespace

const dnnl::engine& Engine() {
  // Never destroyed, since a run on another thread may outlast the process's static objects.
  static const auto* engine = new dnnl::engine(dnnl::engine::kind::cpu, 0);
  return *engine;
}

dnnl::primitive_attr Attributes() {
  dnnl::primitive_attr attributes;
  attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
  attributes.set_fpmath_mode(dnnl::fpmath_mode::strict);
  return attributes;
}

dnnl::memory::desc Float32(const Dims& shape, const Dims& strides) {
  return {shape, dnnl::memory::data_type::f32, strides};
}

std::unique_ptr<Kernel> MakeKernel(Threads threads, const std::function<Description()>& describe) {
  try {
    // A primitive fixes its split of the work when it is created.
    dnnl_threadpool_interop_set_max_concurrency(threads.count());
    const Description description = describe();
    const std::string_view name = description.primitive.impl_info_str();
    if (name.find("ref") != name.npos || name.find("gemm:") != name.npos) return nullptr;
    return std::make_unique<PrimitiveKernel>(threads, description);
  } catch (const dnnl::error& error) {
    if (error.status == dnnl_unimplemented || error.status == dnnl_invalid_arguments) return nullptr;
    throw ToStatus(error);
  }
}

}  // namespace tensorloom::onednn

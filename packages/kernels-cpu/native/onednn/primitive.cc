#include "onednn/primitive.h"

#include <dnnl_threadpool.hpp>
#include <string_view>
#include <unordered_map>

#include "kernels/extents.h"
#include "kernels/gemm/epilogue.h"
#include "runtime/bounds.h"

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

int64_t Fingerprint(dnnl::memory::desc layout) {
  const std::vector<uint8_t> blob = layout.get_blob();
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(blob.data()), blob.size()});
}

class PrimitiveKernel final : public Kernel {
 public:
  PrimitiveKernel(Threads threads, const Description& description) : threads_(threads) {
    main_ = Prepare(description.primitive);
    for (const Argument& argument : description.operands) {
      Binding binding{argument, description.primitive.query_md(dnnl::query::exec_arg_md, argument.name), {}, 0, {}};
      if (argument.name < DNNL_ARG_ATTR_MULTIPLE_POST_OP_BASE && binding.wanted != argument.layout) {
        const bool is_output = &argument == &description.operands.back();
        const auto& from = is_output ? binding.wanted : argument.layout;
        const auto& to = is_output ? argument.layout : binding.wanted;
        binding.reorder = Prepare(dnnl::reorder::primitive_desc(Engine(), from, Engine(), to, Attributes()));
        binding.scratch_offset = copies_bytes_;
        binding.description = {Fingerprint(argument.layout), Fingerprint(binding.wanted)};
        copies_bytes_ += WholeLines<std::byte>(binding.wanted.get_size());
      } else {
        binding.wanted = argument.layout;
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
    std::array<int64_t, 5> description;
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
      const auto reorder_to = [&](std::byte* to) {
        run(binding.reorder, {{DNNL_ARG_FROM, given(binding, data)}, {DNNL_ARG_TO, {binding.wanted, Engine(), to}}});
      };
      if (reorders) {
        PackedForms* forms = binding.argument.name == DNNL_ARG_WEIGHTS ? call.packed_forms(i) : nullptr;
        const PackedForms::Key key{PackedForms::Key::Layout::kOneDnn, data, binding.description};
        const std::byte* kept = forms == nullptr ? nullptr : forms->Obtain(key, binding.wanted.get_size(), reorder_to);
        if (is_input && kept == nullptr) reorder_to(call.scratch + binding.scratch_offset);
        data = kept != nullptr ? kept : call.scratch + binding.scratch_offset;
      }
      arguments.emplace(binding.argument.name, dnnl::memory(binding.wanted, Engine(), const_cast<void*>(data)));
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

dnnl::memory::data_type TypeOf(const Operand& operand) {
  if (operand.dtype == DType::kFloat32) return dnnl::memory::data_type::f32;
  if (operand.dtype == DType::kBFloat16) return dnnl::memory::data_type::bf16;
  throw Internal("an operand of a product must be float32 or bfloat16.");
}

dnnl::primitive_attr WithEpilogue(const KernelSpec& spec, const dnnl::memory::desc& result, int channel_axis,
                                  std::vector<Argument>& operands) {
  dnnl::post_ops steps;
  const auto add = [&](const char* flag, dnnl::algorithm algorithm, bool per_channel) {
    if (!spec.attrs.Has(flag) || !spec.attrs.Bool(flag)) return;
    const Operand& operand = spec.inputs.at(operands.size());
    Dims shape = result.get_dims(), strides = result.get_strides();
    for (int axis = 0; per_channel && axis < result.get_ndims(); ++axis) {
      if (axis == channel_axis) continue;
      shape[axis] = 1;
      strides[axis] = result.get_dims()[channel_axis];
    }
    CheckDenseVector(operand, CountElements(shape));
    const dnnl::memory::desc layout(shape, TypeOf(operand), strides);
    operands.push_back({DNNL_ARG_ATTR_MULTIPLE_POST_OP(steps.len()) | DNNL_ARG_SRC_1, layout});
    steps.append_binary(algorithm, layout);
  };
  add("scaled", dnnl::algorithm::binary_mul, true);
  add("shifted", dnnl::algorithm::binary_add, true);
  add("added", dnnl::algorithm::binary_add, false);
  dnnl::primitive_attr attributes = Attributes();
  attributes.set_post_ops(steps);
  return attributes;
}

std::unique_ptr<Kernel> MakeKernel(Threads threads, Fallback fallback, const std::function<Description()>& describe) {
  try {
    // A primitive fixes its split of the work when it is created.
    dnnl_threadpool_interop_set_max_concurrency(threads.count());
    const Description description = describe();
    const std::string_view name = description.primitive.impl_info_str();
    const bool is_slow = name.find("ref") != name.npos || name.find("gemm:") != name.npos;
    if (is_slow && fallback == Fallback::kOurs) return nullptr;
    return std::make_unique<PrimitiveKernel>(threads, description);
  } catch (const dnnl::error& error) {
    const bool is_refused = error.status == dnnl_unimplemented || error.status == dnnl_invalid_arguments;
    if (is_refused && fallback == Fallback::kOurs) return nullptr;
    throw ToStatus(error);
  }
}

}  // namespace tensorloom::onednn

#include "onednn/matmul.h"

#include "onednn/primitive.h"

namespace tensorloom::onednn {

std::unique_ptr<Kernel> MakeNarrowMatmul(const GemmShape& shape, const KernelSpec& spec) {
  using dnnl::memory;
  return MakeKernel(spec.threads, Fallback::kNone, [&]() -> Description {
    const memory::desc a({shape.m, shape.k}, TypeOf(spec.inputs[0]), {shape.a.row, shape.a.column});
    const memory::desc b({shape.k, shape.n}, TypeOf(spec.inputs[1]), {shape.b.row, shape.b.column});
    const memory::desc c({shape.m, shape.n}, TypeOf(spec.outputs[0]), {shape.c_row, 1});
    const memory::desc any_b(b.get_dims(), memory::data_type::bf16, memory::format_tag::any);
    std::vector<Argument> operands{{DNNL_ARG_SRC, a}, {DNNL_ARG_WEIGHTS, b}};
    const dnnl::primitive_attr attributes = WithEpilogue(spec, c, 1, operands);
    operands.push_back({DNNL_ARG_DST, c});
    return {dnnl::matmul::primitive_desc(Engine(), a, any_b, c, attributes), operands};
  });
}

}  // namespace tensorloom::onednn

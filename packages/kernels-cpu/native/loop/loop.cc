#include "loop/loop.h"

#include "loop/elementwise.h"

namespace tensorloom {

std::unique_ptr<Kernel> CompileLoop(const Loop&, Threads) { throw Unimplemented("this build has no fused loops."); }
Elementwise::Elementwise(std::string, const std::string&, std::vector<Input>, DType) {
  throw Unimplemented("this build has no fused loops.");
}
size_t Elementwise::OperandBytes(int, int64_t) const { return 0; }
size_t Elementwise::ResultBytes(int64_t) const { return 0; }
void Elementwise::Run(int64_t, const void* const*, void*, Threads, std::vector<std::byte>&) const {}

}  // namespace tensorloom

// cuFFT, by the definition of the transform.

#include <cufftXt.h>

#include <cmath>
#include <cstring>
#include <vector>

#include "stand_in.h"

namespace {

constexpr size_t kWorkspaceBytes = 1024;

struct Plan {
  long long length = 0, input_distance = 0, output_distance = 0, lines = 0;
  cufftType type = CUFFT_C2C;
  cudaStream_t stream = nullptr;
  void* workspace = nullptr;
};

std::vector<Plan> plans;

template <typename T, typename Value>
cufftResult Give(T* target, Value value) {
  *target = value;
  return CUFFT_SUCCESS;
}

}  // namespace

cufftResult cufftCreate(cufftHandle* handle) {
  plans.emplace_back();
  return Give(handle, plans.size() - 1);
}

cufftResult cufftDestroy(cufftHandle handle) { return Give(&plans[handle], Plan{}); }
cufftResult cufftSetAutoAllocation(cufftHandle, int) { return CUFFT_SUCCESS; }
cufftResult cufftSetStream(cufftHandle handle, cudaStream_t stream) { return Give(&plans[handle].stream, stream); }
cufftResult cufftSetWorkArea(cufftHandle handle, void* area) { return Give(&plans[handle].workspace, area); }

cufftResult cufftMakePlanMany64(cufftHandle handle, int rank, long long* n, long long*, long long input_stride,
                                long long input_distance, long long*, long long output_stride,
                                long long output_distance, cufftType type, long long lines, size_t* bytes) {
  if (rank != 1 || n[0] < 1 || lines < 1 || input_stride != 1 || output_stride != 1) return CUFFT_INVALID_SIZE;
  plans[handle] = {n[0], input_distance, output_distance, lines, type};
  return Give(bytes, kWorkspaceBytes);
}

cufftResult cufftXtExec(cufftHandle handle, void* input, void* output, int direction) {
  const Plan plan = plans[handle];
  const bool from_real = plan.type == CUFFT_R2C || plan.type == CUFFT_D2Z,
             to_real = plan.type == CUFFT_C2R || plan.type == CUFFT_Z2D;
  const bool is_double = plan.type == CUFFT_D2Z || plan.type == CUFFT_Z2D || plan.type == CUFFT_Z2Z;
  const cudaDataType real = is_double ? CUDA_R_64F : CUDA_R_32F, complex = is_double ? CUDA_C_64F : CUDA_C_32F;
  const cudaDataType from = from_real ? real : complex, to = to_real ? real : complex;
  const size_t input_bytes = plan.lines * plan.input_distance * SizeOf(from);
  RequireOnDevice(input, input_bytes);
  RequireOnDevice(output, plan.lines * plan.output_distance * SizeOf(to));
  RequireOnDevice(plan.workspace, kWorkspaceBytes);
  Enqueue(plan.stream, [=, n = plan.length] {
    std::vector<Complex> roots(n), line(n);
    for (long long i = 0; i < n; ++i)
      roots[i] = std::polar(1.0, (from_real ? -1 : to_real ? 1 : direction) * 2 * M_PI * i / n);
    for (long long index = 0; index < plan.lines; ++index) {
      for (long long i = 0; i < n; ++i) {
        const bool is_mirrored = to_real && 2 * i > n;
        line[i] = Load(input, from, index * plan.input_distance + (is_mirrored ? n - i : i));
        if (is_mirrored) line[i] = std::conj(line[i]);
        if (to_real && 2 * i % n == 0)
          Require(line[i].imag() == 0, "the ends of a real signal's spectrum must be real");
      }
      for (long long k = 0; k < (from_real ? n / 2 + 1 : n); ++k) {
        Complex sum = 0;
        for (long long i = 0; i < n; ++i) sum += line[i] * roots[i * k % n];
        Store(output, to, index * plan.output_distance + k, sum);
      }
    }
    // As the real one may.
    if (to_real) std::memset(input, 0xff, input_bytes);
  });
  return CUFFT_SUCCESS;
}

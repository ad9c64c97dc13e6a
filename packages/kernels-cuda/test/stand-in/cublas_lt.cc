// cuBLASLt, in plain loops. Attributes must have the sizes that the header documents.

#include <cublasLt.h>

#include <cstdint>
#include <cstring>
#include <map>

#include "stand_in.h"

namespace {

struct Attributes {
  std::map<int, int64_t> values;

  int64_t Get(int name, int64_t otherwise = 0) const { return values.contains(name) ? values.at(name) : otherwise; }

  cublasStatus_t Set(int name, const void* value, size_t bytes, bool is_wide) {
    if (bytes != (is_wide ? 8 : 4)) return CUBLAS_STATUS_INVALID_VALUE;
    std::memcpy(&(values[name] = 0), value, bytes);
    return CUBLAS_STATUS_SUCCESS;
  }
};

struct Layout : Attributes {
  cudaDataType type;
  int64_t rows, columns, leading;

  int64_t batches() const { return Get(CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, 1); }
  int64_t spacing() const { return Get(CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET); }

  void Check(const void* data, uint64_t alignment) const {
    RequireOnDevice(data, ((batches() - 1) * spacing() + (columns - 1) * leading + rows) * SizeOf(type));
    const uint64_t jumps = reinterpret_cast<uint64_t>(data) | (leading | spacing()) * SizeOf(type);
    Require(jumps % alignment == 0, "a matrix must be as aligned as the heuristic was told");
  }
};

struct Operation : Attributes {
  cublasComputeType_t compute;
  cudaDataType scale;
};

constexpr size_t kWorkspaceBytes = 4096;

template <typename T, typename Handle>
T& As(Handle handle) {
  return *reinterpret_cast<T*>(handle);
}

template <typename Handle, typename T>
cublasStatus_t Create(Handle* handle, T value) {
  *handle = reinterpret_cast<Handle>(new T(value));
  return CUBLAS_STATUS_SUCCESS;
}

template <typename T, typename Handle>
cublasStatus_t Destroy(Handle handle) {
  delete &As<T>(handle);
  return CUBLAS_STATUS_SUCCESS;
}

// The table of types under cublasLtMatmul, without TF32.
bool HasTypes(const Operation& operation, cudaDataType factors, cudaDataType result) {
  const bool is_half = SizeOf(factors) == 2, is_double = factors == CUDA_R_64F || factors == CUDA_C_64F;
  return operation.compute == (is_double ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F) &&
         operation.scale == (is_half ? CUDA_R_32F : factors) &&
         (result == factors || (is_half && result == CUDA_R_32F));
}

}  // namespace

cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) { return Create(handle, 0); }
cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t* handle) {
  return Create(handle, Attributes{});
}
cublasStatus_t cublasLtMatmulPreferenceDestroy(cublasLtMatmulPreference_t handle) {
  return Destroy<Attributes>(handle);
}
cublasStatus_t cublasLtMatmulDescDestroy(cublasLtMatmulDesc_t handle) { return Destroy<Operation>(handle); }
cublasStatus_t cublasLtMatrixLayoutDestroy(cublasLtMatrixLayout_t handle) { return Destroy<Layout>(handle); }

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t* handle, cublasComputeType_t compute, cudaDataType scale) {
  return Create(handle, Operation{{}, compute, scale});
}

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t* handle, cudaDataType type, uint64_t rows,
                                          uint64_t columns, int64_t leading) {
  return leading < int64_t(rows) ? CUBLAS_STATUS_INVALID_VALUE
                                 : Create(handle, Layout{{}, type, int64_t(rows), int64_t(columns), leading});
}

cublasStatus_t cublasLtMatmulDescSetAttribute(cublasLtMatmulDesc_t handle, cublasLtMatmulDescAttributes_t name,
                                              const void* value, size_t bytes) {
  return As<Operation>(handle).Set(name, value, bytes, name == CUBLASLT_MATMUL_DESC_BIAS_POINTER);
}

cublasStatus_t cublasLtMatrixLayoutSetAttribute(cublasLtMatrixLayout_t handle, cublasLtMatrixLayoutAttribute_t name,
                                                const void* value, size_t bytes) {
  return As<Layout>(handle).Set(name, value, bytes, name == CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET);
}

cublasStatus_t cublasLtMatmulPreferenceSetAttribute(cublasLtMatmulPreference_t handle,
                                                    cublasLtMatmulPreferenceAttributes_t name, const void* value,
                                                    size_t bytes) {
  return As<Attributes>(handle).Set(name, value, bytes, name == CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES);
}

// The algorithm remembers the alignments that it was chosen for.
cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t, cublasLtMatmulDesc_t operation,
                                              cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
                                              cublasLtMatrixLayout_t, cublasLtMatrixLayout_t d,
                                              cublasLtMatmulPreference_t preference, int,
                                              cublasLtMatmulHeuristicResult_t* results, int* count) {
  const cudaDataType type = As<Layout>(a).type;
  Require(As<Layout>(b).type == type && HasTypes(As<Operation>(operation), type, As<Layout>(d).type),
          "a product must have a listed set of types");
  if (Refuses()) return CUBLAS_STATUS_NOT_SUPPORTED;
  const Attributes& wishes = As<Attributes>(preference);
  results[0] = {};
  for (int i = 0; i < 4; ++i) results[0].algo.data[i] = wishes.Get(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES + i, 256);
  results[0].workspaceSize = results[0].algo.data[4] =
      std::min<size_t>(kWorkspaceBytes, wishes.Get(CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES));
  *count = 1;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t, cublasLtMatmulDesc_t description, const void* alpha, const void* a,
                              cublasLtMatrixLayout_t of_a, const void* b, cublasLtMatrixLayout_t of_b, const void* beta,
                              const void* c, cublasLtMatrixLayout_t of_c, void* d, cublasLtMatrixLayout_t of_d,
                              const cublasLtMatmulAlgo_t* algorithm, void* workspace, size_t workspace_bytes,
                              cudaStream_t stream) {
  const Operation& operation = As<Operation>(description);
  const Layout la = As<Layout>(of_a), lb = As<Layout>(of_b), lc = As<Layout>(of_c), ld = As<Layout>(of_d);
  la.Check(a, algorithm->data[0]);
  lb.Check(b, algorithm->data[1]);
  lc.Check(c, algorithm->data[2]);
  ld.Check(d, algorithm->data[3]);
  RequireOnDevice(workspace, workspace_bytes);
  const bool turns_a = operation.Get(CUBLASLT_MATMUL_DESC_TRANSA) == CUBLAS_OP_T;
  const bool turns_b = operation.Get(CUBLASLT_MATMUL_DESC_TRANSB) == CUBLAS_OP_T;
  const int64_t depth = turns_a ? la.rows : la.columns;
  const bool fits = (turns_a ? la.columns : la.rows) == ld.rows && (turns_b ? lb.rows : lb.columns) == ld.columns &&
                    (turns_b ? lb.columns : lb.rows) == depth && la.batches() == ld.batches() &&
                    lb.batches() == ld.batches();
  if (!fits || workspace_bytes < algorithm->data[4]) return CUBLAS_STATUS_INVALID_VALUE;
  const bool has_bias = operation.Get(CUBLASLT_MATMUL_DESC_EPILOGUE) == CUBLASLT_EPILOGUE_BIAS;
  const auto* bias = reinterpret_cast<const void*>(operation.Get(CUBLASLT_MATMUL_DESC_BIAS_POINTER));
  if (has_bias) RequireOnDevice(bias, ld.rows * SizeOf(ld.type));
  Require(Load(alpha, operation.scale, 0) == 1.0, "alpha must be 1");
  const bool adds = Load(beta, operation.scale, 0) == 1.0, is_complex = la.type == CUDA_C_32F || la.type == CUDA_C_64F;
  Enqueue(stream, [=] {
    std::memset(workspace, 0xff, workspace_bytes);
    for (int64_t batch = 0; batch < ld.batches(); ++batch) {
      const int64_t at_a = batch * la.spacing(), at_b = batch * lb.spacing(), at_c = batch * lc.spacing(),
                    at_d = batch * ld.spacing();
      for (int64_t j = 0; j < ld.columns; ++j) {
        for (int64_t i = 0; i < ld.rows; ++i) {
          Complex sum = has_bias ? Load(bias, ld.type, i) : 0;
          for (int64_t k = 0; k < depth; ++k) {
            const Complex x = Load(a, la.type, at_a + (turns_a ? i * la.leading + k : k * la.leading + i));
            const Complex y = Load(b, lb.type, at_b + (turns_b ? k * lb.leading + j : j * lb.leading + k));
            sum += is_complex ? x * y : x.real() * y.real();
          }
          if (adds) sum += Load(c, lc.type, at_c + j * lc.leading + i);
          Store(d, ld.type, at_d + j * ld.leading + i, sum);
        }
      }
    }
  });
  return CUBLAS_STATUS_SUCCESS;
}

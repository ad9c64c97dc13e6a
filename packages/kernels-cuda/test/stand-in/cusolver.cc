// cuSOLVER, by way of LAPACK, whose routines it mirrors.

#include <cusolverDn.h>
#include <dlfcn.h>

#include <algorithm>
#include <vector>

#include "stand_in.h"

struct cusolverDnContext {
  cudaStream_t stream = nullptr;
};

struct cusolverDnParams {};

namespace {

using Handle = cusolverDnHandle_t;
using Params = cusolverDnParams_t;
using Type = cudaDataType;

constexpr size_t kDeviceBytes = 2048, kHostBytes = 64;
constexpr int kColumnMajor = 102;

template <typename T, typename Value>
cusolverStatus_t Give(T* target, Value value) {
  *target = value;
  return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t Sizes(size_t* on_device, size_t* on_host) {
  *on_device = kDeviceBytes;
  return Give(on_host, kHostBytes);
}

// Calls LAPACKE's routine for the type. Complex ones may have another name.
template <typename... Arguments>
int Lapack(Type type, const std::string& real_name, const std::string& complex_name, Arguments... arguments) {
  static void* library = dlopen(LAPACK_LIBRARY, RTLD_LAZY);
  Require(library != nullptr, "LAPACK must load");
  reinterpret_cast<void (*)(int)>(dlsym(library, "LAPACKE_set_nancheck"))(0);
  const std::string name = type == CUDA_R_32F   ? "s" + real_name
                           : type == CUDA_R_64F ? "d" + real_name
                                                : (type == CUDA_C_32F ? "c" : "z") + complex_name;
  const int info = reinterpret_cast<int (*)(int, Arguments...)>(dlsym(library, ("LAPACKE_" + name).c_str()))(
      kColumnMajor, arguments...);
  Require(info >= 0, "LAPACK must accept the arguments");
  return info;
}

cusolverStatus_t Solve(Handle handle, void* workspace, size_t bytes, int* info, std::function<int()> work) {
  Require(!IsCapturing(handle->stream), "cuSOLVER must not be captured");
  Require(bytes >= kDeviceBytes, "the workspace must be as large as was asked");
  RequireOnDevice(workspace, bytes);
  RequireOnDevice(info, sizeof(int));
  Enqueue(handle->stream, [=] { *info = work(); });
  return CUSOLVER_STATUS_SUCCESS;
}

char Triangle(cublasFillMode_t mode) { return mode == CUBLAS_FILL_MODE_LOWER ? 'L' : 'U'; }

}  // namespace

cusolverStatus_t cusolverDnCreate(Handle* handle) { return Give(handle, new cusolverDnContext); }
cusolverStatus_t cusolverDnCreateParams(Params* params) { return Give(params, new cusolverDnParams); }
cusolverStatus_t cusolverDnSetStream(Handle handle, cudaStream_t stream) { return Give(&handle->stream, stream); }

cusolverStatus_t cusolverDnDestroyParams(Params params) {
  delete params;
  return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverDnXpotrf_bufferSize(Handle, Params, cublasFillMode_t, int64_t, Type, const void*, int64_t,
                                             Type, size_t* device, size_t* host) {
  return Sizes(device, host);
}

cusolverStatus_t cusolverDnXpotrf(Handle handle, Params, cublasFillMode_t mode, int64_t n, Type type, void* a,
                                  int64_t lda, Type, void* workspace, size_t bytes, void*, size_t, int* info) {
  return Solve(handle, workspace, bytes, info,
               [=] { return Lapack(type, "potrf", "potrf", Triangle(mode), n, a, lda); });
}

cusolverStatus_t cusolverDnXgetrf_bufferSize(Handle, Params, int64_t, int64_t, Type, const void*, int64_t, Type,
                                             size_t* device, size_t* host) {
  return Sizes(device, host);
}

cusolverStatus_t cusolverDnXgetrf(Handle handle, Params, int64_t m, int64_t n, Type type, void* a, int64_t lda,
                                  int64_t* pivots, Type, void* workspace, size_t bytes, void*, size_t, int* info) {
  return Solve(handle, workspace, bytes, info, [=] {
    std::vector<int> narrow(std::min(m, n));
    const int status = Lapack(type, "getrf", "getrf", m, n, a, lda, narrow.data());
    std::copy(narrow.begin(), narrow.end(), pivots);
    return status;
  });
}

cusolverStatus_t cusolverDnXgeqrf_bufferSize(Handle, Params, int64_t, int64_t, Type, const void*, int64_t, Type,
                                             const void*, Type, size_t* device, size_t* host) {
  return Sizes(device, host);
}

cusolverStatus_t cusolverDnXgeqrf(Handle handle, Params, int64_t m, int64_t n, Type type, void* a, int64_t lda, Type,
                                  void* taus, Type, void* workspace, size_t bytes, void*, size_t, int* info) {
  return Solve(handle, workspace, bytes, info, [=] { return Lapack(type, "geqrf", "geqrf", m, n, a, lda, taus); });
}

cusolverStatus_t cusolverDnXsyevd_bufferSize(Handle, Params, cusolverEigMode_t, cublasFillMode_t, int64_t, Type,
                                             const void*, int64_t, Type, const void*, Type, size_t* device,
                                             size_t* host) {
  return Sizes(device, host);
}

cusolverStatus_t cusolverDnXsyevd(Handle handle, Params, cusolverEigMode_t job, cublasFillMode_t mode, int64_t n,
                                  Type type, void* a, int64_t lda, Type, void* values, Type, void* workspace,
                                  size_t bytes, void*, size_t, int* info) {
  return Solve(handle, workspace, bytes, info, [=] {
    return Lapack(type, "syevd", "heevd", job == CUSOLVER_EIG_MODE_VECTOR ? 'V' : 'N', Triangle(mode), n, a, lda,
                  values);
  });
}

cusolverStatus_t cusolverDnXgesvd_bufferSize(Handle, Params, signed char, signed char, int64_t, int64_t, Type,
                                             const void*, int64_t, Type, const void*, Type, const void*, int64_t, Type,
                                             const void*, int64_t, Type, size_t* device, size_t* host) {
  return Sizes(device, host);
}

cusolverStatus_t cusolverDnXgesvd(Handle handle, Params, signed char job_u, signed char job_v, int64_t m, int64_t n,
                                  Type type, void* a, int64_t lda, Type, void* values, Type, void* u, int64_t ldu, Type,
                                  void* vt, int64_t ldvt, Type, void* workspace, size_t bytes, void*, size_t,
                                  int* info) {
  Require(m >= n, "gesvd takes only tall matrices");
  return Solve(handle, workspace, bytes, info, [=] {
    std::vector<double> unconverged(n);
    return Lapack(type, "gesvd", "gesvd", job_u, job_v, m, n, a, lda, values, u, ldu, vt, ldvt, unconverged.data());
  });
}

#define DEFINE_BASIS(name, T, type)                                                                                 \
  cusolverStatus_t cusolverDn##name##_bufferSize(Handle, int, int, int, const T*, int, const T*, int* elements) {   \
    return Give(elements, kDeviceBytes);                                                                            \
  }                                                                                                                 \
  cusolverStatus_t cusolverDn##name(Handle handle, int m, int n, int k, T* a, int lda, const T* taus, T* workspace, \
                                    int elements, int* info) {                                                      \
    return Solve(handle, workspace, elements * sizeof(T), info,                                                     \
                 [=] { return Lapack(type, "orgqr", "ungqr", m, n, k, a, lda, taus); });                            \
  }

DEFINE_BASIS(Sorgqr, float, CUDA_R_32F)
DEFINE_BASIS(Dorgqr, double, CUDA_R_64F)
DEFINE_BASIS(Cungqr, cuComplex, CUDA_C_32F)
DEFINE_BASIS(Zungqr, cuDoubleComplex, CUDA_C_64F)

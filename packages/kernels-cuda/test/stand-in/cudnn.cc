// cuDNN's convolutions, in plain loops.

#include <cudnn.h>

#include <array>
#include <cstring>
#include <vector>

#include "stand_in.h"

using Dims = std::vector<int>;

struct cudnnContext {
  cudaStream_t stream = nullptr;
};

struct cudnnTensorStruct {
  cudaDataType type;
  Dims dims, strides;

  size_t size() const { return size_t(dims[0]) * strides[0]; }
};

struct cudnnFilterStruct : cudnnTensorStruct {};

struct cudnnConvolutionStruct {
  Dims padding, strides, dilations;
  int groups = 1;
  cudnnMathType_t math = CUDNN_DEFAULT_MATH;
};

namespace {

using Tensor = cudnnTensorStruct;
enum Role { kImage, kFilter, kFeatures };

// Of the algorithms on offer, the first cannot run and the second does not repeat its results.
constexpr int kGoodAlgorithm = 2;
constexpr size_t kWorkspaceBytes = 8192;

template <typename T, typename Value>
cudnnStatus_t Give(T* target, Value value) {
  *target = value;
  return CUDNN_STATUS_SUCCESS;
}

template <typename T>
cudnnStatus_t Destroy(T* descriptor) {
  delete descriptor;
  return CUDNN_STATUS_SUCCESS;
}

cudaDataType TypeOf(cudnnDataType_t type) {
  if (type == CUDNN_DATA_FLOAT || type == CUDNN_DATA_DOUBLE) return type == CUDNN_DATA_FLOAT ? CUDA_R_32F : CUDA_R_64F;
  return type == CUDNN_DATA_HALF ? CUDA_R_16F : CUDA_R_16BF;
}

struct Problem {
  Tensor x, w, y;
  cudnnConvolutionStruct how;

  void Check() const {
    Require(x.type == w.type && x.type == y.type, "a convolution must have one data type");
    Require(x.type != CUDA_R_32F || how.math != CUDNN_DEFAULT_MATH, "float32 must not be left to the default, TF32");
    Require(x.dims.size() >= 4 && x.dims.size() == how.padding.size() + 2, "an image must have 2 or 3 spatial axes");
    Require(x.dims[0] == y.dims[0] && x.dims[1] == w.dims[1] * how.groups && y.dims[1] == w.dims[0],
            "channels must fit");
    for (size_t i = 0; i < how.padding.size(); ++i) {
      const int room = x.dims[i + 2] + 2 * how.padding[i] - ((w.dims[i + 2] - 1) * how.dilations[i] + 1);
      Require(room >= 0 && y.dims[i + 2] == 1 + room / how.strides[i], "the output must have the documented size");
    }
  }

  // Calls `visit` with the offsets of each product's three elements.
  template <typename Visit>
  void Walk(size_t axis, size_t at_x, size_t at_w, size_t at_y, const Visit& visit) const {
    if (axis < x.dims.size()) {
      for (int out = 0; out < y.dims[axis]; ++out) {
        for (int tap = 0; tap < w.dims[axis]; ++tap) {
          const int in = out * how.strides[axis - 2] + tap * how.dilations[axis - 2] - how.padding[axis - 2];
          if (in < 0 || in >= x.dims[axis]) continue;
          Walk(axis + 1, at_x + in * x.strides[axis], at_w + tap * w.strides[axis], at_y + out * y.strides[axis],
               visit);
        }
      }
      return;
    }
    for (int n = 0; n < x.dims[0]; ++n) {
      for (int k = 0; k < w.dims[0]; ++k) {
        const int first = k / (w.dims[0] / how.groups) * w.dims[1];
        for (int c = 0; c < w.dims[1]; ++c) {
          visit({at_x + n * x.strides[0] + (first + c) * x.strides[1], at_w + k * w.strides[0] + c * w.strides[1],
                 at_y + n * y.strides[0] + k * y.strides[1]});
        }
      }
    }
  }
};

template <typename Choice>
cudnnStatus_t Offer(const Problem& problem, int* count, Choice* choices) {
  problem.Check();
  for (int i = 0; i <= kGoodAlgorithm; ++i) {
    choices[i] = {};
    choices[i].algo = static_cast<decltype(choices[i].algo)>(i);
    choices[i].status = i == 0 || Refuses() ? CUDNN_STATUS_NOT_SUPPORTED : CUDNN_STATUS_SUCCESS;
    choices[i].determinism = i == 1 ? CUDNN_NON_DETERMINISTIC : CUDNN_DETERMINISTIC;
  }
  return Give(count, kGoodAlgorithm + 1);
}

cudnnStatus_t Run(cudnnHandle_t handle, const Problem& problem, Role written, std::array<const void*, 3> data,
                  int algorithm, const void* alpha, const void* beta, void* workspace, size_t workspace_bytes) {
  const cudaDataType type = problem.x.type, scale = type == CUDA_R_64F ? type : CUDA_R_32F;
  Require(Load(alpha, scale, 0) == 1.0 && Load(beta, scale, 0) == 0.0, "alpha must be 1, and beta 0");
  Require(algorithm == kGoodAlgorithm && workspace_bytes >= kWorkspaceBytes, "the algorithm must be a usable one");
  RequireOnDevice(workspace, workspace_bytes);
  const std::array<size_t, 3> sizes{problem.x.size(), problem.w.size(), problem.y.size()};
  for (int role = 0; role < 3; ++role) RequireOnDevice(data[role], sizes[role] * SizeOf(type));
  Enqueue(handle->stream, [=] {
    std::memset(workspace, 0xff, workspace_bytes);
    std::vector<double> values[3];
    for (int role = 0; role < 3; ++role) {
      for (size_t i = 0; i < sizes[role]; ++i)
        values[role].push_back(role == written ? 0 : Load(data[role], type, i).real());
    }
    const int a = (written + 1) % 3, b = (written + 2) % 3;
    problem.Walk(2, 0, 0, 0, [&](std::array<size_t, 3> at) {
      values[written][at[written]] += values[a][at[a]] * values[b][at[b]];
    });
    for (size_t i = 0; i < sizes[written]; ++i) Store(const_cast<void*>(data[written]), type, i, values[written][i]);
  });
  return CUDNN_STATUS_SUCCESS;
}

}  // namespace

using Image = cudnnTensorDescriptor_t;
using Filter = cudnnFilterDescriptor_t;
using How = cudnnConvolutionDescriptor_t;

cudnnStatus_t cudnnCreate(cudnnHandle_t* handle) { return Give(handle, new cudnnContext); }
cudnnStatus_t cudnnSetStream(cudnnHandle_t handle, cudaStream_t stream) { return Give(&handle->stream, stream); }
cudnnStatus_t cudnnCreateTensorDescriptor(Image* made) { return Give(made, new cudnnTensorStruct); }
cudnnStatus_t cudnnCreateFilterDescriptor(Filter* made) { return Give(made, new cudnnFilterStruct); }
cudnnStatus_t cudnnCreateConvolutionDescriptor(How* made) { return Give(made, new cudnnConvolutionStruct); }
cudnnStatus_t cudnnDestroyTensorDescriptor(Image image) { return Destroy(image); }
cudnnStatus_t cudnnDestroyFilterDescriptor(Filter filter) { return Destroy(filter); }
cudnnStatus_t cudnnDestroyConvolutionDescriptor(How how) { return Destroy(how); }
cudnnStatus_t cudnnSetConvolutionGroupCount(How how, int groups) { return Give(&how->groups, groups); }
cudnnStatus_t cudnnSetConvolutionMathType(How how, cudnnMathType_t math) { return Give(&how->math, math); }

cudnnStatus_t cudnnSetTensorNdDescriptor(Image image, cudnnDataType_t type, int rank, const int* dims,
                                         const int* strides) {
  return Give(image, Tensor{TypeOf(type), {dims, dims + rank}, {strides, strides + rank}});
}

cudnnStatus_t cudnnSetFilterNdDescriptor(Filter filter, cudnnDataType_t type, cudnnTensorFormat_t format, int rank,
                                         const int* dims) {
  Require(format == CUDNN_TENSOR_NHWC, "a filter must be channels-last");
  Dims strides(rank, 1);
  int stride = dims[1];
  for (int axis = rank - 1; axis >= 2; stride *= dims[axis--]) strides[axis] = stride;
  strides[0] = stride;
  return Give(filter, cudnnFilterStruct{{TypeOf(type), {dims, dims + rank}, strides}});
}

cudnnStatus_t cudnnSetConvolutionNdDescriptor(How how, int rank, const int* padding, const int* strides,
                                              const int* dilations, cudnnConvolutionMode_t mode, cudnnDataType_t) {
  Require(mode == CUDNN_CROSS_CORRELATION, "the filter must not be flipped");
  return Give(
      how, cudnnConvolutionStruct{{padding, padding + rank}, {strides, strides + rank}, {dilations, dilations + rank}});
}

cudnnStatus_t cudnnGetConvolutionForwardAlgorithm_v7(cudnnHandle_t, Image x, Filter w, How how, Image y, int,
                                                     int* count, cudnnConvolutionFwdAlgoPerf_t* choices) {
  return Offer({*x, *w, *y, *how}, count, choices);
}

cudnnStatus_t cudnnGetConvolutionBackwardDataAlgorithm_v7(cudnnHandle_t, Filter w, Image y, How how, Image x, int,
                                                          int* count, cudnnConvolutionBwdDataAlgoPerf_t* choices) {
  return Offer({*x, *w, *y, *how}, count, choices);
}

cudnnStatus_t cudnnGetConvolutionBackwardFilterAlgorithm_v7(cudnnHandle_t, Image x, Image y, How how, Filter w, int,
                                                            int* count, cudnnConvolutionBwdFilterAlgoPerf_t* choices) {
  return Offer({*x, *w, *y, *how}, count, choices);
}

cudnnStatus_t cudnnGetConvolutionForwardWorkspaceSize(cudnnHandle_t, Image, Filter, How, Image,
                                                      cudnnConvolutionFwdAlgo_t, size_t* bytes) {
  return Give(bytes, kWorkspaceBytes);
}

cudnnStatus_t cudnnGetConvolutionBackwardDataWorkspaceSize(cudnnHandle_t, Filter, Image, How, Image,
                                                           cudnnConvolutionBwdDataAlgo_t, size_t* bytes) {
  return Give(bytes, kWorkspaceBytes);
}

cudnnStatus_t cudnnGetConvolutionBackwardFilterWorkspaceSize(cudnnHandle_t, Image, Image, How, Filter,
                                                             cudnnConvolutionBwdFilterAlgo_t, size_t* bytes) {
  return Give(bytes, kWorkspaceBytes);
}

cudnnStatus_t cudnnConvolutionForward(cudnnHandle_t handle, const void* alpha, Image of_x, const void* x, Filter of_w,
                                      const void* w, How how, cudnnConvolutionFwdAlgo_t algorithm, void* workspace,
                                      size_t bytes, const void* beta, Image of_y, void* y) {
  return Run(handle, {*of_x, *of_w, *of_y, *how}, kFeatures, {x, w, y}, algorithm, alpha, beta, workspace, bytes);
}

cudnnStatus_t cudnnConvolutionBackwardData(cudnnHandle_t handle, const void* alpha, Filter of_w, const void* w,
                                           Image of_y, const void* y, How how, cudnnConvolutionBwdDataAlgo_t algorithm,
                                           void* workspace, size_t bytes, const void* beta, Image of_x, void* x) {
  return Run(handle, {*of_x, *of_w, *of_y, *how}, kImage, {x, w, y}, algorithm, alpha, beta, workspace, bytes);
}

cudnnStatus_t cudnnConvolutionBackwardFilter(cudnnHandle_t handle, const void* alpha, Image of_x, const void* x,
                                             Image of_y, const void* y, How how,
                                             cudnnConvolutionBwdFilterAlgo_t algorithm, void* workspace, size_t bytes,
                                             const void* beta, Filter of_w, void* w) {
  return Run(handle, {*of_x, *of_w, *of_y, *how}, kFilter, {x, w, y}, algorithm, alpha, beta, workspace, bytes);
}

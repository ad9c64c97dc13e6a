// What we use of NVIDIA's libraries. A test checks every entry against NVIDIA's headers.

export type CudaMajor = 12 | 13;

export interface Declaration {
  readonly title: string;
  readonly header: string;
  readonly file: Readonly<Record<CudaMajor, string>>;
  /** The name of its wheel on PyPI. */
  readonly wheel: Readonly<Record<CudaMajor, string>>;
  /** Libraries that it loads by name, which the system's loader does not find in a wheel's folders. */
  readonly companions: readonly string[];
  /** The status that means "out of memory". */
  readonly exhausted: readonly number[];
  /** A letter for each parameter: `p` for a pointer, `l` for a 64-bit integer, `i` for a narrower one or an enum. */
  readonly functions: Readonly<Record<string, string>>;
}

export const ENUMS = {
  CUDA_ERROR_OUT_OF_MEMORY: 2,
  CUDA_ERROR_NO_DEVICE: 100,
  CUDA_ERROR_NOT_READY: 600,
  CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: 75,
  CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: 76,
  CU_EVENT_DISABLE_TIMING: 2,
  CU_STREAM_NON_BLOCKING: 1,
  CU_STREAM_CAPTURE_MODE_RELAXED: 2,
  NVRTC_ERROR_OUT_OF_MEMORY: 1,

  CUDA_R_32F: 0,
  CUDA_R_64F: 1,
  CUDA_R_16F: 2,
  CUDA_C_32F: 4,
  CUDA_C_64F: 5,
  CUDA_R_16BF: 14,
  CUBLAS_STATUS_ALLOC_FAILED: 3,
  CUBLAS_OP_N: 0,
  CUBLAS_OP_T: 1,
  CUBLAS_FILL_MODE_LOWER: 0,
  CUBLAS_COMPUTE_32F: 68,
  CUBLAS_COMPUTE_64F: 70,
  CUBLASLT_MATMUL_DESC_TRANSA: 3,
  CUBLASLT_MATMUL_DESC_TRANSB: 4,
  CUBLASLT_MATMUL_DESC_EPILOGUE: 7,
  CUBLASLT_MATMUL_DESC_BIAS_POINTER: 8,
  CUBLASLT_EPILOGUE_BIAS: 4,
  CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT: 5,
  CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET: 6,
  CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES: 1,
  CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK: 3,
  CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES: 5,
  CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES: 6,
  CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES: 7,
  CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES: 8,
  CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE: 2,

  CUDNN_STATUS_INTERNAL_ERROR_HOST_ALLOCATION_FAILED: 4003,
  CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED: 4004,
  CUDNN_DATA_FLOAT: 0,
  CUDNN_DATA_DOUBLE: 1,
  CUDNN_DATA_HALF: 2,
  CUDNN_DATA_BFLOAT16: 9,
  CUDNN_TENSOR_NHWC: 1,
  CUDNN_CROSS_CORRELATION: 1,
  CUDNN_DEFAULT_MATH: 0,
  CUDNN_TENSOR_OP_MATH: 1,
  CUDNN_FMA_MATH: 3,
  CUDNN_DETERMINISTIC: 1,

  CUFFT_ALLOC_FAILED: 2,
  CUFFT_R2C: 0x2a,
  CUFFT_C2R: 0x2c,
  CUFFT_C2C: 0x29,
  CUFFT_D2Z: 0x6a,
  CUFFT_Z2D: 0x6c,
  CUFFT_Z2Z: 0x69,
  CUFFT_FORWARD: -1,
  CUFFT_INVERSE: 1,

  CUSOLVER_STATUS_ALLOC_FAILED: 2,
  CUSOLVER_EIG_MODE_NOVECTOR: 0,
  CUSOLVER_EIG_MODE_VECTOR: 1,
} as const;

const CONVOLUTION_CHOICE = { size: 48, offsets: { algo: 0, status: 4, determinism: 24 } } as const;

export const STRUCTS = {
  cublasLtMatmulHeuristicResult_t: { size: 96, offsets: { algo: 0, workspaceSize: 64, state: 72 } },
  cudnnConvolutionFwdAlgoPerf_t: CONVOLUTION_CHOICE,
  cudnnConvolutionBwdDataAlgoPerf_t: CONVOLUTION_CHOICE,
  cudnnConvolutionBwdFilterAlgoPerf_t: CONVOLUTION_CHOICE,
} as const;

export const DRIVER = {
  title: 'the NVIDIA driver',
  header: 'cuda.h',
  file: { 12: 'libcuda.so.1', 13: 'libcuda.so.1' },
  wheel: { 12: '', 13: '' },
  companions: [],
  exhausted: [ENUMS.CUDA_ERROR_OUT_OF_MEMORY],
  functions: {
    cuInit: 'i',
    cuGetErrorString: 'ip',
    cuDriverGetVersion: 'p',
    cuDeviceGetCount: 'p',
    cuDeviceGet: 'pi',
    cuDeviceGetName: 'pii',
    cuDeviceGetAttribute: 'pii',
    cuDeviceTotalMem_v2: 'pi',
    cuDevicePrimaryCtxRetain: 'pi',
    cuCtxSetCurrent: 'p',
    cuMemAlloc_v2: 'pl',
    cuMemFree_v2: 'l',
    cuMemAllocHost_v2: 'pl',
    cuMemcpyHtoDAsync_v2: 'lplp',
    cuMemcpyDtoHAsync_v2: 'pllp',
    cuMemcpyDtoDAsync_v2: 'lllp',
    cuMemsetD8Async: 'lilp',
    cuStreamCreate: 'pi',
    cuStreamSynchronize: 'p',
    cuStreamBeginCapture_v2: 'pi',
    cuStreamEndCapture: 'pp',
    cuEventCreate: 'pi',
    cuEventRecord: 'pp',
    cuEventQuery: 'p',
    cuEventSynchronize: 'p',
    cuModuleLoadData: 'pp',
    cuModuleUnload: 'p',
    cuModuleGetFunction: 'ppp',
    cuLaunchKernel: 'piiiiiiippp',
    cuGraphInstantiateWithFlags: 'ppl',
    cuGraphLaunch: 'pp',
    cuGraphDestroy: 'p',
    cuGraphExecDestroy: 'p',
  },
} as const satisfies Declaration;

export const NVRTC = {
  title: 'NVRTC',
  header: 'nvrtc.h',
  file: { 12: 'libnvrtc.so.12', 13: 'libnvrtc.so.13' },
  wheel: { 12: 'nvidia-cuda-nvrtc-cu12', 13: 'nvidia-cuda-nvrtc' },
  companions: ['libnvrtc-builtins.so.$MAJOR'],
  exhausted: [ENUMS.NVRTC_ERROR_OUT_OF_MEMORY],
  functions: {
    nvrtcVersion: 'pp',
    nvrtcGetNumSupportedArchs: 'p',
    nvrtcGetSupportedArchs: 'p',
    nvrtcCreateProgram: 'pppipp',
    nvrtcCompileProgram: 'pip',
    nvrtcGetProgramLogSize: 'pp',
    nvrtcGetProgramLog: 'pp',
    nvrtcGetCUBINSize: 'pp',
    nvrtcGetCUBIN: 'pp',
    nvrtcDestroyProgram: 'p',
  },
} as const satisfies Declaration;

export const CUBLAS_LT = {
  title: 'cuBLASLt',
  header: 'cublasLt.h',
  file: { 12: 'libcublasLt.so.12', 13: 'libcublasLt.so.13' },
  wheel: { 12: 'nvidia-cublas-cu12', 13: 'nvidia-cublas' },
  companions: [],
  exhausted: [ENUMS.CUBLAS_STATUS_ALLOC_FAILED],
  functions: {
    cublasLtCreate: 'p',
    cublasLtMatmulDescCreate: 'pii',
    cublasLtMatmulDescSetAttribute: 'pipl',
    cublasLtMatmulDescDestroy: 'p',
    cublasLtMatrixLayoutCreate: 'pilll',
    cublasLtMatrixLayoutSetAttribute: 'pipl',
    cublasLtMatrixLayoutDestroy: 'p',
    cublasLtMatmulPreferenceCreate: 'p',
    cublasLtMatmulPreferenceSetAttribute: 'pipl',
    cublasLtMatmulPreferenceDestroy: 'p',
    cublasLtMatmulAlgoGetHeuristic: 'pppppppipp',
    cublasLtMatmul: 'pppppppppppppplp',
  },
} as const satisfies Declaration;

export const CUDNN = {
  title: 'cuDNN 9',
  header: 'cudnn.h',
  file: { 12: 'libcudnn.so.9', 13: 'libcudnn.so.9' },
  wheel: { 12: 'nvidia-cudnn-cu12', 13: 'nvidia-cudnn-cu13' },
  companions: ['libcublasLt.so.$MAJOR'],
  exhausted: [
    ENUMS.CUDNN_STATUS_INTERNAL_ERROR_HOST_ALLOCATION_FAILED,
    ENUMS.CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED,
  ],
  functions: {
    cudnnCreate: 'p',
    cudnnSetStream: 'pp',
    cudnnCreateTensorDescriptor: 'p',
    cudnnSetTensorNdDescriptor: 'piipp',
    cudnnDestroyTensorDescriptor: 'p',
    cudnnCreateFilterDescriptor: 'p',
    cudnnSetFilterNdDescriptor: 'piiip',
    cudnnDestroyFilterDescriptor: 'p',
    cudnnCreateConvolutionDescriptor: 'p',
    cudnnSetConvolutionNdDescriptor: 'pipppii',
    cudnnSetConvolutionGroupCount: 'pi',
    cudnnSetConvolutionMathType: 'pi',
    cudnnDestroyConvolutionDescriptor: 'p',
    cudnnGetConvolutionForwardAlgorithm_v7: 'pppppipp',
    cudnnGetConvolutionBackwardDataAlgorithm_v7: 'pppppipp',
    cudnnGetConvolutionBackwardFilterAlgorithm_v7: 'pppppipp',
    cudnnGetConvolutionForwardWorkspaceSize: 'pppppip',
    cudnnGetConvolutionBackwardDataWorkspaceSize: 'pppppip',
    cudnnGetConvolutionBackwardFilterWorkspaceSize: 'pppppip',
    cudnnConvolutionForward: 'pppppppiplppp',
    cudnnConvolutionBackwardData: 'pppppppiplppp',
    cudnnConvolutionBackwardFilter: 'pppppppiplppp',
  },
} as const satisfies Declaration;

export const CUFFT = {
  title: 'cuFFT',
  header: 'cufftXt.h',
  file: { 12: 'libcufft.so.11', 13: 'libcufft.so.12' },
  wheel: { 12: 'nvidia-cufft-cu12', 13: 'nvidia-cufft' },
  companions: ['libnvJitLink.so.$MAJOR'],
  exhausted: [ENUMS.CUFFT_ALLOC_FAILED],
  functions: {
    cufftCreate: 'p',
    cufftSetAutoAllocation: 'ii',
    cufftMakePlanMany64: 'iippllpllilp',
    cufftSetStream: 'ip',
    cufftSetWorkArea: 'ip',
    cufftXtExec: 'ippi',
    cufftDestroy: 'i',
  },
} as const satisfies Declaration;

export const CUSOLVER = {
  title: 'cuSOLVER',
  header: 'cusolverDn.h',
  file: { 12: 'libcusolver.so.11', 13: 'libcusolver.so.12' },
  wheel: { 12: 'nvidia-cusolver-cu12', 13: 'nvidia-cusolver' },
  companions: ['libnvJitLink.so.$MAJOR', 'libcublasLt.so.$MAJOR', 'libcublas.so.$MAJOR', 'libcusparse.so.12'],
  exhausted: [ENUMS.CUSOLVER_STATUS_ALLOC_FAILED],
  functions: {
    cusolverDnCreate: 'p',
    cusolverDnCreateParams: 'p',
    cusolverDnDestroyParams: 'p',
    cusolverDnSetStream: 'pp',
    cusolverDnXpotrf_bufferSize: 'ppiliplipp',
    cusolverDnXpotrf: 'ppilipliplplp',
    cusolverDnXgetrf_bufferSize: 'pplliplipp',
    cusolverDnXgetrf: 'pplliplpiplplp',
    cusolverDnXgeqrf_bufferSize: 'pplliplipipp',
    cusolverDnXgeqrf: 'pplliplipiplplp',
    cusolverDnXsyevd_bufferSize: 'ppiiliplipipp',
    cusolverDnXsyevd: 'ppiiliplipiplplp',
    cusolverDnXgesvd_bufferSize: 'ppiilliplipipliplipp',
    cusolverDnXgesvd: 'ppiilliplipiplipliplplp',
    cusolverDnSorgqr_bufferSize: 'piiipipp',
    cusolverDnDorgqr_bufferSize: 'piiipipp',
    cusolverDnCungqr_bufferSize: 'piiipipp',
    cusolverDnZungqr_bufferSize: 'piiipipp',
    cusolverDnSorgqr: 'piiipippip',
    cusolverDnDorgqr: 'piiipippip',
    cusolverDnCungqr: 'piiipippip',
    cusolverDnZungqr: 'piiipippip',
  },
} as const satisfies Declaration;

export const LIBRARIES: readonly Declaration[] = [DRIVER, NVRTC, CUBLAS_LT, CUDNN, CUFFT, CUSOLVER];

// The driver, with two cards of a gigabyte each. Fresh memory holds NaN, and ends at a page that cannot be touched.

#include <sys/mman.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <utility>
#include <vector>

#include "stand_in.h"

using Work = std::function<void()>;

struct CUctx_st {
  size_t used_bytes = 0;
  std::vector<CUstream> streams;
};

struct CUgraph_st {
  std::vector<Work> nodes;
};

struct CUgraphExec_st : CUgraph_st {};

struct CUstream_st {
  CUcontext context;
  std::deque<Work> pending;
  CUgraph capture = nullptr;

  void Step() {
    const Work work = std::move(pending.front());
    pending.pop_front();
    work();
  }
};

struct CUevent_st {
  CUstream stream = nullptr;
  bool done = true, asked = false;
};

struct CUfunc_st {
  CUcontext context;
  Kernel kernel;
  std::string name;
  size_t words;
  unsigned threads;
};

struct CUmod_st : CUfunc_st {};

namespace {

constexpr size_t kCardBytes = size_t{1} << 30, kPage = 4096, kAlignment = 256;
constexpr char kFresh = '\xff';

CUctx_st contexts[2];
CUcontext current = nullptr;

struct Allocation {
  size_t bytes;
  // Null for pinned memory.
  CUcontext context;
};

std::map<const char*, Allocation> allocations;

size_t RoundUp(size_t bytes, size_t unit) { return (bytes + unit - 1) / unit * unit; }
char* PointerOf(CUdeviceptr address) { return reinterpret_cast<char*>(address); }

char* Allocate(size_t bytes, CUcontext context) {
  const size_t span = RoundUp(bytes, kPage), padded = RoundUp(bytes, kAlignment);
  auto* pages =
      static_cast<char*>(mmap(nullptr, span + kPage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  mprotect(pages + span, kPage, PROT_NONE);
  char* start = pages + span - padded;
  std::memset(start, kFresh, padded);
  allocations[start] = {bytes, context};
  return start;
}

bool Holds(const void* address, size_t bytes, CUcontext context) {
  auto found = allocations.upper_bound(static_cast<const char*>(address));
  if (found-- == allocations.begin()) return false;
  return found->second.context == context &&
         static_cast<const char*>(address) + bytes <= found->first + found->second.bytes;
}

CUresult Copy(void* target, CUcontext to, const void* source, CUcontext from, size_t bytes, CUstream stream) {
  Require(Holds(target, bytes, to) && Holds(source, bytes, from), "a copy must stay inside pinned or device memory");
  Enqueue(stream, [=] { std::memcpy(target, source, bytes); });
  return CUDA_SUCCESS;
}

template <typename T, typename Value>
CUresult Give(T* target, Value value) {
  *target = value;
  return CUDA_SUCCESS;
}

}  // namespace

void Require(bool holds, const char* rule) {
  if (holds) return;
  std::fprintf(stderr, "Stand-in driver: %s.\n", rule);
  std::abort();
}

bool Refuses() { return std::getenv("STAND_IN_REFUSES") != nullptr; }
bool IsCapturing(CUstream stream) { return stream->capture != nullptr; }

void RequireOnDevice(const void* address, size_t bytes) {
  Require(bytes == 0 || Holds(address, bytes, current), "an operand must lie in the current card's memory");
}

void Enqueue(CUstream stream, Work work) {
  Require(stream != nullptr && stream->context == current, "work must go to a stream of the current context");
  if (IsCapturing(stream)) return stream->capture->nodes.push_back(std::move(work));
  stream->pending.push_back(std::move(work));
}

CUresult cuInit(unsigned) { return CUDA_SUCCESS; }
CUresult cuGetErrorString(CUresult, const char** text) { return Give(text, "an error of the stand-in"); }
CUresult cuDriverGetVersion(int* version) { return Give(version, CUDA_VERSION); }
CUresult cuDeviceGet(CUdevice* device, int ordinal) { return Give(device, ordinal); }
CUresult cuDeviceTotalMem(size_t* bytes, CUdevice) { return Give(bytes, kCardBytes); }
CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) { return Give(context, &contexts[device]); }
CUresult cuCtxSetCurrent(CUcontext context) { return Give(&current, context); }

CUresult cuDeviceGetCount(int* count) {
  const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
  return Give(count, visible != nullptr && *visible == 0 ? 0 : std::size(contexts));
}

CUresult cuDeviceGetName(char* name, int length, CUdevice) {
  std::snprintf(name, length, "Host stand-in");
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice) {
  return Give(value, attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR ? 9 : 0);
}

CUresult cuMemAlloc(CUdeviceptr* address, size_t bytes) {
  if (bytes == 0) return CUDA_ERROR_INVALID_VALUE;
  if (current->used_bytes + bytes > kCardBytes) return CUDA_ERROR_OUT_OF_MEMORY;
  current->used_bytes += bytes;
  return Give(address, reinterpret_cast<CUdeviceptr>(Allocate(bytes, current)));
}

CUresult cuMemFree(CUdeviceptr address) {
  char* start = PointerOf(address);
  Require(allocations.contains(start) && allocations[start].context == current, "only an allocation may be freed");
  for (CUstream stream : current->streams) cuStreamSynchronize(stream);
  const size_t bytes = allocations[start].bytes, span = RoundUp(bytes, kPage);
  char* end = start + RoundUp(bytes, kAlignment);
  Require(std::all_of(start + bytes, end, [](char c) { return c == kFresh; }), "nothing may write past an allocation");
  current->used_bytes -= bytes;
  allocations.erase(start);
  munmap(end - span, span + kPage);
  return CUDA_SUCCESS;
}

CUresult cuMemAllocHost(void** address, size_t bytes) { return Give(address, Allocate(bytes, nullptr)); }

CUresult cuMemcpyHtoDAsync(CUdeviceptr target, const void* source, size_t bytes, CUstream stream) {
  return Copy(PointerOf(target), current, source, nullptr, bytes, stream);
}

CUresult cuMemcpyDtoHAsync(void* target, CUdeviceptr source, size_t bytes, CUstream stream) {
  return Copy(target, nullptr, PointerOf(source), current, bytes, stream);
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr target, CUdeviceptr source, size_t bytes, CUstream stream) {
  return Copy(PointerOf(target), current, PointerOf(source), current, bytes, stream);
}

CUresult cuMemsetD8Async(CUdeviceptr target, unsigned char value, size_t bytes, CUstream stream) {
  RequireOnDevice(PointerOf(target), bytes);
  Enqueue(stream, [=] { std::memset(PointerOf(target), value, bytes); });
  return CUDA_SUCCESS;
}

CUresult cuStreamCreate(CUstream* stream, unsigned) {
  return Give(stream, current->streams.emplace_back(new CUstream_st{current, {}}));
}

CUresult cuStreamSynchronize(CUstream stream) {
  Require(!IsCapturing(stream), "a stream that is being captured must not be waited for");
  while (!stream->pending.empty()) stream->Step();
  return CUDA_SUCCESS;
}

CUresult cuEventCreate(CUevent* event, unsigned) { return Give(event, new CUevent_st); }

CUresult cuEventRecord(CUevent event, CUstream stream) {
  Require(!IsCapturing(stream) && event->done, "an event must be idle, and recorded outside a capture");
  *event = {stream, false, false};
  Enqueue(stream, [=] { event->done = true; });
  return CUDA_SUCCESS;
}

CUresult cuEventSynchronize(CUevent event) {
  while (!event->done) event->stream->Step();
  return CUDA_SUCCESS;
}

CUresult cuEventQuery(CUevent event) {
  return event->done || std::exchange(event->asked, true) ? cuEventSynchronize(event) : CUDA_ERROR_NOT_READY;
}

// The stand-in's NVRTC gives a kernel's name, its number of words and its launch bound.
CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  char name[64];
  size_t words;
  unsigned threads;
  if (std::sscanf(static_cast<const char*>(image), "%63s %zu %u", name, &words, &threads) != 3)
    return CUDA_ERROR_INVALID_IMAGE;
  return Give(module, new CUmod_st{{current, FindKernel(name), name, words, threads}});
}

CUresult cuModuleUnload(CUmodule module) { return Give(&module->kernel, nullptr); }

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  return module->name == name && module->kernel != nullptr ? Give(function, module) : CUDA_ERROR_NOT_FOUND;
}

CUresult cuLaunchKernel(CUfunction function, unsigned blocks, unsigned grid_y, unsigned grid_z, unsigned threads,
                        unsigned block_y, unsigned block_z, unsigned shared_bytes, CUstream stream, void** parameters,
                        void** extra) {
  Require(function->context == current, "a kernel must be loaded in the current context");
  Require(grid_y * grid_z * block_y * block_z == 1 && shared_bytes == 0 && extra == nullptr, "a launch must be flat");
  if (blocks == 0 || threads == 0 || threads > std::min(function->threads, 1024u) || function->words > 512)
    return CUDA_ERROR_INVALID_VALUE;
  Enqueue(stream, [=, parameter = std::string(static_cast<const char*>(parameters[0]), 8 * function->words)] {
    Require(function->kernel != nullptr, "a kernel must stay loaded until it has run");
    RunGrid(function->kernel, parameter, blocks, threads);
  });
  return CUDA_SUCCESS;
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode) {
  return IsCapturing(stream) ? CUDA_ERROR_ILLEGAL_STATE : Give(&stream->capture, new CUgraph_st);
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph* graph) {
  return Give(graph, std::exchange(stream->capture, nullptr));
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec* executable, CUgraph graph, unsigned long long) {
  return Give(executable, new CUgraphExec_st{*graph});
}

CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) {
  for (const Work& node : executable->nodes) Enqueue(stream, node);
  return CUDA_SUCCESS;
}

CUresult cuGraphDestroy(CUgraph graph) {
  delete graph;
  return CUDA_SUCCESS;
}

CUresult cuGraphExecDestroy(CUgraphExec executable) {
  delete executable;
  return CUDA_SUCCESS;
}

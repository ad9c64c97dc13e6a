// NVRTC, by way of the host's compiler. STAND_IN_KERNELS holds kernels that were compiled beforehand, many to a
// library, and a script that compiles one more.

#include <dlfcn.h>
#include <nvrtc.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <vector>

#include "stand_in.h"

struct _nvrtcProgram {
  std::string source, image;
};

namespace {

const char* const kGivenFolder = std::getenv("STAND_IN_KERNELS");
const std::string kFolder = kGivenFolder == nullptr ? "" : kGivenFolder;
constexpr char kLog[] = "See the host compiler's output.";

std::vector<void*> OpenBatches() {
  std::vector<void*> batches;
  for (const auto& file : std::filesystem::directory_iterator(kFolder)) {
    const bool is_batch = file.path().filename().string().starts_with("batch") && file.path().extension() == ".so";
    if (is_batch) batches.push_back(dlopen(file.path().c_str(), RTLD_LAZY));
  }
  return batches;
}

template <typename T, typename Value>
nvrtcResult Give(T* target, Value value) {
  *target = value;
  return NVRTC_SUCCESS;
}

}  // namespace

Kernel FindKernel(const std::string& name) {
  static const std::vector<void*> batches = OpenBatches();
  for (void* batch : batches) {
    if (void* found = dlsym(batch, name.c_str())) return reinterpret_cast<Kernel>(found);
  }
  void* alone = dlopen((kFolder + "/" + name + ".so").c_str(), RTLD_LAZY);
  return alone == nullptr ? nullptr : reinterpret_cast<Kernel>(dlsym(alone, name.c_str()));
}

// No real NVRTC has this version, so nothing of the stand-in's can be mistaken for its work in a disk cache.
nvrtcResult nvrtcVersion(int* major, int* minor) { return Give(major, *minor = 0); }
nvrtcResult nvrtcGetNumSupportedArchs(int* count) { return Give(count, 1); }
nvrtcResult nvrtcGetSupportedArchs(int* architectures) { return Give(architectures, 90); }

nvrtcResult nvrtcCreateProgram(nvrtcProgram* program, const char* source, const char*, int, const char* const*,
                               const char* const*) {
  return Give(program, new _nvrtcProgram{source, ""});
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int, const char* const*) {
  char name[64];
  size_t words;
  unsigned threads;
  const char* head = std::strstr(program->source.c_str(), "__launch_bounds__");
  if (std::sscanf(head, "__launch_bounds__(%u) %63[^(](const Arguments<%zu>", &threads, name, &words) != 3)
    return NVRTC_ERROR_COMPILATION;
  program->image = std::string(name) + " " + std::to_string(words) + " " + std::to_string(threads);
  if (FindKernel(name) != nullptr) return NVRTC_SUCCESS;
  const std::string stem = kFolder + "/" + name, draft = stem + "." + std::to_string(getpid());
  std::ofstream(draft) << program->source;
  std::filesystem::rename(draft, stem + ".cu");
  const std::string command = "sh '" + kFolder + "/compile' " + name;
  return std::system(command.c_str()) == 0 ? NVRTC_SUCCESS : NVRTC_ERROR_COMPILATION;
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram, size_t* size) { return Give(size, sizeof kLog); }
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t* size) { return Give(size, program->image.size() + 1); }

nvrtcResult nvrtcGetProgramLog(nvrtcProgram, char* log) {
  std::strcpy(log, kLog);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char* image) {
  std::strcpy(image, program->image.c_str());
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram* program) {
  delete *program;
  return Give(program, nullptr);
}

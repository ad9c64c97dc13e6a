#pragma once

#include <string>

namespace tensorloom {

// What the kernels run on.
struct InstructionSets {
  std::string own;
  // Both are empty in a build without oneDNN.
  std::string onednn;
  std::string onednn_version;
  // Whether oneDNN multiplies bfloat16 with instructions made for that.
  bool bfloat16 = false;
};

// Chooses the best that the CPU has, up to `cap`: "avx2", "baseline", or anything else for no cap. It must be called
// once, before any kernel is made.
InstructionSets ChooseInstructionSets(const std::string& cap);

}  // namespace tensorloom

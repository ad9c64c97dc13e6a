#pragma once

#include <string>

#include "runtime/kernel.h"

namespace tensorloom {

// Throws Unimplemented if no kernel has that name.
KernelFactory FindKernel(const std::string& name);

}  // namespace tensorloom

#pragma once

#include <napi.h>

#include <memory>

#include "loop/elementwise.h"
#include "runtime/plan.h"

namespace tensorloom {

// Copies a `Plan` out of JavaScript.
std::shared_ptr<const Plan> ReadPlan(Napi::Value plan);

// Builds the kernel for an `ElementwiseSignature`.
std::unique_ptr<Elementwise> ReadElementwise(Napi::Value signature);

}  // namespace tensorloom

#pragma once

#include <memory>
#include <vector>

#include "runtime/plan.h"

namespace tensorloom {

// A step that runs nested plans, as the TypeScript type `ControlStep` describes.
struct Control {
  struct Operand {
    bool is_output;
    size_t index;
  };

  struct Body {
    std::shared_ptr<const Plan> plan;
    std::vector<Operand> operands;
  };

  bool is_while;
  std::vector<Body> bodies;
  std::vector<Place> inputs;
  std::vector<Place> outputs;
};

std::unique_ptr<Kernel> CompileControl(const Control& control, Threads threads);

}  // namespace tensorloom

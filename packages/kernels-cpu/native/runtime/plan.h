#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "runtime/kernel.h"

namespace tensorloom {

// A span of a run's memory, as in the TypeScript type of the same name.
struct Place {
  enum class Space { kInput, kOutput, kArena };

  Space space;
  size_t at;
  size_t bytes;
  // From the start of the span to the element that a kernel is pointed at.
  size_t first_byte = 0;

  bool Overlaps(const Place& other) const { return space == other.space && at == other.at; }
};

struct Step {
  std::string label;
  std::vector<Place> inputs;
  std::vector<Place> outputs;
  std::function<std::unique_ptr<Kernel>(Threads)> make_kernel;
};

struct Plan {
  struct Input {
    size_t bytes;
    bool is_mutable;
  };

  std::vector<Input> inputs;
  std::vector<size_t> outputs;
  size_t arena_bytes = 0;
  std::vector<Step> steps;
};

// A plan that was checked, with its kernels made for one number of threads. Two threads may run it at once.
class Executable {
 public:
  // Throws a Failure that names the step.
  Executable(std::shared_ptr<const Plan> plan, Threads threads);

  const std::shared_ptr<const Plan>& plan() const { return plan_; }
  Threads threads() const { return threads_; }
  // The arena and the kernels' scratch.
  size_t workspace_bytes() const { return scratch_offset_ + scratch_bytes_; }

  // `buffers` holds the inputs and then the outputs, and `forms` those of each input or null. Throws a Failure, also
  // between two steps once it is cancelled. `durations` receives the milliseconds of as many steps as it has room for.
  void Run(std::byte* const* buffers, PackedForms* const* forms, std::byte* workspace, Cancellation* cancellation,
           std::span<double> durations = {}) const;

 private:
  std::shared_ptr<const Plan> plan_;
  Threads threads_;
  std::vector<std::unique_ptr<Kernel>> kernels_;
  size_t scratch_offset_;
  size_t scratch_bytes_ = 0;
  size_t max_operands_ = 0;
};

}  // namespace tensorloom

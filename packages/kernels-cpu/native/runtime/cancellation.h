#pragma once

namespace tensorloom {

// Asked between the steps of a run, on the thread that drives it.
class Cancellation {
 public:
  virtual bool Requested() = 0;

 protected:
  ~Cancellation() = default;
};

}  // namespace tensorloom

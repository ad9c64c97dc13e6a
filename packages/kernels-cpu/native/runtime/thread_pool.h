#pragma once

#include <algorithm>
#include <cstdint>

namespace tensorloom {

// The threads that one run may use. Work is split by `count()` alone, so results repeat whichever threads turn up.
class Threads {
 public:
  explicit Threads(int count) : count_(count) {}

  int count() const { return count_; }

  // Calls body(task) for each task in [0, tasks) and waits. Tasks must not wait for each other: they run one after
  // another when the pool is busy or the call is nested. An exception from a task is rethrown here.
  template <typename Body>
  void Run(int tasks, const Body& body) const {
    if (tasks == 1) return body(0);
    Dispatch(tasks, [](const void* state, int task) { (*static_cast<const Body*>(state))(task); }, &body);
  }

  // How many parts `Split` makes of `size` items, when a part is worth a thread from `grain` items up.
  int Parts(int64_t size, int64_t grain) const {
    return static_cast<int>(std::clamp<int64_t>(size / std::max<int64_t>(grain, 1), 1, count_));
  }

  // Calls body(begin, end, part) on even, contiguous parts of [0, size). `part` is below count(), to index scratch by.
  template <typename Body>
  void Split(int64_t size, int64_t grain, const Body& body) const {
    const int parts = Parts(size, grain);
    Run(parts, [&](int part) { body(size * part / parts, size * (part + 1) / parts, part); });
  }

  // Whether the calling thread is inside a task.
  static bool InTask();

 private:
  void Dispatch(int tasks, void (*call)(const void* state, int task), const void* state) const;

  int count_;
};

}  // namespace tensorloom

#include "runtime/thread_pool.h"

#include <atomic>
#include <chrono>
#include <exception>
#include <string>
#include <system_error>
#include <thread>
#include <utility>

#include "runtime/denormals.h"
#include "runtime/status.h"
#include "runtime/thread_count.h"

namespace tensorloom {
namespace {

using Clock = std::chrono::steady_clock;
using Call = void (*)(const void* state, int task);

// A waiter keeps its core for the gap between two steps, then offers it to others, and a worker finally sleeps.
constexpr auto kSpinTime = std::chrono::microseconds(30);
constexpr auto kAwakeTime = std::chrono::microseconds(400);

thread_local bool in_task = false;
std::atomic<int> thread_count = 0;

void Pause() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

// Returns whether `ready` came true within `patience`.
template <typename Ready>
bool SpinUntil(const Ready& ready, Clock::duration patience) {
  if (ready()) return true;
  const auto start = Clock::now();
  while (true) {
    for (int i = 0; i < 32; ++i) {
      if (ready()) return true;
      Pause();
    }
    const auto waited = Clock::now() - start;
    if (waited > patience) return false;
    if (waited > kSpinTime) std::this_thread::yield();
  }
}

class TaskScope {
 public:
  TaskScope() : outer_(std::exchange(in_task, true)) {}
  ~TaskScope() { in_task = outer_; }

 private:
  const bool outer_;
};

// Thread i of n is dealt tasks i, i + n, and so on, so that it meets the same data in every step. The caller is thread
// 0. A thread that has finished its own share takes what others have not begun.
class Pool {
 public:
  // Returns false, having run nothing, if another caller has the pool.
  bool TryRun(int tasks, int threads, Call call, const void* state) {
    if (busy_.exchange(true, std::memory_order_acquire)) return false;
    threads = Hire(threads);
    unfinished_.store(tasks, std::memory_order_relaxed);
    for (int thread = 0; thread < threads; ++thread) {
      Share& share = shares_[thread];
      const int count = (tasks - thread + threads - 1) / threads;
      share.job = {call, state, threads, thread + count * threads};
      share.unclaimed.store(thread == 0 ? count - 1 : count);
      if (share.asleep.load() && share.asleep.exchange(0)) share.asleep.notify_one();
    }
    Perform(shares_[0].job, 0);
    Work(0);
    SpinUntil([&] { return unfinished_.load(std::memory_order_acquire) == 0; }, Clock::duration::max());

    const std::exception_ptr error = std::exchange(error_, nullptr);
    busy_.store(false, std::memory_order_release);
    if (error) std::rethrow_exception(error);
    return true;
  }

 private:
  struct Job {
    Call call;
    const void* state;
    int threads;
    // One stride past the share's last task.
    int end;
  };

  struct alignas(128) Share {
    std::atomic<int> unclaimed = 0;
    std::atomic<int> asleep = 0;
    // Only a thread that has claimed a task may read it: the caller cannot move on before that task ends.
    Job job = {};
  };

  // Returns how many threads there are to use, which is fewer than `wanted` if the system refuses more.
  int Hire(int wanted) {
    try {
      for (; hired_ < wanted; ++hired_) std::thread(&Pool::Serve, this, hired_).detach();
    } catch (const std::system_error&) {
      return hired_;
    }
    return wanted;
  }

  void Serve(int thread) {
    const FlushDenormals flush;
    const TaskScope scope;
    Share& share = shares_[thread];
    const auto has_work = [&] { return share.unclaimed.load() > 0; };
    while (true) {
      if (SpinUntil(has_work, kAwakeTime)) {
        Work(thread);
        continue;
      }
      share.asleep.store(1);
      if (!has_work()) share.asleep.wait(1);
      share.asleep.store(0);
    }
  }

  void Work(int thread) {
    int threads = thread == 0 ? shares_[0].job.threads : 0;
    Drain(shares_[thread], threads);
    for (int other = 1; other < threads; ++other) Drain(shares_[(thread + other) % threads], threads);
  }

  // Runs the unclaimed tasks of a share, and learns from them how many threads the job has.
  void Drain(Share& share, int& threads) {
    int left = share.unclaimed.load(std::memory_order_relaxed);
    while (left > 0) {
      if (!share.unclaimed.compare_exchange_weak(left, left - 1, std::memory_order_acquire)) continue;
      const Job job = share.job;
      threads = job.threads;
      Perform(job, job.end - left * job.threads);
      left = share.unclaimed.load(std::memory_order_relaxed);
    }
  }

  void Perform(const Job& job, int task) {
    try {
      job.call(job.state, task);
    } catch (...) {
      KeepError(task);
    }
    unfinished_.fetch_sub(1, std::memory_order_release);
  }

  // The lowest task's error wins, so that a run fails the same way every time.
  void KeepError(int task) {
    while (error_lock_.exchange(true, std::memory_order_acquire)) Pause();
    if (!error_ || task < failed_task_) {
      error_ = std::current_exception();
      failed_task_ = task;
    }
    error_lock_.store(false, std::memory_order_release);
  }

  Share shares_[kMaxThreads];
  alignas(128) std::atomic<int> unfinished_ = 0;
  alignas(128) std::atomic<bool> busy_ = false;
  int hired_ = 1;
  std::atomic<bool> error_lock_ = false;
  std::exception_ptr error_;
  int failed_task_ = 0;
};

// Never destroyed: its workers sleep through the exit of the process.
Pool& SharedPool() {
  static Pool* const pool = new Pool;
  return *pool;
}

}  // namespace

int ThreadCount() { return thread_count.load(std::memory_order_relaxed); }

void SetThreadCount(int count) {
  if (count < 1 || count > kMaxThreads) {
    throw InvalidArgument("the number of threads must be from 1 to " + std::to_string(kMaxThreads) + ", got " +
                          std::to_string(count) + ".");
  }
  thread_count.store(count, std::memory_order_relaxed);
}

bool Threads::InTask() { return in_task; }

void Threads::Dispatch(int tasks, Call call, const void* state) const {
  const bool nested = in_task;
  const TaskScope scope;
  const int threads = std::min({tasks, count_, kMaxThreads});
  if (threads > 1 && !nested && SharedPool().TryRun(tasks, threads, call, state)) return;
  for (int task = 0; task < tasks; ++task) call(state, task);
}

}  // namespace tensorloom

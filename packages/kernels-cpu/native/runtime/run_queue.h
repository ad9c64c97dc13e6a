#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace tensorloom {

// A job's place in its queue, from 1 up. Ticket 0 has always finished.
using Ticket = uint64_t;

// Runs jobs in order on a thread of its own, which starts with the first job.
class RunQueue {
 public:
  // `on_finished` is called on the queue's thread after each job.
  explicit RunQueue(std::function<void()> on_finished) : on_finished_(std::move(on_finished)) {}
  // Waits for the jobs that are queued.
  ~RunQueue();

  // The job must not throw.
  Ticket Push(std::function<void()> job);

  bool HasFinished(Ticket ticket) const { return ticket <= finished_.load(std::memory_order_acquire); }
  void Wait(Ticket ticket);

 private:
  void Serve();

  const std::function<void()> on_finished_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> jobs_;
  Ticket issued_ = 0;
  std::atomic<Ticket> finished_ = 0;
  bool closing_ = false;
  std::thread thread_;
};

}  // namespace tensorloom

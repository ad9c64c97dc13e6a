#include "runtime/run_queue.h"

namespace tensorloom {

RunQueue::~RunQueue() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  changed_.notify_all();
  if (thread_.joinable()) thread_.join();
}

Ticket RunQueue::Push(std::function<void()> job) {
  if (!thread_.joinable()) thread_ = std::thread(&RunQueue::Serve, this);
  {
    const std::lock_guard lock(mutex_);
    jobs_.push_back(std::move(job));
  }
  changed_.notify_all();
  return ++issued_;
}

void RunQueue::Wait(Ticket ticket) {
  if (HasFinished(ticket)) return;
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return HasFinished(ticket); });
}

void RunQueue::Serve() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return closing_ || !jobs_.empty(); });
    if (jobs_.empty()) return;
    const std::function<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    job();
    lock.lock();
    finished_.fetch_add(1, std::memory_order_release);
    lock.unlock();
    changed_.notify_all();
    on_finished_();
    lock.lock();
  }
}

}  // namespace tensorloom

#pragma once

#include <napi.h>

#include <atomic>
#include <optional>

#include "addon/device.h"
#include "runtime/failure.h"

namespace tensorloom {

// Ties a device to the JavaScript thread that opened it: its callbacks, its event loop and its end.
class Host {
 public:
  // `options` is a `DeviceOptions`. The host lives until its environment is torn down.
  static Host& Open(Napi::Object options);

  Device& device() { return *device_; }
  Napi::Value ToError(const Failure& failure) const;
  // Keeps the event loop alive until every started run has been reported.
  void AwaitRuns();

 private:
  explicit Host(Napi::Object options);

  void RequestReport();
  void Report(Napi::Function on_progress);

  const Napi::Env env_;
  const Napi::FunctionReference create_error_;
  const Napi::FunctionReference collect_garbage_;
  napi_threadsafe_function reporter_ = nullptr;
  std::atomic<bool> report_requested_ = false;
  // Last, so that its thread has ended before the rest goes.
  std::optional<Device> device_;
};

}  // namespace tensorloom

#include "addon/host.h"

#include "runtime/bounds.h"

namespace tensorloom {

Host& Host::Open(Napi::Object options) {
  Host* host = new Host(options);
  // Hooks run in reverse order, so this one runs while the reporter can still be called.
  napi_add_env_cleanup_hook(options.Env(), [](void* data) { delete static_cast<Host*>(data); }, host);
  return *host;
}

Host::Host(Napi::Object options)
    : env_(options.Env()),
      create_error_(Napi::Persistent(options.Get("createError").As<Napi::Function>())),
      collect_garbage_(Napi::Persistent(options.Get("collectGarbage").As<Napi::Function>())) {
  const size_t memory_limit = ToInteger(options.Get("memoryLimit").As<Napi::Number>());
  const auto report = [](napi_env env, napi_value on_progress, void* host, void*) {
    if (env != nullptr) static_cast<Host*>(host)->Report(Napi::Function(env, on_progress));
  };
  if (napi_create_threadsafe_function(env_, options.Get("onProgress"), nullptr, Napi::String::New(env_, "tensorloom"),
                                      0, 1, nullptr, nullptr, this, report, &reporter_) != napi_ok) {
    throw Napi::Error::New(env_);
  }
  napi_unref_threadsafe_function(env_, reporter_);
  const auto collect_garbage = [this](bool full) {
    // A thread that is being terminated runs no JavaScript. Its memory is about to be freed anyway.
    const napi_value argument = Napi::Boolean::New(env_, full);
    napi_call_function(env_, env_.Undefined(), collect_garbage_.Value(), 1, &argument, nullptr);
  };
  device_.emplace(env_, Device::Options{memory_limit, collect_garbage, [this] { RequestReport(); }});
}

// Returns an empty value on a thread that is being terminated.
Napi::Value Host::ToError(const Failure& failure) const {
  const napi_value arguments[] = {Napi::String::New(env_, failure.code), Napi::String::New(env_, failure.reason),
                                  failure.op.empty() ? env_.Undefined() : Napi::String::New(env_, failure.op)};
  napi_value error = nullptr;
  napi_call_function(env_, env_.Undefined(), create_error_.Value(), 3, arguments, &error);
  return {env_, error};
}

void Host::AwaitRuns() { napi_ref_threadsafe_function(env_, reporter_); }

void Host::RequestReport() {
  if (!report_requested_.exchange(true)) napi_call_threadsafe_function(reporter_, nullptr, napi_tsfn_nonblocking);
}

void Host::Report(Napi::Function on_progress) {
  report_requested_.exchange(false);
  const Device::Progress progress = device_->TakeProgress();
  if (device_->idle()) napi_unref_threadsafe_function(env_, reporter_);
  const auto notify = [&](Ticket ticket, napi_value error) {
    const napi_value arguments[] = {Napi::Number::New(env_, static_cast<double>(ticket)), error};
    if (error != nullptr) napi_call_function(env_, env_.Undefined(), on_progress, 2, arguments, nullptr);
  };
  for (const auto& [ticket, failure] : progress.failures) notify(ticket, ToError(failure));
  notify(progress.finished, env_.Undefined());
}

}  // namespace tensorloom

// The addon's one export, `open`, and the methods of the device that it returns. `src/addon.ts` has their types.

#include <napi.h>

#include <mutex>
#include <span>
#include <string>

#include "addon/host.h"
#include "addon/instruction_set.h"
#include "addon/plan_reader.h"
#include "runtime/thread_count.h"

namespace tensorloom {
namespace {

// What JavaScript holds of a compiled plan. It is empty once disposed.
using PlanHandle = std::shared_ptr<const Executable>;

// One call from JavaScript. It reads arguments through the C API, which costs least.
class Call {
 public:
  Call(napi_env env, napi_callback_info info) : env_(env) {
    size_t count = std::size(arguments_);
    void* host = nullptr;
    napi_get_cb_info(env, info, &count, arguments_, nullptr, &host);
    host_ = static_cast<Host*>(host);
  }

  Napi::Env env() const { return env_; }
  Host& host() const { return *host_; }
  Device& device() const { return host_->device(); }
  Napi::Value operator[](int index) const { return {env_, arguments_[index]}; }

  int32_t Int32(int index) const {
    int32_t value;
    Check(napi_get_value_int32(env_, arguments_[index], &value));
    return value;
  }

  int64_t Int64(int index) const {
    int64_t value;
    Check(napi_get_value_int64(env_, arguments_[index], &value));
    return value;
  }

  template <typename T>
  T& External(int index) const {
    void* value;
    Check(napi_get_value_external(env_, arguments_[index], &value));
    return *static_cast<T*>(value);
  }

  template <typename T>
  std::span<T> Elements(int index, napi_typedarray_type expected) const {
    napi_typedarray_type type;
    size_t length;
    void* data;
    Check(napi_get_typedarray_info(env_, arguments_[index], &type, &length, &data, nullptr, nullptr));
    if (type != expected) Check(napi_invalid_arg);
    return {static_cast<T*>(data), length};
  }

  std::span<std::byte> Bytes(int index) const { return Elements<std::byte>(index, napi_uint8_array); }

  napi_value Handle(int32_t handle) const {
    napi_value value = nullptr;
    napi_create_int32(env_, handle, &value);
    return value;
  }

  napi_value Number(size_t number) const { return Napi::Number::New(env_, static_cast<double>(number)); }

 private:
  static void Check(napi_status status) {
    if (status != napi_ok) throw Internal("the native addon was called with an argument of the wrong type.");
  }

  const napi_env env_;
  Host* host_;
  napi_value arguments_[6];
};

template <typename T>
napi_value Wrap(Napi::Env env, std::unique_ptr<T> value) {
  return Napi::External<T>::New(env, value.release(), [](Napi::Env, T* owned) { delete owned; });
}

napi_value Upload(const Call& call) { return call.Handle(call.device().Upload(call.Bytes(0), call[1])); }

napi_value Borrow(const Call& call) {
  return call.Handle(call.device().Borrow(call.Bytes(0), call[0], call[1], call.Int32(2)));
}

napi_value Download(const Call& call) {
  call.device().Download(call.Int32(0), call.Bytes(1));
  return nullptr;
}

napi_value Copy(const Call& call) { return call.Handle(call.device().Copy(call.Int32(0), call[1])); }

napi_value Release(const Call& call) {
  call.device().Release(call.Int32(0));
  return nullptr;
}

napi_value PendingWrite(const Call& call) { return call.Number(call.device().PendingWrite(call.Int32(0))); }

napi_value Collect(const Call& call) {
  call.device().Collect();
  return nullptr;
}

napi_value Counters(const Call& call) {
  Device& device = call.device();
  device.Reap();
  if (call[0].ToBoolean()) device.pool().ResetPeak();
  const BlockPool::Counters pool = device.pool().counters();
  const BufferTable::Counters& table = device.table().counters();
  auto counters = Napi::Object::New(call.env());
  counters["liveBuffers"] = call.Number(table.buffers);
  counters["liveBytes"] = call.Number(pool.live_bytes);
  counters["pooledBytes"] = call.Number(pool.pooled_bytes);
  counters["peakBytes"] = call.Number(pool.peak_bytes);
  counters["minorCollections"] = call.Number(table.minor_collections);
  counters["fullCollections"] = call.Number(table.full_collections);
  return counters;
}

napi_value UseThreads(const Call& call) {
  if (!call[0].IsUndefined()) SetThreadCount(call.Int32(0));
  return call.Number(ThreadCount());
}

napi_value CompileElementwise(const Call& call) { return Wrap(call.env(), ReadElementwise(call[0])); }

napi_value Apply(const Call& call) {
  const auto& kernel = call.External<Elementwise>(0);
  try {
    int32_t operands[Elementwise::kMaxOperands];
    for (int i = 0; i < kernel.arity(); ++i) operands[i] = call.Int32(3 + i);
    return call.Handle(call.device().Apply(kernel, call.Int64(1), operands, call[2]));
  } catch (...) {
    throw CurrentFailure(kernel.label());
  }
}

napi_value Compile(const Call& call) {
  auto executable = std::make_shared<const Executable>(ReadPlan(call[0]), Threads(ThreadCount()));
  return Wrap(call.env(), std::make_unique<PlanHandle>(std::move(executable)));
}

napi_value Dispose(const Call& call) {
  call.External<PlanHandle>(0).reset();
  return nullptr;
}

const PlanHandle& PlanToRun(const Call& call) {
  PlanHandle& plan = call.External<PlanHandle>(0);
  if (!plan) throw Status("FailedPrecondition", "a plan must be alive to run, got one that was disposed.");
  const Threads threads(ThreadCount());
  if (plan->threads().count() != threads.count()) plan = std::make_shared<const Executable>(plan->plan(), threads);
  return plan;
}

std::vector<napi_value> OutputOwners(const Call& call, const PlanHandle& plan) {
  std::vector<napi_value> owners(plan->plan()->outputs.size());
  for (uint32_t i = 0; i < owners.size(); ++i) owners[i] = call[2].As<Napi::Object>().Get(i);
  return owners;
}

napi_value Run(const Call& call) {
  const PlanHandle& plan = PlanToRun(call);
  const auto durations = call[3].IsUndefined() ? std::span<double>() : call.Elements<double>(3, napi_float64_array);
  call.device().Run(plan, {call.Elements<int32_t>(1, napi_int32_array), OutputOwners(call, plan)}, durations);
  return nullptr;
}

napi_value Start(const Call& call) {
  const PlanHandle& plan = PlanToRun(call);
  const Ticket ticket =
      call.device().Start(plan, {call.Elements<int32_t>(1, napi_int32_array), OutputOwners(call, plan)}, call.Int32(3));
  call.host().AwaitRuns();
  return call.Number(ticket);
}

napi_value Cancel(const Call& call) {
  call.device().Cancel();
  return nullptr;
}

template <napi_value (*kBody)(const Call&)>
napi_value Guarded(napi_env env, napi_callback_info info) {
  const Call call(env, info);
  try {
    return kBody(call);
  } catch (const Napi::Error& error) {
    napi_throw(env, error.Value());
  } catch (...) {
    napi_throw(env, call.host().ToError(CurrentFailure()));
  }
  return nullptr;
}

template <napi_value (*kBody)(const Call&)>
napi_property_descriptor Method(const char* name, Host& host) {
  return {name, nullptr, Guarded<kBody>, nullptr, nullptr, nullptr, napi_default, &host};
}

Napi::Value Open(const Napi::CallbackInfo& info) {
  const auto options = info[0].As<Napi::Object>();
  const int threads = std::clamp(options.Get("threads").As<Napi::Number>().Int32Value(), 1, kMaxThreads);
  const std::string cap = options.Get("maxInstructionSet").ToString();
  static InstructionSets instruction_sets;
  static std::once_flag once;
  std::call_once(once, [&] {
    instruction_sets = ChooseInstructionSets(cap);
    SetThreadCount(threads);
  });

  Host& host = Host::Open(options);
  const napi_property_descriptor methods[] = {
      Method<Upload>("upload", host),      Method<Borrow>("borrow", host),
      Method<Download>("download", host),  Method<Copy>("copy", host),
      Method<Release>("release", host),    Method<PendingWrite>("pendingWrite", host),
      Method<Collect>("collect", host),    Method<Counters>("counters", host),
      Method<UseThreads>("threads", host), Method<CompileElementwise>("compileElementwise", host),
      Method<Apply>("apply", host),        Method<Compile>("compile", host),
      Method<Dispose>("dispose", host),    Method<Run>("run", host),
      Method<Start>("start", host),        Method<Cancel>("cancel", host),
  };
  auto device = Napi::Object::New(info.Env());
  napi_define_properties(info.Env(), device, std::size(methods), methods);
  device["simd"] = instruction_sets.own;
  device["hasBfloat16"] = instruction_sets.bfloat16;
  device["oneDnnSimd"] = instruction_sets.onednn;
  device["oneDnnVersion"] = instruction_sets.onednn_version;
  return device;
}

Napi::Object Initialize(Napi::Env env, Napi::Object exports) {
  exports["open"] = Napi::Function::New(env, Open);
  return exports;
}

}  // namespace
}  // namespace tensorloom

using tensorloom::Initialize;
NODE_API_MODULE(tensorloom, Initialize)

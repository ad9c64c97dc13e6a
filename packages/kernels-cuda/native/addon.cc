// Opens shared libraries, calls their functions, and watches which objects are collected. It knows nothing of CUDA.

#include <dlfcn.h>
#include <napi.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <forward_list>
#include <string>
#include <system_error>
#include <thread>
#include <unordered_map>
#include <utility>
#include <vector>

namespace {

// On x86-64 and arm64 Linux, an integer or pointer argument takes one 64-bit register or stack slot, and the caller
// clears the stack. So one signature serves every function that takes no float or struct by value.
constexpr size_t kMaxArguments = 24;
using Word = uint64_t;

class Call {
 public:
  // `values` holds the function's address, and then its arguments.
  template <typename Values>
  Call(Napi::Env env, const Values& values, size_t count) {
    if (count == 0 || count > kMaxArguments + 1) throw Napi::RangeError::New(env, "A call has too many arguments.");
    function_ = ToWord(values[uint32_t{0}]);
    for (uint32_t i = 1; i < count; ++i) words_[i - 1] = ToWord(values[i]);
  }

  int32_t Run() const { return Run(std::make_index_sequence<kMaxArguments>()); }

 private:
  template <size_t... kIndex>
  int32_t Run(std::index_sequence<kIndex...>) const {
    return reinterpret_cast<int32_t (*)(decltype(Word{kIndex})...)>(function_)(words_[kIndex]...);
  }

  Word ToWord(const Napi::Value& value) {
    if (value.IsNumber()) return value.As<Napi::Number>().Int64Value();
    if (value.IsString()) return reinterpret_cast<Word>(texts_.emplace_front(value.As<Napi::String>()).c_str());
    return AddressOf(value);
  }

 public:
  static Word AddressOf(const Napi::Value& array) {
    void* data = nullptr;
    if (napi_get_typedarray_info(array.Env(), array, nullptr, nullptr, &data, nullptr, nullptr) != napi_ok) {
      throw Napi::TypeError::New(array.Env(), "An argument must be a number, a string or a typed array.");
    }
    return reinterpret_cast<Word>(data);
  }

 private:
  Word function_ = 0;
  std::array<Word, kMaxArguments> words_{};
  std::forward_list<std::string> texts_;
};

void* PointerOf(const Napi::Value& address) { return reinterpret_cast<void*>(address.As<Napi::Number>().Int64Value()); }

class Addon : public Napi::Addon<Addon> {
 public:
  Addon(Napi::Env, Napi::Object exports) {
    DefineAddon(exports, {
                             InstanceMethod<&Addon::Open>("open"),
                             InstanceMethod<&Addon::Find>("find"),
                             InstanceMethod<&Addon::CallOne>("call"),
                             InstanceMethod<&Addon::CallTogether>("callTogether"),
                             InstanceMethod<&Addon::AddressOf>("addressOf"),
                             InstanceMethod<&Addon::TextAt>("textAt"),
                             InstanceMethod<&Addon::Read>("read"),
                             InstanceMethod<&Addon::Write>("write"),
                             InstanceMethod<&Addon::Watch>("watch"),
                             InstanceMethod<&Addon::Forget>("forget"),
                             InstanceMethod<&Addon::Sweep>("sweep"),
                         });
  }

 private:
  Napi::Value Open(const Napi::CallbackInfo& info) {
    void* library = dlopen(info[0].As<Napi::String>().Utf8Value().c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) throw Napi::Error::New(info.Env(), dlerror());
    return Napi::Number::New(info.Env(), reinterpret_cast<Word>(library));
  }

  Napi::Value Find(const Napi::CallbackInfo& info) {
    void* symbol = dlsym(PointerOf(info[0]), info[1].As<Napi::String>().Utf8Value().c_str());
    return Napi::Number::New(info.Env(), reinterpret_cast<Word>(symbol));
  }

  Napi::Value CallOne(const Napi::CallbackInfo& info) {
    return Napi::Number::New(info.Env(), Call(info.Env(), info, info.Length()).Run());
  }

  Napi::Value CallTogether(const Napi::CallbackInfo& info) {
    const auto lists = info[0].As<Napi::Array>();
    std::vector<Call> calls;
    calls.reserve(lists.Length());
    for (uint32_t i = 0; i < lists.Length(); ++i) {
      const auto values = lists.Get(i).As<Napi::Array>();
      calls.emplace_back(info.Env(), values, values.Length());
    }
    auto results = Napi::Int32Array::New(info.Env(), calls.size());
    std::atomic<size_t> next = 0;
    const auto work = [&, statuses = results.Data()] {
      for (size_t i = next++; i < calls.size(); i = next++) statuses[i] = calls[i].Run();
    };
    const size_t threads = std::min<size_t>(info[1].As<Napi::Number>().Uint32Value(), calls.size());
    std::vector<std::thread> helpers;
    try {
      while (helpers.size() + 1 < threads) helpers.emplace_back(work);
    } catch (const std::system_error&) {
      // The threads that did start share the work.
    }
    work();
    for (std::thread& helper : helpers) helper.join();
    return results;
  }

  Napi::Value AddressOf(const Napi::CallbackInfo& info) {
    return Napi::Number::New(info.Env(), Call::AddressOf(info[0]));
  }

  Napi::Value TextAt(const Napi::CallbackInfo& info) {
    return Napi::String::New(info.Env(), static_cast<const char*>(PointerOf(info[0])));
  }

  void Read(const Napi::CallbackInfo& info) {
    auto target = info[1].As<Napi::Uint8Array>();
    std::memcpy(target.Data(), PointerOf(info[0]), target.ByteLength());
  }

  void Write(const Napi::CallbackInfo& info) {
    const auto source = info[1].As<Napi::Uint8Array>();
    std::memcpy(PointerOf(info[0]), source.Data(), source.ByteLength());
  }

  void Watch(const Napi::CallbackInfo& info) {
    owners_[info[0].As<Napi::Number>().Int64Value()] = Napi::Weak(info[1].As<Napi::Object>());
  }

  void Forget(const Napi::CallbackInfo& info) { owners_.erase(info[0].As<Napi::Number>().Int64Value()); }

  Napi::Value Sweep(const Napi::CallbackInfo& info) {
    auto keys = Napi::Array::New(info.Env());
    uint32_t count = 0;
    std::erase_if(owners_, [&](const auto& owner) {
      const Napi::HandleScope scope(info.Env());
      if (!owner.second.Value().IsEmpty()) return false;
      keys.Set(count++, Napi::Number::New(info.Env(), owner.first));
      return true;
    });
    return keys;
  }

  std::unordered_map<int64_t, Napi::ObjectReference> owners_;
};

}  // namespace

NODE_API_ADDON(Addon)

// Runs MPI's collectives on one thread of their own, in the order they were asked for. The library is opened at run
// time. Nothing here knows of tensors.
#include <dlfcn.h>
#include <napi.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

namespace {

// Open MPI's handles are pointers and MPICH's are ints. On every platform that we build for, one word passes either.
using Handle = std::uintptr_t;

struct Constant {
  const char* open_mpi;
  Handle mpich;
};

const std::map<std::string, Constant> kConstants = {
    {"MPI_COMM_WORLD", {"ompi_mpi_comm_world", 0x44000000}},
    {"MPI_ERRORS_RETURN", {"ompi_mpi_errors_return", 0x54000001}},
    {"MPI_BYTE", {"ompi_mpi_byte", 0x4c00010d}},
    {"MPI_FLOAT", {"ompi_mpi_float", 0x4c00040a}},
    {"MPI_DOUBLE", {"ompi_mpi_double", 0x4c00080b}},
    {"MPI_INT32_T", {"ompi_mpi_int32_t", 0x4c000439}},
    {"MPI_INT64_T", {"ompi_mpi_int64_t", 0x4c00083a}},
    {"MPI_MAX", {"ompi_mpi_op_max", 0x58000001}},
    {"MPI_MIN", {"ompi_mpi_op_min", 0x58000002}},
    {"MPI_SUM", {"ompi_mpi_op_sum", 0x58000003}},
};

constexpr int kThreadFunneled = 1;
constexpr size_t kMaxErrorBytes = 1024;
constexpr size_t kPurposeBytes = 240;
// MPI counts in ints.
constexpr size_t kMaxCount = size_t{1} << 28;

class Mpi {
 public:
  explicit Mpi(const std::string& path) : library_(dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL)) {
    if (library_ == nullptr) throw std::runtime_error(dlerror());
    is_open_mpi_ = dlsym(library_, "ompi_mpi_comm_world") != nullptr;
    // Another family's handles would be read as garbage.
    if (!is_open_mpi_) Symbol("MPIR_Dup_fn");
    world_ = Named("MPI_COMM_WORLD");
  }

  void Start() {
    int provided = 0;
    Call("MPI_Init_thread", static_cast<int*>(nullptr), static_cast<char***>(nullptr), kThreadFunneled, &provided);
    Call("MPI_Comm_set_errhandler", world_, Named("MPI_ERRORS_RETURN"));
    Call("MPI_Comm_rank", world_, &rank);
    Call("MPI_Comm_size", world_, &size);
  }

  void Stop() const { Call("MPI_Finalize"); }

  // What each rank is about to do, or nothing if that is the same. MPI leaves a mismatch undefined, and often hangs.
  std::vector<std::string> Disagreement(const std::string& purpose) const {
    uint64_t hash = 0xcbf29ce484222325;
    for (unsigned char byte : purpose) hash = (hash ^ byte) * 0x100000001b3;
    uint64_t extremes[] = {hash, ~hash};
    AllReduce(reinterpret_cast<uint8_t*>(extremes), 2, sizeof hash, "MPI_INT64_T", "MPI_MAX");
    if (extremes[0] == ~extremes[1]) return {};

    std::string own = purpose.substr(0, kPurposeBytes - 1), all(kPurposeBytes * size, '\0');
    own.resize(kPurposeBytes);
    const Handle byte = Named("MPI_BYTE");
    Call("MPI_Allgather", own.data(), int{kPurposeBytes}, byte, all.data(), int{kPurposeBytes}, byte, world_);
    std::vector<std::string> purposes;
    for (int each = 0; each < size; each++) purposes.emplace_back(&all[each * kPurposeBytes]);
    return purposes;
  }

  void AllReduce(uint8_t* data, size_t count, size_t width, const std::string& type, const std::string& op) const {
    const auto in_place = static_cast<Handle>(is_open_mpi_ ? 1 : -1);
    for (size_t done = 0; done < count; done += kMaxCount) {
      const int part = std::min(kMaxCount, count - done);
      Call("MPI_Allreduce", in_place, data + done * width, part, Named(type), Named(op), world_);
    }
  }

  void Broadcast(uint8_t* data, size_t bytes) const {
    for (size_t done = 0; done < bytes; done += kMaxCount) {
      const int part = std::min(kMaxCount, bytes - done);
      Call("MPI_Bcast", data + done, part, Named("MPI_BYTE"), 0, world_);
    }
  }

  Handle Named(const std::string& name) const {
    const Constant& constant = kConstants.at(name);
    return is_open_mpi_ ? reinterpret_cast<Handle>(Symbol(constant.open_mpi)) : constant.mpich;
  }

  int rank = 0;
  int size = 0;

 private:
  void* Symbol(const char* name) const {
    void* address = dlsym(library_, name);
    if (address == nullptr) throw std::runtime_error(std::string("the library has no ") + name);
    return address;
  }

  template <typename... Args>
  void Call(const char* name, Args... args) const {
    const int code = reinterpret_cast<int (*)(Args...)>(Symbol(name))(args...);
    if (code == 0) return;
    char text[kMaxErrorBytes] = {};
    int length = 0;
    reinterpret_cast<int (*)(int, char*, int*)>(Symbol("MPI_Error_string"))(code, text, &length);
    throw std::runtime_error(std::string(name) + ": " + text);
  }

  void* library_;
  bool is_open_mpi_;
  Handle world_;
};

struct Job {
  std::function<void(Job&)> work;
  // The job works on bytes of its own, since one that has timed out may still write them after JavaScript has gone.
  std::vector<uint8_t> bytes;
  std::vector<std::string> disagreement;
  std::string failure;
  bool done = false;
};

class Queue {
 public:
  Queue() { std::thread(&Queue::Serve, this).detach(); }

  uint32_t Add(std::shared_ptr<Job> job) {
    std::lock_guard lock(mutex_);
    waiting_.push_back(job);
    unclaimed_[++last_ticket_] = std::move(job);
    changed_.notify_all();
    return last_ticket_;
  }

  // Null if the time ran out. With no time given, it waits for ever.
  std::shared_ptr<Job> Claim(uint32_t ticket, double seconds) {
    std::unique_lock lock(mutex_);
    const std::shared_ptr<Job> job = unclaimed_.at(ticket);
    unclaimed_.erase(ticket);
    const auto done = [&] { return job->done; };
    if (seconds > 0) return changed_.wait_for(lock, std::chrono::duration<double>(seconds), done) ? job : nullptr;
    Wait(lock, done);
    return job;
  }

 private:
  // The plain `wait` would need a newer libstdc++ than some systems have.
  void Wait(std::unique_lock<std::mutex>& lock, const std::function<bool()>& ready) {
    while (!changed_.wait_for(lock, std::chrono::hours(1), ready)) continue;
  }

  void Serve() {
    std::unique_lock lock(mutex_);
    for (;;) {
      Wait(lock, [&] { return !waiting_.empty(); });
      const std::shared_ptr<Job> job = std::move(waiting_.front());
      waiting_.pop_front();
      lock.unlock();
      try {
        job->work(*job);
      } catch (const std::exception& error) {
        job->failure = error.what();
      }
      lock.lock();
      job->done = true;
      changed_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::shared_ptr<Job>> waiting_;
  std::map<uint32_t, std::shared_ptr<Job>> unclaimed_;
  uint32_t last_ticket_ = 0;
};

// Never freed: at exit, the thread may still be inside MPI.
struct Session {
  Mpi mpi;
  Queue queue;
};
std::atomic<Session*> session = nullptr;

Session& Opened() {
  if (session == nullptr) throw std::runtime_error("MPI is not open");
  return *session;
}

Napi::Value Enqueue(Napi::Env env, std::function<void(Job&)> work, std::vector<uint8_t> bytes = {}) {
  auto job = std::make_shared<Job>();
  job->work = std::move(work);
  job->bytes = std::move(bytes);
  return Napi::Number::New(env, Opened().queue.Add(std::move(job)));
}

// The arguments are the purpose, which all ranks must share, and a list of byte arrays, which are joined.
Napi::Value EnqueueCollective(const Napi::CallbackInfo& info, std::function<void(std::vector<uint8_t>&)> exchange) {
  const std::string purpose = info[0].As<Napi::String>();
  const auto parts = info[1].As<Napi::Array>();
  std::vector<uint8_t> bytes;
  for (uint32_t index = 0; index < parts.Length(); index++) {
    const auto part = parts.Get(index).As<Napi::Uint8Array>();
    bytes.insert(bytes.end(), part.Data(), part.Data() + part.ByteLength());
  }
  const auto work = [purpose, exchange](Job& job) {
    job.disagreement = Opened().mpi.Disagreement(purpose);
    if (job.disagreement.empty()) exchange(job.bytes);
  };
  return Enqueue(info.Env(), work, std::move(bytes));
}

Napi::Value Open(const Napi::CallbackInfo& info) {
  if (session != nullptr) throw std::runtime_error("MPI is already open in another thread of this process");
  session = new Session{Mpi(info[0].As<Napi::String>()), {}};
  return Enqueue(info.Env(), [](Job& job) {
    Mpi& mpi = Opened().mpi;
    mpi.Start();
    const int place[] = {mpi.rank, mpi.size};
    job.bytes.assign(reinterpret_cast<const uint8_t*>(place), reinterpret_cast<const uint8_t*>(place + 2));
  });
}

Napi::Value Close(const Napi::CallbackInfo& info) {
  return Enqueue(info.Env(), [](Job&) { Opened().mpi.Stop(); });
}

Napi::Value AllReduce(const Napi::CallbackInfo& info) {
  const std::string type = info[2].As<Napi::String>(), op = info[3].As<Napi::String>();
  const size_t width = type == "MPI_DOUBLE" || type == "MPI_INT64_T" ? 8 : 4;
  return EnqueueCollective(info, [=](std::vector<uint8_t>& bytes) {
    Opened().mpi.AllReduce(bytes.data(), bytes.size() / width, width, type, op);
  });
}

// Only the first rank's bytes count, so the others need not know how many there are.
Napi::Value Broadcast(const Napi::CallbackInfo& info) {
  return EnqueueCollective(info, [](std::vector<uint8_t>& bytes) {
    uint64_t length = bytes.size();
    Opened().mpi.Broadcast(reinterpret_cast<uint8_t*>(&length), sizeof length);
    bytes.resize(length);
    Opened().mpi.Broadcast(bytes.data(), length);
  });
}

// Gives the job's bytes, or each rank's purpose if they differ, or null if the time ran out.
Napi::Value Finish(const Napi::CallbackInfo& info) {
  const Napi::Env env = info.Env();
  const auto job = Opened().queue.Claim(info[0].As<Napi::Number>(), info[1].As<Napi::Number>());
  if (job == nullptr) return env.Null();
  if (!job->failure.empty()) throw std::runtime_error(job->failure);
  if (job->disagreement.empty()) return Napi::Buffer<uint8_t>::Copy(env, job->bytes.data(), job->bytes.size());
  auto purposes = Napi::Array::New(env);
  for (const std::string& purpose : job->disagreement) purposes.Set(purposes.Length(), purpose);
  return purposes;
}

template <Napi::Value (*Function)(const Napi::CallbackInfo&)>
Napi::Value Guarded(const Napi::CallbackInfo& info) {
  try {
    return Function(info);
  } catch (const std::exception& error) {
    throw Napi::Error::New(info.Env(), error.what());
  }
}

Napi::Object Initialize(Napi::Env env, Napi::Object exports) {
  exports.Set("open", Napi::Function::New<Guarded<Open>>(env));
  exports.Set("close", Napi::Function::New<Guarded<Close>>(env));
  exports.Set("allReduce", Napi::Function::New<Guarded<AllReduce>>(env));
  exports.Set("broadcast", Napi::Function::New<Guarded<Broadcast>>(env));
  exports.Set("finish", Napi::Function::New<Guarded<Finish>>(env));
  return exports;
}

}  // namespace

NODE_API_MODULE(tensorloom_mpi, Initialize)

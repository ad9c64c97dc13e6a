// Runs the threads of a block as fibers, which change only at barriers.

// A fortified longjmp refuses to change stacks.
#undef _FORTIFY_SOURCE
#include <setjmp.h>
#include <ucontext.h>
#include <xmmintrin.h>

#include <bit>
#include <cstdint>
#include <cstdlib>
#include <cstring>

#include "shim.h"
#include "stand_in.h"

Coordinate threadIdx, blockIdx, blockDim;

namespace {

constexpr unsigned kMaxThreads = 1024, kWarp = 32;
constexpr size_t kStackBytes = 128 << 10;
constexpr unsigned kFlushDenormals = 0x8040;

// Passed by value, as a kernel's one parameter is. A struct this large goes on the stack, as does any of over two
// words.
struct Words {
  int64_t words[512];
};

struct Barrier {
  unsigned arrived = 0, generation = 0;
};

struct Fiber {
  jmp_buf resume;
  bool exists = false, finished = false;
};

Fiber fibers[kMaxThreads];
jmp_buf scheduler;
Barrier block_barrier, warp_barriers[kMaxThreads];
unsigned exchanged[kMaxThreads];
bool progressed;
std::function<void()> body;

void Yield() {
  if (_setjmp(fibers[threadIdx.x].resume) == 0) _longjmp(scheduler, 1);
}

void Serve() {
  for (;;) {
    body();
    fibers[threadIdx.x].finished = progressed = true;
    Yield();
  }
}

void Resume() {
  if (_setjmp(scheduler) != 0) return;
  Fiber& fiber = fibers[threadIdx.x];
  if (fiber.exists) _longjmp(fiber.resume, 1);
  fiber.exists = true;
  static ucontext_t context;
  getcontext(&context);
  context.uc_stack = {std::malloc(kStackBytes), 0, kStackBytes};
  makecontext(&context, Serve, 0);
  setcontext(&context);
}

void Wait(Barrier& barrier, unsigned expected) {
  const unsigned generation = barrier.generation;
  progressed = true;
  if (++barrier.arrived == expected) barrier = {0, generation + 1};
  while (barrier.generation == generation) Yield();
}

void RunBlock(bool backwards) {
  for (unsigned i = 0; i < blockDim.x; ++i) fibers[i].finished = false;
  for (bool waiting = true; waiting;) {
    waiting = progressed = false;
    for (unsigned i = 0; i < blockDim.x; ++i) {
      threadIdx.x = backwards ? blockDim.x - 1 - i : i;
      if (!fibers[threadIdx.x].finished) Resume();
      waiting |= !fibers[threadIdx.x].finished;
    }
    Require(progressed, "every thread must reach a barrier that another waits at");
  }
}

template <size_t kCount>
void CallWith(Kernel kernel, const Words& all) {
  struct Some {
    int64_t words[kCount];
  } some;
  std::memcpy(&some, &all, sizeof some);
  reinterpret_cast<void (*)(Some)>(kernel)(some);
}

}  // namespace

void __syncthreads() { Wait(block_barrier, blockDim.x); }

unsigned __shfl_xor_sync(unsigned members, unsigned value, int distance) {
  const unsigned self = threadIdx.x, other = self ^ distance;
  Require(members >> self % kWarp & members >> other % kWarp & 1, "a shuffle must stay among its members");
  Barrier& barrier = warp_barriers[self / kWarp * kWarp + std::countr_zero(members)];
  exchanged[self] = value;
  Wait(barrier, std::popcount(members));
  const unsigned result = exchanged[other];
  Wait(barrier, std::popcount(members));
  return result;
}

// Every other launch runs its blocks and threads backwards, so that a kernel cannot depend on their order unseen.
void RunGrid(Kernel kernel, const std::string& parameter, unsigned blocks, unsigned threads) {
  static bool backwards = false;
  backwards = !backwards;
  Words words{};
  std::memcpy(&words, parameter.data(), parameter.size());
  const size_t count = parameter.size() / sizeof(int64_t);
  const auto call = count <= 2 ? CallWith<2> : count <= 32 ? CallWith<32> : CallWith<512>;
  body = [&] { call(kernel, words); };
  blockDim.x = threads;
  const unsigned flags = _mm_getcsr();
  _mm_setcsr(flags | kFlushDenormals);
  for (unsigned i = 0; i < blocks; ++i) {
    blockIdx.x = backwards ? blocks - 1 - i : i;
    RunBlock(backwards);
  }
  _mm_setcsr(flags);
}

#pragma once

namespace tensorloom {

inline constexpr int kMaxThreads = 1024;

// How many threads a run may use, throughout the process. It is 0 until it is first set.
int ThreadCount();
void SetThreadCount(int count);

}  // namespace tensorloom

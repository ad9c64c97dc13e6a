// A stand-in for NVIDIA's libraries that runs on the host. It is compiled against their real headers, and refuses what
// their documentation forbids. Work runs as late as the rules allow, so that a missing wait shows.
#pragma once

#include <cuda.h>
#include <library_types.h>

#include <complex>
#include <cstddef>
#include <functional>
#include <string>

using Kernel = void (*)();
using Complex = std::complex<double>;

// Ends the process with a message, for a call that the real library would not survive or would get wrong.
void Require(bool holds, const char* rule);

// Runs `work` when the stream gets to it, or records it in the graph that is being captured.
void Enqueue(CUstream stream, std::function<void()> work);
bool IsCapturing(CUstream stream);
void RequireOnDevice(const void* address, size_t bytes);

// Whether the libraries are to say that they have no algorithm, which a test asks for through the environment.
bool Refuses();

void RunGrid(Kernel kernel, const std::string& parameter, unsigned blocks, unsigned threads);
Kernel FindKernel(const std::string& name);

size_t SizeOf(cudaDataType type);
Complex Load(const void* data, cudaDataType type, size_t index);
void Store(void* data, cudaDataType type, size_t index, Complex value);

// Elements of each data type, and the functions that CUDA has and libm does not.

#include <bit>
#include <cmath>
#include <cstdint>

#include "shim.h"
#include "stand_in.h"

namespace {

// The x in [0, 30] at which a rising function reaches `goal`.
template <typename Function>
double Bisect(Function function, double goal) {
  uint64_t low = 0, high = std::bit_cast<uint64_t>(30.0);
  while (high - low > 1) {
    const uint64_t middle = low + (high - low) / 2;
    (function(std::bit_cast<double>(middle)) < goal ? low : high) = middle;
  }
  return std::bit_cast<double>(high);
}

double InverseErfc(double y) {
  return y == 0 ? INFINITY : y == 1 ? 0 : Bisect([](double x) { return -std::erfc(x); }, -y);
}

}  // namespace

double erfinv(double y) {
  if (!(std::abs(y) <= 1)) return NAN;
  if (y == 0) return y;
  const auto erf = [](double x) { return std::erf(x); };
  return std::copysign(std::abs(y) < 0.5 ? Bisect(erf, std::abs(y)) : InverseErfc(1 - std::abs(y)), y);
}

double normcdfinv(double p) {
  if (!(p >= 0 && p <= 1)) return NAN;
  return M_SQRT2 * (p < 0.5 ? -InverseErfc(2 * p) : InverseErfc(2 - 2 * p));
}

float halfToFloat(unsigned short bits) { return std::bit_cast<_Float16>(bits); }
unsigned short floatToHalf(float value) { return std::bit_cast<unsigned short>(static_cast<_Float16>(value)); }

size_t SizeOf(cudaDataType type) {
  if (type == CUDA_R_16F || type == CUDA_R_16BF) return 2;
  return type == CUDA_R_32F ? 4 : type == CUDA_C_64F ? 16 : 8;
}

Complex Load(const void* data, cudaDataType type, size_t index) {
  switch (type) {
    case CUDA_R_16F:
      return halfToFloat(static_cast<const uint16_t*>(data)[index]);
    case CUDA_R_16BF:
      return std::bit_cast<float>(uint32_t{static_cast<const uint16_t*>(data)[index]} << 16);
    case CUDA_R_32F:
      return static_cast<const float*>(data)[index];
    case CUDA_R_64F:
      return static_cast<const double*>(data)[index];
    case CUDA_C_32F:
      return static_cast<const std::complex<float>*>(data)[index];
    default:
      return static_cast<const Complex*>(data)[index];
  }
}

void Store(void* data, cudaDataType type, size_t index, Complex value) {
  const float single = value.real();
  const uint32_t bits = std::bit_cast<uint32_t>(single);
  switch (type) {
    case CUDA_R_16F:
      static_cast<uint16_t*>(data)[index] = floatToHalf(single);
      return;
    case CUDA_R_16BF:
      static_cast<uint16_t*>(data)[index] = std::isnan(single) ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
      return;
    case CUDA_R_32F:
      static_cast<float*>(data)[index] = single;
      return;
    case CUDA_R_64F:
      static_cast<double*>(data)[index] = value.real();
      return;
    case CUDA_C_32F:
      static_cast<std::complex<float>*>(data)[index] = value;
      return;
    default:
      static_cast<Complex*>(data)[index] = value;
  }
}

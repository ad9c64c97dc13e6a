// Pooling, and the convolutions that cuDNN has no algorithm for. Each thread writes one element, so nothing is atomic.
#pragma once
#include "scalar.cuh"

struct WindowAxis {
  i64 input, output, size, stride, dilation, before;

  // The input position under a tap of a window, or -1 in the padding.
  i64 under(i64 window, i64 tap) const {
    const i64 at = window * stride + tap * dilation - before;
    return at >= 0 && at < input ? at : -1;
  }

  // The window whose tap lies on an input position, or -1.
  i64 over(i64 position, i64 tap) const {
    const i64 shifted = position + before - tap * dilation;
    return shifted >= 0 && shifted % stride == 0 && shifted / stride < output ? shifted / stride : -1;
  }
};

// Images always have three spatial axes here. A pixel is a flat position in `[batch, depth, height, width]`.
struct Windows {
  WindowAxis z, y, x;

  i64 taps() const { return z.size * y.size * x.size; }

  // Calls `visit(inputPixel, tap)` for each tap of a window that is not padding.
  template <typename Visit>
  __forceinline__ void eachInput(i64 pixel, Visit visit) const {
    const i64 line = pixel / x.output, plane = line / y.output, image = plane / z.output;
    for (i64 i = 0; i < z.size; ++i) {
      for (i64 j = 0; j < y.size; ++j) {
        for (i64 k = 0; k < x.size; ++k) {
          const i64 d = z.under(plane % z.output, i), h = y.under(line % y.output, j), w = x.under(pixel % x.output, k);
          if ((d | h | w) >= 0)
            visit(((image * z.input + d) * y.input + h) * x.input + w, (i * y.size + j) * x.size + k);
        }
      }
    }
  }

  // Calls `visit(outputPixel, tap)` for each window that covers an input pixel.
  template <typename Visit>
  __forceinline__ void eachOutput(i64 pixel, Visit visit) const {
    const i64 line = pixel / x.input, plane = line / y.input, image = plane / z.input;
    for (i64 i = z.size - 1; i >= 0; --i) {
      for (i64 j = y.size - 1; j >= 0; --j) {
        for (i64 k = x.size - 1; k >= 0; --k) {
          const i64 d = z.over(plane % z.input, i), h = y.over(line % y.input, j), w = x.over(pixel % x.input, k);
          if ((d | h | w) >= 0)
            visit(((image * z.output + d) * y.output + h) * x.output + w, (i * y.size + j) * x.size + k);
        }
      }
    }
  }

  // How many taps of a pooling window are not padding.
  __forceinline__ i64 population(i64 pixel) const {
    const auto along = [](const WindowAxis& axis, i64 window) {
      const i64 start = window % axis.output * axis.stride - axis.before;
      return maximum<i64>(0, minimum(axis.input, start + axis.size) - maximum<i64>(start, 0));
    };
    return along(x, pixel) * along(y, pixel / x.output) * along(z, pixel / x.output / y.output);
  }
};

template <typename T>
__forceinline__ void averagePool(i64 at, const T* input, T* output, Windows windows, i64 channels) {
  T sum = 0;
  windows.eachInput(at / channels, [&](i64 pixel, i64) { sum += input[pixel * channels + at % channels]; });
  output[at] = sum / T(windows.population(at / channels));
}

template <typename T>
__forceinline__ void averagePoolGradient(i64 at, const T* gradient, T* output, Windows windows, i64 channels) {
  T sum = 0;
  windows.eachOutput(at / channels, [&](i64 pixel, i64) {
    sum += gradient[pixel * channels + at % channels] / T(windows.population(pixel));
  });
  output[at] = sum;
}

// The element that wins a window, or -1 if it holds only padding. `winningTap` receives its tap.
template <typename T>
__forceinline__ i64 findWinner(i64 at, const T* input, const Windows& windows, i64 channels, i32& winningTap) {
  i64 winner = -1;
  T best = 0;
  windows.eachInput(at / channels, [&](i64 pixel, i64 tap) {
    const i64 element = pixel * channels + at % channels;
    if (winner >= 0 && !Max::beats(input[element], best)) return;
    winner = element;
    winningTap = i32(tap);
    best = input[element];
  });
  return winner;
}

template <typename T>
__forceinline__ void maxPool(i64 at, const T* input, T* output, Windows windows, i64 channels) {
  i32 tap;
  const i64 winner = findWinner(at, input, windows, channels, tap);
  output[at] = winner < 0 ? least<T>() : input[winner];
}

template <typename T, typename Value>
__forceinline__ void maxPoolSelect(i64 at, const T* input, const Value* values, Value* output, Windows windows,
                                   i64 channels) {
  i32 tap;
  const i64 winner = findWinner(at, input, windows, channels, tap);
  output[at] = winner < 0 ? Value{} : values[winner];
}

template <typename T>
__forceinline__ void winningTaps(i64 at, const T* input, i32* taps, Windows windows, i64 channels) {
  i32 tap = -1;
  findWinner(at, input, windows, channels, tap);
  taps[at] = tap;
}

template <typename T>
__forceinline__ void maxPoolGradient(i64 at, const i32* taps, const T* gradient, T* output, Windows windows,
                                     i64 channels) {
  T sum = 0;
  windows.eachOutput(at / channels, [&](i64 pixel, i64 tap) {
    const i64 element = pixel * channels + at % channels;
    if (taps[element] == tap) sum = add(sum, gradient[element]);
  });
  output[at] = sum;
}

// The channels of one group, and the number of groups. Filters are `[allOut, taps, in]`, as cuDNN's are.
struct Channels {
  i64 in, out, groups;

  i64 allIn() const { return in * groups; }
  i64 allOut() const { return out * groups; }
};

template <typename T>
__forceinline__ void convolution(i64 at, const T* input, const T* filter, T* output, Windows windows,
                                 Channels channels) {
  const i64 out = at % channels.allOut();
  Lane<T> sum = 0;
  windows.eachInput(at / channels.allOut(), [&](i64 pixel, i64 tap) {
    const T* values = input + pixel * channels.allIn() + out / channels.out * channels.in;
    const T* weights = filter + (out * windows.taps() + tap) * channels.in;
    for (i64 i = 0; i < channels.in; ++i) sum = fma(widen(values[i]), widen(weights[i]), sum);
  });
  output[at] = narrow<T>(sum);
}

template <typename T>
__forceinline__ void convolutionInputGradient(i64 at, const T* gradient, const T* filter, T* output, Windows windows,
                                              Channels channels) {
  const i64 in = at % channels.in, firstOut = at % channels.allIn() / channels.in * channels.out;
  Lane<T> sum = 0;
  windows.eachOutput(at / channels.allIn(), [&](i64 pixel, i64 tap) {
    const T* values = gradient + pixel * channels.allOut() + firstOut;
    const T* weights = filter + (firstOut * windows.taps() + tap) * channels.in + in;
    for (i64 i = 0; i < channels.out; ++i)
      sum = fma(widen(values[i]), widen(weights[i * windows.taps() * channels.in]), sum);
  });
  output[at] = narrow<T>(sum);
}

// A warp for each weight.
template <typename T>
__forceinline__ void convolutionFilterGradient(i64 at, const T* input, const T* gradient, T* output, Windows windows,
                                               Channels channels, i64 pixels) {
  const auto& [z, y, x] = windows;
  const i64 weight = at / 32, out = weight / channels.in / windows.taps(), tap = weight / channels.in % windows.taps();
  const i64 in = out / channels.out * channels.in + weight % channels.in;
  Lane<T> sum = 0;
  for (i64 pixel = at % 32; pixel < pixels; pixel += 32) {
    const i64 line = pixel / x.output, plane = line / y.output;
    const i64 d = z.under(plane % z.output, tap / x.size / y.size);
    const i64 h = y.under(line % y.output, tap / x.size % y.size), w = x.under(pixel % x.output, tap % x.size);
    if ((d | h | w) < 0) continue;
    const i64 source = ((plane / z.output * z.input + d) * y.input + h) * x.input + w;
    sum = fma(widen(input[source * channels.allIn() + in]), widen(gradient[pixel * channels.allOut() + out]), sum);
  }
  sum = acrossGroup<32, Sum>(sum);
  if (at % 32 == 0) output[weight] = narrow<T>(sum);
}

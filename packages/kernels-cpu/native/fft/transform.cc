#include "fft/transform.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "kernels/extents.h"

namespace tensorloom::fft {
namespace {

// Beyond this, a group of lines no longer fits the second-level cache.
constexpr int64_t kLongestDirect = 1024;

bool IsSmooth(int64_t n) {
  for (const int radix : kRadices) {
    while (n % radix == 0) n /= radix;
  }
  return n == 1;
}

// One line in each lane.
template <typename T>
class Direct final : public Transform<T> {
 public:
  explicit Direct(int64_t n) : roots_(n) {
    for (int64_t k = 0; k < n; ++k) roots_[k] = Root<T>(k, n);
  }

  int64_t Group() const override { return routines_.lanes; }
  int64_t ScratchSize() const override { return WholeLines<std::complex<T>>(2 * roots_.size() * Group()); }
  void Run(int64_t count, Lines<T> in, Lines<T> out, T scale, std::complex<T>* scratch) const override {
    routines_.transform(roots_.size(), roots_.data(), count, in, out, scale, reinterpret_cast<T*>(scratch));
  }

  const std::complex<T>* roots() const { return roots_.data(); }

 private:
  Routines<T> routines_ = ChooseRoutines<T>();
  std::vector<std::complex<T>> roots_;
};

// One line as a matrix, whose columns and then rows fill the lanes: Bailey, "FFTs in external or hierarchical memory"
// (1990).
template <typename T>
class FourStep final : public Transform<T> {
  using Complex = std::complex<T>;

 public:
  FourStep(int64_t rows, int64_t columns, Threads threads)
      : rows_(rows),
        columns_(columns),
        stride_(WholeLines<Complex>(rows) + WholeLines<Complex>(1)),
        down_(rows),
        across_(columns),
        threads_(threads.Parts(rows * columns, 8192)),
        twiddles_(rows * columns) {
    for (int64_t j = 0; j < columns; ++j) {
      for (int64_t k = 0; k < rows; ++k) twiddles_[j * rows + k] = Root<T>(j * k, rows * columns);
    }
  }

  int64_t Group() const override { return 1; }
  int64_t ScratchSize() const override { return columns_ * stride_ + threads_.count() * PartSize(); }

  void Run(int64_t, Lines<T> in, Lines<T> out, T scale, Complex* scratch) const override {
    Complex* parts = scratch + columns_ * stride_;
    const Lines<T> source{in.data, in.step, in.step * columns_, in.swapped};
    const Lines<T> written{scratch, stride_};
    InGroups(columns_, [&](int64_t first, int64_t count, int part) {
      down_.Run(count, source.From(first), written.From(first), 1, parts + part * PartSize());
      for (int64_t j = first; j < first + count; ++j) {
        routines_.multiply(rows_, &twiddles_[j * rows_], written.From(j).data);
      }
    });
    const Lines<T> read{scratch, 1, stride_};
    const Lines<T> target{out.data, out.step, out.step * rows_, out.swapped};
    InGroups(rows_, [&](int64_t first, int64_t count, int part) {
      across_.Run(count, read.From(first), target.From(first), scale, parts + part * PartSize());
    });
  }

 private:
  int64_t PartSize() const { return std::max(down_.ScratchSize(), across_.ScratchSize()); }

  template <typename Body>
  void InGroups(int64_t lines, const Body& body) const {
    const int64_t lanes = routines_.lanes;
    threads_.Split(CeilDivide(lines, lanes), 1, [&](int64_t begin, int64_t end, int part) {
      for (int64_t at = begin * lanes; at < end * lanes; at += lanes) body(at, std::min(lanes, lines - at), part);
    });
  }

  Routines<T> routines_ = ChooseRoutines<T>();
  int64_t rows_;
  int64_t columns_;
  int64_t stride_;
  Direct<T> down_;
  Direct<T> across_;
  Threads threads_;
  std::vector<Complex> twiddles_;
};

// Any length, as a convolution with a chirp at a longer, smooth one: Bluestein, "A linear filtering approach to the
// computation of discrete Fourier transform" (1970).
template <typename T>
class Bluestein final : public Transform<T> {
  using Complex = std::complex<T>;

 public:
  Bluestein(int64_t n, int64_t lines, Threads threads)
      : n_(n),
        padded_(PaddedLength(n)),
        direct_(lines >= 8 && padded_ <= 2 * kLongestDirect),
        inner_(direct_ ? std::make_unique<Direct<T>>(padded_) : PlanTransform<T>(padded_, lines, threads)),
        chirp_(n),
        filter_(padded_) {
    for (int64_t k = 0; k < n; ++k) {
      chirp_[k] = Root<T>(k * k % (2 * n), 2 * n);
      filter_[k] = filter_[(padded_ - k) % padded_] = std::conj(chirp_[k]);
    }
    struct alignas(64) CacheLine {
      Complex values[WholeLines<Complex>(1)];
    };
    std::vector<CacheLine> scratch(inner_->ScratchSize() / WholeLines<Complex>(1));
    const Lines<T> filter{filter_.data(), padded_};
    inner_->Run(1, filter, filter, T{1} / padded_, reinterpret_cast<Complex*>(scratch.data()));
  }

  int64_t Group() const override { return inner_->Group(); }
  int64_t ScratchSize() const override { return inner_->ScratchSize() + Group() * padded_; }

  void Run(int64_t count, Lines<T> in, Lines<T> out, T scale, Complex* scratch) const override {
    if (direct_) {
      const Convolution<T> by{chirp_, filter_, static_cast<const Direct<T>&>(*inner_).roots()};
      return routines_.convolve(by, count, in, out, scale, reinterpret_cast<T*>(scratch));
    }
    const Lines<T> padded{scratch + inner_->ScratchSize(), padded_};
    const Lines<T> swapped{padded.data, padded_, 1, true};
    for (int64_t i = 0; i < count; ++i) {
      Complex* line = padded.From(i).data;
      CopyLine(in.From(i).data, in.step, line, 1, in.swapped);
      routines_.multiply(n_, chirp_.data(), line);
      std::fill(line + n_, line + padded_, Complex{0});
    }
    inner_->Run(count, padded, padded, 1, scratch);
    for (int64_t i = 0; i < count; ++i) routines_.multiply(padded_, filter_.data(), padded.From(i).data);
    inner_->Run(count, swapped, swapped, scale, scratch);
    for (int64_t i = 0; i < count; ++i) {
      routines_.multiply(n_, chirp_.data(), padded.From(i).data);
      CopyLine(padded.From(i).data, 1, out.From(i).data, out.step, out.swapped);
    }
  }

 private:
  // Enough for the convolution not to wrap, and a power of two times at most 8.
  static int64_t PaddedLength(int64_t n) {
    int64_t unit = 8;
    while (8 * unit < 2 * n - 1) unit *= 2;
    return RoundUp(2 * n - 1, unit);
  }

  void CopyLine(const Complex* from, int64_t from_step, Complex* to, int64_t to_step, bool swap) const {
    if (!swap && from_step == 1 && to_step == 1) return void(std::copy_n(from, n_, to));
    for (int64_t k = 0; k < n_; ++k) {
      const Complex z = from[k * from_step];
      to[k * to_step] = swap ? Complex{z.imag(), z.real()} : z;
    }
  }

  Routines<T> routines_ = ChooseRoutines<T>();
  int64_t n_;
  int64_t padded_;
  // The lines stay in the lanes from start to end.
  bool direct_;
  std::unique_ptr<Transform<T>> inner_;
  std::vector<Complex> chirp_;
  std::vector<Complex> filter_;
};

}  // namespace

template <typename T>
std::unique_ptr<Transform<T>> PlanTransform(int64_t n, int64_t lines, Threads threads) {
  if (!IsSmooth(n)) return std::make_unique<Bluestein<T>>(n, lines, threads);
  if (n <= (lines < 4 ? 255 : kLongestDirect)) return std::make_unique<Direct<T>>(n);
  int64_t rows = std::sqrt(n);
  while (n % rows != 0) --rows;
  return std::make_unique<FourStep<T>>(rows, n / rows, threads);
}

template std::unique_ptr<Transform<float>> PlanTransform(int64_t, int64_t, Threads);
template std::unique_ptr<Transform<double>> PlanTransform(int64_t, int64_t, Threads);

}  // namespace tensorloom::fft

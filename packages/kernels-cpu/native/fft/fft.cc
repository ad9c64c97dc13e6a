#include <algorithm>
#include <vector>

#include "fft/transform.h"
#include "kernels/element_types.h"
#include "kernels/extents.h"
#include "runtime/kernel.h"

namespace tensorloom::fft {
namespace {

// A real sequence of even length is transformed as half as many complex numbers, and its spectrum is then untangled.
template <typename T>
class FftKernel final : public Kernel {
  using Complex = std::complex<T>;

 public:
  explicit FftKernel(const KernelSpec& spec)
      : real_(spec.attrs.Bool("real")),
        inverse_(spec.attrs.Bool("inverse")),
        n_(spec.attrs.Int("length")),
        halved_(real_ && n_ % 2 == 0),
        length_(halved_ ? n_ / 2 : n_),
        inner_(spec.inputs[0].shape[2]),
        sheets_(inner_ == 1 ? 1 : spec.inputs[0].shape[0]),
        lines_(inner_ == 1 ? spec.inputs[0].shape[0] : inner_),
        across_(sheets_ * lines_ < spec.threads.count() ? 1 : spec.threads.Parts(sheets_ * lines_ * length_, 4096)),
        transform_(PlanTransform<T>(length_, lines_, across_.count() > 1 ? Threads(1) : spec.threads)) {
    for (int64_t k = 0; halved_ && k < length_; ++k) {
      const std::complex<double> factor = 0.5 - std::complex<double>(0, 0.5) * Root<double>(k, n_);
      untangling_.emplace_back(inverse_ ? std::conj(factor) : factor);
    }
  }

  size_t ScratchBytes() const override { return across_.count() * PartSize() * sizeof(Complex); }

  void Run(const KernelCall& call) const override {
    const int64_t group = transform_->Group();
    const int64_t groups = CeilDivide(lines_, group);
    T* in = const_cast<T*>(call.input<T>(0));
    T* out = call.output<T>(0);
    across_.Split(sheets_ * groups, 1, [&](int64_t begin, int64_t end, int part) {
      Complex* scratch = reinterpret_cast<Complex*>(call.scratch) + part * PartSize();
      for (int64_t index = begin; index < end; ++index) {
        const int64_t first = index % groups * group;
        const int64_t count = std::min(group, lines_ - first);
        if (!real_) {
          const int64_t sheet = index / groups * n_ * inner_;
          const auto lines = [&](T* data) {
            return Lines<T>{Pairs(data) + sheet, inner_ == 1 ? n_ : 1, inner_, inverse_}.From(first);
          };
          transform_->Run(count, lines(in), lines(out), inverse_ ? T{1} / n_ : 1, scratch);
        } else if (inverse_) {
          ToReal(count, Pairs(in) + first * Bins(), out + first * n_, scratch);
        } else {
          FromReal(count, in + first * n_, Pairs(out) + first * Bins(), scratch);
        }
      }
    });
  }

 private:
  static Complex* Pairs(T* parts) { return reinterpret_cast<Complex*>(parts); }
  int64_t Bins() const { return n_ / 2 + 1; }
  int64_t StagingSize() const { return real_ ? WholeLines<Complex>(transform_->Group() * length_) : 0; }
  int64_t PartSize() const { return StagingSize() + WholeLines<Complex>(transform_->ScratchSize()); }

  void FromReal(int64_t count, T* signals, Complex* spectra, Complex* scratch) const {
    const Lines<T> staged{scratch, length_};
    if (!halved_) std::copy_n(signals, count * n_, staged.data);
    transform_->Run(count, halved_ ? Lines<T>{Pairs(signals), length_} : staged, staged, 1, scratch + StagingSize());
    for (int64_t i = 0; i < count; ++i) {
      const Complex* z = staged.From(i).data;
      Complex* spectrum = spectra + i * Bins();
      if (halved_) {
        routines_.mix_mirrored(length_, untangling_.data(), z, spectrum);
        spectrum[0] = z->real() + z->imag();
        spectrum[length_] = z->real() - z->imag();
      } else {
        std::copy_n(z, Bins(), spectrum);
        spectrum[0].imag(0);
      }
    }
  }

  // Ignores the imaginary parts that a real sequence's spectrum cannot have.
  void ToReal(int64_t count, const Complex* spectra, T* signals, Complex* scratch) const {
    const Lines<T> staged{scratch, length_, 1, true};
    for (int64_t i = 0; i < count; ++i) {
      Complex* z = staged.From(i).data;
      const Complex* spectrum = spectra + i * Bins();
      const T constant = spectrum->real();
      if (halved_) {
        routines_.mix_mirrored(length_, untangling_.data(), spectrum, z);
        z[0] = {(constant + spectrum[length_].real()) / 2, (constant - spectrum[length_].real()) / 2};
      } else {
        z[0] = constant;
        for (int64_t k = 1; k < Bins(); ++k) z[n_ - k] = std::conj(z[k] = spectrum[k]);
      }
    }
    const Lines<T> out = halved_ ? Lines<T>{Pairs(signals), length_, 1, true} : staged;
    transform_->Run(count, staged, out, T{1} / length_, scratch + StagingSize());
    for (int64_t k = 0; !halved_ && k < count * n_; ++k) signals[k] = staged.data[k].real();
  }

  Routines<T> routines_ = ChooseRoutines<T>();
  bool real_;
  bool inverse_;
  int64_t n_;
  bool halved_;
  int64_t length_;
  int64_t inner_;
  // The lines of one sheet lie evenly apart.
  int64_t sheets_;
  int64_t lines_;
  Threads across_;
  std::unique_ptr<Transform<T>> transform_;
  std::vector<Complex> untangling_;
};

std::unique_ptr<Kernel> MakeFft(const KernelSpec& spec) {
  const DType dtype = spec.inputs[0].dtype;
  if (dtype == DType::kFloat32 || dtype == DType::kComplex64) return std::make_unique<FftKernel<float>>(spec);
  if (dtype == DType::kFloat64 || dtype == DType::kComplex128) return std::make_unique<FftKernel<double>>(spec);
  throw UnsupportedDType(dtype);
}

const KernelRegistration kFft("fft", MakeFft);

}  // namespace
}  // namespace tensorloom::fft

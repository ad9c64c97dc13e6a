#include "linalg/batch.h"
#include "linalg/reflectors.h"

namespace tensorloom::linalg {
namespace {

template <typename T>
class Qr {
 public:
  explicit Qr(const KernelSpec&) {}

  void Run(const Item& item) {
    const Matrix<T> a = item.input<T>(0);
    const Matrix<T> q = item.output<T>(0);
    const Matrix<T> r = item.output<T>(1);
    const int64_t steps = std::min(a.rows, a.columns);
    const Matrix<T> columns = space_.Take(a.columns, a.rows);
    Copy(a.Transposed(), columns);
    const RealOf<T> scale = ScaleToUnit(columns);
    reflectors_.Reset(steps, a.rows);
    for (int64_t begin = 0; begin < steps; begin += Reflectors<T>::kBlock) {
      const int64_t end = std::min(begin + Reflectors<T>::kBlock, steps);
      for (int64_t j = begin; j < end; ++j) {
        columns(j, j) = reflectors_.Make(j, &columns(j, j));
        reflectors_.Apply(j, j + 1, columns.Block(j + 1, 0, end - j - 1, a.rows), item.threads);
      }
      reflectors_.Apply(begin, end, columns.From(end, 0), item.threads);
    }
    for (int64_t i = 0; i < r.rows; ++i) {
      for (int64_t j = 0; j < r.columns; ++j) r(i, j) = j < i ? T{0} : columns(j, i) * scale;
    }
    const Matrix<T> basis = space_.Take(q.columns, q.rows);
    SetIdentity(basis);
    reflectors_.Undo(basis, item.threads, true);
    Copy(basis.Transposed(), q);
  }

 private:
  Workspace<T> space_;
  Reflectors<T> reflectors_;
};

const KernelRegistration kQr("qr", InexactBatchKernel<Qr>);

}  // namespace
}  // namespace tensorloom::linalg

// QR, singular values and Hermitian eigenvalues, in double precision. Each overwrites its input.
#pragma once
#include "matrix.cuh"

constexpr int kMaxSweeps = 60;

// Applies `I - tau v v^H` to the columns of `target` from `first` on. v is 1 at row j, and below that column j of `a`.
template <typename T>
void reflect(Matrix<T> a, i64 j, T tau, Matrix<T> target, i64 first) {
  together(target.columns - first, [&](i64 offset) {
    const i64 column = first + offset;
    T dot = target(j, column);
    for (i64 i = j + 1; i < a.rows; ++i) dot = dot + conjugate(a(i, j)) * target(i, column);
    dot = dot * tau;
    target(j, column) = target(j, column) - dot;
    for (i64 i = j + 1; i < a.rows; ++i) target(i, column) = target(i, column) - a(i, j) * dot;
  });
}

// Householder's method with LAPACK's signs. It leaves R in the upper triangle of `a`.
template <typename T>
void triangularize(Matrix<T> a, Matrix<T> q, T* taus) {
  const i64 steps = minimum(a.rows, a.columns);
  for (i64 j = 0; j < steps; ++j) {
    const T head = a(j, j);
    double rest = imaginaryPart(head) * imaginaryPart(head);
    for (i64 i = j + 1; i < a.rows; ++i) rest += squaredSize(a(i, j));
    const bool isDone = rest <= 1e-292;
    const double norm = sqrt(realPart(head) * realPart(head) + rest), image = realPart(head) >= 0 ? -norm : norm;
    const T tau = isDone ? T(0) : (T(image) - head) / image;
    if (threadIdx.x == 0) taus[j] = tau;
    if (isDone) continue;
    together(a.rows - j, [&](i64 i) { a(j + i, j) = i == 0 ? T(image) : a(j + i, j) / (head - T(image)); });
    reflect(a, j, conjugate(tau), a, j + 1);
  }
  q.setIdentity();
  for (i64 j = steps - 1; j >= 0; --j) reflect(a, j, taus[j], q, j);
}

template <typename T>
void qr(T* batch, T* qs, T* rs, T* taus, i64 m, i64 n, i64 inner) {
  const Matrix<T> a(batch, m, n), q(qs, m, inner), r(rs, inner, n);
  const double scale = scaleToUnit(a);
  triangularize(a, q, taus + blockIdx.x * n);
  r.assign([&](i64 row, i64 column) { return column < row ? T(0) : a(row, column) * scale; });
}

// In a round of a tournament among `n`, table `table` seats p < q. False if it is the one that sits out.
inline bool seat(i64 n, i64 round, i64 table, i64& p, i64& q) {
  const i64 last = n + n % 2 - 1;
  const i64 first = table == 0 ? last : (round + table) % last, second = (round + last - table) % last;
  p = minimum(first, second);
  q = maximum(first, second);
  return q < n;
}

// The rotation R for which `R [pp, pq; conj(pq), qq] R^H` is diagonal.
template <typename T>
Rotation<T> jacobi(double pp, double qq, T pq) {
  const double size = magnitude(pq), gap = (pp - qq) / (2 * size);
  const double tangent = copysign(1.0, gap) / (fabs(gap) + hypot(1.0, gap)), cosine = 1 / hypot(1.0, tangent);
  return {cosine, pq / size * (tangent * cosine)};
}

// Repeats the rounds of a tournament until `play(round)` changes nothing for any thread.
template <typename Play>
void sweepUntilStill(i64 n, Site site, Play play) {
  for (int sweep = 0; sweep < kMaxSweeps; ++sweep) {
    bool changed = false;
    for (i64 round = 0; round < n + n % 2 - 1; ++round) changed |= play(round);
    if (!acrossGroup<kMatrixThreads, Max>(changed)) return;
  }
  site.fail();
}

// One-sided Jacobi makes the columns orthogonal. Their QR factors then give U, even where the rank is short.
template <typename T>
void svd(T* batch, double* values, T* us, T* vs, T* sorteds, T* turneds, T* taus, i32* orders, i64 m, i64 n, i64 width,
         Site site) {
  const Matrix<T> a(batch, m, n), turned(turneds, n, n), sorted(sorteds, m, n), u(us, m, width), v(vs, n, n);
  double* sigma = values + blockIdx.x * n;
  i32* order = orders + blockIdx.x * n;
  const double scale = scaleToUnit(a);
  turned.setIdentity();
  sweepUntilStill(n, site, [&](i64 round) {
    bool changed = false;
    together((n + 1) / 2, [&](i64 table) {
      i64 p, q;
      if (!seat(n, round, table, p, q) || scale != scale) return;
      double pp = 0, qq = 0;
      T pq = T(0);
      for (i64 i = 0; i < m; ++i) {
        pp += squaredSize(a(i, p));
        qq += squaredSize(a(i, q));
        pq = pq + conjugate(a(i, p)) * a(i, q);
      }
      if (minimum(pp, qq) < 1e-60 || squaredSize(pq) <= 2e-31 * m * pp * qq) return;
      const Rotation<T> rotation = jacobi(pp, qq, pq);
      for (i64 i = 0; i < m; ++i) rotation.turnColumns(a(i, p), a(i, q));
      for (i64 i = 0; i < n; ++i) rotation.turnColumns(turned(i, p), turned(i, q));
      changed = true;
    });
    return changed;
  });
  const auto lengthOf = [&](i64 column) {
    double sum = 0;
    for (i64 i = 0; i < m; ++i) sum += squaredSize(a(i, column));
    return sqrt(sum);
  };
  together(n, [&](i64 column) { sigma[column] = lengthOf(column); });
  rank(n, order, [&](i64 column) { return -sigma[column]; });
  together(n, [&](i64 k) { sigma[k] = lengthOf(order[k]) * scale; });
  if (width == 0) return;
  v.assign([&](i64 row, i64 k) { return scale != scale ? undefined<T>() : turned(row, order[k]); });
  sorted.assign([&](i64 row, i64 k) { return a(row, order[k]); });
  triangularize(sorted, u, taus + blockIdx.x * n);
  u.assign([&](i64 row, i64 k) {
    return scale != scale ? undefined<T>() : k < n && realPart(sorted(k, k)) < 0 ? -u(row, k) : u(row, k);
  });
}

// Two-sided Jacobi. `rotations` has room for two elements for each row.
template <typename T>
void eigh(T* batch, double* values, T* vectors, T* turneds, T* rotations, i32* orders, i64 n, Site site) {
  const Matrix<T> a(batch, n, n), turned(turneds, n, n), kept(rotations, n, 2);
  i32* order = orders + blockIdx.x * n;
  together(n * n, [&](i64 at) {
    const i64 row = at / n, column = at % n;
    if (column >= row) a(row, column) = column == row ? T(realPart(a(row, row))) : conjugate(a(column, row));
  });
  const double scale = scaleToUnit(a);
  turned.setIdentity();
  const i64 tables = (n + 1) / 2;
  sweepUntilStill(n, site, [&](i64 round) {
    bool changed = false;
    together(tables, [&](i64 table) {
      i64 p, q;
      const bool turns = seat(n, round, table, p, q) && scale == scale && magnitude(a(p, q)) > 1e-18;
      const Rotation<T> rotation = turns ? jacobi(realPart(a(p, p)), realPart(a(q, q)), a(p, q)) : Rotation<T>{1, T(0)};
      kept(table, 0) = T(rotation.c);
      kept(table, 1) = rotation.s;
      changed |= turns;
    });
    const auto eachPair = [&](auto turn) {
      together(tables * n, [&](i64 at) {
        const Rotation<T> rotation{realPart(kept(at / n, 0)), kept(at / n, 1)};
        i64 p, q;
        if (seat(n, round, at / n, p, q) && rotation.s != T(0)) turn(rotation, p, q, at % n);
      });
    };
    eachPair([&](Rotation<T> rotation, i64 p, i64 q, i64 i) { rotation.turnRows(a(p, i), a(q, i)); });
    eachPair([&](Rotation<T> rotation, i64 p, i64 q, i64 i) {
      rotation.turnColumns(a(i, p), a(i, q));
      rotation.turnColumns(turned(i, p), turned(i, q));
      if (i == p || i == q) a(i, p + q - i) = T(0);
    });
    return changed;
  });
  rank(n, order, [&](i64 i) { return realPart(a(i, i)); });
  together(n, [&](i64 k) { values[blockIdx.x * n + k] = realPart(a(order[k], order[k])) * scale; });
  Matrix<T>(vectors, n, n).assign([&](i64 row, i64 k) {
    return scale != scale ? undefined<T>() : turned(row, order[k]);
  });
}

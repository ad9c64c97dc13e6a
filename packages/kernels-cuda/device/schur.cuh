// The Schur form `U T U^H` of a general complex matrix, by shifted QR steps, and what follows from it.
#pragma once
#include "matrix.cuh"

struct Schur {
  Matrix<c128> t, u;
  i64 n;

  // Turns rows and columns `i` and `i + 1` by the rotation that maps (upper, lower) to a multiple of the first axis.
  // The element of row `i + 1` in column `cleared` is one that this makes zero.
  void turn(i64 i, c128 upper, c128 lower, i64 cleared) const {
    if (lower == c128(0)) return;
    const double size = magnitude(upper), length = hypot(size, magnitude(lower));
    const Rotation<c128> rotation{size / length, (size == 0 ? c128(1) : upper / size) * conjugate(lower) / length};
    together(n, [&](i64 column) {
      rotation.turnRows(t(i, column), t(i + 1, column));
      if (column == cleared) t(i + 1, column) = c128(0);
    });
    together(n, [&](i64 row) {
      rotation.turnColumns(t(row, i), t(row, i + 1));
      rotation.turnColumns(u(row, i), u(row, i + 1));
    });
  }

  bool splitsAbove(i64 i) const {
    const double below = magnitude(t(i, i - 1));
    return below <= 0x1p-52 * (magnitude(t(i, i)) + magnitude(t(i - 1, i - 1))) || below < 1e-150;
  }

  // Wilkinson's shift, and now and then another, which breaks a cycle.
  c128 shift(i64 last, int step) const {
    if (step % 10 == 0) return t(last, last) + c128(0.75 * magnitude(t(last, last - 1)));
    const c128 half = (t(last - 1, last - 1) - t(last, last)) / 2.0, cross = t(last - 1, last) * t(last, last - 1);
    const c128 root = complex::sqrt(half * half + cross);
    const c128 far = magnitude(half + root) > magnitude(half - root) ? half + root : half - root;
    return far == c128(0) ? t(last, last) : t(last, last) - cross / far;
  }

  // Gives the factor that T was divided by, or NaN for a matrix that is not finite.
  double decompose(Site site) const {
    const double scale = scaleToUnit(t);
    u.setIdentity();
    if (scale != scale) return scale;
    for (i64 column = 0; column + 2 < n; ++column) {
      for (i64 i = n - 2; i > column; --i) turn(i, t(i, column), t(i + 1, column), column);
    }
    int step = 0;
    for (i64 last = n - 1; last > 0;) {
      i64 first = last;
      while (first > 0 && !splitsAbove(first)) --first;
      if (first > 0) together(1, [&](i64) { t(first, first - 1) = c128(0); });
      if (first == last) {
        --last;
        step = 0;
        continue;
      }
      if (++step > 300) return site.fail(), scale;
      turn(first, t(first, first) - shift(last, step), t(first + 1, first), -1);
      for (i64 i = first + 1; i < last; ++i) turn(i, t(i, i - 1), t(i + 1, i - 1), i - 1);
    }
    return scale;
  }
};

inline c128 rowTimesColumn(Matrix<c128> a, i64 row, Matrix<c128> b, i64 column, i64 begin, i64 end) {
  c128 sum(0);
  for (i64 k = begin; k < end; ++k) sum = sum + a(row, k) * b(k, column);
  return sum;
}

// Eigenvalues by rising magnitude, with vectors of length 1.
inline void eig(c128* batch, c128* us, c128* xs, c128* values, c128* vectors, i32* orders, i64 n, Site site) {
  const Matrix<c128> t(batch, n, n), u(us, n, n), x(xs, n, n);
  i32* order = orders + blockIdx.x * n;
  const double scale = Schur{t, u, n}.decompose(site);
  rank(n, order, [&](i64 i) { return magnitude(t(i, i)); });
  together(n, [&](i64 k) { values[blockIdx.x * n + k] = t(order[k], order[k]) * scale; });
  if (vectors == nullptr) return;
  together(n, [&](i64 k) {
    x(k, k) = c128(1);
    double length = 1;
    for (i64 i = k - 1; i >= 0; --i) {
      const c128 gap = t(k, k) - t(i, i);
      x(i, k) = rowTimesColumn(t, i, x, k, i + 1, k + 1) / (gap == c128(0) ? c128(0x1p-52) : gap);
      length = hypot(length, magnitude(x(i, k)));
    }
    for (i64 i = 0; i <= k; ++i) x(i, k) = x(i, k) / length;
  });
  Matrix<c128>(vectors, n, n).assign([&](i64 row, i64 k) {
    return scale != scale ? undefined<c128>() : rowTimesColumn(u, row, x, order[k], 0, order[k] + 1);
  });
}

// Björck and Hammarling, "A Schur method for the square root of a matrix" (1983), one diagonal at a time.
inline void squareRoot(c128* batch, c128* us, c128* products, c128* roots, i64 n, Site site) {
  const Matrix<c128> t(batch, n, n), u(us, n, n), product(products, n, n);
  const double scale = Schur{t, u, n}.decompose(site);
  together(n, [&](i64 i) { t(i, i) = complex::sqrt(t(i, i)); });
  for (i64 distance = 1; distance < n; ++distance) {
    together(n - distance, [&](i64 i) {
      const i64 j = i + distance;
      const c128 rest = t(i, j) - rowTimesColumn(t, i, t, j, i + 1, j);
      t(i, j) = rest == c128(0) ? rest : rest / (t(i, i) + t(j, j));
    });
  }
  product.assign([&](i64 row, i64 column) { return rowTimesColumn(u, row, t, column, 0, column + 1); });
  Matrix<c128>(roots, n, n).assign([&](i64 row, i64 column) {
    c128 sum(0);
    for (i64 k = 0; k < n; ++k) sum = sum + product(row, k) * conjugate(u(column, k));
    return sum * sqrt(scale);
  });
}

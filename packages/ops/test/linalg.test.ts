import * as tf from 'tensorloom';
import { describe, expect, test } from 'vitest';
import { expectClose, expectCloseWhenTraced, noise } from './closeness.ts';
import { counting, expectInEveryMode, expectInvalid } from './modes.ts';

const { linalg, matmul } = tf;
const { adjoint, bandPart } = linalg;
const TOLERANCES = { float32: 5e-5, float64: 1e-12, complex64: 5e-5, complex128: 1e-12 };
const SINGULAR = tf.constant([
  [1, 2],
  [2, 4],
]);

const identity = ({ shape, dtype }) => tf.eye(shape.at(-1), { batchShape: shape.slice(0, -2), dtype });
const scaleColumns = (a, factors) => a.multiply(factors.cast(a.dtype).expandDims(-2));
const allNan = (x) => x.real().isNan().reduceAll().item();

function expectOrthonormal(q, tolerance) {
  const gram = matmul(q, q, { adjointA: true });
  expectClose(gram, identity(gram), tolerance);
}

function expectSvd(a, tolerance, fullMatrices = false) {
  const { s, u, v } = linalg.svd(a, { fullMatrices });
  const leading = (x) => x.gather(tf.range(s.shape.at(-1), { dtype: 'int32' }), { axis: -1 });
  expectClose(matmul(scaleColumns(leading(u), s), leading(v), { adjointB: true }), a, tolerance);
  for (const basis of [u, v]) expectOrthonormal(basis, tolerance);
  expectClose(linalg.svd(a, { computeUv: false }), tf.sort(s.abs(), { direction: 'DESCENDING' }), tolerance);
}

function expectEigh(a, tolerance) {
  const { e, v } = linalg.eigh(bandPart(a, -1, 0));
  expectClose(matmul(scaleColumns(v, e), v, { adjointB: true }), a, tolerance);
  expectOrthonormal(v, tolerance);
  expectClose(linalg.eigvalsh(a).real(), tf.sort(e.real()), tolerance);
}

function expectQr(a, tolerance, fullMatrices = false) {
  const { q, r } = linalg.qr(a, { fullMatrices });
  expect(q.shape.at(-1)).toBe(fullMatrices ? a.shape.at(-2) : Math.min(...a.shape.slice(-2)));
  expectClose(matmul(q, bandPart(r, 0, -1)), a, tolerance);
  expectClose(r, bandPart(r, 0, -1), 0);
  expectOrthonormal(q, tolerance);
}

describe.each(Object.entries(TOLERANCES))('in %s', (dtype, tolerance) => {
  // One element, many tiny matrices, and orders past each block size.
  const squares = [
    [1, 1],
    [700, 3, 3],
    [2, 1, 37, 37],
    [290, 290],
  ];
  const rectangles = [...squares, [3, 150, 41], [41, 150], [5, 1], [1, 5]];

  /** Well conditioned, with eigenvalues of positive real part. */
  function regular(shape) {
    const a = noise(shape, dtype);
    return a.multiply(0.4 / Math.sqrt(shape.at(-1))).add(identity(a));
  }

  test.each(squares.map((shape) => [shape]))('solvers agree on %j', (shape) => {
    const a = tf.reverse(regular(shape), -2);
    const x = noise(shape.with(-1, 45), dtype);
    const { lu, p } = linalg.lu(a);
    expectClose(linalg.solve(a, matmul(a, x)), x, tolerance);
    expectClose(linalg.solve(a, matmul(adjoint(a), x), { adjoint: true }), x, tolerance);
    expectClose(linalg.luSolve(lu, p, matmul(a, x)), x, tolerance);
    expectClose(matmul(linalg.inv(a), a), identity(a), tolerance);

    const gram = matmul(a, a, { adjointB: true });
    const factor = linalg.cholesky(gram);
    expectClose(matmul(factor, factor, { adjointB: true }), gram, tolerance);
    expectClose(linalg.choleskySolve(factor, matmul(gram, x)), x, tolerance);
    const { sign, logAbsDeterminant } = linalg.slogdet(a);
    expectClose(linalg.det(a), sign.multiply(logAbsDeterminant.exp()), tolerance);
    expectClose(linalg.logdet(gram).exp(), linalg.det(gram).real(), 4 * tolerance);
  });

  test.each(rectangles.map((shape) => [shape]))('qr and svd rebuild %j', (shape) => {
    for (const fullMatrices of [false, true]) {
      expectQr(noise(shape, dtype), tolerance, fullMatrices);
      expectSvd(noise(shape, dtype), tolerance, fullMatrices);
    }
  });

  test.each(squares.map((shape) => [shape]))('eigh rebuilds %j', (shape) => {
    const a = noise(shape, dtype);
    expectEigh(a.add(adjoint(a)), tolerance);
  });

  test('degenerate, graded and extreme matrices are factored', () => {
    const column = noise([70, 2], dtype);
    const lowRank = matmul(column, column, { adjointB: true });
    const grades = tf.range(70, { dtype: 'float32' }).multiply(-1).exp().cast(dtype);
    const shift = tf.roll(identity(lowRank), 1, 0);
    const hermitian = [
      ...[tf.zerosLike(lowRank), tf.onesLike(lowRank), identity(lowRank), shift.add(adjoint(shift))],
      ...[lowRank, lowRank.multiply(1e30), lowRank.multiply(1e-28)],
      ...[grades, tf.reverse(grades, 0)].map((each) => scaleColumns(lowRank, each).multiply(each.expandDims(1))),
    ];
    for (const a of hermitian) expectEigh(a, tolerance);
    for (const a of [...hermitian, shift, bandPart(shift, -1, 0), bandPart(adjoint(shift), 0, -1)]) {
      expectSvd(a, tolerance);
      expectQr(a, tolerance);
    }
  });

  test('eig, sqrtm and expm meet their definitions', () => {
    const a = regular([2, 40, 40]);
    const { e, v } = linalg.eig(a);
    expectClose(matmul(a.cast(v.dtype), v), scaleColumns(v, e), tolerance);
    expectClose(linalg.eigvals(a), e, tolerance);
    const root = linalg.sqrtm(a);
    expectClose(matmul(root, root), a, tolerance);
    const exponential = matmul(scaleColumns(v, e.multiply(6).exp()), linalg.inv(v)).cast(dtype);
    expectClose(linalg.expm(a.multiply(6)), exponential, tolerance);
  });

  test('a long tridiagonal system with no main diagonal is solved', () => {
    const bands = noise([2, 3, 5000], dtype)
      .multiply(1e-3)
      .add(1)
      .multiply([[1], [0], [1]]);
    const x = noise([2, 5000, 9], dtype);
    expectClose(linalg.tridiagonalSolve(bands, linalg.tridiagonalMatmul(bands, x)), x, 4 * tolerance);
  });
});

test('singular and indefinite matrices behave as in TensorFlow', () => {
  for (const name of ['inv', 'lu']) expectInvalid(() => linalg[name](SINGULAR), /must be invertible/);
  expectInvalid(() => linalg.solve(SINGULAR, [[1], [1]]), /must be invertible/);
  expectInvalid(() => linalg.lstsq(SINGULAR.multiply([1, 0]), [[1], [1]]), /full rank/);
  expectClose(linalg.lstsq(SINGULAR, [[1], [1]], { fast: false }), [[0.12], [0.24]]);
  expect(linalg.slogdet(SINGULAR).logAbsDeterminant.item()).toBe(-Infinity);
  expect([...linalg.cholesky(tf.stack([SINGULAR.negative(), tf.eye(2)])).data()]).toEqual([
    NaN,
    0,
    NaN,
    NaN,
    1,
    0,
    0,
    1,
  ]);
  expect(allNan(linalg.sqrtm(linalg.diag([-1, 4])))).toBe(true);
  const bands = tf.constant([0, 0, 0, 1, 0, 0], { shape: [3, 2] });
  expect(allNan(linalg.tridiagonalSolve(bands, [1, 1]))).toBe(true);
  expect(linalg.tridiagonalSolve(bands, [1, 1], { perturbSingular: true }).array()).toEqual([2 ** 23, 1]);
});

test.each([NaN, Infinity])('a matrix of %d gives NaN or an error', (value) => {
  const a = tf.fill([40, 40], value);
  const results = [linalg.inv(a), linalg.det(a), linalg.svd(a).u, linalg.eig(a).v, linalg.sqrtm(a), linalg.expm(a)];
  expect([...results, linalg.qr(a).q, linalg.pinv(a)].map(allNan)).not.toContain(false);
  expectInvalid(() => linalg.eigh(a), /must be finite/);
});

test('sqrtm takes rotations, cycles, triangles and extreme scales', () => {
  const cycle = tf.roll(tf.eye(5), 1, 0);
  const cases = [tf.constant([0, -1, 1, 0], { shape: [2, 2] }), cycle, bandPart(tf.ones([6, 6]), -1, 0), SINGULAR];
  const general = noise([130, 130]).add(tf.eye(130).multiply(9));
  for (const a of [...cases, general, general.multiply(1e30), general.multiply(1e-30), tf.constant([[4]])]) {
    const root = linalg.sqrtm(a);
    expectClose(matmul(root, root), a);
  }
});

// These take roots of defective matrices, on which the real iteration often gives up before the next of the batch.
test('sqrtm of a batch has second derivatives', () => {
  for (let draw = 0; draw < 10; draw++) {
    const a = noise([2, 3, 3], 'float64')
      .multiply(0.4)
      .add(linalg.diag([2, 3, 4]).cast('float64'));
    expect(tf.checkGradients(linalg.sqrtm, [a], { order: 2 })).toBeLessThanOrEqual(1e-6);
  }
});

test('empty matrices have empty factors', () => {
  expect(linalg.qr(tf.zeros([2, 0]), { fullMatrices: true }).q.array()).toEqual(tf.eye(2).array());
  expect(linalg.svd(tf.zeros([0, 2]), { fullMatrices: true }).v.array()).toEqual(tf.eye(2).array());
  expect(linalg.det(tf.zeros([2, 0, 0])).array()).toEqual([1, 1]);
  for (const name of ['expm', 'sqrtm', 'pinv']) expect(linalg[name](tf.zeros([0, 2, 2])).shape).toEqual([0, 2, 2]);
  expect(linalg.lstsq(tf.zeros([3, 0]), tf.zeros([3, 2])).shape).toEqual([0, 2]);
});

test('half types are computed in float32', () => {
  const a = SINGULAR.add(tf.eye(2)).cast('float16');
  expect(linalg.det(a).item()).toBe(6);
  expectClose(matmul(linalg.inv(a), a), identity(a), 2e-3);
  expectClose(linalg.svd(a).s, [6, 1], 1e-3);
});

test('pinv and matrixRank ignore what rounding leaves', () => {
  const a = matmul(noise([2, 6, 2]), noise([2, 2, 5]));
  expectInEveryMode((x) => linalg.matrixRank(x), [a], [2, 2]);
  expect(linalg.matrixRank(linalg.diag([3, 2, 1]), { tol: 1.5 }).item()).toBe(2);
  expectCloseWhenTraced((x) => matmul(x, matmul(linalg.pinv(x), x)), [a], a);
  expectClose(linalg.pinv(linalg.diag([4, 1]), { rcond: 0.5 }), linalg.diag([0.25, 0]));
});

test('luSolve broadcasts, and tridiagonals come in three formats', () => {
  const a = bandPart(noise([4, 4]), 1, 1).add(tf.eye(4).multiply(3));
  const x = noise([2, 4, 3]);
  const { lu, p } = linalg.lu(a);
  expectCloseWhenTraced(linalg.luSolve, [lu, p, matmul(a, x)], x);
  const compact = linalg.diagPart(a, { k: [-1, 1], align: 'LEFT_RIGHT' });
  const vector = noise([4]);
  const product = linalg.matvec(a, vector);
  for (const [diagonalsFormat, given] of Object.entries({ compact, sequence: tf.unstack(compact), matrix: a })) {
    expectClose(linalg.tridiagonalSolve(given, product, { diagonalsFormat }), vector);
    expectClose(linalg.tridiagonalMatmul(given, vector.expandDims(1), { diagonalsFormat }), product.expandDims(1));
  }
  expectInvalid(() => linalg.tridiagonalSolve(a, vector, { diagonalsFormat: 'dense' }), /diagonalsFormat/);
});

test('a full basis has no gradient, and equal singular values have a finite one', () => {
  const tall = noise([3, 2]);
  const gradientOf = (fn, x) => {
    const tape = new tf.GradientTape();
    const y = tape.record(() => (tape.watch(x), fn(x)));
    return tape.gradient(y, [x])[0];
  };
  expect(() => gradientOf((x) => linalg.qr(x, { fullMatrices: true }).q, tall)).toThrow(/unique basis/);
  expectClose(
    gradientOf((x) => linalg.svd(x).s, tf.eye(3)),
    tf.eye(3),
  );
});

describe('einsum', () => {
  const [a, b, c] = [counting(2, 3), counting(3, 4), counting(4, 2)];

  test('takes many operands, implicit outputs and broadcast axes', () => {
    const chain = matmul(matmul(a, b), c);
    expectInEveryMode((...x) => tf.einsum('ij, jk, kl', ...x), [a, b, c], chain.array());
    expectInEveryMode((...x) => tf.einsum('ij,jk,ki', ...x), [a, b, c], linalg.trace(chain).item());
    expectInEveryMode((x) => tf.einsum('ba', x), [a], a.transpose().array());
    const batches = [counting(2, 1, 2, 3), counting(3, 3, 4), c];
    const expected = matmul(matmul(batches[0], batches[1]), c).array();
    expectInEveryMode((...x) => tf.einsum('...ij,...jk,kl', ...x), batches, expected);
    expect(tf.einsum('iii->i', counting(2, 2, 2)).array()).toEqual([0, 7]);
    expect([...tf.einsum('i->iii', [1, 2]).data()]).toEqual([1, 0, 0, 0, 0, 0, 0, 2]);
  });

  test('contracts in an order that keeps intermediates small', () => {
    const n = 200_000;
    const result = tf.einsum('ij,jk,k->i', tf.ones([n, 2]), tf.ones([2, n]), tf.ones([n]));
    expect(result.reduceMin().item()).toBe(2 * n);
  });

  test('refuses a bad equation', () => {
    expectInvalid(() => tf.einsum('i1->i', a), /must look like/);
    expectInvalid(() => tf.einsum('ij,jk', a), /2 operands/);
    expectInvalid(() => tf.einsum('ij->k', a), /output label/);
    expectInvalid(() => tf.einsum('...j->j', a), /ellipsis/);
    expectInvalid(() => tf.einsum('ii', a), /extents of 'i'/);
  });

  test('is what tensordot is made of', () => {
    expectInEveryMode((x, y) => tf.tensordot(x, y, 1), [a, b], matmul(a, b).array());
    expect(tf.tensordot(a, c, [0, -1]).array()).toEqual(matmul(c, a).transpose().array());
    expect(tf.tensordot(a, b, 0).shape).toEqual([2, 3, 3, 4]);
    expect(tf.tensordot(a, a, 2).item()).toBe(55);
    expectInvalid(() => tf.tensordot(a, b, 3), /count from 0 to 2/);
    expectInvalid(() => tf.tensordot(a, b, [[0, 1], [0]]), /one length/);
  });
});

test('norm takes vectors and matrices', () => {
  const x = tf.constant([3, -4, 0, 12], { shape: [2, 2] });
  const axis = [0, 1];
  const cases = [
    [{}, 13],
    [{ ord: 1, axis: 1 }, [7, 12]],
    [{ ord: Infinity, axis: 0, keepdims: true }, [[3, 12]]],
    [{ ord: 3 }, Math.cbrt(27 + 64 + 1728)],
    [{ ord: 'fro', axis }, 13],
    [{ ord: 1, axis }, 16],
    [{ ord: Infinity, axis }, 12],
    [{ ord: 2, axis, keepdims: true }, [[Math.sqrt((169 + Math.sqrt(169 ** 2 - 4 * 36 ** 2)) / 2)]]],
  ];
  for (const [options, expected] of cases) expectCloseWhenTraced((y) => tf.norm(y, options), [x], expected);
  const { normalized, norm } = linalg.normalize(x, { axis: 1 });
  expectClose(norm, [[5], [12]]);
  expectClose(normalized.multiply(norm), x);
  expectInvalid(() => tf.norm(x, { ord: 'fro' }), /vector's ord/);
  expectInvalid(() => tf.norm(x, { ord: 3, axis }), /matrix's ord/);
});

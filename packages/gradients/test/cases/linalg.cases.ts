import * as tf from 'tensorloom';
import { each } from './each.ts';
import { floats, uniform } from './inputs.ts';

const { adjoint, eye } = tf.linalg;
const anyComplex = (shape) => tf.complex(uniform(shape), uniform(shape));

/** The cases that `make` gives for real and for complex inputs. */
const inBothFields = (make) => [uniform, anyComplex].flatMap(make);

/** Matrices that are far from singular, with eigenvalues and singular values that keep apart. */
function regular(draw, shape) {
  const [rows, columns] = shape.slice(-2);
  const noise = draw(shape).multiply(0.4);
  const spread = eye(rows, { numColumns: columns }).multiply(tf.range(2, columns + 2).cast('float32'));
  return noise.add(spread.cast(noise.dtype));
}

/** Their magnitudes are far apart. Those of a conjugate pair tie, and rounding would decide its order. */
const withDistinctEigenvalues = (draw, shape) => regular((each) => draw(each).multiply(0.25), shape);

const withRowsReversed = (a) => tf.reverse(a, -2);

/** Projections on the columns, which do not depend on the sign or phase that each is given. */
const projections = (u, v = u) => u.expandDims(-2).multiply(v.conj().expandDims(-3));

function valuesAndProjections(op, args) {
  const [values, u, v] = op(args);
  return [values, projections(u, v)];
}

const valuesOnly = { call: (op, args) => op(args)[0] };
const squares = (attrs = {}) =>
  inBothFields((draw) => ({ input: withRowsReversed(regular(draw, [2, 3, 3])), ...attrs }));
const RECTANGLES = [
  [2, 3, 3],
  [4, 2],
  [2, 4],
];

export default {
  MatMul: inBothFields((draw) => [
    { a: draw([2, 3]), b: draw([3, 4]) },
    { a: draw([3, 2]), b: draw([4, 3]), transpose_a: true, transpose_b: true },
  ]),
  BatchMatMul: inBothFields((draw) => ({ x: draw([2, 3, 2]), y: draw([2, 3, 4]), adj_x: true })),
  BatchMatMulV2: inBothFields((draw) => [
    { x: draw([2, 1, 2, 3]), y: draw([3, 3, 2]) },
    { x: draw([3, 2]), y: draw([2, 4, 3]), adj_x: true, adj_y: true },
    { x: draw([2, 2, 2, 3]), y: draw([1, 3, 2]) },
  ]),
  BatchMatMulV3: [{ x: uniform([2, 2, 3]), y: uniform([1, 3, 2]), Tout: 'float64' }],
  Einsum: inBothFields((draw) => [
    { inputs: [draw([2, 1, 2, 3]), draw([3, 3, 2])], equation: '...ij,...jk->...ki' },
    { inputs: [draw([2, 3, 2]), draw([3, 2])], equation: 'iji,jk->iik' },
    { inputs: [draw([2, 3]), draw([2, 3])], equation: 'ij,ij->i' },
  ]),
  Cholesky: inBothFields((draw) => ({
    input: regular(draw, [2, 3, 3]),
    // As in TensorFlow, the gradient is for a matrix that stays Hermitian.
    $: { call: (op, { input }) => op({ input: input.add(adjoint(input)) }) },
  })),
  ...each('Lu MatrixDeterminant LogMatrixDeterminant', squares()),
  MatrixInverse: [...squares(), ...squares({ adjoint: true })],
  MatrixSquareRoot: inBothFields((draw) => ({ input: regular(draw, [2, 3, 3]) })),
  MatrixExponential: inBothFields((draw) => ({ input: draw([2, 3, 3]).multiply([[[1]], [[4]]]) })),
  Qr: inBothFields((draw) => RECTANGLES.map((shape) => ({ input: regular(draw, shape) }))),
  Svd: inBothFields((draw) =>
    RECTANGLES.flatMap((shape) => [
      { input: regular(draw, shape), $: { call: valuesAndProjections } },
      { input: regular(draw, shape), compute_uv: false, $: valuesOnly },
    ]),
  ),
  SelfAdjointEigV2: inBothFields((draw) => [
    { input: regular(draw, [2, 3, 3]), $: { call: valuesAndProjections } },
    { input: regular(draw, [3, 3]), compute_v: false, $: valuesOnly },
  ]),
  Eig: inBothFields((draw) => [
    { input: withDistinctEigenvalues(draw, [2, 3, 3]), Tout: 'complex128', $: { call: valuesAndProjections } },
    { input: withDistinctEigenvalues(draw, [3, 3]), Tout: 'complex128', compute_v: false, $: valuesOnly },
  ]),
  MatrixSolve: inBothFields((draw) =>
    [false, true].map((flipped) => ({ matrix: regular(draw, [2, 3, 3]), rhs: draw([2, 3, 2]), adjoint: flipped })),
  ),
  MatrixTriangularSolve: inBothFields((draw) => [
    { matrix: regular(draw, [2, 1, 3, 3]), rhs: draw([2, 3, 2]) },
    { matrix: regular(draw, [3, 3]), rhs: draw([2, 3, 1]), adjoint: true },
    { matrix: regular(draw, [3, 3]), rhs: draw([3, 2]), lower: false },
  ]),
  MatrixSolveLs: inBothFields((draw) => [
    { matrix: regular(draw, [2, 4, 2]), rhs: draw([2, 4, 2]), l2_regularizer: floats(0.3) },
    { matrix: regular(draw, [2, 4]), rhs: draw([2, 1]), l2_regularizer: floats(0) },
    { matrix: regular(draw, [4, 3]), rhs: draw([4, 1]), l2_regularizer: floats(0), fast: false },
  ]),
  TridiagonalSolve: inBothFields((draw) => ({
    diagonals: draw([2, 3, 4]).add([[3], [0], [-3]]),
    rhs: draw([2, 4, 2]),
  })),
  TridiagonalMatMul: inBothFields((draw) => ({
    ...{ superdiag: draw([2, 1, 3]), maindiag: draw([2, 1, 3]), subdiag: draw([2, 1, 3]) },
    rhs: draw([2, 3, 2]),
  })),
};

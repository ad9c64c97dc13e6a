// Gradients of the factorisation primitives, whose operands are `[batch, rows, columns]`. The formulas follow Giles,
// "An extended collection of matrix derivative results" (2008), and Seeger et al., "Auto-differentiating linear
// algebra" (2017).
import { TensorloomError, isComplex, primitive, type PrimitiveAttrs, type Tensor } from '@tensorloom/core';
import { linalg, where } from '@tensorloom/ops';
import { primitives as prim } from '@tensorloom/ops/internal';
import { zerosFor, type Gradient, type GradientRule } from '../registry.ts';

type Backward<Attrs> = (a: Tensor, outputs: readonly Tensor[], gradients: readonly Gradient[], attrs: Attrs) => Tensor;

function ofMatrix<Attrs>(backward: Backward<Attrs>): GradientRule & { readonly attrs?: Attrs } {
  return {
    keeps: 'both',
    backward: ({ inputs: [a], outputs, gradients, attrs }) => [
      a.size === 0 ? zerosFor(a) : backward(a, outputs, gradients, attrs as Attrs),
    ],
  };
}

const adjoint = (x: Tensor): Tensor => prim.transposeMatrices(x.conj());
const product = (...factors: Tensor[]): Tensor => factors.reduce((left, right) => prim.matmul(left, right));
const realPart = (x: Tensor): Tensor => x.real().cast(x.dtype);
const asRow = (vectors: Tensor): Tensor => vectors.expandDims(1);
const asColumn = (vectors: Tensor): Tensor => vectors.expandDims(2);

/** Keeps the elements whose row and column compare in this way. */
function keep(x: Tensor, comparison: 'less' | 'lessEqual' | 'equal' | 'greater' | 'greaterEqual'): Tensor {
  return where(prim.iota(x.shape, 1)[comparison](prim.iota(x.shape, 2)), x, 0);
}

/** The lower triangle with half of the diagonal. */
const lowerHalf = (x: Tensor): Tensor => keep(x, 'greater').add(keep(x, 'equal').multiply(0.5));

function solve(a: Tensor, b: Tensor, structure: 'lower' | 'upper', unitDiagonal = false): Tensor {
  return prim.call('structuredSolve', [a, b], { structure, unitDiagonal, perturbSingular: false });
}

/** `x U^-H`, for the upper triangle U. */
const overAdjointOf = (x: Tensor, upper: Tensor): Tensor => adjoint(solve(upper, adjoint(x), 'upper'));

/** `1 / x`, and 0 for 0. Between equal eigenvalues the vectors have no derivative, and none is passed on. */
function reciprocalOrZero(x: Tensor): Tensor {
  const isZero = x.equal(0);
  return where(isZero, 0, where(isZero, 1, x).reciprocal());
}

const inverseGaps = (values: Tensor): Tensor => reciprocalOrZero(asRow(values).subtract(asColumn(values)));

function refuseFullMatrices(): never {
  const reason = 'a gradient needs a unique basis, got the full one of a matrix that is not square. Drop fullMatrices.';
  throw new TensorloomError('Unimplemented', reason);
}

const cholesky: Backward<PrimitiveAttrs['cholesky']> = (_, [l], [dl]) => {
  const upper = adjoint(l);
  const gradient = overAdjointOf(solve(upper, lowerHalf(product(upper, dl as Tensor)), 'upper'), upper);
  return gradient.add(adjoint(gradient)).multiply(0.5);
};

const lu: Backward<PrimitiveAttrs['lu']> = (a, [packed, permutation], [dPacked]) => {
  const [dl, du] = [keep(dPacked as Tensor, 'greater'), keep(dPacked as Tensor, 'lessEqual')];
  const fromLower = keep(product(adjoint(keep(packed, 'greater')), dl), 'greater').add(dl);
  const fromUpper = keep(product(du, adjoint(keep(packed, 'lessEqual'))), 'lessEqual');
  const permuted = overAdjointOf(solve(adjoint(packed), fromLower.add(fromUpper), 'upper', true), packed);
  return prim.scatter(zerosFor(a), permutation, permuted, 'sum', { axis: 1, batchDims: 1 });
};

function thinQr(q: Tensor, r: Tensor, dq: Tensor, dr: Tensor): Tensor {
  const half = lowerHalf(product(r, adjoint(dr)).subtract(product(adjoint(dq), q)));
  return overAdjointOf(dq.add(product(q, half.add(adjoint(half)))), r);
}

const qr: Backward<PrimitiveAttrs['qr']> = (a, outputs, gradients, { full }) => {
  const [, rows, columns] = a.shape;
  if (full && rows > columns) refuseFullMatrices();
  const [q, r] = outputs;
  const [dq, dr] = outputs.map((output, index) => gradients[index] ?? zerosFor(output));
  if (rows >= columns) return thinQr(q, r, dq, dr);
  // The square part of a wide matrix decides Q.
  const square = (x: Tensor): Tensor => prim.sliceAxis(x, 2, 0, rows);
  const rest = (x: Tensor): Tensor => prim.sliceAxis(x, 2, rows, columns - rows);
  const ofSquare = thinQr(q, square(r), dq.add(product(rest(a), adjoint(rest(dr)))), square(dr));
  return prim.concat([ofSquare, product(q, rest(dr))], 2);
};

const eigh: Backward<PrimitiveAttrs['eigh']> = (a, outputs, [dValues, dv], { vectors }) => {
  const [values, v] = vectors ? outputs : primitive('eigh', [a], { vectors: true });
  let left = v.multiply(asRow(dValues ?? zerosFor(values)).cast(a.dtype));
  if (dv) left = left.add(product(v, product(adjoint(v), dv).multiply(inverseGaps(values).cast(a.dtype))));
  const gradient = product(left, adjoint(v));
  // Only the lower triangle was read.
  return lowerHalf(gradient.add(adjoint(gradient)));
};

const svd: Backward<PrimitiveAttrs['svd']> = (a, outputs, [ds, du, dv], { vectors }) => {
  const [, rows, columns] = a.shape;
  if (du && vectors === 'full' && rows > columns) refuseFullMatrices();
  const [values, basis, v] = vectors === 'none' ? primitive('svd', [a], { vectors: 'thin' }) : outputs;
  const u = prim.sliceAxis(basis, 2, 0, columns);
  const s = values.cast(a.dtype);
  const gaps = inverseGaps(values.square()).cast(a.dtype);
  const skew = (x: Tensor): Tensor => x.subtract(adjoint(x));
  let left = u.multiply(asRow(ds ?? zerosFor(values)).cast(a.dtype));
  if (dv)
    left = left.add(
      product(
        u,
        skew(product(adjoint(v), dv))
          .multiply(gaps)
          .multiply(asColumn(s)),
      ),
    );
  if (du) {
    const inner = product(adjoint(u), du);
    const inverses = asRow(reciprocalOrZero(s));
    let core = skew(inner).multiply(gaps).multiply(asRow(s));
    if (isComplex(a.dtype)) core = core.add(keep(skew(inner), 'equal').multiply(inverses).multiply(0.5));
    left = left.add(product(u, core));
    if (rows > columns) left = left.add(du.subtract(product(u, inner)).multiply(inverses));
  }
  return product(left, adjoint(v));
};

/** The root of `[[A, G], [0, A]]` holds the derivative of the root of A along G in its upper right block. */
function squareRoot(a: Tensor, dRoot: Tensor): Tensor {
  const [batch, order] = a.shape;
  const halves = [prim.concat([adjoint(a), dRoot], 2), prim.concat([zerosFor(a), adjoint(a)], 2)];
  const root = prim.call('schur', [prim.concat(halves, 1)], { result: 'squareRoot' });
  return prim.slice(root, [0, 0, order], [batch, order, order]);
}

const schur: Backward<PrimitiveAttrs['schur']> = (a, outputs, [first, dv], { result }) => {
  if (result === 'squareRoot') return squareRoot(a, first as Tensor);
  const [values, v] = result === 'eigenvectors' ? outputs : primitive('schur', [a], { result: 'eigenvectors' });
  let core = linalg.diag(first ?? zerosFor(values));
  if (dv) {
    // The vectors have unit length, so the part of a gradient that would stretch one is dropped.
    const stretch = asRow(realPart(v.conj().multiply(dv).reduceSum({ axis: 1 })));
    core = core.add(product(adjoint(v), dv.subtract(v.multiply(stretch))).multiply(inverseGaps(values).conj()));
  }
  return linalg.solve(v, product(core, adjoint(v)), { adjoint: true });
};

/** Moves each element one place along an axis, toward its end for 1, and brings in a zero. */
function shifted(x: Tensor, axis: number, direction: 1 | -1): Tensor {
  const only = (amount: number): number[] => x.shape.map((_, each) => (each === axis ? amount : 0));
  const [before, after] = direction === 1 ? [1, 0] : [0, 1];
  return prim.pad(prim.sliceAxis(x, axis, after, x.shape[axis] - 1), only(before), only(after));
}

function tridiagonalSolve(bands: Tensor, x: Tensor, dx: Tensor, attrs: PrimitiveAttrs['structuredSolve']): Tensor[] {
  const [above, main, below] = [0, 1, 2].map((row) => prim.sliceAxis(bands.conj(), 1, row, 1));
  const transposed = prim.concat([shifted(below, 2, -1), main, shifted(above, 2, 1)], 1);
  const db = prim.call('structuredSolve', [transposed, dx], attrs);
  const neighbours = [shifted(x, 1, -1), x, shifted(x, 1, 1)];
  const rows = neighbours.map((each) => asRow(db.multiply(each.conj()).reduceSum({ axis: 2 })));
  return [prim.concat(rows, 1).negative(), db];
}

const structuredSolve: GradientRule = {
  keeps: 'both',
  backward({ inputs: [a, b], outputs: [x], gradients: [dx], attrs }) {
    const given = attrs as PrimitiveAttrs['structuredSolve'];
    if (b.size === 0) return [zerosFor(a), zerosFor(b)];
    if (given.structure === 'tridiagonal') return tridiagonalSolve(a, x, dx as Tensor, given);
    const lower = given.structure === 'lower';
    const db = solve(adjoint(a), dx as Tensor, lower ? 'upper' : 'lower', given.unitDiagonal);
    const side = lower ? 'greater' : 'less';
    return [keep(product(db, adjoint(x)).negative(), given.unitDiagonal ? side : `${side}Equal`), db];
  },
};

export const FACTORIZATION_RULES = {
  cholesky: ofMatrix(cholesky),
  lu: ofMatrix(lu),
  qr: ofMatrix(qr),
  eigh: ofMatrix(eigh),
  svd: ofMatrix(svd),
  schur: ofMatrix(schur),
  structuredSolve,
};

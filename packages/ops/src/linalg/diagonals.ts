import {
  INDEX,
  REAL,
  UNKNOWN_DIM,
  allAxes,
  attr,
  checkOptions,
  compatibleDims,
  defineOp,
  formatShape,
  input,
  invalidArgument,
  mergeShapes,
  toTensor,
  type DType,
  type PartialShape,
  type Shape,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import { range } from '../array/creation.ts';
import { toDim, vectorOf, type Dim } from '../array/dimensions.ts';
import { concat } from '../array/joining.ts';
import { broadcastTo, expandDims, rank, transpose } from '../array/shape.ts';
import { inFullPrecision } from '../base/elementwise.ts';
import * as prim from '../base/primitives.ts';
import { knownScalar, shaped, withRank, withRankAtLeast } from '../base/shapes.ts';
import {
  MAIN_DIAGONAL,
  bandOf,
  packedRank,
  packedShape,
  putBand,
  takeBand,
  type Alignment,
  type Band,
} from './bands.ts';

const element = input.tensor('T');
const count = input.value('int32');
const attrs = { align: attr.oneOf('LEFT_RIGHT', 'RIGHT_LEFT', 'LEFT_LEFT', 'RIGHT_RIGHT').or('RIGHT_LEFT') };

export interface BandOptions {
  /** One diagonal, or the lowest and highest of a band. 0, the default, is the main one, and 1 lies above it. */
  readonly k?: TensorLike;
  /** Where short diagonals lie in their packed rows: those above, then those below. RIGHT_LEFT by default. */
  readonly align?: Alignment;
}

/** Zero by default. */
interface Padded {
  readonly paddingValue?: TensorLike;
}

/** The shape of the matrices that hold a packed band. An extent of -1 is to be as small as the band allows. */
function unpackedShape(packed: Tensor, band: Band | undefined, rows?: number, columns?: number): PartialShape {
  const dims = withRankAtLeast(packed, band === undefined ? 1 : packedRank(band), 'diagonal');
  if (dims === null || band === undefined) return null;
  const [batch, longest] = [dims.slice(0, -packedRank(band)), dims[dims.length - 1]];
  if (longest === UNKNOWN_DIM || rows === undefined || columns === undefined) {
    return [...batch, rows ?? UNKNOWN_DIM, columns ?? UNKNOWN_DIM];
  }
  const least = [longest - Math.min(band.high, 0), longest + Math.max(band.low, 0)];
  const open = rows === -1 && columns === -1 ? least.map(() => Math.max(...least)) : least;
  const shape = [...batch, ...[rows, columns].map((extent, i) => (extent === -1 ? open[i] : extent))];
  mergeShapes(packedShape(shape, band), dims, `the band of ${formatShape(shape)} and the shape of 'diagonal'`);
  return shape;
}

function fromBand(packed: Tensor, band: Band | undefined, padding: Tensor, rows?: number, columns?: number): Tensor {
  return putBand(packed, unpackedShape(packed, band, rows, columns) as Shape, band as Band, padding);
}

export const MatrixDiag = defineOp('MatrixDiag', {
  inputs: { diagonal: element },
  infer: ({ diagonal }) => shaped(diagonal, unpackedShape(diagonal, MAIN_DIAGONAL, -1, -1)),
  expand: ({ diagonal }) => fromBand(diagonal, MAIN_DIAGONAL, prim.zero(diagonal.dtype), -1, -1),
});

function extentsOf({ num_rows, num_cols }: Record<'num_rows' | 'num_cols', Tensor>): (number | undefined)[] {
  return [knownScalar(num_rows, 'num_rows'), knownScalar(num_cols, 'num_cols')];
}

export const MatrixDiagV3 = defineOp('MatrixDiagV3', {
  inputs: { diagonal: element, k: count, num_rows: count, num_cols: count, padding_value: element },
  attrs,
  infer({ diagonal, k, padding_value, align, ...extents }) {
    withRank(padding_value, 0, 'padding_value');
    return shaped(diagonal, unpackedShape(diagonal, bandOf(k, align), ...extentsOf(extents)));
  },
  expand: ({ diagonal, k, padding_value, align, ...extents }) =>
    fromBand(diagonal, bandOf(k, align), padding_value, ...extentsOf(extents)),
});

export interface DiagOptions extends BandOptions, Padded {
  /** By default the matrices are square, and as small as the diagonals allow. */
  readonly numRows?: TensorLike;
  readonly numCols?: TensorLike;
}

/** Matrices with the given diagonals. */
export function diag(diagonals: TensorLike, options?: DiagOptions): Tensor {
  const given = checkOptions('diag', options, ['k', 'align', 'paddingValue', 'numRows', 'numCols']);
  const diagonal = toTensor(diagonals);
  const { k = 0, align, paddingValue = prim.zero(diagonal.dtype), numRows = -1, numCols = -1 } = given;
  return MatrixDiagV3({ diagonal, k, num_rows: numRows, num_cols: numCols, padding_value: paddingValue, align });
}

function bandShape(matrices: Tensor, band: Band | undefined): PartialShape {
  const dims = withRankAtLeast(matrices, 2, 'input');
  return dims === null || band === undefined ? null : packedShape(dims, band);
}

export const MatrixDiagPart = defineOp('MatrixDiagPart', {
  inputs: { input: element },
  outputs: ['diagonal'],
  infer: ({ input: x }) => shaped(x, bandShape(x, MAIN_DIAGONAL)),
  expand: ({ input: x }) => takeBand(x, MAIN_DIAGONAL, prim.zero(x.dtype)),
});

export const MatrixDiagPartV3 = defineOp('MatrixDiagPartV3', {
  inputs: { input: element, k: count, padding_value: element },
  attrs,
  outputs: ['diagonal'],
  infer({ input: x, k, padding_value, align }) {
    withRank(padding_value, 0, 'padding_value');
    return shaped(x, bandShape(x, bandOf(k, align)));
  },
  expand: ({ input: x, k, padding_value, align }) => takeBand(x, bandOf(k, align) as Band, padding_value),
});

/** A diagonal of each matrix, or a band of them with one row for each, uppermost first. */
export function diagPart(matrices: TensorLike, options?: BandOptions & Padded): Tensor {
  const x = toTensor(matrices);
  const given = checkOptions('diagPart', options, ['k', 'align', 'paddingValue']);
  const { k = 0, align, paddingValue = prim.zero(x.dtype) } = given;
  return MatrixDiagPartV3({ input: x, k, padding_value: paddingValue, align });
}

function replacedShape(matrices: Tensor, diagonal: Tensor, band: Band | undefined): PartialShape {
  mergeShapes(bandShape(matrices, band), diagonal.staticShape, "the band of the input and the shape of 'diagonal'");
  return matrices.staticShape;
}

export const MatrixSetDiag = defineOp('MatrixSetDiag', {
  inputs: { input: element, diagonal: element },
  infer: ({ input: x, diagonal }) => shaped(x, replacedShape(x, diagonal, MAIN_DIAGONAL)),
  expand: ({ input: x, diagonal }) => putBand(diagonal, x.shape, MAIN_DIAGONAL, x),
});

export const MatrixSetDiagV3 = defineOp('MatrixSetDiagV3', {
  inputs: { input: element, diagonal: element, k: count },
  attrs,
  infer: ({ input: x, diagonal, k, align }) => shaped(x, replacedShape(x, diagonal, bandOf(k, align))),
  expand: ({ input: x, diagonal, k, align }) => putBand(diagonal, x.shape, bandOf(k, align) as Band, x),
});

/** The matrices with some diagonals replaced. */
export function setDiag(matrices: TensorLike, diagonals: TensorLike, options?: BandOptions): Tensor {
  const { k = 0, align } = checkOptions('setDiag', options, ['k', 'align']);
  return MatrixSetDiagV3({ input: matrices, diagonal: diagonals, k, align });
}

export const MatrixBandPart = defineOp('MatrixBandPart', {
  inputs: { input: element, num_lower: input.tensor('Tindex', INDEX), num_upper: input.tensor('Tindex', INDEX) },
  outputs: ['band'],
  infer({ input: x, num_lower, num_upper }) {
    withRank(num_lower, 0, 'num_lower');
    withRank(num_upper, 0, 'num_upper');
    return shaped(x, withRankAtLeast(x, 2, 'input'));
  },
  expand({ input: x, num_lower, num_upper }) {
    const grid = x.shape.slice(-2);
    const [below, above] = [num_lower, num_upper].map((limit, axis) =>
      prim.cast(prim.apply('select', limit.less(0), grid[axis], limit.minimum(grid[axis])), 'uint32'),
    );
    const [row, column] = [0, 1].map((axis) => prim.cast(prim.iota(grid, axis), 'uint32'));
    // Left of the band the difference wraps around, so one comparison serves both sides.
    const inside = column.subtract(row.subtract(below)).lessEqual(below.add(above));
    return prim.apply('select', inside, x, prim.zero(x.dtype));
  },
});

/** Keeps `numLower` diagonals below the main one and `numUpper` above it, and zeroes the rest. -1 keeps a whole side. */
export function bandPart(matrices: TensorLike, numLower: TensorLike, numUpper: TensorLike): Tensor {
  return MatrixBandPart({ input: matrices, num_lower: numLower, num_upper: numUpper });
}

export const Diag = defineOp('Diag', {
  inputs: { diagonal: element },
  infer({ diagonal }) {
    const dims = withRankAtLeast(diagonal, 1, 'diagonal');
    return shaped(diagonal, dims && [...dims, ...dims]);
  },
  expand: ({ diagonal }) =>
    prim.reshape(diag(prim.reshape(diagonal, [diagonal.size])), [...diagonal.shape, ...diagonal.shape]),
});

/** A tensor of twice the rank, which is `x[i, ...]` at `[i, ..., i, ...]` and zero elsewhere. */
export function tensorDiag(x: TensorLike): Tensor {
  return Diag({ diagonal: x });
}

function halfShape(x: Tensor): PartialShape {
  const dims = withRankAtLeast(x, 2, 'input');
  return dims && mergeShapes(dims.slice(0, dims.length / 2), dims.slice(dims.length / 2), 'the halves of the shape');
}

export const DiagPart = defineOp('DiagPart', {
  inputs: { input: element },
  outputs: ['diagonal'],
  infer: ({ input: x }) => shaped(x, halfShape(x)),
  expand({ input: x }) {
    const side = Math.sqrt(x.size);
    return prim.reshape(diagPart(prim.reshape(x, [side, side])), halfShape(x) as Shape);
  },
});

/** The reverse of `tensorDiag`. */
export function tensorDiagPart(x: TensorLike): Tensor {
  return DiagPart({ input: x });
}

export interface EyeOptions {
  /** As many as there are rows by default. */
  readonly numColumns?: TensorLike;
  readonly batchShape?: TensorLike | readonly Dim[];
  /** float32 by default. */
  readonly dtype?: DType;
}

/** An identity matrix, or a batch of them. */
export function eye(numRows: TensorLike, options?: EyeOptions): Tensor {
  const given = checkOptions('eye', options, ['numColumns', 'batchShape', 'dtype']);
  const { numColumns = numRows, batchShape, dtype = 'float32' } = given;
  const [rows, columns] = [toDim(numRows, 'numRows'), toDim(numColumns, 'numColumns')];
  const matrix = expandDims(range(rows), 1).equal(range(columns)).cast(dtype);
  if (batchShape === undefined) return matrix;
  return broadcastTo(matrix, concat([vectorOf(batchShape).cast('int32'), vectorOf([rows, columns])], 0));
}

/** The sum of the main diagonal of each matrix. */
export function trace(matrices: TensorLike): Tensor {
  return diagPart(matrices).reduceSum({ axis: -1 });
}

/** Swaps the last two axes. */
export function matrixTranspose(matrices: TensorLike, options?: { readonly conjugate?: boolean }): Tensor {
  const { conjugate } = checkOptions('matrixTranspose', options, ['conjugate']);
  const x = toTensor(matrices);
  const dims = withRankAtLeast(x, 2, 'matrices');
  if (dims !== null) return transpose(x, { perm: [...allAxes(x.rank - 2), x.rank - 1, x.rank - 2], conjugate });
  return transpose(x, { perm: concat([range(rank(x).subtract(2)), rank(x).subtract([1, 2])], 0), conjugate });
}

/** The conjugate transpose of each matrix. */
export function adjoint(matrices: TensorLike): Tensor {
  return matrixTranspose(matrices, { conjugate: true });
}

export const Cross = defineOp('Cross', {
  inputs: { a: input.tensor('T', REAL), b: input.tensor('T', REAL) },
  outputs: ['product'],
  infer({ a, b }) {
    const dims = mergeShapes(withRankAtLeast(a, 1, 'a'), b.staticShape);
    if (dims === null || compatibleDims(dims.at(-1) ?? 0, 3)) return shaped(a, dims);
    throw invalidArgument(`the last axis must have extent 3, got shape ${formatShape(dims)}.`);
  },
  expand: ({ a, b }) =>
    inFullPrecision([a, b], (...vectors) => {
      const [u, v] = vectors.map((vector) => [0, 1, 2].map((i) => prim.sliceAxis(vector, a.rank - 1, i, 1)));
      const minor = (i: number, j: number): Tensor => u[i].multiply(v[j]).subtract(u[j].multiply(v[i]));
      return prim.concat([minor(1, 2), minor(2, 0), minor(0, 1)], a.rank - 1);
    }),
});

/** The cross products of 3-vectors along the last axis. */
export function cross(a: TensorLike, b: TensorLike): Tensor {
  return Cross({ a, b });
}

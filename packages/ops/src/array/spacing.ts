import {
  FLOAT,
  Tensor,
  UNKNOWN_DIM,
  checkOptions,
  defineOp,
  input,
  invalidArgument,
  isInteger,
  normalizeAxis,
  toTensor,
  type DType,
  type TensorLike,
} from '@tensorloom/core';
import { inFullPrecision } from '../base/elementwise.ts';
import { knownScalar, shaped, withRank } from '../base/shapes.ts';
import { range } from './creation.ts';
import { integers, toDim } from './dimensions.ts';
import { where } from './selection.ts';

export const LinSpace = defineOp('LinSpace', {
  inputs: { start: input.tensor('T', FLOAT), stop: input.tensor('T', FLOAT), num: input.value('Tidx') },
  infer({ start, stop, num }) {
    withRank(start, 0, 'start');
    withRank(stop, 0, 'stop');
    const count = knownScalar(num, 'num');
    if (count !== undefined && count < 1) throw invalidArgument(`'num' must be positive, got ${count}.`);
    return shaped(start, [count ?? UNKNOWN_DIM]);
  },
  expand: ({ start, stop, num }) => linspace(start, stop, num),
});

export interface LinspaceOptions {
  /** Where the new axis goes, if the ends are not scalars. 0 by default. */
  readonly axis?: number;
  /** The dtype of ends that are plain numbers. float32 by default. */
  readonly dtype?: DType;
}

/** `num` evenly spaced values from `start` to `stop`, which are both included exactly. Integer ends give float64. */
export function linspace(start: TensorLike, stop: TensorLike, num: TensorLike, options?: LinspaceOptions): Tensor {
  const { axis = 0, dtype } = checkOptions('linspace', options, ['axis', 'dtype']);
  const preferred = dtype ?? [start, stop].find((end) => end instanceof Tensor)?.dtype;
  const ends = [start, stop].map((end) => toTensor(end, preferred));
  const count = toDim(num, 'num');
  return inFullPrecision(isInteger(ends[0].dtype) ? ends.map((end) => end.cast('float64')) : ends, (from, to) => {
    const intervals = integers(count).subtract(1).maximum(1);
    const step = to.subtract(from).divide(intervals.cast(to.dtype));
    const fromEnd = normalizeAxis(axis, step.rank + 1) - step.rank - 1;
    const spread = (x: Tensor): Tensor => (x.rank < -fromEnd - 1 ? x : x.expandDims(fromEnd));
    const positions = step.shape.slice(step.rank + fromEnd + 1).reduce((x) => x.expandDims(-1), range(count));
    const values = positions.cast(step.dtype).multiply(spread(step)).add(spread(from));
    return where(positions.equal(intervals), spread(to), values);
  });
}

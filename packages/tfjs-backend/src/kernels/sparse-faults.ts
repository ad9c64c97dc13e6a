// TensorFlow.js gives every backend the same messages for bad sparse input. These find the one that fits a refusal.
import { backend_util as messages } from '@tensorflow/tfjs-core';
import { TensorloomError, sizeOf } from '@tensorloom/core';
import { immediate, type Compute, type Kernel, type Named } from '../runtime/kernel.ts';
import { numbersOf } from './operands.ts';

type Fault = (inputs: Named) => string | undefined;

export function reworded(findFault: Fault, compute: Compute<unknown>): Kernel {
  return immediate((inputs: Named, attrs) => {
    try {
      return compute(inputs, attrs);
    } catch (cause) {
      const message = findFault(inputs);
      throw message === undefined ? cause : new TensorloomError('InvalidArgument', message, { cause });
    }
  });
}

export const fillingFault: Fault = ({ indices, denseShape }) => {
  const [count, rank] = indices.shape;
  const [height] = numbersOf(denseShape);
  if (height === 0) return messages.getSparseFillEmptyRowsIndicesDenseShapeMismatch(count);
  const rows = numbersOf(indices).filter((_, at) => at % rank === 0);
  const at = rows.findIndex((row) => row < 0 || row >= height);
  if (at < 0) return undefined;
  return rows[at] < 0
    ? messages.getSparseFillEmptyRowsNegativeIndexErrorMessage(at, rows[at])
    : messages.getSparseFillEmptyRowsOutOfRangeIndexErrorMessage(at, rows[at], height);
};

export const reshapingFault: Fault = ({ inputShape, newShape }) => {
  const [from, to] = [inputShape, newShape].map(numbersOf);
  const [first, last] = [to.indexOf(-1), to.lastIndexOf(-1)];
  const negative = to.findIndex((dim) => dim < -1);
  if (first !== last) return messages.getSparseReshapeMultipleNegativeOneOutputDimErrorMessage(first, last);
  if (negative >= 0) return messages.getSparseReshapeNegativeOutputDimErrorMessage(negative, to[negative]);
  const known = to.map(Math.abs);
  if (first < 0) {
    return sizeOf(from) === sizeOf(to) ? undefined : messages.getSparseReshapeInputOutputMismatchErrorMessage(from, to);
  }
  if (sizeOf(known) === 0) return messages.getSparseReshapeEmptyTensorZeroOutputDimErrorMessage();
  if (sizeOf(from) % sizeOf(known) === 0) return undefined;
  return messages.getSparseReshapeInputOutputMultipleErrorMessage(from, known);
};

export const segmentFault: Fault = ({ data, indices, segmentIds }) => {
  const [picks, ids] = [indices, segmentIds].map(numbersOf);
  const segments = (ids.at(-1) ?? 0) + 1;
  if (segments <= 0) return messages.getSparseSegmentReductionNegativeSegmentIdsErrorMessage();
  for (const [at, id] of ids.entries()) {
    if (id > ids[at + 1]) return messages.getSparseSegmentReductionNonIncreasingSegmentIdsErrorMessage();
    if (id < 0 || id >= segments)
      return messages.getSparseSegmentReductionSegmentIdOutOfRangeErrorMessage(id, segments);
  }
  const at = picks.findIndex((pick) => pick < 0 || pick >= data.shape[0]);
  return at < 0
    ? undefined
    : messages.getSparseSegmentReductionIndicesOutOfRangeErrorMessage(at, picks[at], data.shape[0]);
};

import { compatibleShapes, formatShape, invalidArgument, type Tensor } from '@tensorloom/core';
import { cast, expandDims, squeeze } from '@tensorloom/ops';
import { inDType } from '../layers/tensors.ts';

/** Labels of the predictions' shape and dtype. A last axis of 1 may be missing or extra; nothing else broadcasts. */
export function denseLabels(labels: Tensor, predictions: Tensor, remedy = "Check the last layer's size."): Tensor {
  let aligned = labels;
  if (labels.rank === predictions.rank - 1 && predictions.shape.at(-1) === 1) aligned = expandDims(labels, -1);
  if (labels.rank === predictions.rank + 1 && labels.shape.at(-1) === 1) aligned = squeeze(labels, { axis: [-1] });
  if (compatibleShapes(aligned.shape, predictions.shape)) return inDType(aligned, predictions.dtype);
  const rule = `the labels must have the predictions' shape ${formatShape(predictions.shape)}`;
  throw invalidArgument(`${rule}, got ${formatShape(labels.shape)}. ${remedy}`);
}

/** Whether each row of the predictions has one label, as class numbers do. */
export function areClassIds(labels: Tensor, predictions: Tensor): boolean {
  return labels.rank < predictions.rank || (labels.shape.at(-1) === 1 && predictions.shape.at(-1) !== 1);
}

/** Integer labels with the predictions' shape, less its last axis. */
export function classIds(labels: Tensor, predictions: Tensor, remedy: string): Tensor {
  const ids = labels.rank === predictions.rank && labels.shape.at(-1) === 1 ? squeeze(labels, { axis: [-1] }) : labels;
  const rows = predictions.shape.slice(0, -1);
  if (compatibleShapes(ids.shape, rows)) return ids.dtype === 'int64' ? ids : cast(ids, 'int32');
  const rule = `the labels must be class numbers of shape ${formatShape(rows)}`;
  throw invalidArgument(`${rule}, got ${formatShape(labels.shape)}. ${remedy}`);
}

/** Reads every label, and refuses one that is not among `classes`. */
export function checkClassIds(labels: Tensor, classes: number, ignored?: number): void {
  const values = labels.data() as ArrayLike<number | bigint>;
  for (let index = 0; index < values.length; index++) {
    const label = values[index];
    if (Number(label) === ignored) continue;
    if (label >= 0 && label < classes && Number.isInteger(Number(label))) continue;
    throw invalidArgument(
      `each label must be an integer in [0, ${classes}), got ${label} at index ${index}. ` +
        'Number the classes from 0, and give the last layer one unit for each.',
    );
  }
}

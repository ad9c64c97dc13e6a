import {
  FLOAT,
  UNKNOWN_DIM,
  attr,
  checkOptions,
  compatibleDims,
  constant,
  defineOp,
  formatShape,
  input,
  invalidArgument,
  mergeDims,
  type Tensor,
  type TensorLike,
  type TensorType,
} from '@tensorloom/core';
import { knownScalar, scalarOf, withRank } from '../base/shapes.ts';
import { selectGreedily, type Selected, type Criteria } from './greedy-selection.ts';

/** The longest result that is padded. */
const MAX_PADDED = 2 ** 24;

const COUNT: TensorType = { dtype: 'int32', shape: [] };

function limitFrom(tensor: Tensor, name: string, padded: boolean, least = 0): number {
  const limit = knownScalar(tensor, name);
  if (limit === undefined) return UNKNOWN_DIM;
  if (limit >= least && !(padded && limit > MAX_PADDED)) return limit;
  throw invalidArgument(`'${name}' must be at least ${least}, and at most ${MAX_PADDED} with padding, got ${limit}.`);
}

function checkBoxes(boxes: Tensor, rank: number): readonly number[] {
  const shape = withRank(boxes, rank, 'boxes');
  if (compatibleDims(shape[rank - 1], 4)) return shape;
  throw invalidArgument(`each box must be [y1, x1, y2, x2], got shape ${formatShape(shape)}.`);
}

function criteriaFrom(limit: Tensor, iou: Tensor, score?: Tensor, sigma?: Tensor): Criteria {
  const criteria = {
    limit: scalarOf(limit),
    iouThreshold: iou.item(),
    scoreThreshold: score?.item() ?? -Infinity,
    sigma: sigma?.item() ?? 0,
  };
  if (!(criteria.iouThreshold >= 0 && criteria.iouThreshold <= 1))
    throw invalidArgument(`'iou_threshold' must be in [0, 1], got ${criteria.iouThreshold}.`);
  if (!(criteria.sigma >= 0)) throw invalidArgument(`'soft_nms_sigma' must be zero or more, got ${criteria.sigma}.`);
  return criteria;
}

interface Suppression extends Readonly<Record<'boxes' | 'scores' | 'max_output_size' | 'iou_threshold', Tensor>> {
  readonly score_threshold?: Tensor;
  readonly soft_nms_sigma?: Tensor;
  readonly pad_to_max_output_size?: boolean;
}

function indicesType({
  boxes,
  scores,
  max_output_size,
  pad_to_max_output_size: padded = false,
}: Suppression): TensorType {
  mergeDims(checkBoxes(boxes, 2)[0], withRank(scores, 1, 'scores')[0], 'the counts of boxes and of scores');
  const limit = limitFrom(max_output_size, 'max_output_size', padded);
  return { dtype: 'int32', shape: [padded ? limit : UNKNOWN_DIM] };
}

const floatsOf = (tensor: Tensor): Float32Array =>
  (tensor.dtype === 'float32' ? tensor : tensor.cast('float32')).data('float32');

function select(args: Suppression): Selected[] {
  const boxes = { values: floatsOf(args.boxes), start: 0, step: 1 };
  const scores = { values: floatsOf(args.scores), start: 0, step: 1 };
  const criteria = criteriaFrom(args.max_output_size, args.iou_threshold, args.score_threshold, args.soft_nms_sigma);
  return selectGreedily(args.scores.size, boxes, scores, criteria);
}

/** One field of each selected box, followed by zeros if the result is padded. */
function column(args: Suppression, selected: readonly Selected[], field: 'index' | 'score'): Tensor {
  const length = args.pad_to_max_output_size ? scalarOf(args.max_output_size) : selected.length;
  const values = new (field === 'index' ? Int32Array : Float32Array)(length);
  values.set(selected.map((box) => box[field]));
  return constant(values, { dtype: field === 'index' ? 'int32' : args.scores.dtype });
}

const counted = (selected: readonly unknown[]): Tensor => constant(selected.length, { dtype: 'int32' });

const scored = input.tensor('T', FLOAT);
const threshold = input.tensor('T_threshold', FLOAT);
const basics = { boxes: scored, scores: scored, max_output_size: input.value('int32') };
const thresholds = { iou_threshold: threshold, score_threshold: threshold };
const padding = { pad_to_max_output_size: attr.bool().or(false) };

export const NonMaxSuppressionV2 = defineOp('NonMaxSuppressionV2', {
  inputs: { ...basics, iou_threshold: threshold },
  outputs: ['selected_indices'],
  infer: indicesType,
  host: (args) => column(args, select(args), 'index'),
});

export const NonMaxSuppressionV3 = defineOp('NonMaxSuppressionV3', {
  inputs: { ...basics, ...thresholds },
  outputs: ['selected_indices'],
  infer: indicesType,
  host: (args) => column(args, select(args), 'index'),
});

export const NonMaxSuppressionV4 = defineOp('NonMaxSuppressionV4', {
  inputs: { ...basics, ...thresholds },
  attrs: padding,
  outputs: ['selected_indices', 'valid_outputs'],
  infer: (args) => [indicesType(args), COUNT],
  host(args) {
    const selected = select(args);
    return [column(args, selected, 'index'), counted(selected)];
  },
});

export const NonMaxSuppressionV5 = defineOp('NonMaxSuppressionV5', {
  inputs: { ...basics, iou_threshold: scored, score_threshold: scored, soft_nms_sigma: scored },
  attrs: padding,
  outputs: ['selected_indices', 'selected_scores', 'valid_outputs'],
  infer(args) {
    const indices = indicesType(args);
    return [indices, { dtype: args.scores.dtype, shape: indices.shape }, COUNT];
  },
  host(args) {
    const selected = select(args);
    return [column(args, selected, 'index'), column(args, selected, 'score'), counted(selected)];
  },
});

interface Combined extends Readonly<Record<'scores' | 'max_output_size_per_class' | 'max_total_size', Tensor>> {
  readonly pad_per_class: boolean;
}

function detectionsPerImage({ scores, max_output_size_per_class, max_total_size, pad_per_class }: Combined): number {
  const classes = withRank(scores, 3, 'scores')[2];
  const perClass = limitFrom(max_output_size_per_class, 'max_output_size_per_class', false, 1);
  const total = limitFrom(max_total_size, 'max_total_size', true, 1);
  if (!pad_per_class) return total;
  return [classes, perClass, total].includes(UNKNOWN_DIM) ? UNKNOWN_DIM : Math.min(total, perClass * classes);
}

export const CombinedNonMaxSuppression = defineOp('CombinedNonMaxSuppression', {
  inputs: {
    boxes: input.tensor('float32'),
    scores: input.tensor('float32'),
    max_output_size_per_class: input.value('int32'),
    max_total_size: input.value('int32'),
    iou_threshold: input.tensor('float32'),
    score_threshold: input.tensor('float32'),
  },
  attrs: { pad_per_class: attr.bool().or(false), clip_boxes: attr.bool().or(true) },
  outputs: ['nmsed_boxes', 'nmsed_scores', 'nmsed_classes', 'valid_detections'],
  infer(args) {
    const [boxes, scores] = [checkBoxes(args.boxes, 4), withRank(args.scores, 3, 'scores')];
    const batch = mergeDims(boxes[0], scores[0], 'the batch sizes of boxes and of scores');
    mergeDims(boxes[1], scores[1], 'the counts of boxes and of scores');
    if (boxes[2] !== 1) mergeDims(boxes[2], scores[2], 'the classes of boxes and of scores');
    const list: TensorType = { dtype: 'float32', shape: [batch, detectionsPerImage(args)] };
    return [
      { dtype: 'float32', shape: [batch, detectionsPerImage(args), 4] },
      list,
      list,
      { dtype: 'int32', shape: [batch] },
    ];
  },
  host(args) {
    const [[batch, count, classes], variants, kept] = [
      args.scores.shape,
      args.boxes.shape[2],
      detectionsPerImage(args),
    ];
    const [corners, allScores] = [floatsOf(args.boxes), floatsOf(args.scores)];
    const criteria = criteriaFrom(args.max_output_size_per_class, args.iou_threshold, args.score_threshold);
    const [boxes, scores, labels] = [4, 1, 1].map((width) => new Float32Array(batch * kept * width));
    const valid = Int32Array.from({ length: batch }, (_, image) => {
      const found = Array.from({ length: classes }, (_, label) => {
        const ofClass = { values: corners, start: image * count * variants + (label % variants), step: variants };
        const itsScores = { values: allScores, start: image * count * classes + label, step: classes };
        return selectGreedily(count, ofClass, itsScores, criteria).map(({ index, score }) => ({
          box: ofClass.start + index * variants,
          score,
          label,
        }));
      });
      const best = found
        .flat()
        .sort((a, b) => b.score - a.score)
        .slice(0, kept);
      best.forEach(({ box, score, label }, rank) => {
        boxes.set(corners.subarray(4 * box, 4 * box + 4), 4 * (image * kept + rank));
        scores[image * kept + rank] = score;
        labels[image * kept + rank] = label;
      });
      return best.length;
    });
    const clipped = args.clip_boxes ? boxes.map((edge) => Math.max(0, Math.min(edge, 1))) : boxes;
    const shape = [batch, kept];
    return [
      constant(clipped, { shape: [...shape, 4] }),
      constant(scores, { shape }),
      constant(labels, { shape }),
      constant(valid),
    ];
  },
});

export interface SuppressionOptions {
  /** A box that overlaps a better one by more than this is dropped. 0.5 by default. */
  readonly iouThreshold?: TensorLike;
  /** A box that scores no more than this is dropped. None is by default. */
  readonly scoreThreshold?: TensorLike;
}

const THRESHOLDS = ['iouThreshold', 'scoreThreshold'] as const;

function thresholdsOf({
  iouThreshold = 0.5,
  scoreThreshold = -Infinity,
}: SuppressionOptions): Record<keyof typeof thresholds, TensorLike> {
  return { iou_threshold: iouThreshold, score_threshold: scoreThreshold };
}

/** The indices of up to `maxOutputSize` of the `[y1, x1, y2, x2]` boxes, best first, that do not overlap better ones. */
export function nonMaxSuppression(
  boxes: TensorLike,
  scores: TensorLike,
  maxOutputSize: TensorLike,
  options?: SuppressionOptions,
): Tensor {
  const given = checkOptions('nonMaxSuppression', options, THRESHOLDS);
  return NonMaxSuppressionV3({ boxes, scores, max_output_size: maxOutputSize, ...thresholdsOf(given) });
}

/** As `nonMaxSuppression`, with the scores. A positive `softNmsSigma` lowers the scores of overlapping boxes instead. */
export function nonMaxSuppressionWithScores(
  boxes: TensorLike,
  scores: TensorLike,
  maxOutputSize: TensorLike,
  options?: SuppressionOptions & { readonly softNmsSigma?: TensorLike },
): { selectedIndices: Tensor; selectedScores: Tensor } {
  const given = checkOptions('nonMaxSuppressionWithScores', options, [...THRESHOLDS, 'softNmsSigma']);
  const [selectedIndices, selectedScores] = NonMaxSuppressionV5({
    boxes,
    scores,
    max_output_size: maxOutputSize,
    soft_nms_sigma: given.softNmsSigma ?? 0,
    ...thresholdsOf(given),
  });
  return { selectedIndices, selectedScores };
}

/** As `nonMaxSuppression`, with the count. `padToMaxOutputSize` fills the indices up with zeros to a fixed length. */
export function nonMaxSuppressionPadded(
  boxes: TensorLike,
  scores: TensorLike,
  maxOutputSize: TensorLike,
  options?: SuppressionOptions & { readonly padToMaxOutputSize?: boolean },
): { selectedIndices: Tensor; numValid: Tensor } {
  const given = checkOptions('nonMaxSuppressionPadded', options, [...THRESHOLDS, 'padToMaxOutputSize']);
  const [selectedIndices, numValid] = NonMaxSuppressionV4({
    boxes,
    scores,
    max_output_size: maxOutputSize,
    pad_to_max_output_size: given.padToMaxOutputSize,
    ...thresholdsOf(given),
  });
  return { selectedIndices, numValid };
}

export interface CombinedSuppressionOptions extends SuppressionOptions {
  /** Pads to no more than the classes could fill. */
  readonly padPerClass?: boolean;
  /** Clips the boxes to [0, 1]. True by default. */
  readonly clipBoxes?: boolean;
}

/** Suppresses within each class, for `[batch, count, 1 or classes, 4]` boxes and `[batch, count, classes]` scores. */
export function combinedNonMaxSuppression(
  boxes: TensorLike,
  scores: TensorLike,
  maxPerClass: TensorLike,
  maxTotal: TensorLike,
  options?: CombinedSuppressionOptions,
): Record<'boxes' | 'scores' | 'classes' | 'validDetections', Tensor> {
  const given = checkOptions('combinedNonMaxSuppression', options, [...THRESHOLDS, 'padPerClass', 'clipBoxes']);
  const [keptBoxes, keptScores, classes, validDetections] = CombinedNonMaxSuppression({
    boxes,
    scores,
    max_output_size_per_class: maxPerClass,
    max_total_size: maxTotal,
    pad_per_class: given.padPerClass,
    clip_boxes: given.clipBoxes,
    ...thresholdsOf(given),
  });
  return { boxes: keptBoxes, scores: keptScores, classes, validDetections };
}

import {
  COUNT,
  FINITE,
  FLAG,
  POSITIVE_COUNT,
  WHOLE,
  invalidArgument,
  oneOrListOf,
  type Defaults,
} from '@tensorloom/core';
import type { Tensor, Variable } from '@tensorloom/core';
import { linalg, math, onesLike, where } from '@tensorloom/ops';
import { inDType } from '../layers/tensors.ts';
import { denseLabels } from '../losses/labels.ts';
import { weighted } from '../losses/weighting.ts';
import { Score, type MetricOptions } from './metric.ts';

interface Reading {
  /** A label whose positions are left out. */
  readonly ignoreClass: number | undefined;
  /** Whether the labels are class numbers, rather than one-hot. */
  readonly sparseYTrue: boolean;
  /** Whether the predictions are class numbers, rather than scores. */
  readonly sparseYPred: boolean;
  /** The axis of the classes, where there is one. The last by default. */
  readonly axis: number;
}

/** Each class of the family has some of these. */
interface Settings extends Partial<Reading> {
  readonly numClasses?: number;
  readonly targetClassIds?: readonly number[];
  readonly threshold?: number;
}

export type IoUOptions = MetricOptions & Partial<Reading>;
export type OneHotIoUOptions = Omit<IoUOptions, 'sparseYTrue'>;

const CLASSES = { numClasses: [undefined, POSITIVE_COUNT] } as const;
const TARGETS = { targetClassIds: [[0, 1], oneOrListOf(COUNT)] } as const;
const ONE_HOT = { ...CLASSES, ignoreClass: [undefined, WHOLE], sparseYPred: [false, FLAG], axis: [-1, WHOLE] } as const;
const SPARSE = { ...ONE_HOT, sparseYTrue: [true, FLAG], sparseYPred: [true, FLAG] } as const;

abstract class Overlap extends Score<Settings> {
  private readonly classes = this.settings.numClasses ?? 2;
  private readonly matrix: Variable = this.addVariable('total_confusion_matrix', [this.classes, this.classes]);

  protected constructor(options: IoUOptions | undefined, defaults: Partial<Defaults<Settings>>, required?: Settings) {
    super({ dtype: 'int64', ...options }, defaults as Defaults<Settings>, required);
    const stray = this.settings.targetClassIds?.find((id) => id >= this.classes);
    if (stray !== undefined) {
      throw invalidArgument(`each target class must be below ${this.classes}, got ${stray}.`, new.target.name);
    }
  }

  result(): Tensor {
    const matrix = this.matrix.value();
    const { targetClassIds } = this.settings;
    const targets = (each: Tensor): Tensor => (targetClassIds ? each.gather(Int32Array.from(targetClassIds)) : each);
    const shared = linalg.diagPart(matrix);
    const unions = targets(matrix.add(matrix.transpose()).reduceSum({ axis: 0 }).subtract(shared));
    const present = unions.greater(0).cast(unions.dtype).reduceSum();
    return math.divideNoNan(math.divideNoNan(targets(shared), unions).reduceSum(), present).cast('float32');
  }

  protected override paired(labels: Tensor, predictions: Tensor): [Tensor, Tensor] {
    const { sparseYTrue, sparseYPred, axis } = this.settings;
    const ids = (x: Tensor, sparse?: boolean): Tensor => inDType(sparse ? x : x.argmax({ axis }), 'int32');
    const got = ids(predictions, sparseYPred);
    return [denseLabels(ids(labels, sparseYTrue), got, 'For scores, set sparseYPred: false.'), got];
  }

  protected accumulate(labels: Tensor, predictions: Tensor, weights: Tensor | undefined): void {
    const { classes } = this;
    const isClass = (ids: Tensor): Tensor => ids.greaterEqual(0).logicalAnd(ids.less(classes));
    const isWanted = labels.notEqual(this.settings.ignoreClass ?? -1);
    const counts = isClass(labels).logicalAnd(isClass(predictions)).logicalAnd(isWanted);
    const amounts = where(counts, weighted(onesLike(labels, { dtype: this.stateDType }), weights), 0);
    const cells = where(counts, labels.multiply(classes).add(predictions), 0);
    this.matrix.assignAdd(math.unsortedSegmentSum(amounts, cells, classes ** 2).reshape([classes, classes]));
  }
}

/** Intersection over union, averaged over those of the target classes that occur. */
export class IoU extends Overlap {
  static readonly positional = ['numClasses', 'targetClassIds'];

  constructor(numClasses: number, targetClassIds: readonly number[], options?: IoUOptions) {
    super(options, { ...SPARSE, ...TARGETS }, { numClasses, targetClassIds });
  }
}

/** IoU over all classes. */
export class MeanIoU extends Overlap {
  static readonly positional = ['numClasses'];

  constructor(numClasses: number, options?: IoUOptions) {
    super(options, SPARSE, { numClasses });
  }
}

/** IoU for one-hot labels, and by default for predictions that are scores. */
export class OneHotIoU extends Overlap {
  static readonly positional = ['numClasses', 'targetClassIds'];

  constructor(numClasses: number, targetClassIds: readonly number[], options?: OneHotIoUOptions) {
    super(options, { ...ONE_HOT, ...TARGETS }, { numClasses, targetClassIds });
  }
}

/** OneHotIoU over all classes. */
export class OneHotMeanIoU extends Overlap {
  static readonly positional = ['numClasses'];

  constructor(numClasses: number, options?: OneHotIoUOptions) {
    super(options, ONE_HOT, { numClasses });
  }
}

/** IoU for labels of 0 and 1. A prediction means 1 from `threshold` on, which is 0.5 by default. */
export class BinaryIoU extends Overlap {
  constructor(options?: MetricOptions & Pick<Settings, 'targetClassIds' | 'threshold'>) {
    super(options, { ...TARGETS, threshold: [0.5, FINITE] });
  }

  protected override paired(labels: Tensor, predictions: Tensor): [Tensor, Tensor] {
    const got = inDType(predictions, 'float32')
      .greaterEqual(this.settings.threshold as number)
      .cast('int32');
    return [denseLabels(labels, got), got];
  }
}

import { FINITE, FLAG, POSITIVE, formatShape, invalidArgument, type Tensor } from '@tensorloom/core';
import { math, matmul, range, reduceLogsumexp, subtract, where } from '@tensorloom/ops';
import { extentOf } from '../layers/axes.ts';
import { withMask } from '../layers/masks.ts';
import { classIds } from './labels.ts';
import { ConfiguredLoss, type LossOptions } from './loss.ts';

interface Settings {
  /** The scale of the similarities. 80 by default. */
  readonly gamma: number;
  /** How far from perfect a pair may be at little cost. 0.4 by default. */
  readonly margin: number;
  /** Whether a sample is no partner of itself. True by default. */
  readonly removeDiagonal: boolean;
}

/** Stands for the logarithm of 0, where an infinity would make gradients NaN. */
const ABSENT = -1e30;

const pairsAlike = (values: Tensor): Tensor => values.expandDims(1).equal(values);

/** Draws unit-length embeddings of one class together, and pushes those of different classes apart. */
export class Circle extends ConfiguredLoss<Settings> {
  constructor(options?: LossOptions & Partial<Settings>) {
    super(options, { gamma: [80, POSITIVE], margin: [0.4, FINITE], removeDiagonal: [true, FLAG] });
  }

  call(labels: Tensor, embeddings: Tensor): Tensor {
    if (embeddings.rank !== 2) {
      throw invalidArgument(`the predictions must be a batch of vectors, got ${formatShape(embeddings.shape)}.`);
    }
    const { gamma, margin, removeDiagonal } = this.settings;
    const alike = pairsAlike(classIds(labels, embeddings, 'Give each embedding the number of its class.'));
    const partners = removeDiagonal ? alike.logicalAnd(pairsAlike(range(extentOf(alike, 0))).logicalNot()) : alike;
    const distances = subtract(1, matmul(embeddings, embeddings, { transposeB: true })).maximum(0);
    const pull = distances.add(margin).relu().multiply(distances.subtract(margin));
    const push = subtract(1 + margin, distances)
      .relu()
      .multiply(subtract(1 - margin, distances));
    const worst = (pairs: Tensor, costs: Tensor): Tensor =>
      reduceLogsumexp(where(pairs, costs.multiply(gamma), ABSENT), { axis: 1 });
    const losses = math.softplus(worst(partners, pull).add(worst(alike.logicalNot(), push)));
    return withMask(losses, losses.greater(0));
  }
}

import { NON_NEGATIVE, WHOLE, type Tensor, oneOrListOf, type Defaults } from '@tensorloom/core';
import { subtract } from '@tensorloom/ops';
import { EPSILON } from './epsilon.ts';
import { denseLabels } from './labels.ts';
import { ConfiguredLoss, type LossOptions } from './loss.ts';

interface Overlap {
  /** The axes that make up one region. By default all, so that the batch has one loss. */
  readonly axis: number | readonly number[] | undefined;
}

interface Lopsided extends Overlap {
  /** The weight of what is labelled but not predicted. 0.5 by default. */
  readonly alpha: number;
  /** The weight of what is predicted but not labelled. 0.5 by default. */
  readonly beta: number;
}

const OVERLAP: Defaults<Overlap> = { axis: [undefined, oneOrListOf(WHOLE)] };

/** One less the Dice coefficient: twice the overlap of two regions over the sum of their sizes. */
export class Dice extends ConfiguredLoss<Overlap> {
  constructor(options?: LossOptions & Partial<Overlap>) {
    super(options, OVERLAP);
  }

  call(labels: Tensor, predictions: Tensor): Tensor {
    const { axis } = this.settings;
    const wanted = denseLabels(labels, predictions);
    const overlap = wanted.multiply(predictions).reduceSum({ axis });
    return subtract(1, overlap.multiply(2).divide(wanted.add(predictions).reduceSum({ axis }).add(EPSILON)));
  }
}

/** Dice, with a weight for each of the two kinds of mistake. */
export class Tversky extends ConfiguredLoss<Lopsided> {
  constructor(options?: LossOptions & Partial<Lopsided>) {
    super(options, { alpha: [0.5, NON_NEGATIVE], beta: [0.5, NON_NEGATIVE], ...OVERLAP });
  }

  call(labels: Tensor, predictions: Tensor): Tensor {
    const { alpha, beta, axis } = this.settings;
    const wanted = denseLabels(labels, predictions);
    const overlap = wanted.multiply(predictions);
    const mistakes = wanted.subtract(overlap).multiply(alpha).add(predictions.subtract(overlap).multiply(beta));
    return subtract(1, overlap.reduceSum({ axis }).divide(overlap.add(mistakes).reduceSum({ axis }).add(EPSILON)));
  }
}

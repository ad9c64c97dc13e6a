import { FLAG, FRACTION, checked, type Shape, type Tensor } from '@tensorloom/core';
import { clipByValue, log, nn, reduceMean, reduceSum, subtract } from '@tensorloom/ops';
import { logitsBehind } from '../activations/logits.ts';
import type { Config } from '../config.ts';
import { EPSILON } from './epsilon.ts';
import { checkClassIds, classIds, denseLabels } from './labels.ts';
import { Loss, type LossOptions } from './loss.ts';

export interface CrossentropyOptions extends LossOptions {
  /** Whether the predictions are logits rather than probabilities. False by default. */
  readonly fromLogits?: boolean;
}

export interface SmoothedCrossentropyOptions extends CrossentropyOptions {
  /** The part of each label that is spread evenly over the classes. 0 by default. */
  readonly labelSmoothing?: number;
}

function awayFromCertainty(probabilities: Tensor): Tensor {
  return clipByValue(probabilities, EPSILON, 1 - EPSILON);
}

abstract class Crossentropy extends Loss {
  readonly fromLogits: boolean;

  constructor(options: CrossentropyOptions = {}, optionNames: readonly string[] = []) {
    super(options, ['fromLogits', ...optionNames]);
    this.fromLogits = checked(new.target.name, 'fromLogits', options.fromLogits ?? false, FLAG);
  }

  override getConfig(): Config {
    return { ...super.getConfig(), fromLogits: this.fromLogits };
  }

  protected logitsOf(predictions: Tensor, squashing: 'softmax' | 'sigmoid'): Tensor | undefined {
    return logitsBehind(predictions, squashing) ?? (this.fromLogits ? predictions : undefined);
  }
}

abstract class SmoothedCrossentropy extends Crossentropy {
  readonly labelSmoothing: number;

  constructor(options: SmoothedCrossentropyOptions = {}) {
    super(options, ['labelSmoothing']);
    this.labelSmoothing = checked(new.target.name, 'labelSmoothing', options.labelSmoothing ?? 0, FRACTION);
  }

  override getConfig(): Config {
    return { ...super.getConfig(), labelSmoothing: this.labelSmoothing };
  }

  protected smooth(labels: Tensor, classes: number): Tensor {
    const { labelSmoothing } = this;
    return labelSmoothing === 0 ? labels : labels.multiply(1 - labelSmoothing).add(labelSmoothing / classes);
  }
}

/** Cross-entropy for labels that are class numbers. */
export class SparseCategoricalCrossentropy extends Crossentropy {
  call(labels: Tensor, predictions: Tensor): Tensor {
    const ids = classIds(labels, predictions, 'For one-hot labels, use categorical_crossentropy.');
    const logits = this.logitsOf(predictions, 'softmax') ?? log(awayFromCertainty(predictions));
    return nn.sparseSoftmaxCrossEntropyWithLogits(ids, logits);
  }

  override checkLabels(labels: Tensor, predictionShape: Shape): void {
    checkClassIds(labels, predictionShape[predictionShape.length - 1]);
  }
}

/** Cross-entropy for one-hot labels. */
export class CategoricalCrossentropy extends SmoothedCrossentropy {
  call(labels: Tensor, predictions: Tensor): Tensor {
    const oneHot = denseLabels(labels, predictions, 'For class numbers, use sparse_categorical_crossentropy.');
    const targets = this.smooth(oneHot, predictions.shape[predictions.rank - 1]);
    const logits = this.logitsOf(predictions, 'softmax');
    if (logits !== undefined) return nn.softmaxCrossEntropyWithLogits(targets, logits);
    const probabilities = predictions.divide(reduceSum(predictions, { axis: -1, keepdims: true }));
    return reduceSum(targets.multiply(log(awayFromCertainty(probabilities))), { axis: -1 }).multiply(-1);
  }
}

/** Cross-entropy for labels that are each 0 or 1. */
export class BinaryCrossentropy extends SmoothedCrossentropy {
  call(labels: Tensor, predictions: Tensor): Tensor {
    const targets = this.smooth(denseLabels(labels, predictions), 2);
    const logits = this.logitsOf(predictions, 'sigmoid');
    if (logits !== undefined) return reduceMean(nn.sigmoidCrossEntropyWithLogits(targets, logits), { axis: -1 });
    const probabilities = awayFromCertainty(predictions);
    const ifTrue = targets.multiply(log(probabilities));
    const ifFalse = subtract(1, targets).multiply(log(subtract(1, probabilities)));
    return reduceMean(ifTrue.add(ifFalse), { axis: -1 }).multiply(-1);
  }
}

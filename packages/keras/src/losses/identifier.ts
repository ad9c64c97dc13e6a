import { invalidArgument, type Tensor } from '@tensorloom/core';
import { lookUp } from '../names.ts';
import { Circle } from './circle.ts';
import * as crossentropy from './crossentropy.ts';
import { CTC } from './ctc.ts';
import * as hinge from './hinge.ts';
import { Loss, type SampleFunction } from './loss.ts';
import * as overlap from './overlap.ts';
import * as regression from './regression.ts';

/** A loss, the name of one, or a function that gives each sample's loss. */
export type LossIdentifier = Loss | SampleFunction | string;

export const LOSSES: Readonly<Record<string, new () => Loss>> = {
  ...crossentropy,
  ...hinge,
  ...overlap,
  ...regression,
  Circle,
  CTC,
  bce: crossentropy.BinaryCrossentropy,
  kld: regression.KLDivergence,
  mse: regression.MeanSquaredError,
  mae: regression.MeanAbsoluteError,
  mape: regression.MeanAbsolutePercentageError,
  msle: regression.MeanSquaredLogarithmicError,
};

class FunctionLoss extends Loss {
  constructor(private readonly lossOfSamples: SampleFunction) {
    super({ name: lossOfSamples.name || 'loss' });
  }

  call(labels: Tensor, predictions: Tensor): Tensor {
    return this.lossOfSamples(labels, predictions);
  }
}

export function toLoss(identifier: LossIdentifier, op: string): Loss {
  if (identifier instanceof Loss) return identifier;
  if (typeof identifier !== 'function') return new (lookUp(LOSSES, identifier, 'loss', op))();
  if (!(identifier.prototype instanceof Loss)) return new FunctionLoss(identifier);
  throw invalidArgument(`loss must be an instance, got the class ${identifier.name}. Use new.`, op);
}

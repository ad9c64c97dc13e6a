import {
  INDEX,
  REAL,
  UNKNOWN_DIM,
  attr,
  checkOptions,
  defineOp,
  input,
  invalidArgument,
  toTensor,
  type DType,
  type Tensor,
  type TensorLike,
  type TensorType,
} from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { knownScalar, scalarOf, withRank } from '../base/shapes.ts';
import { uniformFloats, type Stream } from './distributions.ts';
import { bySeed } from './seeding.ts';
import { nextStream, seedAttrs, seeds, type SeedOptions } from './state.ts';

interface Draw {
  readonly logits: Tensor;
  readonly num_samples: Tensor;
  readonly output_dtype: DType;
}

const inputs = { logits: input.tensor('T', REAL), num_samples: input.value('int32') };
const attrs = { output_dtype: attr.type(INDEX).or('int64') };

function drawnType({ logits, num_samples, output_dtype }: Draw): TensorType {
  const [batch, classes] = withRank(logits, 2, 'logits');
  const count = knownScalar(num_samples, 'num_samples');
  if (classes === 0) throw invalidArgument("'logits' must have at least one class, got none.");
  if (count !== undefined && count < 0) throw invalidArgument(`'num_samples' must not be negative, got ${count}.`);
  return { dtype: output_dtype, shape: [batch, count ?? UNKNOWN_DIM] };
}

/** Looks uniform samples up in the running total of the weights, which is float64 so that rare classes keep theirs. */
function draw(stream: Stream, { logits, num_samples, output_dtype }: Draw): Tensor {
  const [batch, classes] = logits.shape;
  const wide = logits.dtype === 'float64' ? logits : prim.cast(logits, 'float32');
  const finite = prim.apply('select', wide.less(Infinity), wide, -Infinity);
  const greatest = prim.reduce(finite, 'max', [1], true);
  prim.check(greatest.greater(-Infinity), "each row of 'logits' must have a finite entry, got one with none.");
  const totals = prim.scan(prim.cast(finite.subtract(greatest).exp(), 'float64'), 'sum', 1);
  const fractions = uniformFloats(stream, [batch, scalarOf(num_samples)], 'float64');
  const targets = fractions.multiply(prim.sliceAxis(totals, 1, classes - 1, 1));
  return prim.cast(prim.call('searchSorted', [totals, targets], { side: 'right' }), output_dtype);
}

export const Multinomial = defineOp('Multinomial', {
  inputs,
  attrs: { ...seeds, ...attrs },
  stateful: true,
  infer: drawnType,
  expand: (args) => draw(nextStream(args.seed, args.seed2), args),
});

export const StatelessMultinomial = defineOp('StatelessMultinomial', {
  inputs: { ...inputs, ...bySeed.inputs },
  attrs,
  infer(args) {
    bySeed.check(args);
    return drawnType(args);
  },
  expand: (args) => draw(bySeed.stream(args), args),
});

export interface CategoricalOptions {
  /** int64 by default. */
  readonly dtype?: 'int32' | 'int64';
}

/** `count` class indices for each row of `[batch, classes]` unnormalised log-probabilities. */
export function categorical(logits: TensorLike, count: TensorLike, options?: CategoricalOptions & SeedOptions): Tensor {
  const { dtype, seed } = checkOptions('categorical', options, ['dtype', 'seed']);
  return Multinomial({ logits, num_samples: count, output_dtype: dtype, ...seedAttrs(seed) });
}

/** As `categorical`, as a function of `seed`, which is two integers. */
export function statelessCategorical(
  logits: TensorLike,
  count: TensorLike,
  seed: TensorLike,
  options?: CategoricalOptions,
): Tensor {
  const { dtype } = checkOptions('statelessCategorical', options, ['dtype']);
  return StatelessMultinomial({ logits, num_samples: count, seed: toTensor(seed, 'int64'), output_dtype: dtype });
}

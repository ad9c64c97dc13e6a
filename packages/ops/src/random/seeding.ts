// How the stateless ops name a place in Philox's sequence: by a seed, or by a key and a counter.
import { INDEX, UNKNOWN_DIM, constant, formatShape, input, invalidArgument, type Tensor } from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { knownScalar, withRank } from '../base/shapes.ts';
import type { Stream } from './distributions.ts';

const PHILOX = 1;
const AUTO_SELECT = 3;
const SCRAMBLING_KEY = Uint32Array.of(0x3ec8f720, 0x02461e29);

function checkLength(vector: Tensor, length: number, name: string): void {
  const shape = withRank(vector, 1, name);
  if (shape[0] === length || shape[0] === UNKNOWN_DIM) return;
  throw invalidArgument(`'${name}' must have shape [${length}], got ${formatShape(shape)}.`);
}

function asWords(longs: Tensor): Tensor {
  return prim.call('bitcast', [longs], { dtype: 'uint32', shape: [2 * longs.size] });
}

export const bySeed = {
  inputs: { seed: input.tensor('Tseed', [...INDEX, 'uint32', 'uint64']) },
  check: ({ seed }: { seed: Tensor }): void => checkLength(seed, 2, 'seed'),
  /** One round of Philox keeps related seeds from giving related streams. */
  stream({ seed }: { seed: Tensor }): Stream {
    const operands = [constant(SCRAMBLING_KEY), asWords(prim.cast(seed, 'int64'))];
    const mixed = prim.call('philox', operands, { count: 4, offset: 0, stride: 1 });
    return { key: prim.sliceAxis(mixed, 0, 0, 2), counter: prim.pad(prim.sliceAxis(mixed, 0, 2, 2), [2], [0]) };
  },
};

type Keyed = Readonly<Record<'key' | 'counter' | 'alg', Tensor>>;

export const byKey = {
  inputs: { key: input.tensor('uint64'), counter: input.tensor('uint64'), alg: input.value('int32') },
  check({ key, counter, alg }: Keyed): void {
    checkLength(key, 1, 'key');
    checkLength(counter, 2, 'counter');
    const algorithm = knownScalar(alg, 'alg') ?? PHILOX;
    if (algorithm === PHILOX || algorithm === AUTO_SELECT) return;
    throw invalidArgument(`'alg' must be ${PHILOX} (Philox) or ${AUTO_SELECT} (automatic), got ${algorithm}.`);
  },
  stream: ({ key, counter }: Keyed): Stream => ({ key: asWords(key), counter: asWords(counter) }),
};

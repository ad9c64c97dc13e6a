import {
  AssignAddVariableOp,
  ReadVariableOp,
  VariableCell,
  attr,
  constant,
  invalidArgument,
  replicaIdCell,
  type EagerTensor,
} from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import type { Stream } from './distributions.ts';

/**
 * Each op seed has a generator, which is a variable of three uint64: a key, and a counter whose high half counts draws.
 * Plans read and advance it as they would any variable, so eager, traced and off-thread draws follow one sequence.
 */
interface Generator {
  readonly cell: VariableCell;
  readonly attrs: { readonly seed: number; readonly seed2: number };
  readonly seed: bigint | undefined;
}

const generators = new Map<string, Generator>();
let globalSeed: bigint | undefined;

/** SplitMix64's finaliser, which keeps nearby seeds from giving related keys. */
function scramble(value: bigint): bigint {
  let bits = BigInt.asUintN(64, value + 0x9e3779b97f4a7c15n);
  bits = BigInt.asUintN(64, (bits ^ (bits >> 30n)) * 0xbf58476d1ce4e5b9n);
  bits = BigInt.asUintN(64, (bits ^ (bits >> 27n)) * 0x94d049bb133111ebn);
  return bits ^ (bits >> 31n);
}

function restart(cell: VariableCell, seed: bigint | undefined): void {
  const seeded = globalSeed !== undefined || seed !== undefined;
  const key = seeded
    ? scramble(scramble(globalSeed ?? 0n) ^ (seed ?? 0n))
    : crypto.getRandomValues(new BigUint64Array(1))[0];
  using state = constant(BigUint64Array.of(key, 0n, 0n)) as EagerTensor;
  cell.assign(state);
}

/** Makes every later random draw repeatable, traced functions and initializers included. Null goes back to entropy. */
export function setSeed(seed: number | bigint | null): void {
  if (seed !== null && typeof seed !== 'bigint' && !Number.isSafeInteger(seed)) {
    throw invalidArgument(`the seed must be an integer or null, got ${String(seed)}.`, 'setSeed');
  }
  globalSeed = seed === null ? undefined : BigInt(seed);
  for (const generator of generators.values()) restart(generator.cell, generator.seed);
}

/** Where every generator stands, as plain data. */
export type RandomState = readonly { seed: number; seed2: number; words: BigUint64Array }[];

/** What `setState` needs to make the draws from here on happen again. */
export function getState(): RandomState {
  return [...generators.values()].map(({ cell, attrs }) => ({ ...attrs, words: cell.current.data('uint64') }));
}

export function setState(state: RandomState): void {
  for (const generator of generators.values()) restart(generator.cell, generator.seed);
  for (const { seed, seed2, words } of state) {
    using value = constant(words) as EagerTensor;
    generatorFor(seed, seed2).cell.assign(value);
  }
}

/** Seeds of 0 and 0 mean that none was given. */
function generatorFor(seed: number, seed2: number): Generator {
  const name = `random/${seed}/${seed2}`;
  let generator = generators.get(name);
  if (generator === undefined) {
    const cell = new VariableCell(name, { dtype: 'uint64', shape: [3] }, false);
    generator = {
      cell,
      attrs: { seed, seed2 },
      seed: seed === 0 && seed2 === 0 ? undefined : scramble(BigInt(seed)) ^ BigInt(seed2),
    };
    restart(cell, generator.seed);
    generators.set(name, generator);
  }
  return generator;
}

/** In an expansion: the start of a draw that no other draw overlaps. */
export function nextStream(seed: number, seed2: number): Stream {
  const resource = generatorFor(seed, seed2).cell.handle;
  const state = prim.call('bitcast', [ReadVariableOp({ resource, dtype: 'uint64' })], { dtype: 'uint32', shape: [6] });
  AssignAddVariableOp({ resource, value: BigUint64Array.of(0n, 0n, 1n) });
  // Replicas share the state and differ in the key, so that each drops out other units.
  const replica = prim.cast(ReadVariableOp({ resource: replicaIdCell().handle, dtype: 'int32' }), 'uint32');
  const key = prim.apply('add', prim.sliceAxis(state, 0, 0, 2), prim.broadcast(replica, [2]));
  return { key, counter: prim.sliceAxis(state, 0, 2, 4) };
}

/** The attrs of a stateful random op. */
export const seeds = { seed: attr.int().or(0), seed2: attr.int().or(0) };

export interface SeedOptions {
  /** Draws from a sequence of its own, which is the same in every run of the program. */
  readonly seed?: number;
}

/** `seed2` is set whenever a seed is given, so that a seed of 0 counts as one. */
export function seedAttrs(seed: number | undefined): { seed?: number; seed2?: number } {
  return seed === undefined ? {} : { seed, seed2: 1 };
}

// The stages that pick, reorder and group elements without looking inside them.
import { random } from '@tensorloom/ops';
import type { Stage } from './stream.ts';

/** Keeps the elements whose position passes `keeps`, and stops at position `end`. */
export function picking<Element>(keeps: (position: number) => boolean, end = Infinity): Stage<Element, Element> {
  let position = 0;
  return {
    *step(run) {
      for (const element of run) {
        if (keeps(position++)) yield element;
        if (position >= end) return;
      }
    },
    done: () => position >= end,
  };
}

export function flattening<Element>(): Stage<Iterable<Element>, Element> {
  return {
    *step(run) {
      for (const group of run) yield* group;
    },
  };
}

export interface Grouping {
  readonly size: number;
  /** How far each group starts after the one before. */
  readonly shift: number;
  /** How far apart the elements of a group are. */
  readonly stride: number;
  readonly dropRemainder: boolean;
}

export function grouping<Element>({ size, shift, stride, dropRemainder }: Grouping): Stage<Element, Element[]> {
  const span = (size - 1) * stride + 1;
  let held: Element[] = [];
  let skipping = 0;
  const takeGroup = (): Element[] => {
    const group = stride === 1 ? held : held.filter((_, index) => index % stride === 0);
    skipping = Math.max(shift - held.length, 0);
    held = held.slice(shift);
    return group;
  };
  return {
    *step(run) {
      for (const element of run) {
        if (skipping > 0) skipping--;
        else if (held.push(element) === span) yield takeGroup();
      }
    },
    *end() {
      while (!dropRemainder && held.length > 0) yield takeGroup();
    },
  };
}

const DRAWS_AT_ONCE = 2048;

/** Numbers in [0, 1) that follow from the seed and the pass. */
function uniformDraws(seed: number, pass: number): () => number {
  let [draws, next, block] = [new Float64Array(0) as Float64Array, 0, 0];
  return () => {
    if (next === draws.length) {
      const key = [BigInt(seed), (BigInt(pass) << 32n) + BigInt(block++)];
      using drawn = random.statelessUniform([DRAWS_AT_ONCE], key, { dtype: 'float64' });
      [draws, next] = [drawn.data('float64'), 0];
    }
    return draws[next++];
  };
}

/** A seed that follows from `random.setSeed`. */
export function drawSeed(): number {
  using drawn = random.uniform([], { maxval: 2 ** 31 - 1, dtype: 'int32' });
  return drawn.item();
}

/** Gives a random one of the next `capacity` elements each time. */
export function shuffling<Element>(capacity: number, seed: number, pass: number): Stage<Element, Element> {
  const [buffer, draw] = [[] as Element[], uniformDraws(seed, pass)];
  const takeAny = (): Element => {
    const index = Math.floor(draw() * buffer.length);
    const element = buffer[index];
    buffer[index] = buffer[buffer.length - 1];
    buffer.pop();
    return element;
  };
  return {
    *step(run) {
      for (const element of run) if (buffer.push(element) >= capacity) yield takeAny();
    },
    *end() {
      while (buffer.length > 0) yield takeAny();
    },
  };
}

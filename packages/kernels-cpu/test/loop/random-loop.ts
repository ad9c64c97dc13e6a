import {
  REAL,
  SCALAR_FUNCTIONS,
  MAX_RESIDENT_ROW,
  bytesPerElement,
  isFloat,
  isUnsigned,
  sizeOf,
} from '@tensorloom/core';
import { EXACT_FUNCTIONS } from './reference.ts';
import { Sketch } from './sketch.ts';

export class Random {
  constructor(seed) {
    this.state = ((Math.imul(seed + 1, 0x9e3779b1) >>> 1) % 2147483646) + 1;
  }

  /** In (0, 1). */
  next() {
    this.state = (this.state * 48271) % 2147483647;
    return this.state / 2147483647;
  }

  below(count) {
    return Math.floor(this.next() * count);
  }

  chance(probability) {
    return this.next() < probability;
  }

  pick(choices) {
    return choices[this.below(choices.length)];
  }
}

const EXTENTS = [1, 1, 2, 2, 3, 4, 5, 7, 10, 16, 17, 32, 33, 64, 100, 128, 257, 1000, 1100, 2500, 4096, 4097, 9001];
const DTYPES = [...REAL, 'bool'];
const ARITHMETIC = ['add', 'subtract', 'multiply', 'divide', 'maximum', 'less', 'select'];
const DIVISIONS = ['divide', 'floorDivide', 'floorMod', 'truncateMod'];

function randomGroups(random) {
  const limit = random.pick([100, 3000, 3000, 12_000, 12_000, 50_000]);
  const reduces = random.chance(0.6);
  const group = (most) => Array.from({ length: random.below(most + 1) }, () => random.pick(EXTENTS));
  for (;;) {
    const groups = reduces ? { batch: group(1), rows: group(2), columns: group(2) } : { columns: group(4) };
    const size = sizeOf(Object.values(groups).flat());
    if (size <= limit && (size > limit / 4 || limit === 100)) return { groups, reduces };
  }
}

/** A view with axes that are broadcast, reversed, stepped, padded or out of order, and the elements it needs. */
function randomAccess(random, shape) {
  const axes = shape.map((_, axis) => axis).reverse();
  if (random.chance(0.3)) axes.sort(() => random.next() - 0.5);
  const strides = shape.map(() => 0);
  const broadcasting = random.pick([0, 0.5, 0.5, 1]);
  let offset = random.below(3);
  let extent = 1;
  for (const axis of axes.filter(() => !random.chance(broadcasting))) {
    const step = extent * random.pick([1, 1, 1, 1, 1, 2, -1]);
    strides[axis] = step;
    if (step < 0) offset -= step * (shape[axis] - 1);
    extent = Math.abs(step) * shape[axis] + random.pick([0, 0, 0, 1]);
  }
  return { access: { offset, strides }, elements: extent + 2 };
}

function randomElement(random, dtype) {
  if (dtype === 'bool') return random.chance(0.5);
  if (isFloat(dtype)) return (random.below(2001) - 1000) / 37;
  return random.below(200) - (isUnsigned(dtype) ? 0 : 100);
}

class Author {
  /** For each value: whether it is the same all along a row, and whether it follows from a long row's total. */
  values = [];
  overwritable = [];

  constructor(random) {
    const { groups, reduces } = randomGroups(random);
    const main = random.chance(0.6) ? 'float32' : random.pick(DTYPES);
    Object.assign(this, { random, reduces, main, sketch: new Sketch(groups) });
  }

  keep(id, perRow, isTotal = false) {
    this.values.push({ id, perRow, isTotal, dtype: this.sketch.dtypeOf(id) });
    return this.values.at(-1);
  }

  source(dtype) {
    const { random, sketch } = this;
    const data = (length) => Array.from({ length }, () => randomElement(random, dtype));
    if (random.chance(0.15)) return this.keep(sketch.constant(randomElement(random, dtype), dtype), true);
    if (random.chance(0.4)) {
      this.overwritable.push(sketch.load(data(sketch.size), dtype));
      return this.keep(this.overwritable.at(-1), false);
    }
    const { access, elements } = randomAccess(random, sketch.shape);
    const perRow = access.strides.slice(sketch.shape.length - sketch.columns.length).every((stride) => stride === 0);
    const isIndex = (dtype === 'int32' || dtype === 'int64') && random.chance(0.5);
    return this.keep(
      isIndex ? sketch.add({ op: 'index', dtype, access }) : sketch.load(data(elements), dtype, access),
      perRow,
    );
  }

  operand(dtype) {
    const known = this.values.filter((value) => value.dtype === dtype && !value.isTotal);
    if (known.length === 0 || this.random.chance(0.25)) return this.source(dtype);
    return this.random.chance(0.5) ? known.at(-1) : this.random.pick(known);
  }

  apply() {
    const { random, sketch } = this;
    const { dtype } = random.chance(0.7) ? { dtype: this.main } : random.pick(this.values);
    const fn = random.pick(random.chance(0.6) ? ARITHMETIC : Object.keys(EXACT_FUNCTIONS));
    const { arity, dtypes } = SCALAR_FUNCTIONS[fn];
    if (!dtypes.includes(dtype) || (DIVISIONS.includes(fn) && !isFloat(dtype))) return;
    const args = Array.from({ length: arity }, (_, i) => this.operand(fn === 'select' && i === 0 ? 'bool' : dtype));
    this.keep(
      sketch.apply(fn, ...args.map(({ id }) => id)),
      args.every(({ perRow }) => perRow),
    );
  }

  cast() {
    const { id, perRow, isTotal } = this.random.pick(this.values);
    this.keep(this.sketch.cast(id, this.random.pick(DTYPES)), perRow, isTotal);
  }

  /** Floats are summed as small integers, so that the order does not matter. */
  reduction() {
    const { random, sketch } = this;
    const { id, dtype } = this.operand(this.main);
    const combine = random.pick(['sum', 'sum', 'max', 'min', 'product']);
    if (!isFloat(dtype) || combine === 'max' || combine === 'min') return [combine, id];
    const small = sketch.cast(sketch.cast(id, 'int8'), dtype);
    const sign = sketch.apply('sign', small);
    if (combine === 'product') return [combine, sign];
    return [combine, random.chance(0.5) ? small : sketch.apply('multiply', small, sign)];
  }

  store() {
    const { random, sketch } = this;
    const value = random.chance(0.7) ? this.values.at(-1) : random.pick(this.values);
    if (value.isTotal || (value.perRow && this.reduces && random.chance(0.6))) return sketch.storeRows(value.id);
    const fits = (load) => bytesPerElement(sketch.dtypeOf(load)) === bytesPerElement(value.dtype);
    const at = random.chance(0.6) ? this.overwritable.findIndex(fits) : -1;
    sketch.store(value.id, at < 0 ? undefined : this.overwritable.splice(at, 1)[0]);
  }

  write() {
    const { random, sketch } = this;
    this.source(this.main);
    for (let steps = random.below(16); steps > 0; steps--) {
      const action = random.below(this.reduces ? 12 : 9);
      if (action < 6) this.apply();
      else if (action < 7) this.cast();
      else if (action < 9) this.store();
      else if (action < 10 || random.chance(0.3)) sketch.reduceRows(...this.reduction());
      else this.keep(sketch.reduceColumns(...this.reduction()), true, sizeOf(sketch.columns) > MAX_RESIDENT_ROW);
    }
    this.store();
    return sketch;
  }
}

/** A valid loop whose results do not depend on the order of its arithmetic. */
export function randomLoop(seed) {
  return new Author(new Random(seed)).write();
}

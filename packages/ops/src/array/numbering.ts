// Numbers the distinct rows of a matrix in the order in which they first appear.
import {
  UNKNOWN_DIM,
  bytesPerElement,
  constant,
  defineOp,
  input,
  isFloat,
  isInexact,
  isInteger,
  stringsOf,
  type EagerTensor,
  type PlainDType,
} from '@tensorloom/core';

/** The elements as 32-bit words that are equal where the elements are, NaN aside. */
function wordsOf(rows: EagerTensor): Int32Array {
  if (rows.dtype === 'string') return stringsOf(rows).numbered();
  const narrow = bytesPerElement(rows.dtype as PlainDType) < 4;
  const wide = narrow ? rows.cast(isFloat(rows.dtype) ? 'float32' : 'int32') : rows;
  // Adding zero turns -0 into 0.
  return new Int32Array((isInexact(wide.dtype) ? wide.add(0) : wide).bytes().buffer);
}

/** Every step can be undone, so rows of one word are equal if their hashes are. */
function hashOf(words: Int32Array, start: number, width: number): number {
  let hash = 0;
  for (let i = start; i < start + width; i++) {
    hash = Math.imul(hash ^ words[i], 0x9e3779b1);
    hash = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
  }
  return hash;
}

function sameRows(words: Int32Array, a: number, b: number, width: number): boolean {
  for (let i = 0; i < width; i++) if (words[a * width + i] !== words[b * width + i]) return false;
  return true;
}

/** An open-addressed hash table that doubles as it fills, so that it stays in cache while the kinds are few. */
class RowKinds {
  readonly firsts: Int32Array;
  count = 0;
  /** Pairs of a hash and one more than a kind. An empty slot is zeros. */
  private slots = new Int32Array(64);

  constructor(
    private readonly words: Int32Array,
    private readonly width: number,
    rows: number,
  ) {
    this.firsts = new Int32Array(rows);
  }

  kindOf(row: number): number {
    const { slots, words, width } = this;
    const hash = hashOf(words, row * width, width);
    let slot = this.homeOf(hash);
    for (; slots[slot + 1] !== 0; slot = (slot + 2) & (slots.length - 1)) {
      const kind = slots[slot + 1] - 1;
      if (slots[slot] === hash && (width === 1 || sameRows(words, this.firsts[kind], row, width))) return kind;
    }
    slots[slot] = hash;
    slots[slot + 1] = this.count + 1;
    if (8 * this.count > slots.length) this.grow();
    return this.newKind(row);
  }

  newKind(row: number): number {
    this.firsts[this.count] = row;
    return this.count++;
  }

  private homeOf(hash: number): number {
    return (hash >>> (Math.clz32(this.slots.length) + 2)) << 1;
  }

  private grow(): void {
    const old = this.slots;
    const slots = (this.slots = new Int32Array(2 * old.length));
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = this.homeOf(old[from]);
      while (slots[slot + 1] !== 0) slot = (slot + 2) & (slots.length - 1);
      slots[slot] = old[from];
      slots[slot + 1] = old[from + 1];
    }
  }
}

/** Fills in `ids`, and gives the first row of each kind. A `lone` row matches no other. */
function numberByHash(words: Int32Array, ids: Int32Array, lone: Uint8Array | undefined): Int32Array {
  const kinds = new RowKinds(words, (words.length / ids.length) | 0, ids.length);
  for (let row = 0; row < ids.length; row++) ids[row] = lone?.[row] ? kinds.newKind(row) : kinds.kindOf(row);
  return kinds.firsts.subarray(0, kinds.count);
}

/** As `numberByHash`, for integers from `least` on that are close enough together to index a table of `span` slots. */
function numberByValue(values: Int32Array, ids: Int32Array, least: number, span: number): Int32Array {
  const [kinds, firsts] = [new Int32Array(span).fill(-1), new Int32Array(span)];
  let count = 0;
  for (let row = 0; row < ids.length; row++) {
    const slot = values[row] - least;
    if (kinds[slot] < 0) {
      firsts[count] = row;
      kinds[slot] = count++;
    }
    ids[row] = kinds[slot];
  }
  return firsts.subarray(0, count);
}

/** Finding the range of fewer integers costs more than hashing them. */
const MIN_RANGED_ROWS = 1024;

function numberRows(rows: EagerTensor, ids: Int32Array): Int32Array {
  if (isInteger(rows.dtype) && rows.shape[1] === 1 && ids.length >= MIN_RANGED_ROWS) {
    const [least, most] = [rows.reduceMin(), rows.reduceMax()].map((end) => Number(end.item()));
    if (most - least < ids.length && Math.max(-least, most) < 2 ** 31) {
      return numberByValue(rows.cast('int32').data('int32'), ids, least, most - least + 1);
    }
  }
  const lone = isInexact(rows.dtype) ? rows.notEqual(rows).reduceAny({ axis: 1 }).bytes() : undefined;
  return numberByHash(wordsOf(rows), ids, lone);
}

/** The position of the first row of each kind, and the kind of each row. NaN equals nothing, not even itself. */
export const numberDistinctRows = defineOp('_NumberDistinctRows', {
  inputs: { rows: input.tensor('T') },
  outputs: ['firsts', 'ids'],
  infer: ({ rows }) => [
    { dtype: 'int32', shape: [UNKNOWN_DIM] },
    { dtype: 'int32', shape: [rows.shape[0]] },
  ],
  host({ rows }) {
    const ids = new Int32Array(rows.shape[0]);
    return [constant(numberRows(rows, ids)), constant(ids)];
  },
});

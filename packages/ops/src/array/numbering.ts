// Numbers the distinct rows of a matrix in the order in which they first appear.
import {
  UNKNOWN_DIM,
  bytesPerElement,
  constant,
  defineOp,
  input,
  isFloat,
  isInexact,
  type EagerTensor,
  type PlainDType,
  type Tensor,
} from '@tensorloom/core';

function stringWords(rows: EagerTensor): Int32Array {
  const numbers = new Map<string, number>();
  return Int32Array.from(rows.storage.objects as Uint8Array[], (bytes) => {
    const text = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('latin1');
    if (!numbers.has(text)) numbers.set(text, numbers.size);
    return numbers.get(text) as number;
  });
}

/** The elements as 32-bit words that are equal where the elements are, NaN aside. */
function wordsOf(rows: EagerTensor): Int32Array {
  if (rows.dtype === 'string') return stringWords(rows);
  const narrow = bytesPerElement(rows.dtype as PlainDType) < 4;
  const wide = narrow ? rows.cast(isFloat(rows.dtype) ? 'float32' : 'int32') : rows;
  // Adding zero turns -0 into 0.
  return new Int32Array((isInexact(wide.dtype) ? wide.add(0) : wide).bytes().buffer);
}

function hashOf(words: Int32Array, start: number, width: number): number {
  let hash = 0;
  for (let i = start; i < start + width; i++) {
    hash = Math.imul(hash ^ words[i], 0x9e3779b1);
    hash = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
  }
  return hash;
}

function sameRows(words: Int32Array, a: number, b: number, width: number): boolean {
  for (let i = 0; i < width; i++) if (words[a + i] !== words[b + i]) return false;
  return true;
}

/** Open addressing, in a table that doubles so that few distinct rows stay in cache. A `lone` row matches no other. */
function numberRows(words: Int32Array, count: number, lone: Uint8Array | undefined): [Tensor, Tensor] {
  const width = words.length / count;
  const [ids, firsts] = [new Int32Array(count), new Int32Array(count)];
  let distinct = 0;
  let shift = 32 - 8;
  let table = new Int32Array(2 ** 8).fill(-1);
  const slotOf = (row: number): number => {
    let slot = hashOf(words, row * width, width) >>> shift;
    while (table[slot] >= 0 && !sameRows(words, firsts[table[slot]] * width, row * width, width)) {
      slot = (slot + 1) & (table.length - 1);
    }
    return slot;
  };
  for (let row = 0; row < count; row++) {
    const slot = slotOf(row);
    if (table[slot] >= 0 && !lone?.[row]) {
      ids[row] = table[slot];
      continue;
    }
    table[slot] = ids[row] = distinct;
    firsts[distinct++] = row;
    if (4 * distinct < table.length) continue;
    table = new Int32Array(2 ** (32 - --shift)).fill(-1);
    for (let id = 0; id < distinct; id++) table[slotOf(firsts[id])] = id;
  }
  return [constant(firsts.subarray(0, distinct)), constant(ids)];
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
    const lone = isInexact(rows.dtype) ? rows.notEqual(rows).reduceAny({ axis: 1 }).bytes() : undefined;
    return numberRows(wordsOf(rows), rows.shape[0], lone);
  },
});

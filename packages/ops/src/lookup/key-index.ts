import { Tensor, stringTensor, stringsOf, type DType, type PackedStrings } from '@tensorloom/core';
import { Scratch } from '../strings/scratch.ts';
import { StringColumn } from './string-column.ts';

/** The row of a key that is not there. Keys have the rows from 1. */
export const ABSENT = 0;

// A key is two words: the halves of an integer, the bytes and length of a short string, or the hash of a long string
// and `LONG`. So only long strings are ever compared byte by byte.
const MAX_SHORT_LENGTH = 7;
const LONG = -1;
/** By the length of a short string, the bits of each word that it fills. */
const LOW_MASKS = Int32Array.of(0, 0xff, 0xffff, 0xffffff, -1, -1, -1, -1);
const HIGH_MASKS = Int32Array.of(0, 0, 0, 0, 0, 0xff, 0xffff, 0xffffff);
const GOLDEN_RATIO = 0x9e3779b1 | 0;

function wordNearEnd(bytes: Uint8Array, at: number): number {
  return bytes.subarray(at).reduceRight((word, byte) => (word << 8) | byte, 0);
}

function wordAt({ bytes, view }: PackedStrings, at: number): number {
  return at + 4 <= bytes.length ? view.getInt32(at, true) : wordNearEnd(bytes, at);
}

function hashOf({ view }: PackedStrings, start: number, end: number): number {
  let hash = end - start;
  for (let at = start; at < end - 4; at += 4) {
    hash = Math.imul(hash ^ view.getInt32(at, true), GOLDEN_RATIO);
    hash ^= hash >>> 15;
  }
  return hash ^ view.getInt32(end - 4, true);
}

function lowWord(strings: PackedStrings, start: number, end: number): number {
  return end - start > MAX_SHORT_LENGTH ? hashOf(strings, start, end) : wordAt(strings, start) & LOW_MASKS[end - start];
}

function highWord(strings: PackedStrings, start: number, end: number): number {
  const length = end - start;
  return length > MAX_SHORT_LENGTH ? LONG : (wordAt(strings, start + 4) & HIGH_MASKS[length]) | (length << 24);
}

const wordScratch = new Scratch();
const rowScratch = new Scratch();

function wordsOf(keys: Tensor): Int32Array {
  if (keys.dtype !== 'string') return wordScratch.readWords(keys.dtype === 'int64' ? keys : keys.cast('int64'));
  const strings = stringsOf(keys);
  const { starts, ends, count } = strings;
  const words = wordScratch.words(2 * count);
  for (let i = 0; i < count; i++) {
    words[2 * i] = lowWord(strings, starts[i], ends[i]);
    words[2 * i + 1] = highWord(strings, starts[i], ends[i]);
  }
  return words;
}

/** The slot where the search for a key begins, in a table of `2 ** (32 - shift)`. */
function homeOf(low: number, high: number, shift: number): number {
  return Math.imul(low ^ Math.imul(high ^ (low >>> 16), 0x85ebca6b), GOLDEN_RATIO) >>> shift;
}

/** A search that must go on past its first slot is mispredicted, so most slots are left free. */
const SLOTS_PER_ROW = 8;
const FIRST_ROWS = 8;

/**
 * Numbers keys from 1 to `size`, by open addressing. A Map would need each string decoded and each int64 made a bigint,
 * and holds no more than 2^24 entries. The rows that a method gives are valid until any index is next used.
 */
export class KeyIndex {
  size = 0;
  /** The row in each slot, or `ABSENT`. */
  private slots = new Int32Array(SLOTS_PER_ROW * FIRST_ROWS);
  /** The keys by row. */
  private words = new Int32Array(2 * FIRST_ROWS);
  private readonly strings = new StringColumn();

  constructor(private readonly dtype: DType) {}

  /** The row of each key. */
  find(keys: Tensor): Int32Array {
    const given = wordsOf(keys);
    const rows = rowScratch.words(keys.size);
    const { slots, words } = this;
    const shift = Math.clz32(slots.length - 1);
    const isText = this.dtype === 'string';
    for (let i = 0; i < rows.length; i++) {
      const low = given[2 * i];
      const high = given[2 * i + 1];
      const row = slots[homeOf(low, high, shift)];
      // All ones unless the slot is free. Hits and misses then take one branch, which is predicted however they mix.
      const taken = -row >> 31;
      const isSettled = (((words[2 * row] ^ low) | (words[2 * row + 1] ^ high)) & taken) === 0;
      rows[i] = isSettled && !(isText && high === LONG) ? row : slots[this.slotOfKey(keys, given, i)];
    }
    return rows;
  }

  /** The row of the string in a range of bytes. */
  findString(strings: PackedStrings, start: number, end: number): number {
    return this.slots[this.slotOf(lowWord(strings, start, end), highWord(strings, start, end), strings, start, end)];
  }

  /** The row of each key, which for a new one is the next. */
  insert(keys: Tensor): Int32Array {
    const rows = this.find(keys);
    const first = rows.indexOf(ABSENT);
    if (first < 0) return rows;
    const given = wordsOf(keys);
    const strings = this.dtype === 'string' ? stringsOf(keys) : undefined;
    for (let i = first; i < rows.length; i++) {
      if (rows[i] !== ABSENT) continue;
      if (2 * (this.size + 1) === this.words.length) this.grow();
      const slot = this.slotOfKey(keys, given, i);
      if (this.slots[slot] === ABSENT) {
        const row = this.size + 1;
        if (strings !== undefined) this.strings.set(row, strings, strings.starts[i], strings.ends[i]);
        this.words[2 * row] = given[2 * i];
        this.words[2 * row + 1] = given[2 * i + 1];
        this.slots[slot] = this.size = row;
      }
      rows[i] = this.slots[slot];
    }
    return rows;
  }

  /** Forgets some keys. The last row takes the place of each, and `move` is told so. */
  remove(keys: Tensor, move: (from: number, to: number) => void): void {
    const given = wordsOf(keys);
    for (let i = 0; 2 * i < given.length; i++) {
      const slot = this.slotOfKey(keys, given, i);
      const row = this.slots[slot];
      if (row === ABSENT) continue;
      this.vacate(slot);
      const last = this.size--;
      if (row !== last) this.slots[this.seek(last, last)] = row;
      this.words.copyWithin(2 * row, 2 * last, 2 * last + 2);
      if (this.dtype === 'string') this.strings.move(last, row);
      move(last, row);
    }
  }

  /** The rows in use, in order. */
  rows(): Int32Array {
    return new Int32Array(this.size).map((_, i) => i + 1);
  }

  /** The keys, in the order of their rows. */
  toTensor(): Tensor {
    const { dtype, size } = this;
    if (dtype === 'string') return stringTensor(this.strings.gather(this.rows()), [size]);
    return Tensor.fromBytes(this.words.subarray(2, 2 * size + 2), { dtype: 'int64', shape: [size] }).cast(dtype);
  }

  private slotOfKey(keys: Tensor, given: Int32Array, i: number): number {
    if (this.dtype !== 'string') return this.slotOf(given[2 * i], given[2 * i + 1], undefined, 0, 0);
    const strings = stringsOf(keys);
    return this.slotOf(given[2 * i], given[2 * i + 1], strings, strings.starts[i], strings.ends[i]);
  }

  /** The slot that holds a key, or the free one where it belongs. A string comes with its range of bytes. */
  private slotOf(low: number, high: number, strings: PackedStrings | undefined, start: number, end: number): number {
    const { slots, words } = this;
    const mask = slots.length - 1;
    for (let slot = homeOf(low, high, Math.clz32(mask)); ; slot = (slot + 1) & mask) {
      const row = slots[slot];
      if (row === ABSENT) return slot;
      if (words[2 * row] !== low || words[2 * row + 1] !== high) continue;
      if (strings === undefined || high !== LONG || this.strings.holds(row, strings, start, end)) return slot;
    }
  }

  private homeOfRow(row: number): number {
    return homeOf(this.words[2 * row], this.words[2 * row + 1], Math.clz32(this.slots.length - 1));
  }

  /** The first slot, from the home of a row's key, that holds `content`. */
  private seek(row: number, content: number): number {
    let slot = this.homeOfRow(row);
    while (this.slots[slot] !== content) slot = (slot + 1) & (this.slots.length - 1);
    return slot;
  }

  /** Frees a slot, and moves back each later key that a search would then stop short of. */
  private vacate(hole: number): void {
    const { slots } = this;
    const mask = slots.length - 1;
    for (let slot = (hole + 1) & mask; slots[slot] !== ABSENT; slot = (slot + 1) & mask) {
      if (((slot - this.homeOfRow(slots[slot])) & mask) < ((slot - hole) & mask)) continue;
      slots[hole] = slots[slot];
      hole = slot;
    }
    slots[hole] = ABSENT;
  }

  private grow(): void {
    const words = new Int32Array(2 * this.words.length);
    words.set(this.words);
    [this.words, this.slots] = [words, new Int32Array(2 * this.slots.length)];
    for (let row = 1; row <= this.size; row++) this.slots[this.seek(row, ABSENT)] = row;
  }
}

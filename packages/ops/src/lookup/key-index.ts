import { Tensor, allocatePositions, stringTensor, stringsOf, type DType, type PackedStrings } from '@tensorloom/core';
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

function hashOf({ view }: PackedStrings, start: number, end: number): number {
  let hash = end - start;
  for (let at = start; at < end - 4; at += 4) {
    hash = Math.imul(hash ^ view.getInt32(at, true), GOLDEN_RATIO);
    hash ^= hash >>> 15;
  }
  return hash ^ view.getInt32(end - 4, true);
}

/** The eight bytes from `start`, where fewer may be left. */
function viewNearEnd(bytes: Uint8Array, start: number): DataView {
  const padded = new Uint8Array(8);
  padded.set(bytes.subarray(start, start + 8));
  return new DataView(padded.buffer);
}

/** Puts the key for a range of bytes in `words`, from `at`. */
function writeKey(strings: PackedStrings, start: number, end: number, words: Int32Array, at: number): void {
  const length = end - start;
  if (length > MAX_SHORT_LENGTH) {
    words[at] = hashOf(strings, start, end);
    words[at + 1] = LONG;
    return;
  }
  let { view } = strings;
  if (start > strings.lastStride) {
    view = viewNearEnd(strings.bytes, start);
    start = 0;
  }
  words[at] = view.getInt32(start, true) & LOW_MASKS[length];
  words[at + 1] = (view.getInt32(start + 4, true) & HIGH_MASKS[length]) | (length << 24);
}

function writeKeys(strings: PackedStrings, words: Int32Array): Int32Array {
  const { starts, ends, count } = strings;
  for (let i = 0; i < count; i++) writeKey(strings, starts[i], ends[i], words, 2 * i);
  return words;
}

const wordScratch = new Scratch();
const rowScratch = new Scratch();
const oneKey = new Int32Array(2);

function wordsOf(keys: Tensor): Int32Array {
  if (keys.dtype === 'string') return writeKeys(stringsOf(keys), wordScratch.words(2 * keys.size));
  return wordScratch.readWords(keys.dtype === 'int64' ? keys : keys.cast('int64'));
}

const stringsIn = (keys: Tensor): PackedStrings | undefined => (keys.dtype === 'string' ? stringsOf(keys) : undefined);

/** The slot where the search for a key begins, in a table of `2 ** (32 - shift)`. */
function homeOf(low: number, high: number, shift: number): number {
  return Math.imul(low ^ Math.imul(high ^ (low >>> 16), 0x85ebca6b), GOLDEN_RATIO) >>> shift;
}

/** A search that goes past its first slot is mispredicted, so most are left free while they fit the cache. */
const slotsFor = (rows: number): number => Math.max(2 * rows, Math.min(8 * rows, 1 << 18));

const FIRST_ROWS = 8;

/**
 * Numbers keys from 1 to `size`, by open addressing. A Map would need each string decoded and each int64 made a bigint,
 * and holds no more than 2^24 entries. The rows that a method gives are valid until any index is next used.
 */
export class KeyIndex {
  size = 0;
  /** The row in each slot, or `ABSENT`. */
  private slots = allocatePositions(slotsFor(FIRST_ROWS));
  /** The keys by row. */
  private words = allocatePositions(2 * FIRST_ROWS);
  /** The rows of small integers again, by key. Ids are mostly small, and are then found without a search. */
  private direct = allocatePositions(0);
  private readonly strings = new StringColumn();

  constructor(private readonly dtype: DType) {}

  /** The row of each key. */
  find(keys: Tensor): Int32Array {
    return this.findAll(wordsOf(keys), stringsIn(keys), rowScratch.words(keys.size));
  }

  /** The row of the string in a range of bytes. */
  findString(strings: PackedStrings, start: number, end: number): number {
    writeKey(strings, start, end, oneKey, 0);
    return this.slots[this.slotOf(oneKey[0], oneKey[1], strings, start, end)];
  }

  /** The row of each key, which for a new one is the next. */
  insert(keys: Tensor): Int32Array {
    const [given, strings] = [wordsOf(keys), stringsIn(keys)];
    const rows = this.findAll(given, strings, rowScratch.words(keys.size));
    for (let i = rows.indexOf(ABSENT); i >= 0 && i < rows.length; i++) {
      if (rows[i] !== ABSENT) continue;
      if (2 * (this.size + 1) === this.words.length) this.grow();
      const slot = this.slotOfKey(given, strings, i);
      if (this.slots[slot] === ABSENT) {
        const row = this.size + 1;
        if (strings !== undefined) this.strings.set(row, strings, strings.starts[i], strings.ends[i]);
        this.words[2 * row] = given[2 * i];
        this.words[2 * row + 1] = given[2 * i + 1];
        this.slots[slot] = this.size = row;
        this.setDirect(row, row);
      }
      rows[i] = this.slots[slot];
    }
    return rows;
  }

  /** Forgets some keys. The last row takes the place of each, and `move` is told so. */
  remove(keys: Tensor, move: (from: number, to: number) => void): void {
    const [given, strings] = [wordsOf(keys), stringsIn(keys)];
    for (let i = 0; 2 * i < given.length; i++) {
      const slot = this.slotOfKey(given, strings, i);
      const row = this.slots[slot];
      if (row === ABSENT) continue;
      this.vacate(slot);
      const last = this.size--;
      if (row !== last) this.slots[this.seek(last, last)] = row;
      this.setDirect(last, row);
      this.setDirect(row, ABSENT);
      this.words.copyWithin(2 * row, 2 * last, 2 * last + 2);
      if (strings !== undefined) this.strings.move(last, row);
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

  private findAll(given: Int32Array, strings: PackedStrings | undefined, rows: Int32Array): Int32Array {
    const { slots, words, direct } = this;
    const directCount = direct.length;
    const shift = Math.clz32(slots.length - 1);
    for (let i = 0; i < rows.length; i++) {
      const low = given[2 * i];
      const high = given[2 * i + 1];
      if (high === 0 && low >>> 0 < directCount) {
        rows[i] = direct[low];
        continue;
      }
      const row = slots[homeOf(low, high, shift)];
      // All ones unless the slot is free. Hits and misses then take one branch, which is predicted however they mix.
      const taken = -row >> 31;
      const differences = ((words[2 * row] ^ low) | (words[2 * row + 1] ^ high)) & taken;
      const isSettled = differences === 0 && (high !== LONG || strings === undefined);
      rows[i] = isSettled ? row : slots[this.slotOfKey(given, strings, i)];
    }
    return rows;
  }

  private slotOfKey(given: Int32Array, strings: PackedStrings | undefined, i: number): number {
    return this.slotOf(given[2 * i], given[2 * i + 1], strings, strings?.starts[i] ?? 0, strings?.ends[i] ?? 0);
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

  /** Makes the key that is in `row` lead to `target`, if it is a small integer. */
  private setDirect(row: number, target: number): void {
    const low = this.words[2 * row];
    if (this.words[2 * row + 1] === 0 && low >>> 0 < this.direct.length) this.direct[low] = target;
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
    const words = allocatePositions(2 * this.words.length);
    words.set(this.words);
    [this.words, this.slots] = [words, allocatePositions(slotsFor(words.length / 2))];
    if (this.dtype !== 'string') this.direct = allocatePositions(words.length);
    for (let row = 1; row <= this.size; row++) {
      this.slots[this.seek(row, ABSENT)] = row;
      this.setDirect(row, row);
    }
  }
}

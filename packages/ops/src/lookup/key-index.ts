import { Tensor, stringTensor, type DType } from '@tensorloom/core';
import { hashBytes, occursAt, stringsOf } from '../strings/bytes.ts';

export const ABSENT = -1;

/** Each key as two words: the halves of an integer, or the hash and length of a string. */
export interface Keys {
  readonly count: number;
  readonly words: Int32Array;
  readonly strings: readonly Uint8Array[] | undefined;
}

export function keysOf(tensor: Tensor): Keys {
  const count = tensor.size;
  if (tensor.dtype === 'int64') return { count, words: new Int32Array(tensor.bytes().buffer), strings: undefined };
  const words = new Int32Array(2 * count);
  if (tensor.dtype === 'int32') {
    const values = tensor.data('int32');
    for (let i = 0; i < count; i++) words[2 * i] = values[i];
    return { count, words, strings: undefined };
  }
  const strings = stringsOf(tensor);
  for (let i = 0; i < count; i++) {
    words[2 * i] = hashBytes(strings[i]);
    words[2 * i + 1] = strings[i].length;
  }
  return { count, words, strings };
}

/** A slot holds a key's two words, and its row plus one, which is zero where the slot is free. */
const SLOT = 3;
const FIRST_BITS = 4;

/**
 * Numbers keys from 0 to `size - 1`, by open addressing. A Map would need each string decoded and each int64 made
 * a bigint, and holds no more than 2^24 entries.
 */
export class KeyIndex {
  size = 0;
  private bits = FIRST_BITS;
  private slots = new Int32Array(SLOT << FIRST_BITS);
  /** The keys by row. */
  private words = new Int32Array(1 << FIRST_BITS);
  private readonly strings: Uint8Array[] = [];

  constructor(private readonly dtype: DType) {}

  /** The row of each key, or `ABSENT`. */
  find({ count, words, strings }: Keys): Int32Array {
    const rows = new Int32Array(count);
    for (let i = 0; i < count; i++) {
      rows[i] = this.slots[SLOT * this.slotOf(words[2 * i], words[2 * i + 1], strings?.[i]) + 2] - 1;
    }
    return rows;
  }

  /** The row of each key, which for a new one is the next. */
  insert({ count, words, strings }: Keys): Int32Array {
    const rows = new Int32Array(count);
    for (let i = 0; i < count; i++) {
      if (2 * this.size === this.words.length) this.grow();
      const at = SLOT * this.slotOf(words[2 * i], words[2 * i + 1], strings?.[i]);
      if (this.slots[at + 2] === 0) {
        this.words[2 * this.size] = this.slots[at] = words[2 * i];
        this.words[2 * this.size + 1] = this.slots[at + 1] = words[2 * i + 1];
        if (strings !== undefined) this.strings.push(strings[i]);
        this.slots[at + 2] = ++this.size;
      }
      rows[i] = this.slots[at + 2] - 1;
    }
    return rows;
  }

  /** Forgets some keys. The last row takes the place of each, and `move` is told so. */
  remove({ count, words, strings }: Keys, move: (from: number, to: number) => void): void {
    for (let i = 0; i < count; i++) {
      const slot = this.slotOf(words[2 * i], words[2 * i + 1], strings?.[i]);
      const row = this.slots[SLOT * slot + 2] - 1;
      if (row === ABSENT) continue;
      this.vacate(slot);
      const last = --this.size;
      if (row !== last) {
        this.slots[SLOT * this.slotOfRow(last) + 2] = row + 1;
        this.words.copyWithin(2 * row, 2 * last, 2 * last + 2);
        if (strings !== undefined) this.strings[row] = this.strings[last];
        move(last, row);
      }
      this.strings.pop();
    }
  }

  /** The keys, in the order of their rows. */
  toTensor(): Tensor {
    const { dtype, size } = this;
    if (dtype === 'string') return stringTensor([...this.strings], [size]);
    const words = this.words.subarray(0, 2 * size);
    return Tensor.fromBytes(dtype === 'int64' ? words : words.filter((_, i) => i % 2 === 0), { dtype, shape: [size] });
  }

  private homeOf(low: number, high: number): number {
    const mixed = Math.imul(low ^ Math.imul(high, 0x85ebca6b), 0x9e3779b1);
    return Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35) >>> (32 - this.bits);
  }

  /** The slot that holds a key, or the free one where it belongs. */
  private slotOf(low: number, high: number, text: Uint8Array | undefined): number {
    const { slots } = this;
    const mask = (1 << this.bits) - 1;
    for (let slot = this.homeOf(low, high); ; slot = (slot + 1) & mask) {
      const row = slots[SLOT * slot + 2] - 1;
      if (row === ABSENT) return slot;
      if (slots[SLOT * slot] !== low || slots[SLOT * slot + 1] !== high) continue;
      if (text === undefined || occursAt(text, 0, this.strings[row])) return slot;
    }
  }

  private slotOfRow(row: number): number {
    const text = this.dtype === 'string' ? this.strings[row] : undefined;
    return this.slotOf(this.words[2 * row], this.words[2 * row + 1], text);
  }

  /** Frees a slot, and moves back each later key that a search would then stop short of. */
  private vacate(hole: number): void {
    const { slots } = this;
    const mask = (1 << this.bits) - 1;
    for (let slot = (hole + 1) & mask; slots[SLOT * slot + 2] !== 0; slot = (slot + 1) & mask) {
      const home = this.homeOf(slots[SLOT * slot], slots[SLOT * slot + 1]);
      if (((slot - home) & mask) < ((slot - hole) & mask)) continue;
      slots.copyWithin(SLOT * hole, SLOT * slot, SLOT * (slot + 1));
      hole = slot;
    }
    slots[SLOT * hole + 2] = 0;
  }

  /** Doubles the room, which keeps at least half of the slots free. */
  private grow(): void {
    const words = new Int32Array(2 * this.words.length);
    const slots = new Int32Array(SLOT * words.length);
    words.set(this.words);
    [this.words, this.slots] = [words, slots];
    this.bits++;
    for (let row = 0; row < this.size; row++) {
      const at = SLOT * this.slotOfRow(row);
      slots[at] = words[2 * row];
      slots[at + 1] = words[2 * row + 1];
      slots[at + 2] = row + 1;
    }
  }
}

// The elements of a string tensor, packed: an object for each would cost more than most ops do with it.
import { TensorloomError } from '../errors.ts';
import { encodeText } from './elements.ts';
import { allocateBytes } from './storage.ts';

/** Positions are int32. */
const MAX_BYTES = 2 ** 31 - 1;
/** Short strings are copied this many bytes at a time, so a writer leaves as much room past its last one. */
const STRIDE = 8;
/** From this many bytes, a call of `set` is quicker than a loop. */
const LONG = 256;
/** A selection shares bytes of up to this many times its own size, and is copied out of any more. */
const MAX_SHARING_RATIO = 8;
const ALWAYS_SHARED_BYTES = 4096;

function checkTotal(byteLength: number): void {
  if (byteLength <= MAX_BYTES) return;
  const rule = `the strings of a tensor must take less than 2 GiB in all, got ${byteLength} bytes or more`;
  throw new TensorloomError('ResourceExhausted', `${rule}. Work on them in slices.`);
}

/** @internal Zeroed room for `count` positions. */
export const allocatePositions = (count: number): Int32Array => new Int32Array(allocateBytes(4 * count).buffer);

/** @internal String `i` is `bytes` from `starts[i]` to `ends[i]`. Strings may overlap, and never change. */
export class PackedStrings {
  readonly count: number;
  /** Over `bytes`, for reading four at a time. */
  readonly view: DataView;
  /** The last position from which a whole stride can be read. */
  readonly lastStride: number;

  constructor(
    readonly bytes: Uint8Array,
    readonly starts: Int32Array,
    readonly ends: Int32Array,
  ) {
    this.count = starts.length;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.lastStride = bytes.length - STRIDE;
  }

  /** A single array is taken over, and several are copied. */
  static of(strings: readonly Uint8Array[]): PackedStrings {
    const total = strings.reduce((sum, { length }) => sum + length, 0);
    checkTotal(total);
    if (strings.length === 1) {
      const [{ buffer, byteOffset }] = strings;
      return new PackedStrings(new Uint8Array(buffer, byteOffset, total), Int32Array.of(0), Int32Array.of(total));
    }
    const out = new StringWriter(strings.length, total);
    for (const text of strings) out.appendBytes(text).end();
    return out.finish();
  }

  /** All the strings of each part in turn. It copies their bytes whole, and so touches no string. */
  static concat(parts: readonly PackedStrings[]): PackedStrings {
    if (parts.length === 1) return parts[0];
    const total = parts.reduce((sum, { bytes }) => sum + bytes.length, 0);
    checkTotal(total);
    const count = parts.reduce((sum, part) => sum + part.count, 0);
    const [bytes, starts, ends] = [allocateBytes(total), allocatePositions(count), allocatePositions(count)];
    let [first, offset] = [0, 0];
    for (const part of parts) {
      bytes.set(part.bytes, offset);
      for (let i = 0; i < part.count; i++) {
        starts[first + i] = part.starts[i] + offset;
        ends[first + i] = part.ends[i] + offset;
      }
      first += part.count;
      offset += part.bytes.length;
    }
    return new PackedStrings(bytes, starts, ends);
  }

  /** Borrowed, so not to be written to. */
  at(index: number): Uint8Array {
    return this.bytes.subarray(this.starts[index], this.ends[index]);
  }

  /** Each string, borrowed. */
  toArray(): Uint8Array[] {
    return Array.from(this.starts, (_, index) => this.at(index));
  }

  copies(): Uint8Array[] {
    return Array.from(this.starts, (start, index) => this.bytes.slice(start, this.ends[index]));
  }

  totalLength(): number {
    const { starts, ends } = this;
    let total = 0;
    for (let i = 0; i < starts.length; i++) total += ends[i] - starts[i];
    return total;
  }

  /** Other parts of the same bytes. A small selection is copied, so that it does not keep them all alive. */
  select(starts: Int32Array, ends: Int32Array): PackedStrings {
    const selection = new PackedStrings(this.bytes, starts, ends);
    const needed = Math.floor((this.bytes.length - ALWAYS_SHARED_BYTES) / MAX_SHARING_RATIO);
    let size = starts.byteLength + ends.byteLength;
    for (let i = 0; i < starts.length && size < needed; i++) size += ends[i] - starts[i];
    return size >= needed ? selection : selection.compact();
  }

  gather(indices: Int32Array): PackedStrings {
    const starts = allocatePositions(indices.length);
    const ends = allocatePositions(indices.length);
    const { starts: allStarts, ends: allEnds } = this;
    for (let i = 0; i < indices.length; i++) {
      const index = indices[i];
      starts[i] = allStarts[index];
      ends[i] = allEnds[index];
    }
    return this.select(starts, ends);
  }

  /** A copy that holds each string once, and nothing else. */
  compact(): PackedStrings {
    const out = new StringWriter(this.count, this.totalLength());
    for (let i = 0; i < this.count; i++) out.appendString(this, i).end();
    return out.finish();
  }

  /** 0 for each string that is `text`, and 1 for each other. */
  differences(text: Uint8Array): Int32Array {
    const { bytes, starts, ends, count } = this;
    const differs = allocatePositions(count);
    for (let i = 0; i < count; i++) {
      const start = starts[i];
      let same = ends[i] - start === text.length;
      for (let at = 0; same && at < text.length; at++) same = bytes[start + at] === text[at];
      if (!same) differs[i] = 1;
    }
    return differs;
  }

  /** A number for each string, which equal ones share. `numbers` has those that were given out before. */
  numbered(numbers = new Map<string, number>()): Int32Array {
    const buffer = Buffer.from(this.bytes.buffer, this.bytes.byteOffset, this.bytes.length);
    return this.starts.map((start, index) => {
      const text = buffer.toString('latin1', start, this.ends[index]);
      if (!numbers.has(text)) numbers.set(text, numbers.size);
      return numbers.get(text) as number;
    });
  }
}

/** @internal Builds packed strings, one after another. It also serves as a growing array of bytes. */
export class StringWriter {
  /** A caller may `reserve` room, write at `position` and advance it. */
  bytes: Uint8Array;
  view: DataView;
  position = 0;
  /** How many strings are finished. */
  count = 0;
  private capacity: number;
  private offsets: Int32Array;

  constructor(expectedCount = 8, expectedBytes = 120) {
    this.offsets = allocatePositions(expectedCount + 1);
    checkTotal(expectedBytes);
    this.capacity = expectedBytes | 0;
    this.bytes = allocateBytes(this.capacity + STRIDE);
    this.view = new DataView(this.bytes.buffer);
  }

  /** Makes room for `count` more bytes, and for eight beyond them that may be scribbled on. */
  reserve(count: number): void {
    if (this.position + count > this.capacity) this.grow(this.position + count);
  }

  /** Continues the current string with a range of the bytes of `source`. */
  append(source: PackedStrings, from: number, to: number): this {
    const { view, position } = this;
    const end = position + to - from;
    if (end > this.capacity || to > source.lastStride || to - from >= LONG) {
      return this.appendBytes(source.bytes.subarray(from, to));
    }
    const read = source.view;
    let at = position;
    do {
      view.setInt32(at, read.getInt32(from, true), true);
      view.setInt32(at + 4, read.getInt32(from + 4, true), true);
      from += STRIDE;
      at += STRIDE;
    } while (at < end);
    this.position = end;
    return this;
  }

  appendByte(byte: number): this {
    this.reserve(1);
    this.bytes[this.position++] = byte;
    return this;
  }

  appendString(source: PackedStrings, index: number): this {
    return this.append(source, source.starts[index], source.ends[index]);
  }

  appendBytes(bytes: Uint8Array): this {
    this.reserve(bytes.length);
    this.bytes.set(bytes, this.position);
    this.position += bytes.length;
    return this;
  }

  /** As UTF-8. */
  appendText(text: string): this {
    if (text.length >= LONG) return this.appendBytes(encodeText(text));
    this.reserve(text.length);
    const { bytes, position } = this;
    for (let i = 0; i < text.length; i++) {
      const code = text.charCodeAt(i);
      if (code >= 0x80) return this.appendBytes(encodeText(text));
      bytes[position + i] = code;
    }
    this.position += text.length;
    return this;
  }

  /** Finishes the current string. */
  end(): this {
    if (++this.count === this.offsets.length) this.growOffsets();
    this.offsets[this.count] = this.position;
    return this;
  }

  /** All the bytes so far, borrowed. */
  written(): Uint8Array {
    return this.bytes.subarray(0, this.position);
  }

  /** The finished strings. */
  finish(): PackedStrings {
    const { bytes, offsets, count } = this;
    const used = this.position + STRIDE;
    const kept = bytes.length > 2 * used + ALWAYS_SHARED_BYTES ? bytes.slice(0, used) : bytes.subarray(0, used);
    return new PackedStrings(kept, offsets.subarray(0, count), offsets.subarray(1, count + 1));
  }

  private grow(needed: number): void {
    checkTotal(needed);
    const written = this.written();
    const capacity = Math.min(Math.max(needed, 2 * this.capacity + STRIDE), MAX_BYTES) | 0;
    this.bytes = allocateBytes(capacity + STRIDE);
    this.capacity = capacity;
    this.bytes.set(written);
    this.view = new DataView(this.bytes.buffer);
  }

  private growOffsets(): void {
    const { offsets } = this;
    this.offsets = allocatePositions(2 * offsets.length);
    this.offsets.set(offsets);
  }
}

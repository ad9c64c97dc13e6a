// A table's values, by the rows of its keys. The row `ABSENT` takes the default for the time of a search.
import {
  Tensor,
  allocateBytes,
  allocatePositions,
  bytesPerElement,
  isPlain,
  sizeOf,
  stringTensor,
  stringsOf,
  type DType,
  type PlainDType,
  type Shape,
} from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { indexTensor } from '../strings/bytes.ts';
import { Scratch, results } from '../strings/scratch.ts';
import { StringColumn } from './string-column.ts';

export interface Values {
  /** Sets each of `rows`, which are less than `rowCount`, to the next value in `given`. */
  write(rows: Int32Array, given: Tensor, rowCount: number): void;
  gather(rows: Int32Array, shape: Shape, rowCount: number): Tensor;
  move(from: number, to: number): void;
}

const givenScratch = new Scratch();

/** The runtime's gather is quicker than a loop once it fills this many words, and as many as it must be sent. */
const MIN_NATIVE_WORDS = 1 << 13;

/** Numbers are only ever copied, so they are held as words. Narrower ones are widened to one. */
class NumberValues implements Values {
  private words = allocatePositions(0);
  /** Words to a value. */
  private readonly width: number;
  private readonly isNarrow: boolean;

  constructor(
    private readonly dtype: PlainDType,
    size: number,
  ) {
    this.isNarrow = bytesPerElement(dtype) < 4;
    this.width = size * Math.ceil(bytesPerElement(dtype) / 4);
  }

  write(rows: Int32Array, given: Tensor, rowCount: number): void {
    const { width, words: old } = this;
    if (rowCount * width > old.length) {
      this.words = allocatePositions(Math.max(rowCount * width, 2 * old.length));
      this.words.set(old);
    }
    const { words } = this;
    const source = this.isNarrow ? new Int32Array(this.narrowView(given.bytes())) : givenScratch.readWords(given);
    if (width === 2) {
      for (let i = 0; i < rows.length; i++) {
        words[2 * rows[i]] = source[2 * i];
        words[2 * rows[i] + 1] = source[2 * i + 1];
      }
      return;
    }
    for (let i = 0, from = 0; i < rows.length; i++) {
      for (let to = rows[i] * width, end = to + width; to < end; to++) words[to] = source[from++];
    }
  }

  gather(rows: Int32Array, shape: Shape, rowCount: number): Tensor {
    const { words, width, dtype } = this;
    const count = rows.length * width;
    if (!this.isNarrow && count >= Math.max(MIN_NATIVE_WORDS, (rowCount * width) / 2)) {
      const table = { dtype, shape: [rowCount, sizeOf(shape) / rows.length] };
      const all = Tensor.fromBytes(words.subarray(0, rowCount * width), table);
      return prim.reshape(prim.gather(all, indexTensor(rows, 'int32')), shape);
    }
    const found = results.words(count);
    for (let i = 0, to = 0; i < rows.length; i++) {
      for (let from = rows[i] * width, end = from + width; from < end; from++) found[to++] = words[from];
    }
    if (!this.isNarrow) return Tensor.fromBytes(found, { dtype, shape });
    const narrow = this.narrowView(allocateBytes(count * bytesPerElement(dtype)));
    narrow.set(found);
    return Tensor.fromBytes(narrow, { dtype, shape });
  }

  move(from: number, to: number): void {
    this.words.copyWithin(to * this.width, from * this.width, (from + 1) * this.width);
  }

  private narrowView(bytes: Uint8Array): Uint8Array | Uint16Array {
    return bytesPerElement(this.dtype) === 1 ? bytes : new Uint16Array(bytes.buffer);
  }
}

class StringValues implements Values {
  private readonly column = new StringColumn();

  /** `width` is the strings to a value. */
  constructor(private readonly width: number) {}

  write(rows: Int32Array, given: Tensor): void {
    const strings = stringsOf(given);
    this.cellsOf(rows).forEach((cell, i) => this.column.set(cell, strings, strings.starts[i], strings.ends[i]));
  }

  gather(rows: Int32Array, shape: Shape): Tensor {
    return stringTensor(this.column.gather(this.cellsOf(rows)), shape);
  }

  move(from: number, to: number): void {
    for (let i = 0; i < this.width; i++) this.column.move(from * this.width + i, to * this.width + i);
  }

  private cellsOf(rows: Int32Array): Int32Array {
    const { width } = this;
    if (width === 1) return rows;
    return allocatePositions(rows.length * width).map((_, i) => rows[Math.floor(i / width)] * width + (i % width));
  }
}

/** Room for values of one dtype and shape. */
export function newValues(dtype: DType, shape: Shape): Values {
  return isPlain(dtype) ? new NumberValues(dtype, sizeOf(shape)) : new StringValues(sizeOf(shape));
}

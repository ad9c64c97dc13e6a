import {
  UNKNOWN_DIM,
  allocatePositions,
  attr,
  defineOp,
  input,
  stringTensor,
  stringsOf,
  type PackedStrings,
  type Tensor,
  type TensorType,
} from '@tensorloom/core';
import { withRank } from '../base/shapes.ts';
import { isSpace, sameBytes } from './bytes.ts';
import { anyVector, sparseLayout } from './row-splits.ts';

const text = input.tensor('string');
const outputs = ['indices', 'values', 'shape'] as const;

function tokenTypes(lines: Tensor, separator: Tensor, name: string): [TensorType, TensorType, TensorType] {
  withRank(lines, 1, 'input');
  withRank(separator, 0, name);
  return [{ dtype: 'int64', shape: [UNKNOWN_DIM, 2] }, anyVector('string'), { dtype: 'int64', shape: [2] }];
}

/** Where the tokens lie in the bytes of the lines, which they go on to share. */
class Tokens {
  count = 0;
  starts: Int32Array;
  ends: Int32Array;

  constructor(expectedCount: number) {
    this.starts = allocatePositions(expectedCount);
    this.ends = allocatePositions(expectedCount);
  }

  add(start: number, end: number): void {
    if (this.count === this.starts.length) this.grow();
    this.starts[this.count] = start;
    this.ends[this.count++] = end;
  }

  private grow(): void {
    const { starts, ends, count } = this;
    [this.starts, this.ends] = [allocatePositions(2 * count + 1), allocatePositions(2 * count + 1)];
    this.starts.set(starts);
    this.ends.set(ends);
  }
}

/** Adds the tokens of the line that lies from `start` to `end`. */
type AddTokens = (bytes: Uint8Array, start: number, end: number, out: Tokens) => void;

const USUAL_TOKEN_BYTES = 5;

function addRows({ bytes, starts, ends }: PackedStrings, addTokens: AddTokens, out: Tokens, splits: Int32Array): void {
  for (let row = 0; row < starts.length; row++) {
    addTokens(bytes, starts[row], ends[row], out);
    splits[row + 1] = out.count;
  }
}

/** A sparse matrix with a row for each line, which holds what `addTokens` adds for it. */
function tokenize(lines: Tensor, addTokens: AddTokens): [Tensor, Tensor, Tensor] {
  const strings = stringsOf(lines);
  const out = new Tokens(Math.ceil(strings.bytes.length / USUAL_TOKEN_BYTES));
  const splits = new Int32Array(strings.count + 1);
  addRows(strings, addTokens, out, splits);
  const tokens = strings.select(out.starts.subarray(0, out.count), out.ends.subarray(0, out.count));
  const { indices, shape } = sparseLayout(splits);
  return [indices, stringTensor(tokens, [out.count]), shape];
}

const addBytes: AddTokens = (_, start, end, out) => {
  for (let at = start; at < end; at++) out.add(at, at + 1);
};

export const StringSplit = defineOp('StringSplit', {
  inputs: { input: text, delimiter: text },
  attrs: { skip_empty: attr.bool().or(true) },
  outputs,
  infer: ({ input: lines, delimiter }) => tokenTypes(lines, delimiter, 'delimiter'),
  host({ input: lines, delimiter, skip_empty }) {
    const delimiters = stringsOf(delimiter).at(0);
    if (delimiters.length === 0) return tokenize(lines, addBytes);
    const isDelimiter = new Uint8Array(256);
    for (const byte of delimiters) isDelimiter[byte] = 1;
    return tokenize(lines, (bytes, start, end, out) => {
      if (start === end) return;
      for (let at = start; at <= end; at++) {
        if (at < end && isDelimiter[bytes[at]] === 0) continue;
        if (at > start || !skip_empty) out.add(start, at);
        start = at + 1;
      }
    });
  },
});

function wordsUpTo(maxCuts: number): AddTokens {
  return (bytes, at, end, out) => {
    for (let cuts = 0; ; cuts++) {
      while (at < end && isSpace(bytes[at])) at++;
      if (at === end) return;
      if (cuts === maxCuts) return out.add(at, end);
      const start = at;
      while (at < end && !isSpace(bytes[at])) at++;
      out.add(start, at);
    }
  };
}

function fieldsUpTo(maxCuts: number, separator: Uint8Array): AddTokens {
  const { 0: first, length } = separator;
  return (bytes, start, end, out) => {
    for (let at = start, cuts = 0; at + length <= end && cuts !== maxCuts; at++) {
      if (bytes[at] !== first || !sameBytes(bytes, at, separator, 0, length)) continue;
      out.add(start, at);
      start = at + length;
      at = start - 1;
      cuts++;
    }
    out.add(start, end);
  };
}

export const StringSplitV2 = defineOp('StringSplitV2', {
  inputs: { input: text, sep: text },
  attrs: { maxsplit: attr.int().or(-1) },
  outputs,
  infer: ({ input: lines, sep }) => tokenTypes(lines, sep, 'sep'),
  host({ input: lines, sep, maxsplit }) {
    const separator = stringsOf(sep).at(0);
    const cuts = maxsplit > 0 ? maxsplit : -1;
    if (separator.length === 0) return tokenize(lines, wordsUpTo(cuts));
    return tokenize(lines, fieldsUpTo(cuts, separator));
  },
});

import { UNKNOWN_DIM, attr, defineOp, input, type Tensor, type TensorType } from '@tensorloom/core';
import { withRank } from '../base/shapes.ts';
import { StringWriter, isSpace, occursAt, stringsOf } from './bytes.ts';
import { anyVector, sparseLayout } from './row-splits.ts';

const text = input.tensor('string');
const outputs = ['indices', 'values', 'shape'] as const;

function tokenTypes(lines: Tensor, separator: Tensor, name: string): [TensorType, TensorType, TensorType] {
  withRank(lines, 1, 'input');
  withRank(separator, 0, name);
  return [{ dtype: 'int64', shape: [UNKNOWN_DIM, 2] }, anyVector('string'), { dtype: 'int64', shape: [2] }];
}

/** A sparse matrix with a row for each line, which holds what `addTokens` adds for it. */
function tokenize(lines: Tensor, addTokens: (line: Uint8Array, out: StringWriter) => void): [Tensor, Tensor, Tensor] {
  const out = new StringWriter();
  const splits = [0];
  for (const line of stringsOf(lines)) {
    addTokens(line, out);
    splits.push(out.strings.length);
  }
  const { indices, shape } = sparseLayout(splits);
  return [indices, out.toTensor(), shape];
}

const SINGLE_BYTES = Array.from({ length: 256 }, (_, byte) => Uint8Array.of(byte));

function addBytes(line: Uint8Array, out: StringWriter): void {
  for (let i = 0; i < line.length; i++) out.strings.push(SINGLE_BYTES[line[i]]);
}

export const StringSplit = defineOp('StringSplit', {
  inputs: { input: text, delimiter: text },
  attrs: { skip_empty: attr.bool().or(true) },
  outputs,
  infer: ({ input: lines, delimiter }) => tokenTypes(lines, delimiter, 'delimiter'),
  host({ input: lines, delimiter, skip_empty }) {
    const [delimiters] = stringsOf(delimiter);
    if (delimiters.length === 0) return tokenize(lines, addBytes);
    const isDelimiter = new Uint8Array(256);
    for (const byte of delimiters) isDelimiter[byte] = 1;
    return tokenize(lines, (line, out) => {
      if (line.length === 0) return;
      for (let start = 0, at = 0; at <= line.length; at++) {
        if (at < line.length && isDelimiter[line[at]] === 0) continue;
        if (at > start || !skip_empty) out.add(line, start, at);
        start = at + 1;
      }
    });
  },
});

function addWords(line: Uint8Array, cuts: number, out: StringWriter): void {
  const { length } = line;
  for (let at = 0; ; cuts--) {
    while (at < length && isSpace(line[at])) at++;
    if (at === length) return;
    if (cuts === 0) return out.add(line, at);
    const start = at;
    while (at < length && !isSpace(line[at])) at++;
    out.add(line, start, at);
  }
}

function addFields(line: Uint8Array, separator: Uint8Array, cuts: number, out: StringWriter): void {
  const first = separator[0];
  let start = 0;
  for (let at = 0, last = line.length - separator.length; at <= last && cuts !== 0; at++) {
    if (line[at] !== first || !occursAt(line, at, separator)) continue;
    out.add(line, start, at);
    start = at + separator.length;
    at = start - 1;
    cuts--;
  }
  out.add(line, start);
}

export const StringSplitV2 = defineOp('StringSplitV2', {
  inputs: { input: text, sep: text },
  attrs: { maxsplit: attr.int().or(-1) },
  outputs,
  infer: ({ input: lines, sep }) => tokenTypes(lines, sep, 'sep'),
  host({ input: lines, sep, maxsplit }) {
    const [separator] = stringsOf(sep);
    const cuts = maxsplit > 0 ? maxsplit : -1;
    if (separator.length === 0) return tokenize(lines, (line, out) => addWords(line, cuts, out));
    return tokenize(lines, (line, out) => addFields(line, separator, cuts, out));
  },
});

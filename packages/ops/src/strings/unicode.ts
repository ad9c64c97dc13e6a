import {
  INDEX,
  StringWriter,
  UNKNOWN_DIM,
  attr,
  defineOp,
  input,
  invalidArgument,
  stringsOf,
  type DType,
  type PackedStrings,
  type Tensor,
  type TensorType,
} from '@tensorloom/core';
import { withRank } from '../base/shapes.ts';
import { eachTo, indexTensor, mapStrings, quote, writtenTensor } from './bytes.ts';
import { MALFORMED, WRITERS, extendsAscii, isCodePoint, readerFor } from './encodings.ts';
import { anyVector, checkedSplits, splitsType } from './row-splits.ts';
import { Scratch } from './scratch.ts';

const inputs = { input: input.tensor('string') };
const output_encoding = attr.oneOf('UTF-8', 'UTF-16-BE', 'UTF-32-BE');
const onError = {
  errors: attr.oneOf('strict', 'replace', 'ignore').or('replace'),
  replacement_char: attr.int(0, 0x10ffff).or(0xfffd),
};
const decoding = { input_encoding: attr.string(), ...onError, replace_control_characters: attr.bool().or(false) };
const decodeAttrs = { ...decoding, Tsplits: attr.type(INDEX).or('int64') };

interface Decoding {
  readonly input: Tensor;
  readonly input_encoding: string;
  readonly errors: 'strict' | 'replace' | 'ignore';
  readonly replacement_char: number;
  readonly replace_control_characters: boolean;
}

/** Decodes one string into `codes` from position `count`, with offsets in `starts`, and gives the new count. */
type Decode = (strings: PackedStrings, index: number, count: number, codes: Int32Array, starts?: Int32Array) => number;

function decoderFor({ input_encoding, errors, replacement_char, replace_control_characters }: Decoding): Decode {
  const read = readerFor(input_encoding);
  const leastKept = replace_control_characters ? 0x20 : 0;
  const plainBelow = extendsAscii(read) ? 0x80 : 0;
  const cursor = { at: 0, end: 0 };
  return (strings, index, count, codes, starts) => {
    const { bytes } = strings;
    const first = strings.starts[index];
    const end = (cursor.end = strings.ends[index]);
    for (let at = first; at < end;) {
      const start = at;
      let code = bytes[at++];
      if (code >= plainBelow) {
        cursor.at = start;
        code = read(bytes, cursor);
        at = cursor.at;
      }
      if (code < leastKept) {
        if (code === MALFORMED && errors === 'strict') {
          const got = `${quote(strings.at(index))}, bad at byte ${start - first}`;
          throw invalidArgument(`each string must be valid ${input_encoding}, got ${got}.`);
        }
        if (errors === 'ignore') continue;
        code = replacement_char;
      }
      if (starts !== undefined) starts[count] = start - first;
      codes[count++] = code;
    }
    return count;
  };
}

const codeScratch = new Scratch();

function decodeAll(args: Decoding & { readonly Tsplits: DType }, withOffsets: boolean): Tensor[] {
  const strings = stringsOf(args.input);
  const decode = decoderFor(args);
  const codes = codeScratch.words(strings.totalLength());
  const starts = withOffsets ? new Int32Array(codes.length) : undefined;
  const splits = new Int32Array(strings.count + 1);
  let count = 0;
  for (let i = 0; i < strings.count; i++) splits[i + 1] = count = decode(strings, i, count, codes, starts);
  const offsets = starts === undefined ? [] : [indexTensor(starts.subarray(0, count), 'int64')];
  return [indexTensor(splits, args.Tsplits), indexTensor(codes.subarray(0, count), 'int32'), ...offsets];
}

function decodedTypes(args: Decoding & { readonly Tsplits: DType }): [TensorType, TensorType] {
  readerFor(args.input_encoding);
  return [splitsType(args.Tsplits, args.input.size), anyVector('int32')];
}

export const UnicodeDecode = defineOp('UnicodeDecode', {
  inputs,
  attrs: decodeAttrs,
  outputs: ['row_splits', 'char_values'],
  infer: decodedTypes,
  host: (args) => decodeAll(args, false) as [Tensor, Tensor],
});

export const UnicodeDecodeWithOffsets = defineOp('UnicodeDecodeWithOffsets', {
  inputs,
  attrs: decodeAttrs,
  outputs: ['row_splits', 'char_values', 'char_to_byte_starts'],
  infer: (args) => [...decodedTypes(args), anyVector('int64')],
  host: (args) => decodeAll(args, true) as [Tensor, Tensor, Tensor],
});

export const UnicodeEncode = defineOp('UnicodeEncode', {
  inputs: { input_values: input.tensor('int32'), input_splits: input.tensor('Tsplits', INDEX) },
  attrs: { output_encoding, ...onError },
  infer({ input_values, input_splits }) {
    withRank(input_values, 1, 'input_values');
    const [splits] = withRank(input_splits, 1, 'input_splits');
    return { dtype: 'string', shape: [splits > 0 ? splits - 1 : UNKNOWN_DIM] };
  },
  host({ input_values, input_splits, output_encoding: encoding, errors, replacement_char }) {
    const codes = input_values.data('int32');
    const splits = checkedSplits(input_splits, codes.length, 'input_splits');
    const write = WRITERS[encoding];
    const out = new StringWriter(splits.length - 1, codes.length);
    for (let row = 0; row + 1 < splits.length; row++) {
      out.reserve(4 * (splits[row + 1] - splits[row]));
      for (let i = splits[row]; i < splits[row + 1]; i++) {
        if (isCodePoint(codes[i])) write(codes[i], out);
        else if (errors === 'replace') write(replacement_char, out);
        else if (errors === 'strict')
          throw invalidArgument(`each value must be a code point, got ${codes[i]} at ${i}.`);
      }
      out.end();
    }
    return writtenTensor(out);
  },
});

export const UnicodeTranscode = defineOp('UnicodeTranscode', {
  inputs,
  attrs: { ...decoding, output_encoding },
  infer(args) {
    readerFor(args.input_encoding);
    return eachTo('string')(args);
  },
  host(args) {
    const decode = decoderFor(args);
    const write = WRITERS[args.output_encoding];
    const codes = codeScratch.words(stringsOf(args.input).bytes.length);
    return mapStrings(args.input, (strings, index, out) => {
      const count = decode(strings, index, 0, codes);
      out.reserve(4 * count);
      for (let i = 0; i < count; i++) write(codes[i], out);
    });
  },
});

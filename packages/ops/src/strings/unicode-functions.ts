import { checkOptions, toTensor, type Tensor, type TensorLike } from '@tensorloom/core';
import { range } from '../array/creation.ts';
import { reshape, size } from '../array/shape.ts';
import { RaggedTensor } from '../ragged/ragged-tensor.ts';
import type { OutputEncoding } from './encodings.ts';
import { expandEach, mapInnermostRows, type Expanded, type StringsLike } from './rows.ts';
import { UnicodeDecode, UnicodeDecodeWithOffsets, UnicodeEncode, UnicodeTranscode } from './unicode.ts';

export interface UnicodeOptions {
  /** What becomes of malformed input: the replacement character (the default), nothing, or an error. */
  readonly errors?: 'replace' | 'ignore' | 'strict';
  /** U+FFFD by default. */
  readonly replacementChar?: number;
}

export interface UnicodeDecodeOptions extends UnicodeOptions {
  /** Replaces U+0000 to U+001F too. */
  readonly replaceControlCharacters?: boolean;
}

function errorAttrs(name: string, options: UnicodeOptions | undefined) {
  const { errors, replacementChar } = checkOptions(name, options, ['errors', 'replacementChar']);
  return { errors, replacement_char: replacementChar };
}

function decodingAttrs(name: string, encoding: string, options: UnicodeDecodeOptions | undefined) {
  const given = checkOptions(name, options, ['errors', 'replacementChar', 'replaceControlCharacters']);
  const { replaceControlCharacters, ...others } = given;
  return {
    ...errorAttrs(name, others),
    input_encoding: encoding,
    replace_control_characters: replaceControlCharacters,
  };
}

const rowsOf = ([splits, ...values]: readonly Tensor[]): RaggedTensor[] =>
  values.map((each) => RaggedTensor.fromRowSplits(each, splits));

/** The int32 code points of each string, along a new ragged dimension. */
export function unicodeDecode<Input extends StringsLike>(
  x: Input,
  inputEncoding: string,
  options?: UnicodeDecodeOptions,
): Expanded<Input> {
  const attrs = decodingAttrs('unicodeDecode', inputEncoding, options);
  return expandEach(x, (input) => rowsOf(UnicodeDecode({ input, ...attrs })))[0];
}

/** As `unicodeDecode`, with the int64 position of the byte at which each character starts. */
export function unicodeDecodeWithOffsets<Input extends StringsLike>(
  x: Input,
  inputEncoding: string,
  options?: UnicodeDecodeOptions,
): { codepoints: Expanded<Input>; startOffsets: Expanded<Input> } {
  const attrs = decodingAttrs('unicodeDecodeWithOffsets', inputEncoding, options);
  const [codepoints, startOffsets] = expandEach(x, (input) => rowsOf(UnicodeDecodeWithOffsets({ input, ...attrs })));
  return { codepoints, startOffsets };
}

/** A string for each row of code points along the last dimension. */
export function unicodeEncode(
  codepoints: TensorLike | RaggedTensor,
  outputEncoding: OutputEncoding,
  options?: UnicodeOptions,
): Tensor | RaggedTensor {
  const attrs = { output_encoding: outputEncoding, ...errorAttrs('unicodeEncode', options) };
  const encode = (values: Tensor, splits: Tensor): Tensor =>
    UnicodeEncode({ input_values: values, input_splits: splits, ...attrs });
  const rows = codepoints instanceof RaggedTensor ? codepoints : toTensor(codepoints, 'int32');
  return mapInnermostRows('unicodeEncode', rows, {
    ragged: encode,
    dense: (values, splits, outer) => reshape(encode(values, splits), outer),
  });
}

/** Decodes with `op`, and encodes each character again as a string of its own. */
function splitCharacters<Input extends StringsLike>(
  name: string,
  op: typeof UnicodeDecode | typeof UnicodeDecodeWithOffsets,
  x: Input,
  encoding: OutputEncoding,
  options: UnicodeOptions | undefined,
): Expanded<Input>[] {
  const attrs = errorAttrs(name, options);
  return expandEach(x, (input) => {
    const [splits, codes, ...offsets] = op({ input, input_encoding: encoding, ...attrs });
    const singles = range(size(codes).add(1));
    const characters = UnicodeEncode({ input_values: codes, input_splits: singles, output_encoding: encoding });
    return rowsOf([splits, characters, ...offsets]);
  });
}

/** The characters of each string, as strings, along a new ragged dimension. */
export function unicodeSplit<Input extends StringsLike>(
  x: Input,
  inputEncoding: OutputEncoding,
  options?: UnicodeOptions,
): Expanded<Input> {
  return splitCharacters('unicodeSplit', UnicodeDecode, x, inputEncoding, options)[0];
}

/** As `unicodeSplit`, with the int64 position of the byte at which each character starts. */
export function unicodeSplitWithOffsets<Input extends StringsLike>(
  x: Input,
  inputEncoding: OutputEncoding,
  options?: UnicodeOptions,
): { chars: Expanded<Input>; startOffsets: Expanded<Input> } {
  const name = 'unicodeSplitWithOffsets';
  const [chars, startOffsets] = splitCharacters(name, UnicodeDecodeWithOffsets, x, inputEncoding, options);
  return { chars, startOffsets };
}

/** Each string in another encoding. */
export function unicodeTranscode(
  x: TensorLike,
  inputEncoding: string,
  outputEncoding: OutputEncoding,
  options?: UnicodeDecodeOptions,
): Tensor {
  const attrs = decodingAttrs('unicodeTranscode', inputEncoding, options);
  return UnicodeTranscode({ input: x, output_encoding: outputEncoding, ...attrs });
}

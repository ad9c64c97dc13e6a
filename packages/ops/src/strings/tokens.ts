// The functions that give each string a row of its own.
import { checkOptions, invalidArgument, toTensor, type Tensor, type TensorLike } from '@tensorloom/core';
import { concat } from '../array/joining.ts';
import { reshape } from '../array/shape.ts';
import { RaggedTensor } from '../ragged/ragged-tensor.ts';
import { StringNGrams } from './joining.ts';
import { expandEach, mapInnermostRows, type Expanded, type StringsLike } from './rows.ts';
import { StringSplit, StringSplitV2 } from './splitting.ts';

function rowsOf([indices, values, dims]: readonly Tensor[]): RaggedTensor[] {
  return [RaggedTensor.fromValueRowids(values, indices.gather(0, { axis: 1 }), { nrows: dims.gather(0) })];
}

export interface SplitOptions {
  /** By default, any run of whitespace, which gives no empty strings. */
  readonly sep?: TensorLike;
  /** The most cuts to make in each string. */
  readonly maxsplit?: number;
}

/** The pieces of each string, along a new ragged dimension. A scalar gives a plain vector. */
export function split<Input extends StringsLike>(x: Input, options?: SplitOptions): Expanded<Input> {
  const { sep = '', maxsplit } = checkOptions('split', options, ['sep', 'maxsplit']);
  return expandEach(x, (input) => rowsOf(StringSplitV2({ input, sep, maxsplit })))[0];
}

/** The bytes of each string, as strings, along a new ragged dimension. */
export function bytesSplit<Input extends StringsLike>(x: Input): Expanded<Input> {
  return expandEach(x, (input) => rowsOf(StringSplit({ input, delimiter: '', skip_empty: false })))[0];
}

export interface NgramsOptions {
  /** A space by default. */
  readonly separator?: string;
  /** What pads each sequence: one string for both ends, or one for each. Nothing does by default. */
  readonly padValues?: string | readonly [string, string];
  /** How many pads go on each end. By default, one less than the width. */
  readonly paddingWidth?: number;
  /** Gives a sequence that is too short for any n-gram one, of all it has. */
  readonly preserveShortSequences?: boolean;
}

/** Joins every run of `width` neighbours along the last dimension, for one width or several. */
export function ngrams<Input extends StringsLike>(
  data: Input,
  width: number | readonly number[],
  options?: NgramsOptions,
): Input extends RaggedTensor ? RaggedTensor : Tensor;
export function ngrams(data: StringsLike, width: number | readonly number[], options?: NgramsOptions): StringsLike {
  const {
    separator = ' ',
    padValues,
    paddingWidth,
    preserveShortSequences = false,
  } = checkOptions('ngrams', options, ['separator', 'padValues', 'paddingWidth', 'preserveShortSequences']);
  if (paddingWidth !== undefined && (padValues === undefined || paddingWidth < 1)) {
    throw invalidArgument(`paddingWidth must be positive and come with padValues, got ${paddingWidth}.`, 'ngrams');
  }
  const [left_pad, right_pad = left_pad] = [padValues ?? ''].flat();
  const ngramsOf = (values: Tensor, splits: Tensor): [Tensor, Tensor] =>
    StringNGrams({
      data: values,
      data_splits: splits,
      separator,
      ngram_widths: [width].flat(),
      left_pad,
      right_pad,
      pad_width: padValues === undefined ? 0 : (paddingWidth ?? -1),
      preserve_short_sequences: preserveShortSequences,
    });
  return mapInnermostRows('ngrams', data instanceof RaggedTensor ? data : toTensor(data, 'string'), {
    ragged: (values, splits) => RaggedTensor.fromRowSplits(...ngramsOf(values, splits)),
    dense(values, splits, outer) {
      const [joined, ends] = ngramsOf(values, splits);
      const perRow = ends.get(':2').reduceMax({ keepdims: true });
      return reshape(joined, concat([outer, perRow], 0));
    },
  });
}

import {
  INDEX,
  StringWriter,
  allAxes,
  attr,
  checkOptions,
  defineOp,
  input,
  invalidArgument,
  mergeShapes,
  sizeOf,
  stringsOf,
  toTensor,
  unknownDims,
  type PackedStrings,
  type PartialShape,
  type Shape,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import { range } from '../array/creation.ts';
import { rank, transpose } from '../array/shape.ts';
import { distinctAxes, knownNumbers, numbersOf, withRank } from '../base/shapes.ts';
import { indexTensor, packText, writtenTensor } from './bytes.ts';
import { anyVector, checkedSplits } from './row-splits.ts';

const separator = attr.string().or('');

/** The shape of those inputs that are not scalars. */
function joinedShape(inputs: readonly Tensor[]): PartialShape {
  const shapes = inputs.map(({ staticShape }) => staticShape).filter((shape) => shape?.length !== 0);
  return shapes.length === 0 ? [] : shapes.reduce((a, b) => mergeShapes(a, b, 'the shapes of all but scalars'));
}

/** What goes between strings. It is mostly one byte, which needs no copying loop. */
class Glue {
  readonly length: number;
  private readonly text: PackedStrings;
  private readonly first: number;

  constructor(text: string) {
    this.text = packText(text);
    this.length = this.text.ends[0];
    this.first = this.text.bytes[0];
  }

  appendTo(out: StringWriter): void {
    if (this.length === 1) out.appendByte(this.first);
    else if (this.length > 1) out.append(this.text, 0, this.length);
  }
}

/** Joins the strings at each of `count` positions. A part with one string gives it to all. */
function joinAcross(parts: readonly PackedStrings[], count: number, glue: Glue, out: StringWriter): void {
  const first = parts[0];
  for (let i = 0; i < count; i++) {
    out.appendString(first, first.count === 1 ? 0 : i);
    for (let index = 1; index < parts.length; index++) {
      const part = parts[index];
      glue.appendTo(out);
      out.appendString(part, part.count === 1 ? 0 : i);
    }
    out.end();
  }
}

/** Appends the strings from `first` up to `last`, with `glue` between them. */
function appendJoined(strings: PackedStrings, first: number, last: number, glue: Glue, out: StringWriter): void {
  for (let i = first; i < last; i++) {
    if (i > first) glue.appendTo(out);
    out.appendString(strings, i);
  }
}

export const StringJoin = defineOp('StringJoin', {
  inputs: { inputs: input.list('string') },
  attrs: { separator },
  infer: ({ inputs }) => ({ dtype: 'string', shape: joinedShape(inputs) }),
  host({ inputs, separator: between }) {
    const shape = joinedShape(inputs) as Shape;
    const [parts, count, glue] = [Array.from(inputs, stringsOf), sizeOf(shape), new Glue(between)];
    let length = glue.length * (parts.length - 1) * count;
    for (const part of parts) length += part.totalLength() * (part.count === 1 ? count : 1);
    const out = new StringWriter(count, length);
    joinAcross(parts, count, glue, out);
    return writtenTensor(out, shape);
  },
});

/** Joins tensors of one shape, or scalars, element by element. */
export function join(inputs: readonly TensorLike[], options?: { readonly separator?: string }): Tensor {
  return StringJoin({ inputs, ...checkOptions('join', options, ['separator']) });
}

function reducedShape(shape: Shape, axes: readonly number[], keepDims: boolean): Shape {
  const reduced = distinctAxes(axes, shape.length);
  return shape.flatMap((dim, axis) => (reduced.includes(axis) ? (keepDims ? [1] : []) : [dim]));
}

export const ReduceJoin = defineOp('ReduceJoin', {
  inputs: { inputs: input.tensor('string'), reduction_indices: input.value('int32') },
  attrs: { keep_dims: attr.bool().or(false), separator },
  infer({ inputs: { staticShape }, reduction_indices, keep_dims }) {
    const axes = knownNumbers(reduction_indices);
    if (staticShape && axes) return { dtype: 'string', shape: reducedShape(staticShape, axes, keep_dims) };
    return { dtype: 'string', shape: staticShape && keep_dims ? unknownDims(staticShape.length) : null };
  },
  host({ inputs, reduction_indices, keep_dims, separator: between }) {
    // The axis that is named first is joined first, so it must vary fastest.
    const axes = distinctAxes(numbersOf(reduction_indices), inputs.rank).reverse();
    const perm = [...allAxes(inputs.rank).filter((axis) => !axes.includes(axis)), ...axes];
    const strings = stringsOf(perm.every((axis, i) => axis === i) ? inputs : transpose(inputs, { perm }));
    const shape = reducedShape(inputs.shape, axes, keep_dims);
    const count = sizeOf(axes.map((axis) => inputs.shape[axis]));
    const glue = new Glue(between);
    const rows = sizeOf(shape);
    const out = new StringWriter(rows, strings.totalLength() + glue.length * Math.max(strings.count - rows, 0));
    for (let row = 0; row < rows; row++) {
      appendJoined(strings, row * count, (row + 1) * count, glue, out);
      out.end();
    }
    return writtenTensor(out, shape);
  },
});

export interface ReduceJoinOptions {
  /** By default all of them, which joins the strings in row-major order. */
  readonly axis?: TensorLike;
  readonly keepdims?: boolean;
  readonly separator?: string;
}

/** Joins the strings along some axes. */
export function reduceJoin(inputs: TensorLike, options?: ReduceJoinOptions): Tensor {
  const { axis, keepdims, separator: between } = checkOptions('reduceJoin', options, ['axis', 'keepdims', 'separator']);
  const strings = toTensor(inputs, 'string');
  const lastToFirst = (): TensorLike =>
    strings.staticShape ? allAxes(strings.rank).reverse() : range(rank(strings).subtract(1), -1, { delta: -1 });
  return ReduceJoin({
    inputs: strings,
    reduction_indices: axis ?? lastToFirst(),
    keep_dims: keepdims,
    separator: between,
  });
}

const MAX_NGRAM_WIDTH = 1024;

export const StringNGrams = defineOp('StringNGrams', {
  inputs: { data: input.tensor('string'), data_splits: input.tensor('Tsplits', INDEX) },
  attrs: {
    separator: attr.string(),
    ngram_widths: attr.list(attr.int(1, MAX_NGRAM_WIDTH)),
    left_pad: attr.string(),
    right_pad: attr.string(),
    pad_width: attr.int(-1, MAX_NGRAM_WIDTH),
    preserve_short_sequences: attr.bool(),
  },
  outputs: ['ngrams', 'ngrams_splits'],
  infer({ data, data_splits }) {
    withRank(data, 1, 'data');
    return [anyVector('string'), { dtype: data_splits.dtype, shape: withRank(data_splits, 1, 'data_splits') }];
  },
  host({ data, data_splits, ngram_widths, pad_width, preserve_short_sequences, ...texts }) {
    const tokens = stringsOf(data);
    const isBlank = tokens.count === 0 && data_splits.size === 0;
    const splits = isBlank ? new Int32Array() : checkedSplits(data_splits, tokens.count, 'data_splits');
    const glue = new Glue(texts.separator);
    const left = packText(texts.left_pad + texts.separator);
    const right = packText(texts.separator + texts.right_pad);
    const expectedBytes = tokens.totalLength() + tokens.count * glue.length;
    const out = new StringWriter(tokens.count, ngram_widths.some((width) => width > 1) ? 2 * expectedBytes : 0);
    const addNgrams = (start: number, end: number, width: number): void => {
      const padding = pad_width < 0 ? width - 1 : Math.min(pad_width, width - 1);
      for (let first = start - padding, last = first + width; last <= end + padding; first++, last++) {
        for (let i = first; i < start; i++) out.appendString(left, 0);
        // With no token between the pads, each would bring a separator.
        if (start === end) out.position -= glue.length;
        appendJoined(tokens, Math.max(first, start), Math.min(last, end), glue, out);
        for (let i = end; i < last; i++) out.appendString(right, 0);
        out.end();
      }
    };
    const ngramSplits = new Int32Array(splits.length);
    for (let row = 0; row + 1 < splits.length; row++) {
      const start = splits[row];
      const end = splits[row + 1];
      if (tokens.count > 0) for (const width of ngram_widths) addNgrams(start, end, width);
      if (preserve_short_sequences && end > start && out.count === ngramSplits[row]) {
        if (pad_width < 0) throw invalidArgument(`there must be an n-gram width when 'pad_width' is -1, got none.`);
        addNgrams(start, end, end - start + 2 * pad_width);
      }
      ngramSplits[row + 1] = out.count;
    }
    return [writtenTensor(out), indexTensor(ngramSplits, data_splits.dtype)];
  },
});

import {
  PLAIN,
  StringWriter,
  attr,
  checkOptions,
  defineOp,
  input,
  invalidArgument,
  isComplex,
  isInexact,
  stringsOf,
  type DType,
  type Tensor,
  type TensorLike,
  type TypedArray,
} from '@tensorloom/core';
import { StringFormat } from '../control/effects.ts';
import { mapStrings, quote, writtenTensor } from './bytes.ts';
import { NumberReader, type ReadableDType } from './number-reader.ts';
import { MAX_PRECISION, appendFixed, applyFlag, formatFloat, type Notation } from './printf.ts';

export const StringToNumber = defineOp('StringToNumber', {
  inputs: { string_tensor: input.tensor('string') },
  attrs: { out_type: attr.type(['float32', 'float64', 'int32', 'int64', 'uint32', 'uint64']).or('float32') },
  infer: ({ string_tensor, out_type }) => ({ dtype: out_type, shape: string_tensor.staticShape }),
  host({ string_tensor, out_type }) {
    const strings = stringsOf(string_tensor);
    const numbers = new NumberReader(out_type, strings.count);
    const { bytes, starts, ends } = strings;
    for (let i = 0; i < starts.length; i++) {
      if (numbers.read(i, bytes, starts[i], ends[i])) continue;
      throw invalidArgument(`each string must be a number that fits ${out_type}, got ${quote(strings.at(i))} at ${i}.`);
    }
    return numbers.toTensor(string_tensor.shape);
  },
});

/** The number that each string spells, as float32 unless `outType` says otherwise. */
export function toNumber(x: TensorLike, options?: { readonly outType?: ReadableDType }): Tensor {
  return StringToNumber({ string_tensor: x, out_type: checkOptions('toNumber', options, ['outType']).outType });
}

const DEFAULT_PRECISION = 6;
const MAX_WIDTH = 4096;

function spelling(dtype: DType, notation: Notation, precision: number): (value: number | bigint) => string {
  if (dtype === 'bool') return (value) => (value ? 'true' : 'false');
  if (!isInexact(dtype)) return String;
  return (value) => formatFloat(value as number, notation, precision);
}

export const AsString = defineOp('AsString', {
  inputs: { input: input.tensor('T', [...PLAIN, 'string']) },
  attrs: {
    precision: attr.int(-1, MAX_PRECISION).or(-1),
    scientific: attr.bool().or(false),
    shortest: attr.bool().or(false),
    width: attr.int(-1, MAX_WIDTH).or(-1),
    fill: attr.oneOf('', ' ', '0', '+', '-').or(''),
  },
  infer({ input: x, precision, scientific, shortest }) {
    if (scientific && shortest) throw invalidArgument(`only one of 'scientific' and 'shortest' may be set, got both.`);
    if (!isInexact(x.dtype) && (scientific || shortest || precision >= 0)) {
      throw invalidArgument(`'precision', 'scientific' and 'shortest' are for floats, got ${x.dtype}.`);
    }
    return { dtype: 'string', shape: x.staticShape };
  },
  host({ input: x, precision, scientific, shortest, width, fill }) {
    if (x.dtype === 'string') {
      return mapStrings(x, (strings, i, out) =>
        out.appendText(''.padEnd(width - (strings.ends[i] - strings.starts[i]))).appendString(strings, i),
      );
    }
    const notation = scientific ? 'scientific' : shortest ? 'shortest' : 'fixed';
    const digits = !isInexact(x.dtype) ? 0 : precision < 0 ? DEFAULT_PRECISION : precision;
    const spell = spelling(x.dtype, notation, digits);
    const plain = x.dtype === 'bool' || (width < 0 && fill === '');
    const write = plain ? spell : (value: number | bigint): string => applyFlag(spell(value), fill, width);
    const data = x.data() as TypedArray;
    const out = new StringWriter(x.size, x.size * (digits + 4));
    const complex = isComplex(x.dtype);
    const direct = plain && notation === 'fixed' && x.dtype !== 'bool';
    for (let i = 0; i < data.length; i += complex ? 2 : 1) {
      if (complex) out.appendText(`(${write(data[i])},${write(data[i + 1])})`);
      else if (!direct || !appendFixed(Number(data[i]), digits, out)) out.appendText(write(data[i]));
      out.end();
    }
    return writtenTensor(out, x.shape);
  },
});

export interface AsStringOptions {
  /** Digits after the point, 6 by default. With `shortest`, significant digits. */
  readonly precision?: number;
  readonly scientific?: boolean;
  /** Whichever of the fixed and the scientific form suits the number, without trailing zeros. */
  readonly shortest?: boolean;
  /** The least length of a result. */
  readonly width?: number;
  /** A flag of printf: `'0'` pads with zeros and `'-'` on the right, and `'+'` or `' '` stands before positives. */
  readonly fill?: '' | ' ' | '0' | '+' | '-';
}

/** Each element as text. */
export function asString(x: TensorLike, options?: AsStringOptions): Tensor {
  const attrs = checkOptions('asString', options, ['precision', 'scientific', 'shortest', 'width', 'fill']);
  return AsString({ input: x, ...attrs });
}

/** A scalar string: the template, with a tensor written in place of each `{}`. */
export function format(
  template: string,
  inputs: Tensor | readonly TensorLike[],
  options?: { readonly placeholder?: string },
): Tensor {
  const { placeholder = '{}' } = checkOptions('format', options, ['placeholder']);
  return StringFormat({ inputs: Array.isArray(inputs) ? inputs : [inputs], template, placeholder });
}

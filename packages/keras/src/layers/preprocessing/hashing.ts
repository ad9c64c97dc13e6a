import {
  POSITIVE_COUNT,
  WHOLE,
  compatibleShapes,
  constant,
  formatType,
  invalidArgument,
  isFloat,
  isInteger,
  oneOf,
  tensorsIn,
} from '@tensorloom/core';
import type { DType, Rule, Tensor } from '@tensorloom/core';
import { asString, bitcast, bitwise, strings, where } from '@tensorloom/ops';
import { Configured } from '../configured.ts';
import type { LayerOptions } from '../layer.ts';
import { inDType } from '../tensors.ts';
import { DENSE_ONLY, VECTOR_MODES, encode, type OutputMode } from './encoding.ts';

/** The key of a hash whose collisions are hard to find: two integers, or one for both. */
export type Salt = number | readonly [number, number];

export const SALT: Rule = {
  wording: 'an integer or a pair of them',
  holds: (salt) => (Array.isArray(salt) ? salt.length === 2 && salt.every(WHOLE.holds) : WHOLE.holds(salt)),
};

export const TOKEN: Rule = {
  wording: 'a string or an integer',
  holds: (token) => typeof token === 'string' || typeof token === 'bigint' || WHOLE.holds(token),
};

/** An int64 below `count` for each string, or for the digits of each number. */
export function bucketsOf(x: Tensor, count: number, salt: Salt | undefined): Tensor {
  const texts = x.dtype === 'string' ? x : asString(isFloat(x.dtype) ? x.cast('int64') : x);
  if (salt === undefined) return strings.toHashBucketFast(texts, count);
  return strings.toHashBucketStrong(texts, count, typeof salt === 'number' ? [salt, salt] : salt);
}

interface Binning {
  readonly numBins: number;
  /** 'int' by default. */
  readonly outputMode: OutputMode;
  readonly sparse: false;
}

interface Settings extends Binning {
  /** An input that alone goes to bin 0. */
  readonly maskValue: string | number | undefined;
  readonly salt: Salt | undefined;
}

type Options<All> = LayerOptions & Partial<Omit<All, 'numBins'>>;

const BINNING = {
  numBins: [undefined, POSITIVE_COUNT],
  outputMode: ['int', oneOf('int', ...VECTOR_MODES)],
  sparse: DENSE_ONLY,
} as const;

/** The layer's dtype is that of its output, so ids make it int64 by default. */
function withOutputDType<Given extends Options<Binning>>(options: Given | undefined): Given {
  return { ...((options?.outputMode ?? 'int') === 'int' && { dtype: 'int64' }), ...options } as Given;
}

function encodeBins(bins: Tensor, { numBins, outputMode }: Binning, dtype: DType): Tensor {
  return inDType(encode(bins, { outputMode, depth: numBins, dtype }), dtype);
}

/** Puts each string or integer in one of `numBins` bins, the same as in Keras. It needs no vocabulary. */
export class Hashing extends Configured<Settings> {
  static readonly positional = ['numBins'];

  protected override autocast = false;

  constructor(numBins: number, options?: Options<Settings>) {
    super(
      withOutputDType(options),
      { ...BINNING, maskValue: [undefined, TOKEN], salt: [undefined, SALT] },
      { numBins },
    );
  }

  protected call(x: Tensor): Tensor {
    const { numBins, maskValue, salt } = this.settings;
    const masks = maskValue !== undefined && numBins > 1;
    const bins = bucketsOf(x, masks ? numBins - 1 : numBins, salt);
    return encodeBins(masks ? where(x.equal(maskValue), 0, bins.add(1)) : bins, this.settings, this.dtype);
  }
}

const word = (value: bigint): Tensor => constant(value, { dtype: 'uint64' });

/** All 64 bits of a hash. A bucket holds 62 at most, and 2^62 is -1 modulo 5, so a second one tells the top two. */
function fingerprintOf(texts: Tensor): Tensor {
  const low = strings.toHashBucketFast(texts, 2 ** 62);
  const high = low.mod(5).subtract(strings.toHashBucketFast(texts, 5)).mod(5);
  return bitcast(bitwise.bitwiseOr(bitwise.leftShift(high, 62), low), 'uint64');
}

/** How TensorFlow's crosses join two fingerprints. */
function joined(first: Tensor, second: Tensor): Tensor {
  const { bitwiseXor: xor, rightShift } = bitwise;
  const factor = word(0xc6a4a7935bd1e995n);
  const folded = (x: Tensor): Tensor => xor(x, rightShift(x, word(47n)));
  const mixed = xor(xor(first, factor), folded(second.multiply(factor)).multiply(factor));
  return folded(folded(mixed.multiply(factor)).multiply(factor));
}

/** Puts each combination of several string or integer features in one of `numBins` bins, the same as in Keras. */
export class HashedCrossing extends Configured<Binning, readonly Tensor[]> {
  static readonly positional = ['numBins'];

  protected override autocast = false;

  constructor(numBins: number, options?: Options<Binning>) {
    super(withOutputDType(options), { ...BINNING, outputMode: ['int', oneOf('int', 'one_hot')] }, { numBins });
    this.inputSpec = undefined;
  }

  protected call(inputs: readonly Tensor[]): Tensor {
    const features = tensorsIn(inputs);
    const fits = ({ dtype, shape }: Tensor): boolean =>
      (dtype === 'string' || isInteger(dtype)) && compatibleShapes(shape, features[0].shape);
    if (features.length < 2 || !features.every(fits)) {
      const rule = 'the inputs must be two or more string or integer tensors of one shape';
      throw invalidArgument(`${rule}, got ${features.map(({ type }) => formatType(type)).join(', ')}.`);
    }
    const prints = features.map((x) => (x.dtype === 'string' ? fingerprintOf(x) : bitcast(x.cast('int64'), 'uint64')));
    const bins = prints.reduce(joined, word(0xdecafcaffen)).mod(word(BigInt(this.settings.numBins)));
    return encodeBins(bins.cast('int64'), this.settings, this.dtype);
  }
}

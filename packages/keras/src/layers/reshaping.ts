import {
  POSITIVE_COUNT,
  UNKNOWN_DIM,
  constant,
  describeValue,
  formatShape,
  invalidArgument,
  sizeOf,
  type Rule,
  type Shape,
  type Tensor,
} from '@tensorloom/core';
import * as ops from '@tensorloom/ops';
import type { Config } from '../config.ts';
import { Configured } from './configured.ts';
import { Layer, type LayerOptions } from './layer.ts';
import { checkDataFormat, toChannelsLast, type DataFormat } from './spatial.ts';

/** Gives each sample the shape `target`, in which one -1 may stand for what is left. */
function reshapeSamples(x: Tensor, target: Shape): Tensor {
  const sample = x.shape.slice(1);
  const size = sizeOf(sample);
  if (size === UNKNOWN_DIM) {
    const batch = ops.slice(ops.shape(x), [0], [1]);
    return ops.reshape(x, ops.concat([batch, constant(target, { dtype: batch.dtype })], 0));
  }
  const named = sizeOf(target.filter((dim) => dim !== UNKNOWN_DIM));
  const resolved = target.map((dim) => (dim === UNKNOWN_DIM ? Math.floor(size / named) : dim));
  if (sizeOf(resolved) === size) return ops.reshape(x, [UNKNOWN_DIM, ...resolved]);
  throw invalidArgument(
    `targetShape must hold the ${size} values of a ${formatShape(sample)} sample, got [${target.join()}]. ` +
      'It leaves out the batch axis.',
  );
}

export interface FlattenOptions extends LayerOptions {
  /** With 'channels_first', the channels are moved last before flattening. */
  readonly dataFormat?: DataFormat;
}

/** Makes each sample a vector. */
export class Flatten extends Layer {
  readonly dataFormat: DataFormat;

  constructor(options: FlattenOptions = {}) {
    super(options, ['dataFormat']);
    this.dataFormat = checkDataFormat(this.label, options.dataFormat);
    this.inputSpec = { minRank: 1 };
  }

  override getConfig(): Config {
    return { ...super.getConfig(), dataFormat: this.dataFormat };
  }

  protected call(x: Tensor): Tensor {
    return reshapeSamples(toChannelsLast(x, this.dataFormat), [UNKNOWN_DIM]);
  }
}

/** Gives each sample a new shape, in which one -1 may stand for what is left. */
export class Reshape extends Layer {
  static readonly positional = ['targetShape'];
  readonly targetShape: Shape;

  constructor(targetShape: Shape, options?: LayerOptions) {
    super(options);
    const open = Array.isArray(targetShape) ? targetShape.filter((dim) => !POSITIVE_COUNT.holds(dim)) : undefined;
    if (open === undefined || open.length > 1 || open.some((dim) => dim !== UNKNOWN_DIM)) {
      const rule = 'targetShape must be a list of positive integers and at most one -1';
      throw invalidArgument(`${rule}, got ${describeValue(targetShape)}.`, this.label);
    }
    this.targetShape = [...targetShape];
    this.inputSpec = { minRank: 1 };
  }

  override getConfig(): Config {
    return { ...super.getConfig(), targetShape: this.targetShape };
  }

  protected call(x: Tensor): Tensor {
    return reshapeSamples(x, this.targetShape);
  }
}

const PERMUTATION: Rule = {
  wording: 'the numbers from 1 up, in any order',
  holds: (dims) => Array.isArray(dims) && dims.every((_, index) => dims.includes(index + 1)),
};

/** Reorders the axes of each sample, which count from 1. */
export class Permute extends Configured<{ dims: readonly number[] }> {
  static readonly positional = ['dims'];
  constructor(dims: readonly number[], options?: LayerOptions) {
    super(options, { dims: [undefined, PERMUTATION] }, { dims });
    this.inputSpec = { rank: dims.length + 1 };
  }

  protected call(x: Tensor): Tensor {
    return ops.transpose(x, { perm: [0, ...this.settings.dims] });
  }
}

/** Makes each vector a sequence of `n` copies of it. */
export class RepeatVector extends Configured<{ n: number }> {
  static readonly positional = ['n'];
  constructor(n: number, options?: LayerOptions) {
    super(options, { n: [undefined, POSITIVE_COUNT] }, { n });
    this.inputSpec = { rank: 2 };
  }

  protected call(x: Tensor): Tensor {
    return x.expandDims(1).tile([1, this.settings.n, 1]);
  }
}

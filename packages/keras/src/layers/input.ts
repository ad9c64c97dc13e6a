import {
  ANY_DTYPE,
  POSITIVE_COUNT,
  UNKNOWN_DIM,
  attributeTo,
  checkOptions,
  checkShape,
  checked,
  oneOf,
  type DType,
  type Shape,
  type Tensor,
} from '@tensorloom/core';
import type { Config } from '../config.ts';
import { LayerCall } from './keras-tensor.ts';
import { Layer } from './layer.ts';

export interface InputOptions {
  readonly name?: string;
  /** float32 by default. Data of another dtype is cast to it. */
  readonly dtype?: DType;
  /** By default, any. */
  readonly batchSize?: number;
}

/** Where data enters a model. `keras.input` makes one. */
export class InputLayer extends Layer {
  readonly #output: Tensor;

  constructor(batchShape: Shape, dtype: DType, name: string | undefined) {
    super({ name });
    this.#output = new LayerCall(this, [], {}, (output) => output({ dtype, shape: batchShape })).outputs as Tensor;
    this.build(batchShape);
  }

  override get output(): Tensor {
    return this.#output;
  }

  override getConfig(): Config {
    return { name: this.name, batchShape: this.#output.shape, dtype: this.#output.dtype };
  }

  protected call(x: Tensor): Tensor {
    return x;
  }
}

/** Starts a model. `shape` is that of one sample, with null or -1 where it varies. */
export function input(shape: readonly (number | null)[], options?: InputOptions): Tensor {
  try {
    const { name, dtype = 'float32', batchSize } = checkOptions('input', options, ['name', 'dtype', 'batchSize']);
    checked('input', 'batchSize', batchSize ?? 1, POSITIVE_COUNT);
    checked('input', 'dtype', dtype, oneOf(...ANY_DTYPE));
    const sample = checkShape(Array.isArray(shape) ? shape.map((dim) => dim ?? UNKNOWN_DIM) : shape, UNKNOWN_DIM);
    return new InputLayer([batchSize ?? UNKNOWN_DIM, ...sample], dtype, name).output;
  } catch (error) {
    throw attributeTo('input', error);
  }
}

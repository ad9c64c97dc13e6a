import { POSITIVE_COUNT, invalidArgument, oneOf, type Tensor } from '@tensorloom/core';
import { debugging } from '@tensorloom/ops';
import { Configured } from '../configured.ts';
import type { CallOptions, LayerOptions } from '../layer.ts';
import { DENSE_ONLY, VECTOR_MODES, encode } from './encoding.ts';

interface Settings {
  /** 'multi_hot' by default. */
  readonly outputMode: (typeof VECTOR_MODES)[number];
  readonly sparse: false;
}

export interface CountingOptions extends CallOptions {
  /** What each id adds to its count. */
  readonly countWeights?: Tensor;
}

/** Turns ids below `numTokens` into vectors. Negative ids count for nothing. */
export class CategoryEncoding extends Configured<Settings & { numTokens: number }> {
  static readonly positional = ['numTokens'];

  protected override autocast = false;
  protected override callOptionNames = ['countWeights'];

  constructor(numTokens: number, options?: LayerOptions & Partial<Settings>) {
    const outputMode = ['multi_hot', oneOf(...VECTOR_MODES)] as const;
    super(options, { numTokens: [undefined, POSITIVE_COUNT], outputMode, sparse: DENSE_ONLY }, { numTokens });
  }

  override apply(ids: Tensor, options?: CountingOptions): Tensor {
    return super.apply(ids, options);
  }

  protected call(x: Tensor, { countWeights: weights }: CountingOptions): Tensor {
    const { numTokens: depth, outputMode } = this.settings;
    if (weights !== undefined && outputMode !== 'count') {
      throw invalidArgument(`countWeights must come with outputMode 'count', got '${outputMode}'.`);
    }
    const ids = x.cast('int64');
    debugging.assertLess(ids, depth, { message: `each id must be below numTokens, which is ${depth}` });
    return encode(ids, { outputMode, depth, dtype: this.dtype, weights });
  }
}

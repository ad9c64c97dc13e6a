import { FLAG, oneOf, type Shape, type Tensor, type Variable } from '@tensorloom/core';
import { matmul, where } from '@tensorloom/ops';
import { knownExtent } from '../input-spec.ts';
import type { LayerOptions } from '../layer.ts';
import { maskOf } from '../masks.ts';
import { jointMask, lags, maskedSoftmax, triple, type AttentionCallOptions, type AttentionInputs } from './attend.ts';
import { AttentionLayer, type Dropping } from './attention-layer.ts';

const pairSums = (query: Tensor, key: Tensor): Tensor => query.expandDims(-2).add(key.expandDims(-3));

abstract class SingleHead<Settings extends object> extends AttentionLayer<Settings, AttentionCallOptions> {
  scale: Variable | undefined;

  protected attend(
    inputs: AttentionInputs,
    { useCausalMask }: AttentionCallOptions,
    drop: (weights: Tensor) => Tensor,
  ): [Tensor, Tensor] {
    const [query, value, key] = triple(inputs);
    const mask = jointMask([maskOf(value)?.expandDims(-2), useCausalMask && lags(query, value, -2).greaterEqual(0)]);
    const weights = drop(maskedSoftmax(this.scores(query, key), mask));
    const [output, real] = [matmul(weights, value), jointMask([maskOf(query)])];
    return [real ? where(real.expandDims(-1), output, 0) : output, weights];
  }

  protected scaled(x: Tensor): Tensor {
    return this.scale === undefined ? x : x.multiply(this.read(this.scale));
  }

  protected abstract scores(query: Tensor, key: Tensor): Tensor;
}

interface Scoring {
  /** Whether a trained number scales the scores. False by default. */
  readonly useScale: boolean;
  /** 'dot' by default. With 'concat', a score is a trained multiple of the sum of `tanh(query + key)`. */
  readonly scoreMode: 'dot' | 'concat';
}

/** Attention by dot products, with no projections. */
export class Attention extends SingleHead<Scoring> {
  concatScoreWeight: Variable | undefined;

  constructor(options?: LayerOptions & Partial<Scoring & Dropping>) {
    super(options, { useScale: [false, FLAG], scoreMode: ['dot', oneOf('dot', 'concat')] });
  }

  override build(): void {
    const scalar = (name: string): Variable => this.addWeight(name, [], { initializer: 'ones' });
    if (this.settings.useScale) this.scale = scalar('scale');
    if (this.settings.scoreMode === 'concat') this.concatScoreWeight = scalar('concat_score_weight');
  }

  protected scores(query: Tensor, key: Tensor): Tensor {
    if (this.concatScoreWeight === undefined) return this.scaled(matmul(query, key, { transposeB: true }));
    return this.scaled(pairSums(query, key)).tanh().reduceSum({ axis: -1 }).multiply(this.read(this.concatScoreWeight));
  }
}

/** Attention whose score is the sum of `tanh(query + key)`, with a trained weight for each feature by default. */
export class AdditiveAttention extends SingleHead<Pick<Scoring, 'useScale'>> {
  constructor(options?: LayerOptions & Partial<Dropping> & { readonly useScale?: boolean }) {
    super(options, { useScale: [true, FLAG] });
  }

  override build(inputShapes: readonly Shape[]): void {
    if (this.settings.useScale) this.scale = this.addWeight('scale', [knownExtent(triple(inputShapes)[0], -1)]);
  }

  protected scores(query: Tensor, key: Tensor): Tensor {
    return this.scaled(pairSums(query, key).tanh()).reduceSum({ axis: -1 });
  }
}

import { POSITIVE_COUNT, Variable, checked, describeValue, invalidArgument, tensorsIn } from '@tensorloom/core';
import type { Shape, Tensor } from '@tensorloom/core';
import { math, matmul, where } from '@tensorloom/ops';
import { serialize, type Config } from '../config.ts';
import { TruncatedNormal } from '../initializers/random.ts';
import { mergeLeadingAxes, splitLeadingAxis } from './axes.ts';
import { Layer, type CallOptions, type LayerOptions } from './layer.ts';

/** A layer that changes how another is used. */
export abstract class Wrapper extends Layer {
  static readonly positional = ['layer'];

  readonly layer: Layer;

  /** `optionNames` are the subclass's own. */
  constructor(layer: Layer, options?: LayerOptions, optionNames?: readonly string[]) {
    super(options, optionNames);
    if (!(layer instanceof Layer))
      throw invalidArgument(`layer must be a Layer, got ${describeValue(layer)}.`, this.label);
    this.layer = layer;
  }

  override getConfig(): Config {
    return { ...super.getConfig(), layer: serialize(this.layer) };
  }
}

/** Applies a layer to every step of `[batch, steps, ...]`, all at once. */
export class TimeDistributed extends Wrapper {
  override supportsMasking = true;
  protected override inputSpec = { minRank: 3, remedy: 'Give a batch of sequences, as in [n,steps,features].' };

  override build([batch, , ...others]: Shape): void {
    this.layer.build([batch, ...others]);
  }

  protected call(x: Tensor, options: CallOptions): Tensor {
    // Only a mask that tells the parts of a step apart means anything to the layer.
    const mask = tensorsIn(options.mask).find(({ rank }) => rank > 2);
    return splitLeadingAxis(this.layer.apply(mergeLeadingAxes(x), { mask: mask && mergeLeadingAxes(mask) }), x);
  }
}

/** While training, scales a layer's kernel or embeddings so that their greatest singular value is 1. */
export class SpectralNormalization extends Wrapper {
  /** How often each call refines its estimate. 1 by default. */
  readonly powerIterations: number;
  /** The wrapped layer's. */
  kernel!: Variable;
  vectorU!: Variable;

  constructor(layer: Layer, options?: LayerOptions & { readonly powerIterations?: number }) {
    super(layer, options, ['powerIterations']);
    this.powerIterations = checked(this.label, 'powerIterations', options?.powerIterations ?? 1, POSITIVE_COUNT);
  }

  override build(inputShape: Shape): void {
    this.layer.build(inputShape);
    const { kernel, embeddings } = this.layer as { kernel?: unknown; embeddings?: unknown };
    const weight = kernel ?? embeddings;
    if (!(weight instanceof Variable)) {
      throw invalidArgument(`the layer must have a kernel or embeddings, got ${this.layer.label}.`);
    }
    this.kernel = weight;
    const initializer = new TruncatedNormal({ stddev: 0.02 });
    this.vectorU = this.addWeight('vector_u', [1, ...weight.shape.slice(-1)], { initializer, trainable: false });
  }

  override getConfig(): Config {
    return { ...super.getConfig(), powerIterations: this.powerIterations };
  }

  /** @internal Keras counts the kernel as this layer's too, and first. */
  override ownWeights(): Variable[] {
    return this.built ? [this.kernel, this.vectorU] : [];
  }

  protected call(x: Tensor, { training }: CallOptions): Tensor {
    if (training) this.normalize();
    return this.layer.apply(x);
  }

  private normalize(): void {
    const matrix = this.kernel.reshape([-1, this.vectorU.size]);
    let [right, image] = [this.vectorU.value(), this.vectorU.value()];
    for (let round = 0; round < this.powerIterations; round++) {
      image = matmul(math.l2Normalize(matmul(right, matrix, { transposeB: true })), matrix);
      right = math.l2Normalize(image);
    }
    const greatest = image.multiply(right).reduceSum();
    const isZero = greatest.equal(0);
    this.vectorU.assign(where(isZero, this.vectorU, right));
    this.kernel.assign(this.kernel.divide(where(isZero, 1, greatest)));
  }
}

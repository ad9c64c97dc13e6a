import {
  FLAG,
  Tensor,
  WHOLE,
  describeValue,
  invalidArgument,
  normalizeAxis,
  oneOrListOf,
  type Defaults,
} from '@tensorloom/core';
import { concat, einsum, expandDims, math, onesLike, where } from '@tensorloom/ops';
import { Configured } from './configured.ts';
import type { LayerOptions } from './layer.ts';
import { maskOf, type Masks } from './masks.ts';

abstract class Merge<Settings extends object> extends Configured<Settings, readonly Tensor[]> {
  /** How many inputs it takes, if that is fixed. */
  protected readonly count: number | undefined;

  protected constructor(
    options: (LayerOptions & Partial<Settings>) | undefined,
    defaults: Defaults<Settings>,
    required?: Partial<Settings>,
  ) {
    super(options, defaults, required);
    this.inputSpec = undefined;
  }

  protected abstract merge(inputs: readonly Tensor[]): Tensor;

  protected call(inputs: readonly Tensor[]): Tensor {
    const isList = Array.isArray(inputs) && inputs.every((x) => x instanceof Tensor);
    if (isList && inputs.length === (this.count ?? inputs.length)) return this.merge(inputs);
    const rule = `the inputs must be a list of ${this.count === undefined ? '' : `${this.count} `}tensors`;
    throw invalidArgument(`${rule}, got ${describeValue(inputs)}. Use apply([a, b]).`);
  }
}

/** New axes go after the batch, so that broadcasting pairs each sample with itself. */
function withRank(x: Tensor, rank: number): Tensor {
  return x.rank < rank ? withRank(expandDims(x, 1), rank) : x;
}

/** Combines, element by element, a list of tensors whose samples broadcast. */
abstract class ElementwiseMerge extends Merge<object> {
  protected abstract readonly combine: (a: Tensor, b: Tensor) => Tensor;

  constructor(options?: LayerOptions) {
    super(options, {});
  }

  /** A step is real if it is so in any input. */
  override computeMask(inputs: readonly Tensor[]): Masks {
    const masks = inputs.map(maskOf);
    return masks.every((mask) => mask !== undefined) ? masks.reduce((any, mask) => any.logicalOr(mask)) : undefined;
  }

  protected merge(inputs: readonly Tensor[]): Tensor {
    const rank = Math.max(...inputs.map((x) => x.rank));
    return inputs.map((x) => withRank(x, rank)).reduce((result, x) => this.combine(result, x));
  }
}

/** Replaces the masked steps of `x`. */
function fillMasked(x: Tensor, filler: Tensor | number): Tensor {
  const mask = maskOf(x);
  return mask === undefined ? x : where(expandDims(mask, -1), x, filler);
}

/** Picks one input for each element. A masked step is never picked over a real one. */
abstract class PickingMerge extends ElementwiseMerge {
  protected override merge(inputs: readonly Tensor[]): Tensor {
    const real = inputs.reduceRight((later, x) => fillMasked(x, later));
    return super.merge(inputs.map((x) => fillMasked(x, real)));
  }
}

/** The sum of a list of tensors. */
export class Add extends ElementwiseMerge {
  protected readonly combine = math.add;
}

/** The first of two tensors less the second. */
export class Subtract extends ElementwiseMerge {
  protected override readonly count = 2;
  protected readonly combine = math.subtract;
}

/** The product of a list of tensors, in which masked steps take no part. */
export class Multiply extends ElementwiseMerge {
  protected readonly combine = math.multiply;

  protected override merge(inputs: readonly Tensor[]): Tensor {
    const product = super.merge(inputs.map((x) => fillMasked(x, 1)));
    const real = this.computeMask(inputs) as Tensor | undefined;
    return real === undefined ? product : where(expandDims(real, -1), product, 0);
  }
}

/** The greatest of a list of tensors, element by element. */
export class Maximum extends PickingMerge {
  protected readonly combine = math.maximum;
}

/** The least of a list of tensors, element by element. */
export class Minimum extends PickingMerge {
  protected readonly combine = math.minimum;
}

/** The mean of a list of tensors. */
export class Average extends Add {
  protected override merge(inputs: readonly Tensor[]): Tensor {
    return super.merge(inputs).divide(inputs.length);
  }
}

/** Joins a list of tensors along an axis, the last by default. */
export class Concatenate extends Merge<{ axis: number }> {
  constructor(options?: LayerOptions & { readonly axis?: number }) {
    super(options, { axis: [-1, WHOLE] });
  }

  override computeMask(inputs: readonly Tensor[], mask: Masks): Masks {
    if (mask === undefined) return undefined;
    const byElement = inputs.map((x) => {
      const [all, own] = [onesLike(x).cast('bool'), maskOf(x)];
      return own === undefined ? all : all.logicalAnd(own.rank < x.rank ? expandDims(own, -1) : own);
    });
    return this.merge(byElement).reduceAny({ axis: -1 });
  }

  protected merge(inputs: readonly Tensor[]): Tensor {
    return concat(inputs, this.settings.axis);
  }
}

/** For each sample, the dot product of two tensors along an axis of each. With `normalize`, their cosine. */
export class Dot extends Merge<{ axes: number | readonly number[]; normalize: boolean }> {
  static readonly positional = ['axes'];
  protected override readonly count = 2;

  constructor(axes: number | readonly [number, number], options?: LayerOptions & { readonly normalize?: boolean }) {
    super(options, { axes: [undefined, oneOrListOf(WHOLE)], normalize: [false, FLAG] }, { axes });
  }

  protected merge(inputs: readonly Tensor[]): Tensor {
    const { axes: given, normalize } = this.settings;
    const axes = inputs.map(({ rank }, index) => normalizeAxis(typeof given === 'number' ? given : given[index], rank));
    if (axes.includes(0)) throw invalidArgument('the axes must not be the batch, got axis 0.');
    const [left, right] = ['ABCDEFGH', 'IJKLMNOP'].map((letters, index) =>
      ['n', ...letters].slice(0, inputs[index].rank).with(axes[index], 'k').join(''),
    );
    const operands = normalize ? inputs.map((x, index) => math.l2Normalize(x, { axis: axes[index] })) : inputs;
    const product = einsum(`${left},${right}->n${(left + right).replace(/[nk]/g, '')}`, ...operands);
    return product.rank === 1 ? expandDims(product, 1) : product;
  }
}

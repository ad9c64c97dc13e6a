import { NON_NEGATIVE, checkOptions, checked, invalidArgument, formatShape, oneOf } from '@tensorloom/core';
import type { Tensor } from '@tensorloom/core';
import { eye, math, matmul } from '@tensorloom/ops';
import type { Config } from '../config.ts';
import { Regularizer } from './regularizer.ts';

/** `l1 * sum(|x|) + l2 * sum(x²)`. Both factors are 0 by default. */
export class L1L2 extends Regularizer {
  readonly l1: number;
  readonly l2: number;

  constructor(options?: { readonly l1?: number; readonly l2?: number }) {
    super();
    const op = new.target.name;
    const { l1 = 0, l2 = 0 } = checkOptions(op, options, ['l1', 'l2']);
    this.l1 = checked(op, 'l1', l1, NON_NEGATIVE);
    this.l2 = checked(op, 'l2', l2, NON_NEGATIVE);
  }

  apply(x: Tensor): Tensor {
    const { l1, l2 } = this;
    if (l2 === 0) return x.abs().reduceSum().multiply(l1);
    const squares = x.square().reduceSum().multiply(l2);
    return l1 === 0 ? squares : x.abs().reduceSum().multiply(l1).add(squares);
  }

  override getConfig(): Config {
    return { l1: this.l1, l2: this.l2 };
  }
}

/** `l1 * sum(|x|)`. */
export class L1 extends L1L2 {
  static readonly positional = ['l1'];

  constructor(l1 = 0.01) {
    super({ l1 });
  }

  override getConfig(): Config {
    return { l1: this.l1 };
  }
}

/** `l2 * sum(x²)`. */
export class L2 extends L1L2 {
  static readonly positional = ['l2'];

  constructor(l2 = 0.01) {
    super({ l2 });
  }

  override getConfig(): Config {
    return { l2: this.l2 };
  }
}

/** Penalises the cosines between the rows of a matrix, or between its columns. `factor` is 0.01 by default. */
export class OrthogonalRegularizer extends Regularizer {
  readonly factor: number;
  readonly mode: 'rows' | 'columns';

  constructor(options?: { readonly factor?: number; readonly mode?: 'rows' | 'columns' }) {
    super();
    const op = new.target.name;
    const { factor = 0.01, mode = 'rows' } = checkOptions(op, options, ['factor', 'mode']);
    this.factor = checked(op, 'factor', factor, NON_NEGATIVE);
    this.mode = checked(op, 'mode', mode, oneOf('rows', 'columns'));
  }

  apply(x: Tensor): Tensor {
    if (x.rank !== 2) {
      throw invalidArgument(`the input must be a matrix, got ${formatShape(x.shape)}.`, this.constructor.name);
    }
    const vectors = math.l2Normalize(this.mode === 'rows' ? x : x.transpose(), { axis: 1 });
    const [count] = vectors.shape;
    const cosines = matmul(vectors, vectors, { transposeB: true });
    const betweenPairs = cosines.multiply(eye(count, { dtype: x.dtype }).negative().add(1));
    return betweenPairs
      .abs()
      .reduceSum()
      .multiply(this.factor / (count * (count - 1)));
  }

  override getConfig(): Config {
    return { factor: this.factor, mode: this.mode };
  }
}

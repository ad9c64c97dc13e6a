import { FINITE, checkOptions, checked, formatShape, invalidArgument, sizeOf } from '@tensorloom/core';
import type { DType, Shape, Tensor } from '@tensorloom/core';
import { eye, linalg, random } from '@tensorloom/ops';
import type { Config } from '../config.ts';
import { Initializer, floatDType } from './initializer.ts';
import type { SeedOptions } from './random.ts';

export interface GainOptions {
  /** What the matrix is multiplied by. 1 by default. */
  readonly gain?: number;
}

/** A random matrix with orthonormal rows or columns. All axes but the last count as its rows. */
export class Orthogonal extends Initializer {
  readonly gain: number;
  readonly seed: number | undefined;

  constructor(options?: GainOptions & SeedOptions) {
    super();
    const { gain = 1, seed } = checkOptions('Orthogonal', options, ['gain', 'seed']);
    this.gain = checked('Orthogonal', 'gain', gain, FINITE);
    this.seed = seed ?? undefined;
  }

  override getConfig(): Config {
    return { gain: this.gain, seed: this.seed };
  }

  protected generate(shape: Shape, dtype: DType): Tensor {
    if (shape.length < 2) {
      throw invalidArgument(`the weight must have rank 2 or more, got ${formatShape(shape)}.`, 'Orthogonal');
    }
    const [rows, columns] = [sizeOf(shape.slice(0, -1)), shape[shape.length - 1]];
    const tall = [Math.max(rows, columns), Math.min(rows, columns)];
    const { q, r } = linalg.qr(random.normal(tall, { dtype: floatDType(dtype, this), seed: this.seed }));
    // QR leaves the sign of each column open, and this choice makes every matrix equally likely.
    const basis = q.multiply(linalg.diagPart(r).sign()).multiply(this.gain);
    return (rows < columns ? basis.transpose() : basis).reshape(shape);
  }
}

/** The identity matrix. */
export class Identity extends Initializer {
  readonly gain: number;

  constructor(options?: GainOptions) {
    super();
    this.gain = checked('Identity', 'gain', checkOptions('Identity', options, ['gain']).gain ?? 1, FINITE);
  }

  override getConfig(): Config {
    return { gain: this.gain };
  }

  protected generate(shape: Shape, dtype: DType): Tensor {
    if (shape.length !== 2)
      throw invalidArgument(`the weight must be a matrix, got ${formatShape(shape)}.`, 'Identity');
    return eye(shape[0], { numColumns: shape[1], dtype }).multiply(this.gain);
  }
}

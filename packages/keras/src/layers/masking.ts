import { FINITE, type Tensor } from '@tensorloom/core';
import { where } from '@tensorloom/ops';
import { Configured } from './configured.ts';
import type { LayerOptions } from './layer.ts';
import { withMask } from './masks.ts';

/** Masks and zeroes each step whose features all equal `maskValue`, which is 0 by default. */
export class Masking extends Configured<{ maskValue: number }> {
  override supportsMasking = true;

  constructor(options?: LayerOptions & { readonly maskValue?: number }) {
    super(options, { maskValue: [0, FINITE] });
    this.inputSpec = { minRank: 2 };
  }

  override computeMask(x: Tensor): Tensor {
    return x.notEqual(this.settings.maskValue).reduceAny({ axis: -1 });
  }

  protected call(x: Tensor): Tensor {
    const mask = this.computeMask(x);
    return withMask(where(mask.expandDims(-1), x, 0), mask);
  }
}

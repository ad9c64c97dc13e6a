import type { PrimitiveAttrs, Tensor } from '@tensorloom/core';
import { primitives as prim } from '@tensorloom/ops/internal';
import type { GradientRule } from '../registry.ts';

/** How many bins of the whole spectrum each bin of a real signal's half spectrum stands for: 1 or 2. */
function multiplicities({ shape, dtype }: Tensor, length: number): Tensor {
  const isMirrored = prim.iota(shape, 1).multiply(2).floormod(length).notEqual(0);
  return isMirrored.cast('int32').add(1).cast(dtype);
}

/** The adjoint of a transform is the opposite one, scaled. */
function adjointTransform(dy: Tensor, attrs: PrimitiveAttrs['fft']): Tensor {
  const { real, inverse, length } = attrs;
  const opposite = (x: Tensor): Tensor => prim.call('fft', [x], { ...attrs, inverse: !inverse });
  if (!inverse) return opposite(real ? dy.multiply(multiplicities(dy, length).reciprocal()) : dy).multiply(length);
  const spectrum = opposite(dy).multiply(1 / length);
  return real ? spectrum.multiply(multiplicities(spectrum, length)) : spectrum;
}

export const FFT_RULE: GradientRule = {
  keeps: 'nothing',
  backward: ({ gradients: [dy], attrs }) => [adjointTransform(dy as Tensor, attrs as PrimitiveAttrs['fft'])],
};

import type * as tfjs from '@tensorflow/tfjs-core';
import { backend_util } from '@tensorflow/tfjs-core';
import { sameShape, sizeOf, type PoolAttrs, type Tensor } from '@tensorloom/core';
import { rawOps as ops } from '@tensorloom/ops';
import { primitives } from '@tensorloom/ops/internal';
import { deferred, type Kernel, type KernelTable } from '../runtime/kernel.ts';
import { asFloat, cast, replaceNaN, select } from './operands.ts';
import { Placement, shape4, shape5 } from './windows.ts';

type Attrs = tfjs.MaxPoolAttrs & tfjs.MaxPool3DAttrs;

function place(x: Tensor, { filterSize, strides, pad, dimRoundingMode, dataFormat }: Attrs): Placement {
  return new Placement(
    x.rank === 4
      ? backend_util.computePool2DInfo(shape4(x), filterSize, strides, 1, pad, dimRoundingMode)
      : backend_util.computePool3DInfo(shape5(x), filterSize, strides, 1, pad, dimRoundingMode, dataFormat),
  );
}

const ordered = (x: Tensor): Tensor => replaceNaN(x, -Infinity);

const maximum = (x: Tensor, window: PoolAttrs): Tensor => primitives.call('maxPool', [ordered(x)], window);

function average(x: Tensor, window: PoolAttrs): Tensor {
  const means = primitives.call('averagePool', [asFloat(x)], window);
  if (window.window.every((size, axis) => size > Math.max(window.padBefore[axis], window.padAfter[axis]))) return means;
  // A window that covers only padding gives 0.
  const blank = primitives.call('averagePool', [primitives.zeros(x.shape, 'float32')], window);
  return select(blank.equal(0), means, 0);
}

const pool = (reduce: (x: Tensor, window: PoolAttrs) => Tensor): Kernel =>
  deferred(({ x }, attrs: Attrs) => {
    const placement = place(x, attrs);
    // TensorFlow.js looks at neither strides nor padding here.
    if (x.rank === 4 && sizeOf(placement.pool.window) === 1 && sameShape(x.shape, placement.outputShape)) return x;
    return cast(placement.leave(placement.trim(reduce(placement.enter(x), placement.pool))), x.dtype);
  });

const maxGradient = deferred(({ input, dy }, attrs: Attrs) =>
  primitives.call('maxPoolGradient', [ordered(input), dy].map(asFloat), place(input, attrs).pool),
);

const averageGradient = deferred(({ input, dy }, attrs: Attrs) => {
  const { pool, inputShape } = place(input, attrs);
  return primitives.call('averagePoolGradient', [asFloat(dy)], { ...pool, inputShape });
});

const onImage = (given: number | [number, number]): number[] => [
  1,
  ...(Array.isArray(given) ? given : [given, given]),
  1,
];

const dilation = ({ strides, dilations, pad }: tfjs.Dilation2DAttrs) => ({
  strides: onImage(strides),
  rates: onImage(dilations),
  padding: String(pad).toUpperCase() as 'SAME' | 'VALID',
});

export const POOLING: KernelTable = {
  MaxPool: pool(maximum),
  MaxPool3D: pool(maximum),
  AvgPool: pool(average),
  AvgPool3D: pool(average),
  MaxPoolGrad: maxGradient,
  MaxPool3DGrad: maxGradient,
  AvgPoolGrad: averageGradient,
  AvgPool3DGrad: averageGradient,
  MaxPoolWithArgmax: deferred(({ x }, attrs: Attrs & tfjs.MaxPoolWithArgmaxAttrs) => {
    const { pool } = place(x, attrs);
    const numbered = attrs.includeBatchInIndex ? x.shape : x.shape.with(0, 1);
    const positions = primitives.reshape(primitives.iota([sizeOf(numbered)]), numbered);
    const winners = primitives.call('maxPoolSelect', [ordered(x), primitives.broadcast(positions, x.shape)], pool);
    return [maximum(x, pool), winners];
  }),

  Dilation2D: deferred(({ x, filter }, attrs: tfjs.Dilation2DAttrs) =>
    ops.Dilation2D({ input: x, filter, ...dilation(attrs) }),
  ),
  Dilation2DBackpropInput: deferred(({ x, filter, dy }, attrs: tfjs.Dilation2DAttrs) =>
    ops.Dilation2DBackpropInput({ input: x, filter, out_backprop: dy, ...dilation(attrs) }),
  ),
  Dilation2DBackpropFilter: deferred(({ x, filter, dy }, attrs: tfjs.Dilation2DAttrs) =>
    ops.Dilation2DBackpropFilter({ input: x, filter, out_backprop: dy, ...dilation(attrs) }),
  ),
};

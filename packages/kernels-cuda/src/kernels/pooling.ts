import { sizeOf, type PoolAttrs, type Shape, type WindowPlacement } from '@tensorloom/core';
import { STORED, carrierOf } from '../program/c-types.ts';
import type { Operand } from '../program/program.ts';
import type { StepWriter } from '../program/step-writer.ts';
import type { Kernels } from './kernel.ts';

/** The struct `Windows`, for images of these shapes. */
export function windowsOf(
  input: Shape,
  output: Shape,
  window: Shape,
  { strides, padBefore }: WindowPlacement,
  dilations: readonly number[] = [],
): number[][] {
  const axes = window.map((size, axis) => [
    input[axis + 1],
    output[axis + 1],
    size,
    strides[axis],
    dilations[axis] ?? 1,
    padBefore[axis],
  ]);
  while (axes.length < 3) axes.unshift([1, 1, 1, 1, 1, 0]);
  return axes;
}

/** Calls `fn` for each element of the last operand. `images` are the pool's input and output. */
function pool(
  writer: StepWriter,
  fn: string,
  operands: readonly Operand[],
  images: readonly Operand[],
  attrs: PoolAttrs,
): void {
  const [input, output] = images.map(({ shape }) => shape);
  const args = [
    ...operands.map(({ at }) => at),
    windowsOf(input, output, attrs.window, attrs),
    input[input.length - 1],
  ];
  writer.each(sizeOf(operands[operands.length - 1].shape), 'windows.cuh', fn, args);
}

export const POOLING: Kernels<'averagePool' | 'averagePoolGradient' | 'maxPool' | 'maxPoolGradient' | 'maxPoolSelect'> =
  {
    averagePool(writer, [input], [output], attrs) {
      pool(writer, `averagePool<${STORED[input.dtype]}>`, [input, output], [input, output], attrs);
    },

    averagePoolGradient(writer, [gradient], [result], attrs) {
      pool(writer, `averagePoolGradient<${STORED[result.dtype]}>`, [gradient, result], [result, gradient], attrs);
    },

    maxPool(writer, [input], [output], attrs) {
      pool(writer, `maxPool<${STORED[input.dtype]}>`, [input, output], [input, output], attrs);
    },

    maxPoolGradient(writer, [input, gradient], [result], attrs) {
      const taps = writer.scratch('int32', gradient.shape);
      pool(writer, `winningTaps<${STORED[input.dtype]}>`, [input, taps], [input, gradient], attrs);
      pool(writer, `maxPoolGradient<${STORED[result.dtype]}>`, [taps, gradient, result], [input, gradient], attrs);
    },

    maxPoolSelect(writer, [input, values], [output], attrs) {
      const fn = `maxPoolSelect<${STORED[input.dtype]}, ${carrierOf(values.dtype)}>`;
      pool(writer, fn, [input, values, output], [input, output], attrs);
    },
  };

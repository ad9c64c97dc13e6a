import { mapLeaves, type DType, type Shape, type Tensor } from '@tensorloom/core';
import { cast } from '@tensorloom/ops';
import { maskOf, withMask } from './masks.ts';

/** What a layer takes or gives: a tensor, or arrays and objects of them. */
export type Tensors = Tensor | readonly Tensors[] | { readonly [name: string]: Tensors };

/** The same structure, with a shape for each tensor. An unknown dimension is -1. */
export type Shapes = Shape | readonly Shapes[] | { readonly [name: string]: Shapes };

export function shapesOf(tensors: Tensors): Shapes {
  return mapLeaves(tensors, (tensor) => (tensor as Tensor).shape) as Shapes;
}

/** Half types are too narrow for sums and squares. */
export function widened(x: Tensor): Tensor {
  return inDType(x, x.dtype === 'float64' ? 'float64' : 'float32');
}

/** A cast that gives `x` itself where it can, so that probabilities keep their logits. It keeps the mask. */
export function inDType(x: Tensor, dtype: DType): Tensor {
  return x.dtype === dtype ? x : withMask(cast(x, dtype), maskOf(x));
}

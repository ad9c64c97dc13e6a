import { mapLeaves, type DType, type Shape, type Tensor } from '@tensorloom/core';
import { cast } from '@tensorloom/ops';

/** What a layer takes or gives: a tensor, or arrays and objects of them. */
export type Tensors = Tensor | readonly Tensors[] | { readonly [name: string]: Tensors };

/** The same structure, with a shape for each tensor. An unknown dimension is -1. */
export type Shapes = Shape | readonly Shapes[] | { readonly [name: string]: Shapes };

export function shapesOf(tensors: Tensors): Shapes {
  return mapLeaves(tensors, (tensor) => (tensor as Tensor).shape) as Shapes;
}

/** A cast that gives `x` itself where it can, so that probabilities keep their logits. */
export function inDType(x: Tensor, dtype: DType): Tensor {
  return x.dtype === dtype ? x : cast(x, dtype);
}

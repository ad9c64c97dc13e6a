// Lets public functions compute with dimensions that a trace may not know, while keeping those that it does.
import {
  Tensor,
  UNKNOWN_DIM,
  constant,
  invalidArgument,
  normalizeAxis,
  toTensor,
  type TensorLike,
} from '@tensorloom/core';
import { gather } from './gather.ts';
import { stack } from './joining.ts';
import { shape } from './shape.ts';

/** A number, or a scalar integer tensor. */
export type Dim = number | Tensor;

export function dimOf(x: Tensor, axis: number): Dim {
  const position = normalizeAxis(axis, x.rank);
  return x.shape[position] === UNKNOWN_DIM ? gather(shape(x), position) : x.shape[position];
}

export function dimsOf(x: Tensor): Dim[] {
  return x.shape.map((_, axis) => dimOf(x, axis));
}

export function productOf(dims: readonly Dim[]): Dim {
  return dims.reduce<Dim>((all, dim) => {
    if (dim instanceof Tensor) return dim.multiply(all);
    return all instanceof Tensor ? all.multiply(dim) : all * dim;
  }, 1);
}

/** Plain numbers as int32, and a tensor as it is. */
export function integers(value: TensorLike): Tensor {
  return toTensor(value, 'int32');
}

/** A vector of integers, from a tensor or from a list that may mix numbers and scalar tensors. */
export function vectorOf(items: TensorLike | readonly Dim[]): Tensor {
  const mixed = Array.isArray(items) && items.some((item) => item instanceof Tensor);
  return mixed ? stack(items as Dim[]) : integers(items as TensorLike);
}

/** A count as a number where it is known, so that shapes made from it are known too. */
export function toDim(count: TensorLike, name: string): Dim {
  const tensor = integers(count);
  if (tensor.staticShape?.length)
    throw invalidArgument(`'${name}' must be a scalar, got shape [${tensor.shape.join()}].`);
  return tensor.knownValues()?.[0] ?? tensor.cast('int32');
}

/** The constant vector of `values`, in the dtype of `like`. */
export function vectorLike(like: Tensor, values: readonly number[]): Tensor {
  return constant(values, { dtype: like.dtype });
}

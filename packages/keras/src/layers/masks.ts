// A mask marks the steps of a sequence that are real and not padding. It rides on the tensor that it describes.
import { Tensor, isRecord, mapTensors, tensorsIn } from '@tensorloom/core';
import { identity } from '@tensorloom/ops';
import type { Tensors } from './tensors.ts';

/** The structure of some tensors, with a bool mask or undefined for each. */
export type Masks = Tensor | undefined | readonly Masks[] | { readonly [name: string]: Masks };

const MASK = Symbol('mask');

type Annotated = Tensor & Record<symbol, unknown>;

export function maskOf(tensor: Tensor): Tensor | undefined {
  return (tensor as Annotated)[MASK] as Tensor | undefined;
}

/** The same values under this mask. `tensor` itself stays as it is. */
export function withMask(tensor: Tensor, mask: Tensor | undefined): Tensor {
  if (maskOf(tensor) === mask) return tensor;
  const twin = (tensor.kind === 'eager' ? tensor.retain() : identity(tensor)) as Annotated;
  for (const note of Object.getOwnPropertySymbols(tensor)) twin[note] = (tensor as Annotated)[note];
  twin[MASK] = mask;
  return twin;
}

/** Undefined if none of the tensors has a mask. */
export function masksOf(tensors: Tensors): Masks {
  return tensorsIn(tensors).some(maskOf) ? mapTensors(tensors, maskOf) : undefined;
}

/** Gives each tensor the mask at its place. One mask for several tensors goes to the first. */
export function withMasks<Structure extends Tensors>(tensors: Structure, masks: Masks): Structure {
  if (masks === undefined) return tensors;
  const list = flatten(masks);
  let index = 0;
  return mapTensors(tensors, (tensor) => withMask(tensor, list[index++] ?? maskOf(tensor)));
}

function flatten(masks: Masks): (Tensor | undefined)[] {
  if (Array.isArray(masks)) return masks.flatMap(flatten);
  if (!isRecord(masks)) return [masks instanceof Tensor ? masks : undefined];
  return Object.keys(masks)
    .sort()
    .flatMap((name) => flatten(masks[name] as Masks));
}

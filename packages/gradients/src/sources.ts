import { Tensor, describeValue, invalidArgument, leavesOf } from '@tensorloom/core';

/** Leaves in nested arrays and plain objects. */
export type Structure<Leaf> = Leaf | readonly Structure<Leaf>[] | { readonly [key: string]: Structure<Leaf> };

/** `Sources` with each tensor replaced by a `Leaf`. */
export type Gradients<Sources, Leaf> = Sources extends Tensor ? Leaf : Mapped<Sources, Leaf>;

type Mapped<Sources, Leaf> = { -readonly [Key in keyof Sources]: Gradients<Sources[Key], Leaf> };

/** The tensors in a structure that must hold nothing else. */
export function sourcesIn(structure: Structure<Tensor>, caller: string): Tensor[] {
  return leavesOf(structure).map((leaf) => {
    if (leaf instanceof Tensor) return leaf;
    throw invalidArgument(`each value must be a tensor or a variable, got ${describeValue(leaf)}.`, caller);
  });
}

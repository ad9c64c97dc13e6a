import { Tensor } from './tensor.ts';

/** A value made of tensors, such as a sparse tensor, that functions and tapes take apart and put together again. */
export interface CompositeTensor {
  components(): unknown;
  /** What else about it a trace depends on, as plain data. */
  outline?(): unknown;
  /** A value like this one from a structure like that of `components()`. */
  withComponents(components: never): CompositeTensor;
}

function isComposite(value: unknown): value is CompositeTensor {
  return typeof (value as Partial<CompositeTensor> | null | undefined)?.withComponents === 'function';
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/**
 * Copies nested arrays, plain objects, maps and composite tensors, with each other value replaced. An object's values
 * are visited in the order of their sorted keys, so that two objects with the same keys always line up. `enter` is told
 * what identifies each container, before its contents are visited.
 */
export function mapLeaves(
  structure: unknown,
  replace: (leaf: unknown) => unknown,
  enter?: (outline: unknown, composite?: CompositeTensor) => void,
): unknown {
  const visit = (item: unknown): unknown => {
    if (Array.isArray(item)) {
      enter?.(item.length);
      return item.map(visit);
    }
    if (isComposite(item)) {
      enter?.(item.constructor, item);
      return item.withComponents(visit(item.components()) as never);
    }
    if (item instanceof Map) {
      enter?.([Map, ...item.keys()]);
      return new Map([...item].map(([key, value]) => [key, visit(value)]));
    }
    if (!isRecord(item)) return replace(item);
    const keys = Object.keys(item).sort();
    enter?.(keys);
    const copy = { ...item };
    for (const key of keys) copy[key] = visit(item[key]);
    return copy;
  };
  return visit(structure);
}

export function mapTensors<Structure>(structure: Structure, replace: (tensor: Tensor) => unknown): Structure {
  return mapLeaves(structure, (leaf) => (leaf instanceof Tensor ? replace(leaf) : leaf)) as Structure;
}

/** The inverse of `leavesOf`. */
export function replaceLeaves(structure: unknown, leaves: readonly unknown[]): unknown {
  let next = 0;
  return mapLeaves(structure, () => leaves[next++]);
}

/** The inverse of `tensorsIn`. */
export function replaceTensors<Structure>(structure: Structure, tensors: readonly unknown[]): Structure {
  let next = 0;
  return mapTensors(structure, () => tensors[next++]);
}

export function leavesOf(structure: unknown): unknown[] {
  const leaves: unknown[] = [];
  mapLeaves(structure, (leaf) => {
    leaves.push(leaf);
    return leaf;
  });
  return leaves;
}

export function tensorsIn(structure: unknown): Tensor[] {
  return leavesOf(structure).filter((leaf) => leaf instanceof Tensor);
}

/** Disposes of every tensor in a structure. Variables in it are left alone. */
export function dispose(structure: unknown): void {
  for (const tensor of tensorsIn(structure)) if (tensor.kind !== 'variable') tensor.dispose();
}

import { TensorloomError } from '../errors.ts';
import type { EagerTensor, KnownValues, Tensor, TensorType } from '../tensor/tensor.ts';
import type { Attrs } from './attrs.ts';
import type { Signature } from './signature.ts';

/** A call with fewer outputs: its attrs, and the indices of the inputs and outputs that it keeps. */
export interface Narrowed {
  readonly attrs: Attrs;
  readonly inputs: readonly number[];
  readonly outputs: readonly number[];
}

/**
 * An op as contexts, graphs and tapes see it, with flat lists of inputs and outputs. It is a primitive, a composite
 * (`expand`) or a host op (`host`). A composite may have a `host` shortcut too, for eager calls that move no data.
 */
export interface Op {
  readonly name: string;
  /** Absent on primitives, whose inputs have no names. */
  readonly signature?: Signature;
  /** It reads or changes state, so it keeps its place among such ops and is never merged, dropped or replayed. */
  readonly stateful: boolean;
  /** Which half of an exchange between replicas it is. Only the finish waits for them. */
  readonly collective?: 'start' | 'finish';
  /** The primitive that it is. */
  readonly primitive?: string;
  /** The scalar function that it applies to its broadcast inputs, if that is all it does. */
  readonly scalar?: string;
  /** A bool attr under which its values are those of its expansion, and only its gradient is that of `scalar`. */
  readonly scalarUnless?: string;
  /** Set on the derived gradient of a composite, to that composite. */
  readonly gradientOf?: Op;
  /** Checks the call and gives the outputs' types. Dimensions and ranks may be unknown. */
  infer(inputs: readonly Tensor[], attrs: Attrs): TensorType[];
  /** What a trace can tell of the first output's elements, for ops that compute shapes. */
  knownValues?(inputs: readonly Tensor[], attrs: Attrs): KnownValues | undefined;
  /** For an op that runs functions: a cheaper call that gives at least the outputs which are `used`, if there is one. */
  narrow?(attrs: Attrs, used: readonly boolean[]): Narrowed | undefined;
  /** Computes the outputs with other ops. Every shape is concrete by now, and `infer` has passed. */
  expand?(inputs: readonly Tensor[], attrs: Attrs): Tensor[];
  /** Computes new tensors in JavaScript. `infer` has passed. */
  host?(inputs: readonly EagerTensor[], attrs: Attrs): Tensor[];
}

const registry = new Map<string, Op>();

export function registerOp(op: Op): Op {
  if (registry.has(op.name)) {
    throw new TensorloomError('AlreadyExists', `an op's name must be new, got '${op.name}'.`, { op: 'registerOp' });
  }
  registry.set(op.name, op);
  return op;
}

export function isOpName(name: string): boolean {
  return registry.has(name);
}

export function findOp(name: string): Op {
  const op = registry.get(name);
  if (op !== undefined) return op;
  throw new TensorloomError('NotFound', `the op must be registered, got '${name}'.`, { op: 'findOp' });
}

export function registeredOps(): Op[] {
  return [...registry.values()];
}

// A derived gradient differentiates an expansion, which needs concrete shapes. An adjoint is the same gradient in
// TensorFlow's own ops, for any shapes.
import {
  isFullyKnown,
  sameShape,
  type AttrDefs,
  type Attrs,
  type InputDef,
  type InputDefs,
  type Op,
  type OpArguments,
  type OpFunction,
  type OutputNames,
  type Tensor,
} from '@tensorloom/core';
import { rawOps, shape } from '@tensorloom/ops';

/** Writes a call in TensorFlow's ops. Undefined where the rule does not cover the call. */
export type Rule = (inputs: readonly Tensor[], attrs: Attrs) => readonly Tensor[] | undefined;

/** The attrs of a derived gradient. Its inputs are those of the forward call, and then the gradients that are given. */
interface DerivedAttrs {
  readonly forward: Attrs;
  readonly wanted: readonly boolean[];
  readonly given: readonly boolean[];
}

type InputGradients<Inputs extends InputDefs> = {
  readonly [Name in keyof Inputs]?: () => Inputs[Name] extends InputDef<true> ? readonly Tensor[] : Tensor;
};

/** `gradient` is the first of `gradients` that is there. */
type Adjoint<Inputs extends InputDefs, Declared extends AttrDefs> = (
  args: OpArguments<Inputs, Declared>,
  gradient: Tensor,
  gradients: readonly (Tensor | undefined)[],
) => InputGradients<Inputs> | undefined;

const rules = new Map<Op, Rule>();

export function defineAdjoint<Inputs extends InputDefs, Declared extends AttrDefs, Outputs extends OutputNames>(
  { op }: OpFunction<Inputs, Declared, Outputs>,
  adjoint: Adjoint<Inputs, Declared>,
): void {
  rules.set(op, (inputs, attrs) => {
    const { forward, wanted, given } = attrs as unknown as DerivedAttrs;
    let next = wanted.length;
    const gradients = given.map((isGiven) => (isGiven ? inputs[next++] : undefined));
    const args = op.signature.name(inputs, forward) as OpArguments<Inputs, Declared>;
    const byName = adjoint(args, inputs[wanted.length], gradients);
    const flags = op.signature.name(wanted, forward);
    const names = op.signature.inputs.map(([name]) => name).filter((name) => [flags[name]].flat().includes(true));
    if (names.some((name) => byName?.[name] === undefined)) return undefined;
    return names.flatMap((name) =>
      [byName?.[name]?.() as Tensor | Tensor[]].flat().filter((_, index) => [flags[name]].flat()[index]),
    );
  });
}

export function adjointOf({ gradientOf }: Op): Rule | undefined {
  return gradientOf && rules.get(gradientOf);
}

/** The call that a derived gradient, of any order, comes from. Any other call is its own. */
export function forwardCall(op: Op, attrs: Attrs): { op: Op; attrs: Attrs } {
  return op.gradientOf ? forwardCall(op.gradientOf, (attrs as unknown as DerivedAttrs).forward) : { op, attrs };
}

/** Undoes a broadcast: sums `gradient` down to the shape of `input`. */
export function unbroadcast(gradient: Tensor, input: Tensor): Tensor {
  if (isFullyKnown(gradient.staticShape) && isFullyKnown(input.staticShape) && sameShape(gradient.shape, input.shape)) {
    return gradient;
  }
  const [, axis] = rawOps.BroadcastGradientArgs({ s0: shape(gradient), s1: shape(input) });
  return gradient.reduceSum({ axis }).reshape(shape(input));
}

/** Axes counted from the start, as int32. */
export function fromStart(axes: Tensor, rank: Tensor): Tensor {
  return rawOps.FloorMod({ x: axes.cast('int32'), y: rank.maximum(1) });
}

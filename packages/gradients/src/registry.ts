import {
  TensorloomError,
  isFullyKnown,
  type AttrDefs,
  type Attrs,
  type InputDef,
  type InputDefs,
  type Op,
  type OpArguments,
  type OpFunction,
  type OutputNames,
  type Shape,
  type Tensor,
} from '@tensorloom/core';
import { IndexedSlices, add, addN, concat, rawOps, tensorScatterNdAdd, zeros, zerosLike } from '@tensorloom/ops';

/** Null where nothing flows. */
export type Gradient = Tensor | null;

/** An op that ran, with the gradients of its outputs, at least one of which is there. */
export interface BackwardCall {
  readonly op: Op;
  readonly inputs: readonly Tensor[];
  readonly attrs: Attrs;
  readonly outputs: readonly Tensor[];
  readonly gradients: readonly Gradient[];
  /** Which inputs lead to a source. */
  readonly wanted: readonly boolean[];
  /** The gradients that the op's expansion gives. */
  derived(): readonly Gradient[];
}

/** Which forward tensors a rule reads the values of. The tape frees the others, of which only the types remain. */
export type Keeps = 'nothing' | 'inputs' | 'outputs' | 'both';

export interface GradientRule {
  readonly keeps: Keeps;
  /** It can be given an `IndexedSlices` as it is, which would otherwise be made dense first. */
  readonly acceptsSparse?: boolean;
  /** One gradient for each input. Absent if the op is not differentiable, and so is never recorded. */
  readonly backward: ((call: BackwardCall) => readonly Gradient[]) | undefined;
}

export const NOT_DIFFERENTIABLE: GradientRule = { keeps: 'nothing', backward: undefined };

const rules = new Map<Op, GradientRule>();

export function setRule(op: Op, rule: GradientRule): void {
  if (rules.has(op)) {
    const reason = `an op may have one gradient, got a second for '${op.name}'. Use customGradient to override it.`;
    throw new TensorloomError('AlreadyExists', reason, { op: 'registerGradient' });
  }
  rules.set(op, rule);
}

export function registeredRule(op: Op): GradientRule | undefined {
  return rules.get(op);
}

/** The zero gradient of a tensor, whose values may have been freed, or of the variable behind a handle. */
export function zerosFor(tensor: Tensor): Tensor {
  if (tensor.dtype === 'variant') return zerosLike(tensor);
  const { dtype, shape } = tensor.type.content ?? tensor.type;
  if (isFullyKnown(shape)) return zeros(shape as Shape, { dtype });
  return zerosLike(tensor.dtype === 'resource' ? rawOps.ReadVariableOp({ resource: tensor, dtype }) : tensor);
}

/** The sum is sparse if both are. If one is, only its rows of the other are touched. */
export function addGradients(a: Tensor, b: Tensor): Tensor {
  if (a instanceof IndexedSlices && b instanceof IndexedSlices) {
    const indices = [a, b].map((each) => each.indices.cast('int64'));
    return new IndexedSlices(concat([a.values, b.values], 0), concat(indices, 0), a.denseShape);
  }
  if (b instanceof IndexedSlices) return tensorScatterNdAdd(a, b.indices.cast('int64').expandDims(-1), b.values);
  if (a instanceof IndexedSlices) return addGradients(b, a);
  return a.dtype === 'variant' ? addN([a, b]) : add(a, b);
}

/** What a rule knows beyond the op's arguments. */
export interface Upstream {
  /** The first output, and its gradient, which is zeros if only other outputs have one. */
  readonly output: Tensor;
  readonly gradient: Tensor;
  readonly outputs: readonly Tensor[];
  /** Null for an output that the target does not depend on. */
  readonly gradients: readonly Gradient[];
  /** The gradients that the op's expansion gives, for a rule that improves on only some cases. It needs the inputs kept. */
  derived(): readonly Gradient[];
}

/** For each differentiable input, a function that is called only if its gradient is wanted. */
export type InputGradients<Inputs extends InputDefs> = {
  readonly [Name in keyof Inputs]?: () => Inputs[Name] extends InputDef<true> ? readonly Gradient[] : Gradient;
};

/**
 * Gives an op a gradient, in place of the one that would be derived from its expansion. The rule must itself be made of
 * differentiable ops, and while tracing it may meet unknown dimensions.
 */
export function registerGradient<Inputs extends InputDefs, Declared extends AttrDefs, Outputs extends OutputNames>(
  { op }: OpFunction<Inputs, Declared, Outputs>,
  rule: (args: OpArguments<Inputs, Declared>, upstream: Upstream) => InputGradients<Inputs>,
  { keeps = 'both', acceptsSparse = false }: Partial<Pick<GradientRule, 'keeps' | 'acceptsSparse'>> = {},
): void {
  const backward = ({ inputs, attrs, outputs, gradients, wanted, derived }: BackwardCall): Gradient[] => {
    const upstream: Upstream = {
      outputs,
      gradients,
      derived,
      output: outputs[0],
      get gradient() {
        return gradients[0] ?? zerosFor(outputs[0]);
      },
    };
    const byName = rule(op.signature.name(inputs, attrs) as OpArguments<Inputs, Declared>, upstream);
    const wantedByName = op.signature.name(wanted, attrs);
    return op.signature.inputs.flatMap(([name]) => {
      const flags = [wantedByName[name]].flat();
      return (flags.includes(true) ? byName[name]?.() : undefined) ?? flags.map(() => null);
    });
  };
  setRule(op, { keeps, acceptsSparse, backward });
}

/** Declares that no gradient flows through these ops. A source behind one is unconnected. */
export function notDifferentiable(...ops: { readonly op: Op }[]): void {
  for (const { op } of ops) setRule(op, NOT_DIFFERENTIABLE);
}

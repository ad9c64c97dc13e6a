import { attributeTo } from '../errors.ts';
import { PRIMITIVES, type PrimitiveAttrs, type PrimitiveName } from '../primitives/primitives.ts';
import { NO_ATTRS, type Attrs } from '../registry/attrs.ts';
import {
  declareOp,
  type AttrDefs,
  type CallArguments,
  type DeclaredOp,
  type InputDefs,
  type OpDeclaration,
  type OutputNames,
  type PerOutput,
} from '../registry/declaration.ts';
import type { Op } from '../registry/op.ts';
import type { NamedArguments } from '../registry/signature.ts';
import type { Tensor } from '../tensor/tensor.ts';
import { activeContext, recordOperation, type Context } from './context.ts';
import { eagerContext } from './eager.ts';
import { isSupervised, observeOp, supervise } from './supervision.ts';

/** Gives `body` operands for `inputs`, such as a read of each variable. Releasing the reads keeps updates in place. */
export function withOperands<Result>(inputs: readonly Tensor[], body: (inputs: Tensor[]) => Result): Result {
  const values = inputs.map((input) => input.operand());
  try {
    return body(values);
  } finally {
    values.forEach((value, index) => value !== inputs[index] && value.dispose());
  }
}

/** Calls an op in the active context, and tells the recorders. */
export function execute(op: Op, inputs: readonly Tensor[], attrs: Attrs = NO_ATTRS): Tensor[] {
  for (const { kind } of inputs) {
    if (kind !== 'eager') return withOperands(inputs, (operands) => dispatch(op, operands, attrs));
  }
  return dispatch(op, inputs, attrs);
}

const supervisedContext: Context = {
  execute: (op, inputs, attrs) =>
    supervise({ name: op.name, inputs, attrs, stateful: op.stateful }, (placed) =>
      observeOp(op, () => eagerContext.execute(op, placed, attrs)),
    ),
};

function dispatch(op: Op, inputs: readonly Tensor[], attrs: Attrs): Tensor[] {
  const context = activeContext() ?? (isSupervised() ? supervisedContext : eagerContext);
  const outputs = context.execute(op, inputs, attrs);
  recordOperation(op, inputs, attrs, outputs);
  return outputs;
}

/** Calls a primitive. Shapes must be concrete, as they are in an op's `expand`. */
export function primitive<Name extends PrimitiveName>(
  name: Name,
  inputs: readonly Tensor[],
  attrs: PrimitiveAttrs[Name],
): Tensor[] {
  return execute(PRIMITIVES[name], inputs, attrs as Attrs);
}

/** Calls an op by the names of its inputs and attrs. */
export interface OpFunction<
  Inputs extends InputDefs = InputDefs,
  Declared extends AttrDefs = AttrDefs,
  Outputs extends OutputNames = OutputNames,
> {
  (args: CallArguments<Inputs, Declared>): PerOutput<Outputs, Tensor>;
  readonly op: DeclaredOp<Inputs, Declared, Outputs>;
}

function groupOutputs(op: DeclaredOp, outputs: Tensor[], inputs: readonly Tensor[], attrs: Attrs): unknown {
  const names = op.signature.outputs;
  if (names.length === 1) return names[0].endsWith('[]') ? [outputs] : outputs[0];
  if (!names.some((name) => name.endsWith('[]'))) return outputs;
  let next = 0;
  return op
    .outputLengths(inputs, attrs)
    .map((length) => (length === undefined ? outputs[next++] : outputs.slice(next, (next += length))));
}

export function callableOf<Inputs extends InputDefs, Declared extends AttrDefs, Outputs extends OutputNames>(
  op: DeclaredOp<Inputs, Declared, Outputs>,
): OpFunction<Inputs, Declared, Outputs> {
  const call = (args: NamedArguments): unknown => {
    try {
      const { inputs, attrs } = op.signature.flatten(args);
      return groupOutputs(op, execute(op, inputs, attrs), inputs, attrs);
    } catch (error) {
      throw attributeTo(op.name, error);
    }
  };
  return Object.assign(call, { op }) as unknown as OpFunction<Inputs, Declared, Outputs>;
}

/** Registers an op, and gives the function that calls it. */
export function defineOp<
  Inputs extends InputDefs,
  Declared extends AttrDefs = Record<never, never>,
  const Outputs extends OutputNames = ['output'],
>(name: string, declaration: OpDeclaration<Inputs, Declared, Outputs>): OpFunction<Inputs, Declared, Outputs> {
  return callableOf(declareOp(name, declaration));
}

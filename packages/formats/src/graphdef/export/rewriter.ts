// Copies nodes into a graph that holds only TensorFlow's ops. Any other op is written by its rule, or else expanded.
import {
  EagerTensor,
  GraphTensor,
  TensorloomError,
  TracingContext,
  constant,
  eagerly,
  execute,
  formatType,
  isFullyKnown,
  isInexact,
  isPlain,
  keepingTemporaries,
  withContext,
  type Attrs,
  type Context,
  type GraphNode,
  type NodeOptions,
  type Op,
  type Shape,
  type Tensor,
  type TensorType,
} from '@tensorloom/core';
import { rawOps } from '@tensorloom/ops';
import { unimplemented } from '../failures.ts';
import { helperScope, namingOp } from '../helper-nodes.ts';
import { isTensorFlowOp } from './acceptance.ts';
import { adjointOf, forwardCall } from './adjoint.ts';
import './array-adjoints.ts';
import './math-adjoints.ts';
import './nn-adjoints.ts';
import { primitiveRule } from './primitive-rules.ts';
import { OP_RULES, SHAPE_BLIND_OPS } from './op-rules.ts';

/** Index arithmetic this small is done during an expansion, as the compiler would, since shapes may depend on it. */
const MAX_FOLDED_SIZE = 64;

const isOurs = ({ name }: Op): boolean => !isTensorFlowOp(name);

function constantOf(tensor: Tensor): Tensor | undefined {
  if (tensor instanceof EagerTensor) return tensor;
  const { dtype, staticShape, size } = tensor;
  if (!isPlain(dtype) || isInexact(dtype) || size < 0) return undefined;
  if (tensor instanceof GraphTensor && tensor.constant !== undefined) return tensor.constant;
  const values = tensor.knownValues();
  if (values?.length !== size || !values.every(Number.isSafeInteger)) return undefined;
  return constant(values as number[], { dtype, shape: staticShape as Shape });
}

function folded(op: Op, inputs: readonly Tensor[], attrs: Attrs): Tensor[] | undefined {
  const isSmall = ({ dtype, shape }: TensorType): boolean =>
    isPlain(dtype) &&
    !isInexact(dtype) &&
    (shape ?? []).reduce((size, dim) => size * Math.abs(dim), 1) <= MAX_FOLDED_SIZE;
  if (op.stateful || !op.infer(inputs, attrs).every(isSmall)) return undefined;
  const values = inputs.map(constantOf);
  return values.includes(undefined) ? undefined : eagerly(() => execute(op, values as Tensor[], attrs));
}

function requireKnownShapes(tensors: readonly Tensor[]): void {
  const open = tensors.find(({ staticShape }) => !isFullyKnown(staticShape));
  if (open !== undefined) throw unimplemented(`it needs static shapes, but meets ${formatType(open.type)}.`);
}

function requireKnownValues(op: Op, inputs: readonly Tensor[], attrs: Attrs): void {
  const forward = forwardCall(op, attrs);
  forward.op.signature?.declarations(forward.attrs).forEach(([name, { decidesShape }], index) => {
    if (decidesShape && inputs[index].kind !== 'eager') throw unimplemented(`it needs '${name}' to be a constant.`);
  });
}

export class Rewriter implements Context {
  readonly tracing = new TracingContext('graph');
  /** An expansion is running, which takes every shape to be concrete. */
  private exact = false;

  /** Adds a node that does what `op` does, under the name in `options`. */
  add(op: Op, inputs: readonly Tensor[], attrs: Attrs, options: NodeOptions & { name: string }): GraphNode {
    const { tracing } = this;
    if (!isOurs(op) && !OP_RULES.has(op.name)) return tracing.add(op, inputs, attrs, options);
    const first = tracing.graph.nodes.length;
    let outputs: readonly Tensor[] | undefined;
    try {
      outputs = keepingTemporaries(() =>
        helperScope(tracing, options.name, options.controlInputs ?? [], () => this.rewrite(op, inputs, attrs)),
      );
    } catch (cause) {
      const why = cause instanceof TensorloomError ? cause.reason : 'it needs values that only a run has.';
      throw unimplemented(`each op must have a form in TensorFlow, got '${op.name}': ${why}`, cause);
    }
    if (outputs === undefined) return tracing.add(op, inputs, attrs, options);
    const effects = tracing.graph.nodes.slice(first).filter((node) => node.op.stateful);
    const naming = namingOp(outputs);
    const controlInputs = [...(options.controlInputs ?? []), ...effects];
    return tracing.add(naming.op, outputs, naming.attrs, { ...options, controlInputs });
  }

  execute(op: Op, inputs: readonly Tensor[], attrs: Attrs): Tensor[] {
    const outputs =
      (this.exact ? folded(op, inputs, attrs) : undefined) ??
      this.rewrite(op, inputs, attrs) ??
      this.tracing.execute(op, inputs, attrs);
    if (this.exact) requireKnownShapes(outputs);
    // A tape tells tensors apart by identity, so each output must be a new one.
    return outputs.map((output, index) =>
      inputs.includes(output) || outputs.indexOf(output) < index
        ? this.tracing.execute(rawOps.Identity.op, [output], {})[0]
        : output,
    );
  }

  /** Undefined if TensorFlow takes the call as it is. */
  private rewrite(op: Op, inputs: readonly Tensor[], attrs: Attrs): readonly Tensor[] | undefined {
    if (op.primitive !== undefined && !this.exact && !(op.primitive === 'apply' && inputs.length === 1)) {
      requireKnownShapes(inputs);
    }
    const rule = primitiveRule(op) ?? adjointOf(op) ?? OP_RULES.get(op.name);
    const outputs = rule && this.run(false, () => rule(inputs, attrs));
    if (outputs === undefined) return isOurs(op) ? this.expand(op, inputs, attrs) : undefined;
    if (this.exact) {
      op.infer(inputs, attrs).forEach(({ shape }, index) => {
        if (outputs[index] instanceof GraphTensor) outputs[index].setShape(shape);
      });
    }
    return outputs;
  }

  private expand(op: Op, inputs: readonly Tensor[], attrs: Attrs): readonly Tensor[] {
    const { expand } = op;
    if (expand === undefined) throw unimplemented(`TensorFlow has no op like '${op.name}'.`);
    if (SHAPE_BLIND_OPS.has(forwardCall(op, attrs).op.name)) return this.run(this.exact, () => expand(inputs, attrs));
    requireKnownShapes(inputs);
    const operands = inputs.map((input) => constantOf(input) ?? input);
    requireKnownValues(op, operands, attrs);
    return this.run(true, () => expand(operands, attrs));
  }

  private run<Result>(exact: boolean, body: () => Result): Result {
    const outer = this.exact;
    this.exact = exact;
    try {
      return withContext(this, body);
    } finally {
      this.exact = outer;
    }
  }
}

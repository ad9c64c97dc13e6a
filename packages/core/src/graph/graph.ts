import { TensorloomError, captureCallSite, type CallSite } from '../errors.ts';
import { attr, type Attrs } from '../registry/attrs.ts';
import { declareOp } from '../registry/declaration.ts';
import type { Op } from '../registry/op.ts';
import { isInteger } from '../tensor/dtype.ts';
import {
  SymbolicTensor,
  formatType,
  type EagerTensor,
  type KnownValues,
  type Tensor,
  type TensorType,
} from '../tensor/tensor.ts';

export const constOp = declareOp('Const', {
  inputs: {},
  attrs: { value: attr.tensor(), dtype: attr.type() },
  infer: ({ value }) => value.type,
  expand: ({ value }) => value,
  host: ({ value }) => value.share(),
});

export const placeholderOp = declareOp('Placeholder', {
  inputs: {},
  attrs: { dtype: attr.type(), shape: attr.shape().or(null) },
  infer: ({ dtype, shape }) => ({ dtype, shape }),
  host(args) {
    throw new TensorloomError('InvalidArgument', `a placeholder must be fed, got no value for ${formatType(args)}.`);
  },
});

/** Gives what a tensor of a finished trace is now, or undefined if it is of another graph. */
export type Substitution = (tensor: GraphTensor) => Tensor | undefined;

let substitutions: readonly Substitution[] = [];

/** Lets a closure that was made during a trace, such as a custom gradient, run while that trace is replayed. */
export function withSubstitution<Result>(substitution: Substitution, body: () => Result): Result {
  const outer = substitutions;
  substitutions = [substitution, ...outer];
  try {
    return body();
  } finally {
    substitutions = outer;
  }
}

/** One output of a node. */
export class GraphTensor extends SymbolicTensor {
  constructor(
    readonly node: GraphNode,
    readonly index: number,
    private readonly inferred: TensorType,
    private readonly values?: KnownValues,
  ) {
    super(inferred);
  }

  get name(): string {
    return `${this.node.name}:${this.index}`;
  }

  override get type(): TensorType {
    return this.inferred;
  }

  /** The eager tensor that a Const node stands for. */
  get constant(): EagerTensor | undefined {
    return this.node.op === constOp ? (this.node.attrs.value as EagerTensor) : undefined;
  }

  override operand(): Tensor {
    for (const substitution of substitutions) {
      const substitute = substitution(this);
      if (substitute !== undefined) return substitute.kind === 'eager' ? substitute.retain() : substitute.operand();
    }
    return this;
  }

  knownValues(): KnownValues | undefined {
    return this.constant?.knownValues() ?? this.values;
  }

  concrete(reader: string): EagerTensor {
    if (this.constant !== undefined) return this.constant;
    const reason =
      `the tensor must have values, got '${this.name}', which only stands for them while tf.function traces. ` +
      'Return it from the function and read the result.';
    throw new TensorloomError('FailedPrecondition', reason, { op: reader });
  }

  override toString(): string {
    return `${super.toString()} (traced: ${this.name})`;
  }
}

export interface GraphNode {
  readonly graph: Graph;
  /** Its position in the graph, which is after that of every input. */
  readonly index: number;
  readonly name: string;
  readonly op: Op;
  readonly inputs: readonly GraphTensor[];
  /** Nodes that must have run before it. A stateful node has the previous one here. */
  readonly controlInputs: readonly GraphNode[];
  readonly attrs: Attrs;
  readonly outputs: readonly GraphTensor[];
  readonly createdAt: CallSite;
}

/** Shape arithmetic is followed while tracing only for vectors as short as a shape. */
const MAX_FOLLOWED_VALUES = 64;

/** Ops in the order they were asked for. It only grows. */
export class Graph {
  private readonly added: GraphNode[] = [];
  private readonly nameCounts = new Map<string, number>();
  private lastStateful: GraphNode | undefined;

  get nodes(): readonly GraphNode[] {
    return this.added;
  }

  /** The last node of the chain that orders all side effects. */
  get effects(): readonly GraphNode[] {
    return this.lastStateful === undefined ? [] : [this.lastStateful];
  }

  /** Runs the op's shape function. If that throws, the graph is unchanged. */
  addNode(op: Op, inputs: readonly GraphTensor[], attrs: Attrs): GraphNode {
    const types = op.infer(inputs, attrs);
    const values = op.knownValues !== undefined && isShapeLike(types[0]) ? op.knownValues(inputs, attrs) : undefined;
    const outputs: GraphTensor[] = [];
    const node: GraphNode = {
      graph: this,
      index: this.added.length,
      name: this.uniqueName(op.name),
      op,
      inputs,
      controlInputs: op.stateful ? this.effects : [],
      attrs,
      outputs,
      createdAt: captureCallSite(),
    };
    types.forEach((type, index) => outputs.push(new GraphTensor(node, index, type, index === 0 ? values : undefined)));
    if (op.stateful) this.lastStateful = node;
    this.added.push(node);
    return node;
  }

  addPlaceholder({ dtype, shape }: TensorType): GraphTensor {
    return this.addNode(placeholderOp, [], { dtype, shape }).outputs[0];
  }

  addConstant(value: EagerTensor): GraphTensor {
    return this.addNode(constOp, [], { value: value.retain(), dtype: value.dtype }).outputs[0];
  }

  owns(tensor: Tensor): tensor is GraphTensor {
    return tensor instanceof GraphTensor && tensor.node.graph === this;
  }

  /** The nodes that `roots` need, themselves included, in graph order. */
  ancestorsOf(roots: readonly GraphNode[], { followControl = true } = {}): GraphNode[] {
    const needed = new Uint8Array(this.added.length);
    for (const { index } of roots) needed[index] = 1;
    for (let index = this.added.length - 1; index >= 0; index--) {
      if (!needed[index]) continue;
      for (const { node } of this.added[index].inputs) needed[node.index] = 1;
      if (followControl) for (const node of this.added[index].controlInputs) needed[node.index] = 1;
    }
    return this.added.filter(({ index }) => needed[index]);
  }

  private uniqueName(base: string): string {
    const count = this.nameCounts.get(base) ?? 0;
    this.nameCounts.set(base, count + 1);
    return count === 0 ? base : `${base}_${count}`;
  }
}

function isShapeLike({ dtype, shape }: TensorType): boolean {
  return isInteger(dtype) && shape !== null && shape.length <= 1 && (shape[0] ?? 1) <= MAX_FOLLOWED_VALUES;
}

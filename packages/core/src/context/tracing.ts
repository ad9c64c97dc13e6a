import { attributeTo, invalidArgument } from '../errors.ts';
import { Graph, isShapeLike, nameStem, type NodeOptions } from '../graph/graph.ts';
import { GraphNode, GraphTensor } from '../graph/node.ts';
import type { Attrs } from '../registry/attrs.ts';
import type { Op } from '../registry/op.ts';
import { isInexact } from '../tensor/dtype.ts';
import { describeValue } from '../tensor/elements.ts';
import { EagerTensor, keepingTemporaries, newTensorId, type Tensor } from '../tensor/tensor.ts';
import { activeContext, withContext, type Context } from './context.ts';
import { escapedTensorError } from './eager.ts';
import { withOperands } from './execute.ts';

/**
 * - `graph`: built by hand. Only control inputs order its side effects.
 * - `function`: side effects keep the order they were asked for in.
 * - `closure`: as a function, but what it uses from outside becomes a parameter, as in a branch or a loop's body.
 */
export type TraceKind = 'graph' | 'function' | 'closure';

/** Adds each op to a graph. Eager tensors and variable handles that it meets are captured. */
export class TracingContext implements Context {
  /** For a closure: the tensors from outside, in the order of first use. */
  readonly externals: Tensor[] = [];
  /** What `nameScope` and `controlDependencies` add to each node. */
  scope: { readonly prefix: string; readonly controlInputs: readonly GraphNode[] } = { prefix: '', controlInputs: [] };
  private readonly captured = new Map<number, GraphTensor>();
  private readonly firstOwnId = newTensorId();
  private lastStateful: GraphNode | undefined;

  constructor(
    private readonly kind: TraceKind,
    readonly graph = new Graph(),
  ) {}

  /** The last node of the chain that orders all side effects. */
  get effects(): readonly GraphNode[] {
    return this.lastStateful === undefined ? [] : [this.lastStateful];
  }

  /** Runs `body` in this context, and gives its results as tensors of the graph. */
  trace(body: () => readonly Tensor[]): GraphTensor[] {
    const captureResults = (): GraphTensor[] =>
      withOperands(body(), (results) => results.map((result) => this.capture(result)));
    return keepingTemporaries(() => withContext(this, captureResults));
  }

  execute(op: Op, inputs: readonly Tensor[], attrs: Attrs): Tensor[] {
    return [...this.add(op, inputs, attrs).outputs];
  }

  add(op: Op, inputs: readonly Tensor[], attrs: Attrs, options: NodeOptions = {}): GraphNode {
    try {
      const operands = inputs.map((input) => this.capture(input));
      const ordered = op.stateful && this.kind !== 'graph';
      const node = this.graph.addNode(op, operands, attrs, {
        ...options,
        name: this.nameFor(nameStem(op), options.name),
        controlInputs: [
          ...this.scope.controlInputs,
          ...(options.controlInputs ?? []),
          ...(ordered ? this.effects : []),
        ],
      });
      if (ordered) this.lastStateful = node;
      return node;
    } catch (error) {
      throw attributeTo(op.name, error);
    }
  }

  capture(tensor: Tensor): GraphTensor {
    if (this.graph.owns(tensor)) return tensor;
    const inner = this.captured.get(tensor.id) ?? this.bringIn(tensor);
    this.captured.set(tensor.id, inner);
    return inner;
  }

  private nameFor(stem: string, given?: string): string {
    return given === undefined ? this.graph.uniqueName(this.scope.prefix + stem) : this.scope.prefix + given;
  }

  private bringIn(tensor: Tensor): GraphTensor {
    if (this.kind === 'closure' && this.mustBePassed(tensor)) {
      this.externals.push(tensor.retain());
      const values = tensor instanceof GraphTensor && isShapeLike(tensor.type) ? tensor.knownValues() : undefined;
      return this.graph.addPlaceholder(tensor.type, {}, values);
    }
    if (tensor instanceof EagerTensor) return this.graph.addConstant(tensor, { name: this.nameFor('Const') });
    throw escapedTensorError(tensor);
  }

  /** A gradient can reach only what is an input. The literals of the closure itself stay constants. */
  private mustBePassed({ kind, dtype, id }: Tensor): boolean {
    if (kind !== 'eager' || dtype === 'resource') return true;
    return id < this.firstOwnId && (isInexact(dtype) || dtype === 'variant');
  }
}

function scoped<Result>(
  change: (tracing: TracingContext) => Partial<TracingContext['scope']>,
  body: () => Result,
): Result {
  const tracing = activeContext();
  if (!(tracing instanceof TracingContext)) return body();
  const outer = tracing.scope;
  tracing.scope = { ...outer, ...change(tracing) };
  try {
    return body();
  } finally {
    tracing.scope = outer;
  }
}

/** Puts `name/` before the names of the nodes that `body` adds, with a number if it was used before. */
export function nameScope<Result>(name: string, body: () => Result): Result {
  return scoped(({ graph, scope }) => ({ prefix: `${graph.uniqueName(scope.prefix + name)}/` }), body);
}

/** Makes the nodes that `body` adds run after these nodes, or the nodes of these tensors. Eager ops do so anyway. */
export function controlDependencies<Result>(before: readonly (GraphNode | Tensor)[], body: () => Result): Result {
  const nodeOf = (item: GraphNode | Tensor): GraphNode[] => {
    if (item instanceof GraphNode || item instanceof GraphTensor) return [item instanceof GraphNode ? item : item.node];
    if (item instanceof EagerTensor) return [];
    throw invalidArgument(`each must be a node or a tensor, got ${describeValue(item)}.`, 'controlDependencies');
  };
  return scoped(({ scope }) => ({ controlInputs: [...scope.controlInputs, ...before.flatMap(nodeOf)] }), body);
}

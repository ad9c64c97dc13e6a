import { TensorloomError, captureCallSite, invalidArgument, type CallSite } from '../errors.ts';
import { NO_ATTRS, type Attrs } from '../registry/attrs.ts';
import type { Op } from '../registry/op.ts';
import { isInteger } from '../tensor/dtype.ts';
import type { EagerTensor, KnownValues, Tensor, TensorType } from '../tensor/tensor.ts';
import { constOp, placeholderOp } from './basic-ops.ts';
import { GraphNode, GraphTensor } from './node.ts';

export interface NodeOptions {
  /** It must be new to the graph. By default, the op's name made unique. */
  readonly name?: string;
  readonly controlInputs?: readonly GraphNode[];
  readonly device?: string;
  /** Attrs whose names start with `_`. */
  readonly annotations?: Attrs;
  /** @internal By default, the caller's stack, which says nothing of a node that was read from a file. */
  readonly createdAt?: CallSite;
}

/** Shape arithmetic is followed while tracing only for vectors as short as a shape. */
const MAX_FOLLOWED_VALUES = 64;
const NODE_NAME = /^[A-Za-z0-9.][\w.\-/>]*$/;

/** Ops in the order they were asked for. It only grows, and a node never changes, so it cannot have a cycle. */
export class Graph {
  private readonly added: GraphNode[] = [];
  private readonly byName = new Map<string, GraphNode>();
  private nameCounts = new Map<string, number>();

  get nodes(): readonly GraphNode[] {
    return this.added;
  }

  /** The node of this name, if there is one. */
  findNode(name: string): GraphNode | undefined {
    return this.byName.get(name);
  }

  node(name: string): GraphNode {
    const node = this.byName.get(name);
    if (node !== undefined) return node;
    throw new TensorloomError('NotFound', `the graph must have the node, got '${name}'.`);
  }

  /** A node's output, as `node:index`. With no index, its first. */
  tensor(name: string): GraphTensor {
    const [, nodeName, index = '0'] = /^(.*?)(?::(\d+))?$/s.exec(name) as RegExpExecArray;
    const { outputs } = this.node(nodeName);
    if (Number(index) < outputs.length) return outputs[Number(index)];
    throw invalidArgument(`the node must have the output, got '${name}' of a node with ${outputs.length}.`);
  }

  owns(tensor: Tensor): tensor is GraphTensor {
    return tensor instanceof GraphTensor && tensor.node.graph === this;
  }

  /** @internal Runs the op's shape function. If that throws, the graph is unchanged. */
  addNode(op: Op, inputs: readonly GraphTensor[], attrs: Attrs, options: NodeOptions = {}): GraphNode {
    const types = op.infer(inputs, attrs);
    const values = op.knownValues !== undefined && isShapeLike(types[0]) ? op.knownValues(inputs, attrs) : undefined;
    return this.append(op, inputs, attrs, options, types, values);
  }

  /** @internal `values` is what is known of whatever will be given for it. */
  addPlaceholder(type: TensorType, options: NodeOptions = {}, values?: KnownValues): GraphTensor {
    const attrs = { dtype: type.dtype, shape: type.shape };
    return this.append(placeholderOp, [], attrs, options, [type], values).outputs[0];
  }

  /** @internal */
  addConstant(value: EagerTensor, options?: NodeOptions): GraphTensor {
    return this.addNode(constOp, [], { value: value.retain(), dtype: value.dtype }, options).outputs[0];
  }

  /** @internal Runs `body`, and takes back the nodes that it added if it throws. */
  atomically<Result>(body: () => Result): Result {
    const [length, counts] = [this.added.length, this.nameCounts];
    this.nameCounts = new Map(counts);
    try {
      return body();
    } catch (error) {
      for (const { name } of this.added.splice(length)) this.byName.delete(name);
      this.nameCounts = counts;
      throw error;
    }
  }

  /** `base`, with a number after it if a node has that name or it was given out before. */
  uniqueName(base: string): string {
    for (let count = this.nameCounts.get(base) ?? 0; ; count++) {
      const name = count === 0 ? base : `${base}_${count}`;
      if (this.byName.has(name) || (count > 0 && this.nameCounts.has(name))) continue;
      this.nameCounts.set(base, count + 1);
      return name;
    }
  }

  private append(
    op: Op,
    inputs: readonly GraphTensor[],
    attrs: Attrs,
    options: NodeOptions,
    types: readonly TensorType[],
    values: KnownValues | undefined,
  ): GraphNode {
    const { name = this.uniqueName(nameStem(op)), controlInputs = [], device = '', annotations = NO_ATTRS } = options;
    if (!NODE_NAME.test(name)) throw invalidArgument(`a node's name must match ${NODE_NAME.source}, got '${name}'.`);
    if (this.byName.has(name)) throw invalidArgument(`a node's name must be new to the graph, got '${name}'.`);
    const foreign = controlInputs.find((node) => node?.graph !== this);
    if (foreign !== undefined)
      throw invalidArgument(`a control input must be a node of this graph, got '${foreign.name}'.`);
    const outputs: GraphTensor[] = [];
    const [index, createdAt] = [this.added.length, options.createdAt ?? captureCallSite()];
    const node = new GraphNode({
      graph: this,
      index,
      name,
      op,
      inputs,
      controlInputs,
      attrs,
      annotations,
      device,
      outputs,
      createdAt,
    });
    types.forEach((type, position) =>
      outputs.push(new GraphTensor(node, position, type, position === 0 ? values : undefined)),
    );
    this.added.push(node);
    this.byName.set(name, node);
    return node;
  }
}

/** An op's name as the start of a node's. */
export function nameStem({ name }: Op): string {
  return name.replace(/^_/, '').replaceAll(' ', '_');
}

export function isShapeLike({ dtype, shape }: TensorType): boolean {
  return isInteger(dtype) && shape !== null && shape.length <= 1 && (shape[0] ?? 1) <= MAX_FOLLOWED_VALUES;
}

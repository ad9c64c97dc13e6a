import { TensorloomError, attributeTo, invalidArgument, type CallSite } from '../errors.ts';
import type { AttrKind, Attrs } from '../registry/attrs.ts';
import type { Op } from '../registry/op.ts';
import { encodeString } from '../tensor/elements.ts';
import { UNKNOWN_DIM, checkShape, mergeShapes, type PartialShape } from '../tensor/shape.ts';
import { SymbolicTensor, type EagerTensor, type KnownValues, type Tensor, type TensorType } from '../tensor/tensor.ts';
import { constOp } from './basic-ops.ts';
import type { Graph } from './graph.ts';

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
  declare staticShape: PartialShape;
  /** What a resource or variant holds, if that is known. */
  content: TensorType | undefined;

  constructor(
    readonly node: GraphNode,
    readonly index: number,
    type: TensorType,
    private readonly values?: KnownValues,
  ) {
    super(type);
    this.content = type.content;
  }

  get name(): string {
    return `${this.node.name}:${this.index}`;
  }

  override get type(): TensorType {
    return this.content === undefined ? super.type : { ...super.type, content: this.content };
  }

  /** The eager tensor that a Const node stands for. */
  get constant(): EagerTensor | undefined {
    return this.node.op === constOp ? (this.node.attrs.value as EagerTensor) : undefined;
  }

  /** Adds to what is known of the shape, for the nodes that come after. Unlike `ensureShape`, no run checks it. */
  setShape(shape: PartialShape): this {
    try {
      this.staticShape = mergeShapes(
        this.staticShape,
        shape && checkShape(shape, UNKNOWN_DIM),
        'the old and new shapes',
      );
    } catch (error) {
      throw attributeTo('setShape', error);
    }
    return this;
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
      `the tensor must have values, got '${this.name}', which only stands for them in a graph. ` +
      'Return it from the tf.function, or fetch it in a session, and read the result.';
    throw new TensorloomError('FailedPrecondition', reason, { op: reader });
  }

  override toString(): string {
    return `${super.toString()} (traced: ${this.name})`;
  }
}

export interface AttrMetadata {
  readonly kind: AttrKind;
  readonly list: boolean;
  /** -1 for a single value. */
  readonly length: number;
  /** The bytes of strings or the ranks of shapes, summed over a list. Otherwise, and for an unknown rank, -1. */
  readonly totalSize: number;
}

/** An op in a graph. */
export class GraphNode {
  declare readonly graph: Graph;
  /** Its position in the graph, which is after that of every input. */
  declare readonly index: number;
  declare readonly name: string;
  declare readonly op: Op;
  declare readonly inputs: readonly GraphTensor[];
  /** Nodes that must have run before it. */
  declare readonly controlInputs: readonly GraphNode[];
  /** What the op is called with. `allAttrs` has those that follow from the inputs too. */
  declare readonly attrs: Attrs;
  /** Attrs whose names start with `_`, which no op declares. */
  declare readonly annotations: Attrs;
  /** The device that it asks for, or ''. */
  declare readonly device: string;
  declare readonly outputs: readonly GraphTensor[];
  /** @internal */
  declare readonly createdAt: CallSite;

  /** @internal */
  constructor(fields: Omit<GraphNode, 'type' | 'allAttrs' | 'attr' | 'attrMetadata'>) {
    Object.assign(this, fields);
  }

  /** The name of its op. */
  get type(): string {
    return this.op.name;
  }

  /** Every attr, as a NodeDef has them. */
  get allAttrs(): Attrs {
    return { ...this.op.signature?.impliedTypes(this.inputs, this.attrs), ...this.attrs, ...this.annotations };
  }

  /** One attr's value. If a kind is given, the attr must be of it. */
  attr(name: string, kind?: AttrKind): unknown {
    const attrs = this.allAttrs;
    if (!Object.hasOwn(attrs, name)) {
      throw invalidArgument(`the attr must be one of [${Object.keys(attrs).join(', ')}], got '${name}'.`, this.name);
    }
    if (kind === undefined || this.attrMetadata(name).kind === kind) return attrs[name];
    throw invalidArgument(`attr '${name}' must be read as ${this.attrMetadata(name).kind}, got ${kind}.`, this.name);
  }

  attrMetadata(name: string): AttrMetadata {
    const value = this.attr(name);
    const { kind, list } = this.op.signature?.kindOf(name) ?? kindOfAnnotation(value);
    const items = (list ? value : [value]) as unknown[];
    const sizeOf = (item: unknown): number =>
      kind === 'string' ? encodeString(item).length : ((item as PartialShape)?.length ?? (list ? 0 : -1));
    const totalSize =
      kind === 'string' || kind === 'shape' ? items.reduce((sum: number, item) => sum + sizeOf(item), 0) : -1;
    return { kind, list, length: list ? items.length : -1, totalSize };
  }
}

/** An annotation has no declaration, so its kind is read off its value. */
export function kindOfAnnotation(value: unknown): { kind: AttrKind; list: boolean } {
  const list = Array.isArray(value);
  const item: unknown = list ? value[0] : value;
  if (typeof item === 'boolean') return { kind: 'bool', list };
  if (typeof item === 'bigint' || typeof item === 'number') {
    return {
      kind: [value].flat().every((each) => typeof each === 'bigint' || Number.isInteger(each)) ? 'int' : 'float',
      list,
    };
  }
  if (item === null || Array.isArray(item)) return { kind: 'shape', list };
  return { kind: (item as Tensor | undefined)?.kind === 'eager' ? 'tensor' : 'string', list };
}

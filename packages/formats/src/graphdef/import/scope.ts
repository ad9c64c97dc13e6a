import {
  activeContext,
  invalidArgument,
  type Attrs,
  type DeclaredOp,
  type GraphNode,
  type Op,
  type Tensor,
  type TracingContext,
} from '@tensorloom/core';
import { readAnnotations } from '../attr-values.ts';
import { helperScope, namingOp } from '../helper-nodes.ts';
import type { Functions } from './functions.ts';
import { keyOf, type Ref, type Step } from './steps.ts';

export interface ScopeSettings {
  readonly functions: Functions;
  /** Put before each name. */
  readonly prefix?: string;
  /** Tensors to use in place of the file's, by `keyOf`. */
  readonly substitutes?: ReadonlyMap<string, Tensor>;
}

const IN_A_FILE = { stack: '\n    in an imported graph' };

/** Converters leave names that no node may have, such as `conv;relu`. */
const validName = (name: string): string => name.replaceAll(/^[^A-Za-z0-9.]|[^\w.\-/>]/g, '.');

/** Where the output of some name starts among a node's outputs. */
function offsetOf({ op, inputs, attrs }: GraphNode, output: string): number {
  const { signature, outputLengths } = op as DeclaredOp;
  const position = signature.outputs.findIndex((name) => name === output || name === `${output}[]`);
  if (position < 0) throw invalidArgument(`${op.name} must have the output, got '${output}'.`);
  return outputLengths(inputs, attrs)
    .slice(0, position)
    .reduce((sum: number, length) => sum + (length ?? 1), 0);
}

/** What the steps of one graph, function, branch or loop body have become, in the trace that is active when it is made. */
export class Scope {
  private readonly tracing = activeContext() as TracingContext;
  private readonly bound = new Map<string, Tensor>();
  private readonly nodes = new Map<string, GraphNode>();
  /** For a step with no node of its own: the loop or cond that it is part of. */
  private readonly owners = new Map<string, GraphNode>();

  constructor(
    readonly settings: ScopeSettings,
    private readonly parent?: Scope,
  ) {}

  /** A scope for the body that is being traced, which sees this one's tensors. */
  nested(): Scope {
    return new Scope({ functions: this.settings.functions }, this);
  }

  bind(ref: Ref, tensor: Tensor): void {
    this.bound.set(keyOf(ref), tensor);
  }

  value(ref: Ref): Tensor {
    const node = this.nodes.get(ref.node);
    const index = ref.index + (node && ref.output !== undefined ? offsetOf(node, ref.output) : 0);
    const key = keyOf(ref);
    const tensor =
      this.settings.substitutes?.get(key) ?? node?.outputs[index] ?? this.bound.get(key) ?? this.parent?.value(ref);
    if (tensor !== undefined) return tensor;
    throw invalidArgument(`each input must be an output that its node has, got '${ref.node}:${ref.index}'.`);
  }

  /** The nodes that stand for some steps having run. */
  completions(names: readonly string[]): GraphNode[] {
    // A body runs its side effects in the order that they were added, and the op that holds it waits for the rest.
    if (this.parent !== undefined) return [];
    return [...new Set(names.flatMap((name) => this.nodes.get(name) ?? this.owners.get(name) ?? []))];
  }

  /** Adds the node that has the step's name. */
  add({ name, def, controls }: Step, op: Op, inputs: readonly Tensor[], attrs: Attrs): void {
    const { prefix = '' } = this.settings;
    const annotations = readAnnotations(
      Object.entries(def.attr).filter(([key]) => key.startsWith('_') && op.name === def.op),
      (value, key) =>
        key === '_class' ? [value].flat().map((each) => String(each).replace('@', `@${prefix}`)) : value,
    );
    const node = this.tracing.add(op, inputs, attrs, {
      name: this.parent === undefined ? prefix + name : this.tracing.graph.uniqueName(validName(name)),
      controlInputs: this.completions(controls),
      device: def.device,
      annotations,
      createdAt: IN_A_FILE,
    });
    this.nodes.set(name, node);
  }

  /** Gives the step's name to outputs that other nodes have computed. */
  finish(step: Step, outputs: readonly Tensor[]): void {
    const { op, attrs } = namingOp(outputs);
    this.add(step, op, outputs, attrs);
  }

  /** Runs `body`, whose nodes do the work of `steps` and so wait for their control inputs. */
  withHelpers<Result>(name: string, steps: readonly Step[], body: () => Result): Result {
    const { tracing } = this;
    const before = tracing.graph.nodes.length;
    const controlInputs = this.completions(steps.flatMap(({ controls }) => controls));
    const result = helperScope(tracing, validName((this.settings.prefix ?? '') + name), controlInputs, body);
    const { nodes } = tracing.graph;
    if (nodes.length > before) for (const step of steps) this.owners.set(step.name, nodes[nodes.length - 1]);
    return result;
  }
}

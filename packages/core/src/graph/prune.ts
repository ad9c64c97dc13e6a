import type { EagerTensor } from '../tensor/tensor.ts';
import { constOp } from './basic-ops.ts';
import { GraphNode, type GraphTensor } from './node.ts';

export interface Boundary {
  /** These are given, so the nodes that make them are not needed for them. */
  readonly parameters: readonly GraphTensor[];
  readonly results: readonly GraphTensor[];
  /** These run even if no result needs them. */
  readonly effects: readonly GraphNode[];
  /** These have run already, which satisfies the control edges that leave them. */
  readonly finished?: ReadonlySet<GraphNode>;
}

export interface PruneOptions {
  /** Follow only data, and not control inputs. */
  readonly dataOnly?: boolean;
  /** Let a loop or a branch drop the values that nothing uses, and with them the inputs that only those need. */
  readonly narrow?: boolean;
}

export interface Pruned {
  /** In graph order, without constants. */
  readonly nodes: readonly GraphNode[];
  readonly constants: readonly EagerTensor[];
  readonly used: ReadonlySet<GraphTensor>;
}

function narrowed(node: GraphNode, used: ReadonlySet<GraphTensor>): GraphNode {
  const kept = node.op.narrow?.(
    node.attrs,
    node.outputs.map((output) => used.has(output)),
  );
  if (kept === undefined) return node;
  const [inputs, outputs] = [
    kept.inputs.map((index) => node.inputs[index]),
    kept.outputs.map((index) => node.outputs[index]),
  ];
  return new GraphNode({ ...node, attrs: kept.attrs, inputs, outputs });
}

/** The part of a graph that a boundary needs. */
export function prune(
  { parameters, results, effects, finished }: Boundary,
  { dataOnly, narrow }: PruneOptions = {},
): Pruned {
  const given = new Set(parameters);
  const used = new Set<GraphTensor>();
  const needed = new Set<GraphNode>();
  const use = (tensor: GraphTensor): void => {
    used.add(tensor);
    if (!given.has(tensor)) needed.add(tensor.node);
  };
  // A node whose outputs are all given counts as having run.
  const follow = (node: GraphNode): void => {
    if (finished?.has(node)) return;
    if (node.outputs.length === 0 || !node.outputs.every((output) => given.has(output))) needed.add(node);
  };
  results.forEach(use);
  effects.forEach(follow);

  const nodes: GraphNode[] = [];
  const constants: EagerTensor[] = [];
  const [first] = needed;
  for (let index = [...needed].reduce((last, node) => Math.max(last, node.index), -1); index >= 0; index--) {
    const whole = first.graph.nodes[index];
    if (!needed.has(whole)) continue;
    const node = narrow ? narrowed(whole, used) : whole;
    node.inputs.forEach(use);
    if (!dataOnly) node.controlInputs.forEach(follow);
    if (node.op === constOp) constants.push(node.attrs.value as EagerTensor);
    else nodes.push(node);
  }
  return { nodes: nodes.reverse(), constants: constants.reverse(), used };
}

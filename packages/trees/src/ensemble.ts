import { TREE_NODE_WORDS, constant, type Tensor } from '@tensorloom/core';
import { WalkTrees } from './tree-ops.ts';

/** As `GrowTree` gives one, with its root first. */
export interface Tree {
  readonly nodes: Int32Array;
  readonly values: Float64Array;
  readonly gains: Float64Array;
}

/** All the trees of a model, with their nodes in one list. */
export interface Ensemble {
  readonly nodes: Tensor;
  readonly values: Tensor;
  readonly gains: Tensor;
  /** `[rounds, outputs]` */
  readonly roots: Tensor;
  readonly bias: Tensor;
}

/** Calls `visit` for each node that is no leaf, parents first. */
function forEachSplit(nodes: Int32Array, visit: (node: number, feature: number, left: number) => void): void {
  for (let node = 0; node * TREE_NODE_WORDS < nodes.length; node++) {
    const left = nodes[node * TREE_NODE_WORDS + 1];
    if (left !== node) visit(node, nodes[node * TREE_NODE_WORDS], left);
  }
}

/** Without the nodes that it had room for and did not use. */
export function trimmed({ nodes, values, gains }: Tree): Tree {
  let count = 1;
  forEachSplit(nodes, () => (count += 2));
  return {
    nodes: nodes.slice(0, count * TREE_NODE_WORDS),
    values: values.slice(0, count),
    gains: gains.slice(0, count),
  };
}

export function assemble(trees: readonly Tree[], bias: readonly number[]): Ensemble {
  const count = trees.reduce((sum, { values }) => sum + values.length, 0);
  const [nodes, values, gains] = [
    new Int32Array(count * TREE_NODE_WORDS),
    new Float64Array(count),
    new Float64Array(count),
  ];
  let next = 0;
  const roots = Int32Array.from(trees, (tree) => {
    const root = next;
    const moved = tree.nodes.map((word, at) => (at % TREE_NODE_WORDS === 1 ? word + root : word));
    nodes.set(moved, root * TREE_NODE_WORDS);
    values.set(tree.values, root);
    gains.set(tree.gains, root);
    next += tree.values.length;
    return root;
  });
  return {
    nodes: constant(nodes, { shape: [count, TREE_NODE_WORDS] }),
    values: constant(values),
    gains: constant(gains),
    roots: constant(roots, { shape: [trees.length / bias.length, bias.length] }),
    bias: constant(Float64Array.from(bias)),
  };
}

function greatestDepth({ nodes }: Ensemble): number {
  const depths = new Int32Array(nodes.shape[0]);
  forEachSplit(nodes.data('int32'), (node, _, left) => depths.fill(depths[node] + 1, left, left + 2));
  return depths.reduce((most, depth) => Math.max(most, depth), 0);
}

/** The function from bins to scores. */
export function scorer(ensemble: Ensemble): (bins: Tensor) => Tensor {
  const { nodes, values, roots, bias } = ensemble;
  const depth = greatestDepth(ensemble);
  if (roots.size === 0) return (bins) => bins.slice([0, 0], [-1, 1]).cast('float64').multiply(0).add(bias);
  return (bins) => WalkTrees({ bins, nodes, values, roots, depth }).add(bias);
}

/** Each feature's part of all that the splits gained. */
export function importances(ensemble: Ensemble, features: number): number[] {
  const [totals, gains] = [new Array<number>(features).fill(0), ensemble.gains.data('float64')];
  forEachSplit(ensemble.nodes.data('int32'), (node, feature) => (totals[feature] += gains[node]));
  const sum = totals.reduce((a, b) => a + b, 0);
  return totals.map((total) => (sum > 0 ? total / sum : 0));
}

import type { GraphNode } from '../graph/node.ts';

/**
 * Moves the start of each collective up to where its inputs are ready, so that it overlaps with the work that follows.
 * Collectives keep their order, on which the replicas must agree, and pass no other work that may wait for one.
 */
export function startCollectivesEarly(nodes: readonly GraphNode[]): readonly GraphNode[] {
  if (!nodes.some(({ op }) => op.collective === 'start')) return nodes;
  const ordered: GraphNode[] = [];
  nodes.forEach((node, index) => {
    // A lone collective gains nothing from it, since its finish comes next, and would cut a plan in two.
    const overlaps = node.op.collective === 'start' && nodes[index + 1]?.op.collective === 'start';
    const waitsFor = (earlier: GraphNode): boolean =>
      earlier.op.collective !== undefined ||
      (earlier.op.stateful && earlier.op.narrow !== undefined) ||
      node.inputs.some((input) => earlier.outputs.includes(input));
    ordered.splice(overlaps ? ordered.findLastIndex(waitsFor) + 1 : ordered.length, 0, node);
  });
  return ordered;
}

import { sameShape, type Shape } from '../tensor/shape.ts';
import type { KernelAttrs } from './kernel-attrs.ts';
import { requires, type TypeRule, type ValueType } from './type-rule.ts';

/** A feature, a left child, and a bit for each of 256 bins. */
export const TREE_NODE_WORDS = 10;

function requireType(operand: ValueType, dtype: ValueType['dtype'], shape: Shape): void {
  requires(operand.dtype === dtype && sameShape(operand.shape, shape));
}

export const TREE_RULES: { readonly [Name in 'growTree' | 'walkTrees']: TypeRule<KernelAttrs[Name]> } = {
  growTree([bins, derivatives, chosen, widths], { maxLeaves }) {
    const [rows, features] = bins.shape;
    requires(maxLeaves > 0 && rows < 2 ** 31);
    requireType(bins, 'uint8', [rows, features]);
    requireType(derivatives, 'float32', [rows, 2]);
    requireType(chosen, 'bool', [rows]);
    requireType(widths, 'int32', [features]);
    const perNode = { dtype: 'float64', shape: [2 * maxLeaves - 1] } as const;
    return [{ dtype: 'int32', shape: [...perNode.shape, TREE_NODE_WORDS] }, perNode, perNode];
  },
  walkTrees([bins, nodes, values, roots]) {
    requireType(bins, 'uint8', [bins.shape[0], bins.shape[1]]);
    requireType(nodes, 'int32', [nodes.shape[0], TREE_NODE_WORDS]);
    requireType(values, 'float64', [nodes.shape[0]]);
    requireType(roots, 'int32', [roots.shape[0], roots.shape[1]]);
    return [{ dtype: 'float64', shape: [bins.shape[0], roots.shape[1]] }];
  },
};

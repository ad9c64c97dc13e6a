import type { ScalarFunction } from '../../primitives/scalar-functions.ts';
import type { Value } from '../ir.ts';
import { collapse, denseLayout, isWhole, type Layout } from '../layout.ts';
import { cutsOf, mergeCuts, type Cuts } from './cuts.ts';

/** The value behind any reshapes. */
export function unwrap(value: Value): Value {
  while (value.source.op === 'view' && isWhole(value.source.attrs, value.source.inputs[0].size)) {
    [value] = value.source.inputs;
  }
  return value;
}

/** The value whose memory `value` shares. */
export function ownerOf(value: Value): Value {
  value = unwrap(value);
  return value.source.op === 'bitcast' ? ownerOf(value.source.inputs[0]) : value;
}

/** Whether a loop makes it up on the spot, with no memory to read. */
export function isImmediate({ source, size }: Value): boolean {
  return source.op === 'iota' || (source.op === 'constant' && size === 1);
}

/** An operand that an expression does not compute: `value` is `base` seen through the collapsed `layout`. */
export interface Leaf {
  readonly value: Value;
  readonly base: Value;
  readonly layout: Layout;
}

/** Elementwise work over `size` positions. */
export interface Expression {
  readonly size: number;
  readonly leaves: readonly Leaf[];
  /** The values to compute, each after its operands. */
  readonly nodes: readonly Value[];
  /** Undefined if its leaves cannot share a loop. */
  readonly cuts: Cuts | undefined;
}

/** Gathers the work behind `roots`, which have one size, down to the values that are better `loaded`. */
export function collectExpression(roots: readonly Value[], loaded: (value: Value) => boolean): Expression {
  const leaves: Leaf[] = [];
  const nodes: Value[] = [];
  const seen = new Set<Value>();
  const visit = (operand: Value): void => {
    const value = unwrap(operand);
    if (seen.has(value)) return;
    seen.add(value);
    const { op, attrs, inputs } = value.source;
    if ((op === 'apply' || op === 'copy') && !loaded(value)) {
      inputs.forEach(visit);
      nodes.push(value);
    } else if (op === 'view' && !loaded(value)) {
      leaves.push({ value, base: unwrap(inputs[0]), layout: collapse(attrs) });
    } else {
      leaves.push({ value, base: value, layout: collapse(denseLayout([value.size])) });
    }
  };
  roots.forEach(visit);
  const cuts = leaves.reduce<Cuts | undefined>((all, { layout }) => all && mergeCuts(all, cutsOf(layout)), []);
  return { size: roots[0].size, leaves, nodes, cuts };
}

const CHEAP_FUNCTIONS: ReadonlySet<ScalarFunction> = new Set([
  ...(['negative', 'abs', 'add', 'subtract', 'multiply', 'maximum', 'minimum', 'select', 'cast'] as const),
  ...(['equal', 'notEqual', 'less', 'lessEqual', 'not', 'and', 'or'] as const),
]);
const MAX_CHEAP_NODES = 4;

/** Whether computing it again in a second loop beats writing it out and reading it back. */
export function isCheap({ size, leaves, nodes }: Expression): boolean {
  const fullReads = leaves.filter(({ base }) => base.size >= size && !isImmediate(base));
  const quick = ({ source }: Value): boolean => source.op === 'apply' && CHEAP_FUNCTIONS.has(source.attrs.fn);
  return fullReads.length <= 1 && nodes.length <= MAX_CHEAP_NODES && nodes.every(quick);
}

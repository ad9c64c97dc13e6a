// NodeDefs with their inputs parsed, in an order that they can be added in.
import { invalidArgument } from '@tensorloom/core';
import type { AttrMap, NodeDef } from '../../proto/framework.ts';
import { located } from '../failures.ts';

/** An output of a step. With `output`, the index counts from the start of the output of that name. */
export interface Ref {
  readonly node: string;
  readonly index: number;
  readonly output?: string;
}

/** One side of the Switch nodes on one selector. A Merge that joins the sides has no `branch`. */
export interface Condition {
  readonly key: string;
  readonly selector: Ref;
  /** The number of sides, or undefined if a predicate picks between false and true. */
  readonly count: number | undefined;
  readonly branch: number | undefined;
}

/** A TensorFlow 1 loop. Its step has an input for each Enter, and gives the last values and then those inputs. */
export interface Loop {
  readonly enters: readonly string[];
  readonly variables: readonly { readonly merge: string; readonly enter: number; readonly next: Ref }[];
  readonly condition: Ref;
  readonly steps: readonly Step[];
}

export interface Step {
  readonly name: string;
  readonly op: string;
  readonly def: NodeDef;
  readonly inputs: readonly Ref[];
  readonly controls: readonly string[];
  /** What must hold for it to run, outermost first. */
  readonly guard: readonly Condition[];
  readonly loop?: Loop;
  /** For a Merge: the input that each branch gives. */
  readonly choices?: readonly number[];
}

/** The op of a step that only stands for a value from outside: an argument, or what enters a loop. */
export const GIVEN = '_Arg';

export const UNGUARDED: readonly Condition[] = [];

export const keyOf = ({ node, output, index }: Ref): string => `${node}:${output ?? ''}:${index}`;

/** Parses `node` or `node:index`. */
export function parseRef(text: string): Ref {
  if (!text.includes(':')) return { node: text, index: 0 };
  const [, node, index = '0'] = /^(.*?)(?::(\d+))?$/s.exec(text) as RegExpExecArray;
  return { node, index: Number(index) };
}

export function stepOf(def: NodeDef, parse: (text: string) => Ref = parseRef): Step {
  const isControl = (text: string): boolean => text.startsWith('^');
  return {
    name: def.name,
    op: def.op,
    def,
    inputs: located('node', def.name, () => def.input.filter((text) => !isControl(text)).map(parse)),
    controls: def.input.filter(isControl).map((text) => text.slice(1)),
    guard: UNGUARDED,
  };
}

/** A step that no file holds. */
export function newStep(
  name: string,
  op: string,
  inputs: readonly Ref[] = [],
  { attr = {}, controls = [] }: { readonly attr?: AttrMap; readonly controls?: readonly string[] } = {},
): Step {
  return { name, op, def: { name, op, input: [], device: '', attr }, inputs, controls, guard: UNGUARDED };
}

/** The names of the steps that must come before one. */
export function dependenciesOf({ inputs, controls, guard }: Step): string[] {
  const names = inputs.map(({ node }) => node);
  for (const name of controls) names.push(name);
  for (const { selector } of guard) names.push(selector.node);
  return names;
}

export function byName(steps: readonly Step[]): Map<string, Step> {
  const named = new Map<string, Step>();
  for (const step of steps) {
    if (named.has(step.name)) throw invalidArgument(`each node must have its own name, got '${step.name}' twice.`);
    named.set(step.name, step);
  }
  return named;
}

const MAX_NAMES_SHOWN = 8;

function cycleError(path: readonly Step[], repeated: Step): Error {
  const names = path.slice(path.indexOf(repeated)).map(({ name }) => `'${name}'`);
  const shown = names.length > MAX_NAMES_SHOWN ? [...names.slice(0, MAX_NAMES_SHOWN), '...'] : names;
  return invalidArgument(`the nodes must not form a cycle, got ${[...shown, names[0]].join(' <- ')}.`);
}

/** Puts each step after those it needs, and otherwise keeps their order. The edge that closes a loop does not count. */
export function sortSteps(steps: readonly Step[]): Step[] {
  const named = byName(steps);
  const neededBy = (step: Step): Step[] =>
    dependenciesOf(step).flatMap((name) => {
      const needed = named.get(name);
      if (needed !== undefined) return step.op === 'Merge' && needed.op === 'NextIteration' ? [] : [needed];
      throw invalidArgument(`each input of '${step.name}' must name a node, got '${name}', which is missing.`);
    });
  const sorted = new Set<Step>();
  // A graph may be deeper than the call stack, so the walk keeps a stack of its own.
  const path: Step[] = [];
  const waiting = new Map<Step, Step[]>();
  const visit = (step: Step): void => {
    if (waiting.has(step)) throw cycleError(path, step);
    if (sorted.has(step)) return;
    path.push(step);
    waiting.set(step, neededBy(step).reverse());
  };
  for (const root of steps) {
    for (visit(root); path.length > 0;) {
      const last = path[path.length - 1];
      const next = waiting.get(last)?.pop();
      if (next !== undefined) visit(next);
      else {
        waiting.delete(last);
        sorted.add(path.pop() as Step);
      }
    }
  }
  return [...sorted];
}

/** Those of some sorted steps that the named ones need, with themselves. */
export function ancestorsOf(steps: readonly Step[], names: readonly string[]): Step[] {
  const needed = new Set(names);
  for (const step of steps.toReversed()) {
    if (needed.has(step.name)) for (const name of dependenciesOf(step)) needed.add(name);
  }
  return steps.filter(({ name }) => needed.has(name));
}

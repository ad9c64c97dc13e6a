// Cuts out of a model's graph the steps that one run needs, and makes a function of them.
import { GraphFunction, TensorloomError, type Tensor, type TensorType } from '@tensorloom/core';
import { emitAll } from '../graphdef/import/emit.ts';
import { structure } from '../graphdef/import/frames.ts';
import type { Functions } from '../graphdef/import/functions.ts';
import { Scope } from '../graphdef/import/scope.ts';
import { GIVEN, dependenciesOf, keyOf, newStep, parseRef, type Ref, type Step } from '../graphdef/import/steps.ts';
import { inlineCalls } from './inlining.ts';

/** No node's name has a space in it, so these are new. */
export const feedName = (index: number): string => `feed ${index}`;
const fetchName = (index: number): string => `fetch ${index}`;

export const outputOf = (node: string): Ref => ({ node, index: 0 });

/** Those of some steps that the named ones need, with themselves, in the order that they had. */
export function neededBy(
  steps: readonly Step[],
  names: readonly string[],
  before: (step: Step) => readonly string[] = dependenciesOf,
): Step[] {
  const named = new Map(steps.map((step) => [step.name, step]));
  const needed = new Set(names);
  for (const name of needed) {
    const step = named.get(name);
    if (step === undefined) throw new TensorloomError('NotFound', `the graph must have the node '${name}', got none.`);
    for (const other of before(step)) needed.add(other);
  }
  return steps.filter(({ name }) => needed.has(name));
}

/** Finds the step whose output a tensor is, past those of these ops, which only pass it on. */
export function sourceFinder(
  steps: readonly Step[],
  passing = ['Identity'],
): (ref: Ref | undefined) => Step | undefined {
  const named = new Map<string | undefined, Step>(steps.map((step) => [step.name, step]));
  return (ref) => {
    let step = named.get(ref?.node);
    // A damaged file may have a cycle.
    for (let hops = 0; step && passing.includes(step.op) && hops < steps.length; hops++) {
      step = named.get(step.inputs[0]?.node);
    }
    return step;
  };
}

export interface Cut {
  /** Tensors that are given. Each becomes the step of its `feedName`. */
  readonly feeds: readonly string[];
  readonly fetches?: readonly string[];
  /** Nodes to run for their effects. */
  readonly targets?: readonly string[];
}

export function cutPart(
  graph: readonly Step[],
  functions: Functions,
  { feeds, fetches = [], targets = [] }: Cut,
): Step[] {
  const fed = new Map(feeds.map((name, index) => [keyOf(parseRef(name)), outputOf(feedName(index))]));
  const fedNodes = new Set(feeds.map((name) => parseRef(name).node));
  const results = fetches.map((name, index) => newStep(fetchName(index), 'Identity', [parseRef(name)]));
  const withFeeds = (step: Step): Step => {
    if (!dependenciesOf(step).some((name) => fedNodes.has(name))) return step;
    const inputs = step.inputs.map((ref) => fed.get(keyOf(ref)) ?? ref);
    return { ...step, inputs, controls: step.controls.filter((name) => !fedNodes.has(name)) };
  };
  const steps = [...feeds.map((_, index) => newStep(feedName(index), GIVEN)), ...[...graph, ...results].map(withFeeds)];
  const roots = [...results.map(({ name }) => name), ...targets];
  return neededBy(inlineCalls(neededBy(steps, roots), functions), roots);
}

export interface Binding {
  /** The types of the first feeds, which become parameters. */
  readonly parameters?: readonly TensorType[];
  /** What other steps give, by name, in place of running. */
  readonly values: ReadonlyMap<string, Tensor>;
  readonly fetches?: number;
  /** Stands between a parameter and its feed, and between a fetch and its result. */
  enter?(parameter: Tensor, index: number): Tensor;
  leave?(result: Tensor): Tensor;
}

export function tracePart(part: readonly Step[], functions: Functions, binding: Binding, name?: string): GraphFunction {
  const { parameters = [], values, fetches = 0, enter = (x) => x, leave = (x) => x } = binding;
  const steps = structure(part.map((step) => (values.has(step.name) ? newStep(step.name, GIVEN) : step)));
  const wanted = Array.from({ length: fetches }, (_, index) => outputOf(fetchName(index)));
  const body = (args: readonly Tensor[]): Tensor[] => {
    // As in a loop's body, effects then keep the order of the steps, and names need not be new.
    const scope = new Scope({ functions }).nested();
    for (const [node, value] of values) scope.bind(outputOf(node), value);
    args.forEach((arg, index) => scope.bind(outputOf(feedName(index)), enter(arg, index)));
    emitAll(steps, scope, wanted);
    return wanted.map((ref) => leave(scope.value(ref)));
  };
  return GraphFunction.trace(parameters, body, { name });
}

import {
  Tensor,
  VariableCell,
  activeRecorders,
  attr,
  defineOp,
  describeValue,
  input,
  invalidArgument,
  keepingTemporaries,
  leavesOf,
  replaceTensors,
  tensorsIn,
  withOperands,
  withRecorders,
  withSubstitution,
  type Attrs,
  type GraphNode,
  type Recorder,
  type Substitution,
} from '@tensorloom/core';
import { registerGradient, zerosFor, type Gradient } from './registry.ts';
import type { Structure } from './sources.ts';

/** From the gradient of each result, gives that of each source. */
export type Backward = (upstream: readonly Tensor[], sources: readonly Tensor[]) => readonly Gradient[];

/** Passes `results` through, and sends their gradients to `sources` by way of `backward`. */
const AttachGradient = defineOp('_AttachGradient', {
  inputs: { results: input.mixedList('Tresults'), sources: input.mixedList('Tsources') },
  attrs: { backward: attr.func<Backward>() },
  outputs: ['outputs[]'],
  infer: ({ results }) => [results.map(({ type }) => type)],
  expand: ({ results }) => [[...results]],
  host: ({ results }) => [[...results]],
});

registerGradient(
  AttachGradient,
  ({ results, sources, backward }, { gradients }) => ({
    sources: () =>
      backward(
        gradients.map((gradient, index) => gradient ?? zerosFor(results[index])),
        sources,
      ),
  }),
  { keeps: 'inputs' },
);

/** `result` with each tensor replaced by one whose gradient goes through `backward`. */
export function attachGradient<Result>(result: Result, sources: readonly Tensor[], backward: Backward): Result {
  const [outputs] = AttachGradient({ results: tensorsIn(result), sources, backward });
  return replaceTensors(result, outputs);
}

/** The attrs with which to replay a node. A custom gradient has closed over tensors of the trace that made it. */
export function rebindCustomGradient({ op, attrs }: GraphNode, substitution: Substitution): Attrs {
  if (op !== AttachGradient.op) return attrs;
  const backward: Backward = (...args) =>
    withSubstitution(substitution, () =>
      (attrs.backward as Backward)(...args).map((gradient) => gradient?.operand() ?? null),
    );
  return { ...attrs, backward };
}

/** Notes the handle of each trainable variable that is used. */
class VariableWatcher implements Recorder {
  readonly handles = new Map<number, Tensor>();

  follows(tensor: Tensor): boolean {
    return tensor.dtype === 'resource' && VariableCell.behind(tensor)?.trainable === true;
  }

  record(_: unknown, inputs: readonly Tensor[], __: unknown, outputs: readonly Tensor[]): void {
    if (outputs.length === 0) return;
    for (const handle of inputs) if (this.follows(handle)) this.handles.set(handle.id, handle);
  }
}

export interface CustomGradient<Result> {
  readonly value: Result;
  /**
   * Takes the gradient of `value`, nested as that is. Gives one gradient, or null, for each tensor among the arguments,
   * and then one for each trainable variable that the function read and was not given, in the order of first use.
   */
  gradient(upstream: Result): Structure<Gradient>;
}

/** Makes a function whose gradient is the one that it returns, in place of that of the ops it ran. */
export function customGradient<Args extends unknown[], Result extends Structure<Tensor>>(
  fn: (...args: Args) => CustomGradient<Result>,
): (...args: Args) => Result {
  return (...args) => {
    const watcher = new VariableWatcher();
    const outcome = withRecorders([...activeRecorders(), watcher], () => fn(...args));
    if (typeof outcome?.gradient !== 'function' || tensorsIn(outcome.value).length === 0) {
      throw invalidArgument(
        `the function must return { value, gradient }, got ${describeValue(outcome)}.`,
        'customGradient',
      );
    }
    const given = tensorsIn(args);
    const variables = [...watcher.handles.values()].filter(({ id }) => !given.some((arg) => arg.id === id));

    const backward: Backward = (upstream, sources) => {
      const returned = keepingTemporaries(() => outcome.gradient(replaceTensors(outcome.value, upstream)));
      const gradients = returned instanceof Tensor ? [returned] : leavesOf(returned);
      if (gradients.length === sources.length && gradients.every((each) => each === null || each instanceof Tensor)) {
        return gradients as Gradient[];
      }
      const expected = `${given.length} arguments and ${variables.length} variables`;
      throw invalidArgument(
        `a custom gradient must give a tensor or null for each of ${expected}, got ${describeValue(gradients)}.`,
      );
    };
    return withOperands(given, (operands) => attachGradient(outcome.value, [...operands, ...variables], backward));
  };
}

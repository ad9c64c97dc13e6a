import {
  activeRecorders,
  execute,
  recordOperation,
  withRecorders,
  withoutRecording,
  type GraphFunction,
  type GraphNode,
  type GraphTensor,
  type Tensor,
} from '@tensorloom/core';
import { identity } from '@tensorloom/ops';
import { rebindCustomGradient } from './custom-gradient.ts';
import type { Gradient } from './registry.ts';
import { rules } from './rule-lookup.ts';
import { Tape } from './tape.ts';

export interface Replay {
  readonly args: readonly Tensor[];
  /** What some of the function's tensors were when it ran. */
  readonly saved: Iterable<readonly [GraphTensor, Tensor]>;
  /** The gradients of some of its tensors. */
  readonly seeds: readonly (readonly [GraphTensor, Tensor])[];
  /** For each argument, and then each capture. */
  readonly wanted: readonly boolean[];
}

/**
 * Replays `fn` on a tape, in the active context, and walks back. A node whose outputs are all saved is recorded but not
 * run again, so nothing stateful is repeated. The compiler drops whatever else is replayed and then not read.
 */
export function pullBack(fn: GraphFunction, { args: given, saved, seeds, wanted }: Replay): Gradient[] {
  // One tensor may be passed as two arguments, whose gradients must stay apart.
  const args = given.map((arg, index) =>
    wanted[index] && given.indexOf(arg) !== given.lastIndexOf(arg) ? identity(arg) : arg,
  );
  const values = new Map<GraphTensor, Tensor>([
    ...saved,
    ...fn.parameters.map((parameter, index) => [parameter, args[index]] as const),
  ]);
  const sources = [...args, ...fn.captures];
  const tape = new Tape(rules);
  sources.forEach((source, index) => wanted[index] && tape.watch(source));

  const valueOf = (tensor: GraphTensor): Tensor => {
    // What only a custom gradient reads is no part of the forward function, and is computed when it is asked for.
    if (tensor.constant === undefined && !values.has(tensor)) replay(tensor.node, tensor.node.inputs.map(valueOf));
    return values.get(tensor) ?? (tensor.constant as Tensor);
  };
  const replay = (node: GraphNode, inputs: Tensor[]): Tensor[] => {
    const { op, outputs, graph } = node;
    const attrs = rebindCustomGradient(node, (tensor) => (graph.owns(tensor) ? valueOf(tensor) : undefined));
    // A loop passes each handle through, so those need no saving.
    const isPassed = ({ dtype, index }: GraphTensor): boolean =>
      op.stateful && dtype === 'resource' && inputs[index]?.dtype === dtype;
    const isSaved = outputs.every((output) => values.has(output) || isPassed(output));
    const recall = (output: GraphTensor): Tensor =>
      values.get(output) ?? withoutRecording(() => identity(inputs[output.index]));
    const results = isSaved ? outputs.map(recall) : execute(op, inputs, attrs);
    if (isSaved) recordOperation(op, inputs, attrs, results);
    outputs.forEach((output, index) => values.set(output, results[index]));
    return results;
  };
  withRecorders([...activeRecorders(), tape], () => fn.inline(args, replay));
  return tape.backward(
    seeds.map(([target, seed]) => [valueOf(target), seed]),
    sources,
    false,
  );
}

export function zip<A, B>(firsts: readonly A[], seconds: readonly B[]): [A, B][] {
  return firsts.map((first, index) => [first, seconds[index]]);
}

// A traced function under a tape runs as two compiled functions: a forward one that also returns what the backward one
// reads, and that backward one.
import {
  GraphFunction,
  activeRecorders,
  execute,
  mapTensors,
  recordOperation,
  setRecordedCall,
  tensorsIn,
  withRecorders,
  type GraphNode,
  type GraphTensor,
  type Op,
  type Tensor,
} from '@tensorloom/core';
import { rebindCustomGradient } from './custom-gradient.ts';
import { setRule, type Gradient } from './registry.ts';
import { rules } from './rule-lookup.ts';
import { Tape, isTrainable } from './tape.ts';

interface Backward {
  /** Takes the arguments, the saved values, and the gradients that are given. */
  readonly fn: GraphFunction;
  /** One gradient for each input, with traced tensors where the results go. */
  readonly outline: readonly Gradient[];
}

/**
 * Replays `fn` on a tape and walks back. A node whose outputs are all saved is recorded but not run again, so nothing
 * stateful is repeated. The compiler drops whatever else is replayed and then not read.
 */
function traceBackward(
  fn: GraphFunction,
  saved: readonly GraphTensor[],
  targets: readonly GraphTensor[],
  wanted: readonly boolean[],
): Backward {
  let outline: Gradient[] = [];
  const types = [...fn.parameters, ...saved, ...targets].map(({ type }) => type);
  const backward = GraphFunction.trace(types, (parameters) => {
    const [args, placeholders] = [parameters.slice(0, fn.parameters.length), parameters.slice(fn.parameters.length)];
    const values = new Map<GraphTensor, Tensor>(saved.map((tensor, index) => [tensor, placeholders[index]]));
    fn.parameters.forEach((parameter, index) => values.set(parameter, args[index]));
    const sources = [...args, ...fn.captures];
    const tape = new Tape(rules);
    sources.forEach((source, index) => wanted[index] && tape.watch(source));

    const valueOf = (tensor: GraphTensor): Tensor => {
      // What only a custom gradient reads is no part of the forward function, and is computed when it is asked for.
      if (tensor.constant === undefined && !values.has(tensor)) replay(tensor.node, tensor.node.inputs.map(valueOf));
      return tensor.constant ?? (values.get(tensor) as Tensor);
    };
    const replay = (node: GraphNode, inputs: Tensor[]): Tensor[] => {
      const { op, outputs, graph } = node;
      const attrs = rebindCustomGradient(node, (tensor) => (graph.owns(tensor) ? valueOf(tensor) : undefined));
      const isSaved = outputs.every((output) => values.has(output));
      const results = isSaved ? outputs.map((output) => values.get(output) as Tensor) : execute(op, inputs, attrs);
      if (isSaved) recordOperation(op, inputs, attrs, results);
      outputs.forEach((output, index) => values.set(output, results[index]));
      return results;
    };
    withRecorders([...activeRecorders(), tape], () => fn.inline(args, replay));
    const seeds = targets.map((target, index): [Tensor, Tensor] => [
      valueOf(target),
      placeholders[saved.length + index],
    ]);
    outline = tape.backward(seeds, sources, false);
    return tensorsIn(outline);
  });
  return { fn: backward, outline };
}

class DifferentiableFunction {
  readonly forward: GraphFunction;
  private readonly saved: readonly GraphTensor[];
  private readonly backwards = new Map<string, Backward>();

  /** It saves what the gradient of the `followed` inputs reads. Any other gradient computes what is missing again. */
  constructor(
    private readonly fn: GraphFunction,
    followed: readonly boolean[],
  ) {
    const everything = fn.nodes.flatMap(({ outputs }) => outputs);
    const targets = fn.results.filter(({ dtype }) => isTrainable(dtype));
    const { fn: probe } = traceBackward(fn, everything, targets, followed);
    const read = new Set([...probe.nodes.flatMap(({ inputs }) => inputs), ...probe.results]);
    const isRead = (index: number): boolean => read.has(probe.parameters[fn.parameters.length + index]);
    const nodes = new Set(
      everything.filter(({ node }, index) => node.op.stateful || isRead(index)).map(({ node }) => node),
    );
    this.saved = [...nodes].flatMap(({ outputs }) => outputs);
    this.forward = new GraphFunction(fn.parameters, [...fn.results, ...this.saved], fn.effects);
  }

  backward(
    inputs: readonly Tensor[],
    outputs: readonly Tensor[],
    upstream: readonly Gradient[],
    wanted: readonly boolean[],
  ): Gradient[] {
    const key = [...upstream.map((gradient) => gradient !== null), ...wanted].map(Number).join('');
    let backward = this.backwards.get(key);
    if (backward === undefined) {
      const targets = this.forward.results.filter((_, index) => upstream[index] !== null);
      backward = traceBackward(this.fn, this.saved, targets, wanted);
      this.backwards.set(key, backward);
    }
    const results = backward.fn.call([
      ...inputs.slice(0, this.fn.parameters.length),
      ...outputs.slice(this.fn.results.length),
      ...upstream.filter((gradient) => gradient !== null),
    ]);
    let next = 0;
    return mapTensors([...backward.outline], () => results[next++]);
  }
}

/** Only ever recorded, never executed. Its inputs are a function's arguments and then its captures. */
const callOp: Op = { name: 'a traced function', stateful: true, infer: () => [] };

setRule(callOp, {
  keeps: 'both',
  backward: ({ inputs, attrs, outputs, gradients, wanted }) =>
    (attrs.callee as DifferentiableFunction).backward(inputs, outputs, gradients, wanted),
});

const variants = new WeakMap<GraphFunction, Map<string, DifferentiableFunction>>();

setRecordedCall((fn, args) => {
  const inputs = [...args, ...fn.captures];
  const followed = inputs.map((input) => activeRecorders().some((recorder) => recorder.follows(input)));
  const key = followed.map(Number).join('');
  const known = variants.get(fn) ?? new Map<string, DifferentiableFunction>();
  const callee = known.get(key) ?? new DifferentiableFunction(fn, followed);
  variants.set(fn, known.set(key, callee));

  const outputs = callee.forward.run(args);
  recordOperation(callOp, inputs, { callee }, outputs);
  for (const saved of outputs.splice(fn.results.length)) saved.dispose();
  return outputs;
});

// A traced function under a tape runs as two compiled functions: a forward one that also returns what the backward one
// reads, and that backward one.
import {
  GraphFunction,
  activeRecorders,
  replaceTensors,
  recordOperation,
  setRecordedCall,
  tensorsIn,
  type GraphNode,
  type GraphTensor,
  type Op,
  type Tensor,
} from '@tensorloom/core';
import { pullBack, zip } from './pull-back.ts';
import { setRule, type Gradient } from './registry.ts';
import { isTrainable } from './tape.ts';

interface Backward {
  /** Takes the arguments, the saved values, and the gradients that are given. */
  readonly fn: GraphFunction;
  /** One gradient for each input, with traced tensors where the results go. */
  readonly outline: readonly Gradient[];
}

function traceBackward(
  fn: GraphFunction,
  saved: readonly GraphTensor[],
  targets: readonly GraphTensor[],
  wanted: readonly boolean[],
): Backward {
  let outline: Gradient[] = [];
  const types = [...fn.parameters, ...saved, ...targets].map(({ type }) => type);
  const backward = GraphFunction.trace(types, (parameters) => {
    const [args, rest] = [parameters.slice(0, fn.parameters.length), parameters.slice(fn.parameters.length)];
    const seeds = zip(targets, rest.slice(saved.length));
    outline = pullBack(fn, { args, saved: zip(saved, rest), seeds, wanted });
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
    const everything = fn.allNodes.flatMap(({ outputs }) => outputs);
    const targets = fn.results.filter(({ dtype }) => isTrainable(dtype) && dtype !== 'resource');
    const { fn: probe } = traceBackward(fn, everything, targets, followed);
    const read = new Set([...probe.nodes.flatMap(({ inputs }) => inputs), ...probe.results]);
    const isRead = (index: number): boolean => read.has(probe.parameters[fn.parameters.length + index]);
    // A list cannot leave a plan, so saving one would have its loop driven from JavaScript.
    const makesList = ({ outputs }: GraphNode): boolean => outputs.some(({ dtype }) => dtype === 'variant');
    const isSaved = ({ node }: GraphTensor, index: number): boolean =>
      node.op.stateful || (isRead(index) && !makesList(node));
    const nodes = new Set(everything.filter(isSaved).map(({ node }) => node));
    this.saved = [...nodes].flatMap(({ outputs }) => outputs).filter(({ dtype }) => dtype !== 'resource');
    this.forward = new GraphFunction({
      parameters: fn.parameters,
      results: [...fn.results, ...this.saved],
      effects: fn.effects,
    });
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
    return replaceTensors([...backward.outline], results);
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

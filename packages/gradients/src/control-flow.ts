// The gradient of a branch is a branch, and that of a loop is a loop that runs backward. Both are built as users' are,
// so they have gradients in turn.
import { GraphFunction, TensorloomError, invariantsOf, type GraphTensor, type Tensor } from '@tensorloom/core';
import { ensureShape, rawOps } from '@tensorloom/ops';
import { closures } from '@tensorloom/ops/internal';
import { pullBack, zip } from './pull-back.ts';
import { addGradients, setRule, zerosFor, type BackwardCall, type Gradient } from './registry.ts';
import { isTrainable } from './tape.ts';

const { Closure, buildBranches, buildLoop, historyOf } = closures;

const READS = ['ReadVariableOp', 'ResourceGather', 'VariableShape', 'Assert', 'PrintV2'];

/** A function that saved nothing is run again for its gradient, which is right only if that changes and draws nothing. */
function checkRepeatable(fn: GraphFunction): GraphFunction {
  for (const { op, attrs } of fn.nodes) {
    const nested = Object.values(attrs)
      .flat()
      .filter((value) => value instanceof GraphFunction);
    nested.forEach(checkRepeatable);
    if (!op.stateful || nested.length > 0 || READS.includes(op.name)) continue;
    const reason = `a function with side effects must be called through cond, whileLoop or callFunction, got '${op.name}' in a raw call.`;
    throw new TensorloomError('Unimplemented', reason);
  }
  return fn;
}

const indicesWhere = <Item>(items: readonly Item[], test: (item: Item, index: number) => unknown): number[] =>
  [...items.keys()].filter((index) => test(items[index], index));

/** Which gradients `compute` gives, found by a trace that is thrown away. */
function connected(compute: () => readonly Gradient[]): boolean[] {
  let flags: boolean[] = [];
  void new Closure([], () => ((flags = compute().map((gradient) => gradient !== null)), []));
  return flags;
}

function branchGradient(
  call: BackwardCall,
  branches: readonly GraphFunction[],
  selector: closures.Selector,
): Gradient[] {
  const skipped = 'name' in selector ? 0 : 1;
  const [args, wanted] = [call.inputs.slice(skipped), call.wanted.slice(skipped)];
  const histories = branches.map((fn) => historyOf(fn) ?? { plain: checkRepeatable(fn), saved: [] });
  let next = histories[0].plain.results.length;
  const pullers = histories.map(({ plain, saved }) => {
    const tensors = [...plain.results, ...saved];
    const places = [...plain.results.keys(), ...saved.map(() => next++)];
    // The op's outputs have only the shapes that all branches agree on.
    const pairs = (values: readonly Gradient[], from: number): [GraphTensor, Tensor][] =>
      zip(tensors, places)
        .slice(from)
        .flatMap(([tensor, place]) => {
          const value = values[place];
          return value === null
            ? []
            : [[tensor, tensor.dtype === 'variant' ? value : ensureShape(value, tensor.staticShape)]];
        });
    return () =>
      pullBack(plain, {
        args,
        wanted,
        saved: pairs(call.outputs, plain.results.length),
        seeds: pairs(call.gradients, 0),
      });
  });
  const flags = pullers.map(connected);
  const reached = indicesWhere(args, (_, index) => flags.some((branch) => branch[index]));
  if (reached.length === 0) return call.inputs.map(() => null);
  const bodies = pullers.map((pull) => (): Tensor[] => {
    const gradients = pull();
    return reached.map((index) => gradients[index]?.operand() ?? zerosFor(args[index]));
  });
  const results = buildBranches(selector, bodies);
  return call.inputs.map((_, index) => results[reached.indexOf(index - skipped)] ?? null);
}

function callGradient(call: BackwardCall): Gradient[] {
  const fn = call.attrs.f as GraphFunction;
  const { gradient } = fn.details;
  if (gradient === undefined) return branchGradient(call, [fn], { name: `gradient_of_${fn.name}` });
  const upstream = call.outputs.map((output, index) => call.gradients[index] ?? zerosFor(output));
  return gradient.call([...call.inputs, ...upstream]).map((each, index) => (call.wanted[index] ? each : null));
}

function loopGradient(
  { history: { plain, saved }, inputs, outputs }: closures.Loop,
  upstream: readonly Gradient[],
  wanted: readonly boolean[],
): Gradient[] {
  const { parameters, results } = plain;
  const invariant = invariantsOf(plain);
  const watched = parameters.map(({ dtype }, index) => isTrainable(dtype) && (!invariant[index] || wanted[index]));
  const [count, ...lists] = outputs.slice(parameters.length);
  const listGradients = upstream.slice(parameters.length + 1);

  /** One step back. `carried` holds the gradient of each value after the step, and of each invariant so far. */
  const stepBack = (step: Tensor, carried: readonly Gradient[]): Gradient[] => {
    const read = (list: Tensor, { dtype, staticShape }: Tensor, like?: Tensor): Tensor =>
      rawOps.TensorListGetItem({
        input_handle: list,
        index: step,
        element_dtype: dtype,
        element_shape: like ? rawOps.Shape({ input: like }) : (staticShape ?? -1),
      });
    const values = new Map(saved.map((tensor, index) => [tensor, read(lists[index], tensor)]));
    const args = parameters.map((parameter, index) => values.get(parameter) ?? inputs[index]);
    const seeds = [
      ...results.map((result, index) => [result, invariant[index] ? null : carried[index]] as const),
      ...saved.map(
        (tensor, index) =>
          [tensor, listGradients[index] ? read(listGradients[index], tensor, values.get(tensor)) : null] as const,
      ),
    ].filter((seed): seed is [GraphTensor, Tensor] => seed[1] !== null);
    const gradients = pullBack(plain, { args, saved: values, seeds, wanted: watched });
    return carried.map((before, index) => {
      const gradient = gradients[index];
      if (invariant[index]) return before && gradient ? addGradients(before, gradient) : (before ?? gradient);
      return gradient ?? (before && zerosFor(args[index]));
    });
  };

  // A gradient spreads from value to value, step by step, until no more have one.
  let start = parameters.map((_, index) => upstream[index] ?? null);
  for (let grown = true; grown;) {
    const flags = connected(() => stepBack(count, start));
    grown = start.some((gradient, index) => gradient === null && flags[index]);
    start = start.map(
      (gradient, index) =>
        gradient ?? (flags[index] ? zerosFor(invariant[index] ? inputs[index] : outputs[index]) : null),
    );
  }
  const active = indicesWhere(start, (gradient) => gradient !== null);
  const spread = (state: readonly Tensor[]): Gradient[] =>
    parameters.map((_, index) => state[active.indexOf(index)] ?? null);
  const gathered = (gradients: readonly Gradient[]): Tensor[] =>
    active.map((index) => (gradients[index] as Tensor).operand());
  const {
    outputs: [, ...final],
  } = buildLoop(
    [count, ...gathered(start)],
    ([remaining]) => [remaining.greater(0)],
    ([remaining, ...state]) => [remaining.subtract(1), ...gathered(stepBack(remaining.subtract(1), spread(state)))],
  );
  return spread(final);
}

function whileGradient({ attrs, inputs, outputs, gradients, wanted }: BackwardCall): Gradient[] {
  const [cond, body] = [attrs.cond, attrs.body] as GraphFunction[];
  const history = historyOf(body);
  const again = (): closures.Loop => {
    [cond, body].forEach(checkRepeatable);
    return buildLoop(
      inputs,
      (state) => cond.inline(state),
      (state) => body.inline(state),
    );
  };
  const results = loopGradient(history === undefined ? again() : { history, inputs, outputs }, gradients, wanted);
  return inputs.map((_, index) => results[index] ?? null);
}

function register(
  ops: readonly { readonly op: BackwardCall['op'] }[],
  backward: (call: BackwardCall) => Gradient[],
): void {
  for (const { op } of ops) setRule(op, { keeps: 'both', backward });
}

register([rawOps.While, rawOps.StatelessWhile], whileGradient);
register([rawOps.PartitionedCall, rawOps.StatefulPartitionedCall], callGradient);
register([rawOps.If, rawOps.StatelessIf], (call) =>
  branchGradient(call, [call.attrs.then_branch, call.attrs.else_branch] as GraphFunction[], {
    predicate: call.inputs[0],
  }),
);
register([rawOps.Case, rawOps.StatelessCase], (call) =>
  branchGradient(call, call.attrs.branches as GraphFunction[], { index: call.inputs[0] }),
);

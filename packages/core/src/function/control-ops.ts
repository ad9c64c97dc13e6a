// The ops that run functions. Each becomes a step of a plan where it can, and is otherwise driven from JavaScript.
import { finish, type Paced } from '../compiler/paced.ts';
import { lowerBranches, lowerLoop, type Body } from '../context/body-lowering.ts';
import { defineOp, primitive, type OpFunction } from '../context/execute.ts';
import { invalidArgument } from '../errors.ts';
import type { GraphTensor } from '../graph/node.ts';
import { AttrBuilder, attr, type Attrs } from '../registry/attrs.ts';
import { input } from '../registry/inputs.ts';
import type { Narrowed } from '../registry/op.ts';
import { toTensor } from '../tensor/constant.ts';
import { describeValue } from '../tensor/elements.ts';
import { commonShape, compatibleShapes } from '../tensor/shape.ts';
import { formatType, keepingTemporaries, type EagerTensor, type Tensor, type TensorType } from '../tensor/tensor.ts';
import { GraphFunction } from './graph-function.ts';
import { servedBy, type SteppedMode } from './run-steps.ts';

const callee = new AttrBuilder('func', false, (value, name) => {
  if (!(value instanceof GraphFunction))
    throw invalidArgument(`attr '${name}' must be a GraphFunction, got ${describeValue(value)}.`);
  // No gradient could reach a variable that is not an input.
  if (!value.captures.some(({ dtype }) => dtype === 'resource')) return value;
  throw invalidArgument(
    `attr '${name}' must take its variables as arguments, got '${value.name}', which captures one. Use callFunction.`,
  );
});

const resultAttrs = { Tout: attr.list(attr.type()).or([]), output_shapes: attr.list(attr.shape()).or([]) };
const bodyOf =
  (fn: GraphFunction): Body =>
  (args) =>
    fn.inline(args);
const indicesWhere = (flags: readonly boolean[]): number[] => [...flags.keys()].filter((index) => flags[index]);
const pick = <Item>(items: unknown, indices: readonly number[]): Item[] =>
  indices.map((index) => (items as Item[])[index]);

/** As in TensorFlow: a scalar is true unless it is zero or empty, and any other tensor unless it has no elements. */
function isTrue(predicate: EagerTensor): boolean {
  return predicate.rank === 0 ? Boolean(predicate.item()) : predicate.size > 0;
}

function asBool(predicate: Tensor): Tensor {
  if (predicate.rank > 0) return toTensor(predicate.size > 0);
  return predicate.dtype === 'bool' ? predicate : primitive('apply', [predicate], { fn: 'cast', dtype: 'bool' })[0];
}

/** What holds of the results whichever branch runs. */
function branchTypes(branches: readonly GraphFunction[], args: readonly Tensor[]): TensorType[] {
  if (branches.length === 0) throw invalidArgument('there must be a branch, got none.');
  for (const branch of branches) branch.checkArguments(args);
  const dtypes = branches.map(({ results }) => results.map(({ dtype }) => dtype).join(', '));
  const other = dtypes.find((each) => each !== dtypes[0]);
  if (other !== undefined)
    throw invalidArgument(`every branch must give the same dtypes, got (${dtypes[0]}) and (${other}).`);
  return branches[0].results.map(({ type }, index) => {
    const shape = branches.map(({ results }) => results[index].staticShape).reduce(commonShape);
    const sameContent = branches.every(
      ({ results }) => JSON.stringify(results[index].content) === JSON.stringify(type.content),
    );
    return { dtype: type.dtype, shape, content: sameContent ? type.content : undefined };
  });
}

/** Drops the unused results of branches that follow `selectors` inputs, and the arguments that only those need. */
function narrowBranches(
  branches: readonly GraphFunction[],
  used: readonly boolean[],
  selectors: number,
  attrs: Attrs,
  rename: (branches: GraphFunction[]) => Attrs,
): Narrowed | undefined {
  const [all, outputs] = [[...branches[0].parameters.keys()], indicesWhere(used)];
  const trimmed = branches.map((branch) => (outputs.length === used.length ? branch : branch.select(all, outputs)));
  const args = all.filter((index) => trimmed.some((branch) => branch.uses(branch.parameters[index])));
  if (args.length === all.length && outputs.length === used.length) return undefined;
  const kept = branches.map((branch) => branch.select(args, outputs));
  const types = { Tin: pick(attrs.Tin, args), Tout: kept[0].results.map(({ dtype }) => dtype) };
  return {
    attrs: { ...attrs, ...types, ...('output_shapes' in attrs && { output_shapes: [] }), ...rename(kept) },
    inputs: [...Array(selectors).keys(), ...args.map((index) => index + selectors)],
    outputs,
  };
}

const ifInputs = { cond: input.tensor('Tcond'), input: input.mixedList('Tin') };
const ifAttrs = { then_branch: callee, else_branch: callee, ...resultAttrs };

function defineIf(name: string, stateful: boolean): OpFunction<typeof ifInputs, typeof ifAttrs, ['output[]']> {
  return defineOp(name, {
    inputs: ifInputs,
    attrs: ifAttrs,
    outputs: ['output[]'],
    stateful,
    infer: ({ input: args, then_branch, else_branch }) => [branchTypes([then_branch, else_branch], args)],
    narrow: (attrs, used) =>
      narrowBranches(
        [attrs.then_branch, attrs.else_branch] as GraphFunction[],
        used,
        1,
        attrs,
        ([then_branch, else_branch]) => ({ then_branch, else_branch }),
      ),
    expand({ cond, input: args, then_branch, else_branch }) {
      const [index] = primitive('apply', [asBool(cond)], { fn: 'cast', dtype: 'int32' });
      return [[...lowerBranches(index, [else_branch, then_branch].map(bodyOf), args)]];
    },
    host: ({ cond, input: args, then_branch, else_branch }) => [(isTrue(cond) ? then_branch : else_branch).run(args)],
  });
}

export const If = defineIf('If', true);
export const StatelessIf = defineIf('StatelessIf', false);

const pickBranch = (branches: readonly GraphFunction[], index: EagerTensor): GraphFunction =>
  branches[index.item()] ?? branches[branches.length - 1];

const caseInputs = { branch_index: input.tensor('int32'), input: input.mixedList('Tin') };
const caseAttrs = { branches: attr.list(callee), ...resultAttrs };

function defineCase(name: string, stateful: boolean): OpFunction<typeof caseInputs, typeof caseAttrs, ['output[]']> {
  return defineOp(name, {
    inputs: caseInputs,
    attrs: caseAttrs,
    outputs: ['output[]'],
    stateful,
    infer({ branch_index, input: args, branches }) {
      if (compatibleShapes(branch_index.staticShape, [])) return [branchTypes(branches, args)];
      throw invalidArgument(`'branch_index' must be a scalar, got ${formatType(branch_index.type)}.`);
    },
    narrow: (attrs, used) =>
      narrowBranches(attrs.branches as GraphFunction[], used, 1, attrs, (branches) => ({ branches })),
    expand: ({ branch_index, input: args, branches }) => [[...lowerBranches(branch_index, branches.map(bodyOf), args)]],
    host: ({ branch_index, input: args, branches }) => [pickBranch(branches, branch_index).run(args)],
  });
}

export const Case = defineCase('Case', true);
export const StatelessCase = defineCase('StatelessCase', false);

const callInputs = { args: input.mixedList('Tin') };
const ignored = attr.string().or('');
const callAttrs = {
  f: callee,
  Tout: resultAttrs.Tout,
  config: ignored,
  config_proto: attr.bytes().or(new Uint8Array()),
  executor_type: ignored,
};

function defineCall(name: string, stateful: boolean): OpFunction<typeof callInputs, typeof callAttrs, ['output[]']> {
  return defineOp(name, {
    inputs: callInputs,
    attrs: callAttrs,
    outputs: ['output[]'],
    stateful,
    infer: ({ args, f }) => [branchTypes([f], args)],
    narrow: (attrs, used) => narrowBranches([attrs.f as GraphFunction], used, 0, attrs, ([f]) => ({ f })),
    expand: ({ args, f }) => [f.inline(args)],
    host: ({ args, f }) => [f.run(args)],
  });
}

export const StatefulPartitionedCall = defineCall('StatefulPartitionedCall', true);
export const PartitionedCall = defineCall('PartitionedCall', false);

/** For each of a loop's values, whether its body only passes it on. */
export function invariantsOf({ parameters, results }: GraphFunction): boolean[] {
  const origin = (tensor: GraphTensor): GraphTensor =>
    tensor.node.type === 'Identity' && !parameters.includes(tensor) ? origin(tensor.node.inputs[0]) : tensor;
  return results.map((result, index) => origin(result) === parameters[index]);
}

function loopTypes(cond: GraphFunction, body: GraphFunction, state: readonly Tensor[]): TensorType[] {
  cond.checkArguments(state);
  body.checkArguments(state);
  const describe = (tensors: readonly Tensor[]): string => tensors.map(({ dtype }) => dtype).join(', ');
  if (cond.results.length !== 1)
    throw invalidArgument(`the condition must give one value, got (${describe(cond.results)}).`);
  if (describe(body.results) !== describe(state)) {
    throw invalidArgument(
      `the body must give (${describe(state)}) like the loop's values, got (${describe(body.results)}).`,
    );
  }
  const invariant = invariantsOf(body);
  return state.map(({ type }, index) =>
    invariant[index] ? type : { ...type, shape: commonShape(type.shape, body.results[index].staticShape) },
  );
}

/** Keeps the values that are used afterwards, those that the condition reads, and all that go into them. */
function narrowLoop(attrs: Attrs, used: readonly boolean[]): Narrowed | undefined {
  const [cond, body] = [attrs.cond, attrs.body] as GraphFunction[];
  const all = [...used.keys()];
  let kept = all.filter((index) => used[index] || cond.uses(cond.parameters[index]));
  for (let before = -1; before < kept.length && kept.length < all.length;) {
    const trimmed = body.select(all, kept);
    const earlier = kept;
    [before, kept] = [
      kept.length,
      all.filter((index) => earlier.includes(index) || trimmed.uses(body.parameters[index])),
    ];
  }
  if (kept.length === all.length) return undefined;
  const functions = { cond: cond.select(kept, [0]), body: body.select(kept, kept) };
  return { attrs: { ...attrs, ...functions, T: pick(attrs.T, kept), output_shapes: [] }, inputs: kept, outputs: kept };
}

function* runLoop(
  { cond, body }: { readonly cond: GraphFunction; readonly body: GraphFunction },
  initial: readonly EagerTensor[],
  mode: 'blocking' | SteppedMode,
): Paced<EagerTensor[]> {
  let state = initial.map((value) => value.retain());
  try {
    for (;;) {
      using predicate = (yield* cond.advance(state, mode))[0];
      if (!isTrue(predicate)) return state.map((value) => value.share());
      const previous = state;
      state = yield* body.advance(previous, mode);
      for (const value of previous) value.dispose();
    }
  } finally {
    for (const value of state) value.dispose();
  }
}

const whileInputs = { input: input.mixedList('T') };
const whileAttrs = {
  cond: callee,
  body: callee,
  output_shapes: resultAttrs.output_shapes,
  parallel_iterations: attr.int().or(10),
};

function defineWhile(name: string, stateful: boolean): OpFunction<typeof whileInputs, typeof whileAttrs, ['output[]']> {
  return defineOp(name, {
    inputs: whileInputs,
    attrs: whileAttrs,
    outputs: ['output[]'],
    stateful,
    infer: ({ input: state, cond, body }) => [loopTypes(cond, body, state)],
    narrow: narrowLoop,
    expand: ({ input: state, cond, body }) => [
      lowerLoop((args) => cond.inline(args).map(asBool), bodyOf(body), state, invariantsOf(body)),
    ],
    host({ input: state, cond, body }) {
      // The loop frees its own temporaries, so that nothing keeps a list of them as long as it runs.
      const final = keepingTemporaries(() => finish(runLoop({ cond, body }, state, 'blocking')));
      const results = final.map((value) => value.share());
      for (const value of final) value.dispose();
      return [results];
    },
  });
}

export const While = defineWhile('While', true);
export const StatelessWhile = defineWhile('StatelessWhile', false);

servedBy([If.op, StatelessIf.op], ([cond, ...args], { then_branch, else_branch }, mode) =>
  ((isTrue(cond) ? then_branch : else_branch) as GraphFunction).advance(args, mode),
);
servedBy([Case.op, StatelessCase.op], ([index, ...args], { branches }, mode) =>
  pickBranch(branches as GraphFunction[], index).advance(args, mode),
);
servedBy([StatefulPartitionedCall.op, PartitionedCall.op], (args, { f }, mode) =>
  (f as GraphFunction).advance(args, mode),
);
servedBy([While.op, StatelessWhile.op], (state, attrs, mode) => runLoop(attrs as never, state, mode));

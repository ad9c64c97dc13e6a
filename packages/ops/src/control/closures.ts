// Builds the ops that run functions. Each is built with the extra outputs that its gradient would need; a compiled
// function drops those that nothing reads.
import {
  Case,
  GraphFunction,
  If,
  PartitionedCall,
  StatefulPartitionedCall,
  StatelessCase,
  StatelessIf,
  StatelessWhile,
  TracingContext,
  While,
  commonShape,
  constant,
  fingerprint,
  invalidArgument,
  invariantsOf,
  type DType,
  type GraphTensor,
  type Tensor,
  type TensorType,
} from '@tensorloom/core';
import { EmptyTensorList, TensorListPushBack } from './list-ops.ts';

export type Body = (args: readonly Tensor[]) => readonly Tensor[];

/** A traced body, which can still be given more parameters and results. */
export class Closure {
  readonly tracing = new TracingContext('closure');
  readonly parameters: readonly GraphTensor[];
  readonly results: readonly GraphTensor[];

  constructor(types: readonly TensorType[], body: Body) {
    this.parameters = this.addParameters(types);
    this.results = this.tracing.trace(() => body(this.parameters));
  }

  addParameters(types: readonly TensorType[]): GraphTensor[] {
    return types.map((type) => this.tracing.graph.addPlaceholder(type));
  }

  standIns(externals: readonly Tensor[]): GraphTensor[] {
    return externals.map((external) => this.tracing.capture(external));
  }

  toFunction(name: string, parameters: readonly GraphTensor[], results: readonly GraphTensor[]): GraphFunction {
    return new GraphFunction({ parameters, results, effects: this.tracing.effects }, { name });
  }
}

function externalsOf(closures: readonly Closure[]): Tensor[] {
  return [
    ...new Map(closures.flatMap(({ tracing }) => tracing.externals).map((tensor) => [tensor.id, tensor])).values(),
  ];
}

/** What a gradient cannot compute again: draws, reads of variables and the like. */
function irreproducible({ allNodes }: GraphFunction): GraphTensor[] {
  return allNodes
    .flatMap(({ op, outputs }) => (op.stateful ? outputs : []))
    .filter(({ dtype }) => dtype !== 'resource');
}

/** A body as it was written, and the tensors of it that its op also returns. */
export interface History {
  readonly plain: GraphFunction;
  readonly saved: readonly GraphTensor[];
}

const histories = new WeakMap<GraphFunction, History>();

/** Undefined for a function that was not built here, such as an imported one. */
export function historyOf(fn: GraphFunction): History | undefined {
  return histories.get(fn);
}

function emptyList({ dtype, shape }: TensorType): Tensor {
  return EmptyTensorList({ element_shape: shape ?? -1, max_num_elements: -1, element_dtype: dtype });
}

/** Traces a loop's body until its parameters' shapes hold for its results too. */
function traceSettled(types: readonly TensorType[], body: Body): Closure {
  const closure = new Closure(types, body);
  const [wanted, got] = [types, closure.results].map((each) => each.map(({ dtype }) => dtype).join(', '));
  if (got !== wanted)
    throw invalidArgument(`the body must give (${wanted}) like the loop's values, got (${got}).`, 'whileLoop');
  const relaxed = types.map((type, index) => ({
    ...type,
    shape: commonShape(type.shape, closure.results[index].staticShape),
  }));
  return fingerprint(relaxed) === fingerprint(types) ? closure : traceSettled(relaxed, body);
}

/** A While op that ran. Its values are the state, what it captured, a count of its steps, and a list for each saved tensor. */
export interface Loop {
  readonly history: History;
  readonly inputs: readonly Tensor[];
  readonly outputs: readonly Tensor[];
}

export function buildLoop(initial: readonly Tensor[], condition: Body, step: Body): Loop {
  const body = traceSettled(
    initial.map(({ type }) => type),
    step,
  );
  const cond = new Closure(
    body.parameters.map(({ type }) => type),
    condition,
  );
  const externals = externalsOf([body, cond]);
  const captured = body.standIns(externals);
  const plain = body.toFunction('while_body', [...body.parameters, ...captured], [...body.results, ...captured]);
  const invariant = invariantsOf(plain);
  const saved = [...plain.parameters.filter((_, index) => !invariant[index]), ...irreproducible(plain)];

  const extras = [constant(0, { dtype: 'int32' }), ...saved.map(({ type }) => emptyList(type))];
  const [count, ...lists] = body.addParameters(extras.map(({ type }) => type));
  const pushed = body.tracing.trace(() => [
    count.add(1),
    ...lists.map((list, index) => TensorListPushBack({ input_handle: list, tensor: saved[index] })),
  ]);
  const unread = cond.addParameters(extras.map(({ type }) => type));
  const functions = {
    cond: cond.toFunction('while_cond', [...cond.parameters, ...cond.standIns(externals), ...unread], cond.results),
    body: body.toFunction('while_body', [...plain.parameters, count, ...lists], [...plain.results, ...pushed]),
  };
  const history = { plain, saved };
  histories.set(functions.body, history);
  const inputs = [...initial, ...externals, ...extras];
  const op = functions.cond.stateful || functions.body.stateful ? While : StatelessWhile;
  return { history, inputs, outputs: op({ input: inputs, ...functions })[0] };
}

function blank(dtype: DType): Tensor {
  return dtype === 'variant' ? emptyList({ dtype: 'float32', shape: null }) : constant([], { dtype });
}

/** What picks a branch: a predicate between two, an index among several, or nothing for a plain call. */
export type Selector = { readonly predicate: Tensor } | { readonly index: Tensor } | { readonly name: string };

/** Runs one of `bodies`. The op's outputs are their results, and then what each saved, with blanks for those not taken. */
export function buildBranches(selector: Selector, bodies: readonly (() => readonly Tensor[])[]): Tensor[] {
  const name = 'name' in selector ? selector.name : 'branch';
  const closures = bodies.map((body) => new Closure([], body));
  const externals = externalsOf(closures);
  const plains = closures.map((closure) => closure.toFunction(name, closure.standIns(externals), closure.results));
  const saved = plains.map(irreproducible);
  const branches = closures.map((closure, taken) => {
    const extras = closure.tracing.trace(() =>
      saved.flatMap((own, branch) => (branch === taken ? own : own.map(({ dtype }) => blank(dtype)))),
    );
    const fn = closure.toFunction(name, plains[taken].parameters, [...closure.results, ...extras]);
    histories.set(fn, { plain: plains[taken], saved: saved[taken] });
    return fn;
  });

  const stateful = branches.some((branch) => branch.stateful);
  const Tout = branches[0].results.map(({ dtype }) => dtype);
  const call = (input: readonly Tensor[]): [Tensor[]] => {
    if ('name' in selector)
      return (stateful ? StatefulPartitionedCall : PartitionedCall)({ args: input, f: branches[0], Tout });
    if ('index' in selector)
      return (stateful ? Case : StatelessCase)({ branch_index: selector.index, input, branches, Tout });
    const [then_branch, else_branch] = branches;
    return (stateful ? If : StatelessIf)({ cond: selector.predicate, input, then_branch, else_branch, Tout });
  };
  return call(externals)[0].slice(0, closures[0].results.length);
}

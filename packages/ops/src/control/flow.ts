import {
  GraphFunction,
  PartitionedCall,
  StatefulPartitionedCall,
  Tensor,
  checkOptions,
  compatibleShapes,
  constant,
  describeValue,
  executingEagerly,
  fingerprint,
  formatType,
  invalidArgument,
  mapLeaves,
  replaceTensors,
  toTensor,
  type CompositeTensor,
  type DType,
  type TensorLike,
} from '@tensorloom/core';
import { where } from '../array/selection.ts';
import { assertLessEqual } from '../debugging/assertions.ts';
import { buildBranches, buildLoop, type Selector } from './closures.ts';

/** A structure as a loop or a branch gives it back: each plain value has become a tensor, and each variable its value. */
export type AsTensors<Given> = Given extends Tensor | number | bigint | boolean | string
  ? Tensor
  : [Given] extends [CompositeTensor | null | undefined]
    ? Given
    : { -readonly [Key in keyof Given]: AsTensors<Given[Key]> };

type LoopValues<Values extends readonly unknown[]> = { -readonly [Index in keyof Values]: AsTensors<Values[Index]> };

interface Flat {
  readonly structure: unknown;
  readonly tensors: readonly Tensor[];
  /** Equal for two structures with the same nesting. */
  readonly nesting: string;
}

/** A plain value takes the dtype of the tensor at its place in `like`. */
function flatten(given: unknown, like: readonly Tensor[] = []): Flat {
  const tensors: Tensor[] = [];
  let nesting = '';
  const convert = (leaf: unknown): unknown => {
    nesting += leaf === null || leaf === undefined ? '-' : '.';
    if (leaf === null || leaf === undefined) return leaf;
    tensors.push(toTensor(leaf as TensorLike, like[tensors.length]?.dtype).operand());
    return tensors[tensors.length - 1];
  };
  return { structure: mapLeaves(given, convert, (outline) => (nesting += fingerprint(outline))), tensors, nesting };
}

function requireAlike(caller: string, what: string, wanted: Flat, got: Flat): void {
  const dtypes = ({ tensors }: Flat): string => tensors.map(({ dtype }) => dtype).join(', ');
  if (wanted.nesting === got.nesting && dtypes(wanted) === dtypes(got)) return;
  const nested = dtypes(wanted) === dtypes(got) ? ', nested in another way' : '';
  throw invalidArgument(`${what} must be alike, got (${dtypes(wanted)}) and (${dtypes(got)})${nested}.`, caller);
}

function scalarOf(value: TensorLike, dtype: DType, caller: string, name: string): Tensor {
  const tensor =
    value === undefined
      ? undefined
      : toTensor(value, typeof value === 'number' && dtype === 'bool' ? undefined : dtype);
  if (tensor?.dtype === dtype && compatibleShapes(tensor.staticShape, [])) return tensor;
  throw invalidArgument(
    `${name} must be a ${dtype} scalar, got ${tensor ? formatType(tensor.type) : 'undefined'}.`,
    caller,
  );
}

function checkFunctions(caller: string, given: readonly unknown[]): void {
  const index = given.findIndex((each) => typeof each !== 'function');
  if (index >= 0)
    throw invalidArgument(
      `each body must be a function, got ${describeValue(given[index])}. Wrap it in () =>.`,
      caller,
    );
}

function branch(caller: string, selector: Selector, bodies: readonly (() => unknown)[]): unknown {
  let first: Flat | undefined;
  const flatBodies = bodies.map((body) => (): readonly Tensor[] => {
    const flat = flatten(body(), first?.tensors);
    requireAlike(caller, 'the results of the branches', (first ??= flat), flat);
    return flat.tensors;
  });
  const outputs = buildBranches(selector, flatBodies);
  return replaceTensors(first?.structure, outputs);
}

/** Runs one of two functions. While tracing, both are traced, and each run takes one. */
export function cond<Result>(
  predicate: TensorLike,
  ifTrue: () => Result,
  ifFalse: () => NoInfer<Result>,
): AsTensors<Result> {
  checkFunctions('cond', [ifTrue, ifFalse]);
  const test = scalarOf(predicate, 'bool', 'cond', 'the predicate');
  if (!executingEagerly()) return branch('cond', { predicate: test }, [ifTrue, ifFalse]) as never;
  return flatten((test.item<boolean>() ? ifTrue : ifFalse)()).structure as never;
}

/** Runs the function at an int32 index. For one out of range it runs `default`, or else the last. */
export function switchCase<Result>(
  index: TensorLike,
  branches: readonly (() => Result)[],
  options?: { readonly default?: () => NoInfer<Result> },
): AsTensors<Result> {
  const { default: otherwise } = checkOptions('switchCase', options, ['default']);
  const bodies = otherwise === undefined ? branches : [...branches, otherwise];
  checkFunctions('switchCase', bodies.length === 0 ? [undefined] : bodies);
  const chosen = scalarOf(index, 'int32', 'switchCase', 'the index');
  if (!executingEagerly()) return branch('switchCase', { index: chosen }, bodies) as never;
  return flatten((bodies[chosen.item()] ?? bodies[bodies.length - 1])()).structure as never;
}

export interface CaseOptions<Result> {
  /** What runs if no predicate holds. Without it, that is an error. */
  readonly default?: () => Result;
  /** Make it an error for more than one predicate to hold. */
  readonly exclusive?: boolean;
}

/** Runs the function of the first pair whose predicate holds. */
function firstCase<Result>(
  pairs: readonly (readonly [TensorLike, () => Result])[],
  options?: CaseOptions<NoInfer<Result>>,
): AsTensors<Result> {
  const { default: otherwise, exclusive } = checkOptions('case', options, ['default', 'exclusive']);
  const tests = pairs.map(([predicate]) => scalarOf(predicate, 'bool', 'case', 'each predicate'));
  const int = (value: number): Tensor => constant(value, { dtype: 'int32' });
  const index = tests.reduceRight((later, test, position) => where(test, int(position), later), int(pairs.length));
  if (otherwise === undefined)
    assertLessEqual(index, pairs.length - 1, { message: 'with no default, a predicate must hold' });
  if (exclusive) {
    const holding = tests.reduce((count, test) => count.add(test.cast('int32')), int(0));
    assertLessEqual(holding, 1, { message: 'at most one predicate may hold' });
  }
  return switchCase(
    index,
    pairs.map(([, body]) => body),
    { default: otherwise },
  ) as never;
}
export { firstCase as case };

/**
 * Replaces `values` by `body(...values)` for as long as `condition(...values)` holds, and gives the last of them. While
 * tracing, the loop becomes one op. Shapes may change from step to step, but dtypes and nesting may not.
 */
export function whileLoop<const Values extends readonly unknown[]>(
  condition: (...values: LoopValues<Values>) => TensorLike,
  body: (...values: LoopValues<Values>) => readonly unknown[],
  values: Values,
  options?: { readonly maximumIterations?: TensorLike },
): LoopValues<Values> {
  const { maximumIterations } = checkOptions('whileLoop', options, ['maximumIterations']);
  checkFunctions('whileLoop', [condition, body]);
  if (!Array.isArray(values) || values.length === 0) {
    throw invalidArgument(
      `the loop's values must be a list of at least one, got ${describeValue(values)}.`,
      'whileLoop',
    );
  }
  const test = (state: unknown): Tensor =>
    scalarOf(condition(...(state as never)), 'bool', 'whileLoop', 'the condition');
  if (maximumIterations !== undefined) {
    const limit = scalarOf(maximumIterations, 'int32', 'whileLoop', 'maximumIterations');
    const counted = whileLoop as (...args: unknown[]) => unknown[];
    const goOn = (count: Tensor, state: unknown): Tensor => count.less(limit).logicalAnd(test(state));
    return counted(goOn, (count: Tensor, state: never) => [count.add(1), body(...state)], [
      constant(0, { dtype: 'int32' }),
      values,
    ])[1] as never;
  }

  const initial = flatten(values);
  let latest = initial;
  const step = (state: unknown): readonly Tensor[] => {
    latest = flatten(body(...(state as never)), initial.tensors);
    requireAlike('whileLoop', "the loop's values and the body's results", initial, latest);
    return latest.tensors;
  };
  if (executingEagerly()) {
    while (test(latest.structure).item<boolean>()) step(latest.structure);
    return latest.structure as never;
  }
  const nested = (state: readonly Tensor[]): unknown => replaceTensors(initial.structure, state);
  const { outputs } = buildLoop(
    initial.tensors,
    (state) => [test(nested(state))],
    (state) => step(nested(state)),
  );
  // The body's own structure knows more, such as the shape of what it wrote to a TensorArray.
  return replaceTensors(latest.structure, outputs) as never;
}

/** Calls a function as one op. Calling it directly puts its nodes into the enclosing graph. */
export function callFunction(fn: GraphFunction, args: readonly TensorLike[]): Tensor[] {
  if (!(fn instanceof GraphFunction)) {
    throw invalidArgument(`the function must be a GraphFunction, got ${describeValue(fn)}.`, 'callFunction');
  }
  const tensors = args.map((arg, index) => toTensor(arg, fn.parameters[index]?.dtype).operand());
  fn.checkArguments(tensors);
  if (fn.details.gradient === undefined) return buildBranches({ name: fn.name }, [() => fn.inline(tensors)]);
  return (fn.stateful ? StatefulPartitionedCall : PartitionedCall)({
    args: tensors,
    f: fn,
    Tout: fn.results.map(({ dtype }) => dtype),
  })[0];
}

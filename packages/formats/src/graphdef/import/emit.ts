// Adds steps to the graph that is being traced. TensorFlow 1's loops and conds are built as `whileLoop` and `cond` build
// theirs, so they compile and have gradients in the same way.
import { constant, formatType, isPlain, type Tensor, type TensorType } from '@tensorloom/core';
import { fill, rawOps } from '@tensorloom/ops';
import { closures } from '@tensorloom/ops/internal';
import { located, unimplemented } from '../failures.ts';
import { addNode } from './nodes.ts';
import { pendingCondition, schedule, type Region, type Taken } from './regions.ts';
import type { Scope } from './scope.ts';
import { GIVEN, ancestorsOf, keyOf, type Loop, type Ref, type Step } from './steps.ts';

/** Adds all the steps that run unconditionally, and those of conds that they need. `wanted` is what is read later. */
export function emitAll(steps: readonly Step[], scope: Scope, wanted: readonly Ref[] = []): void {
  const isOutermostMerge = ({ choices, guard }: Step): boolean => choices !== undefined && guard.length === 1;
  const roots = steps.filter((step) => step.guard.length === 0 || isOutermostMerge(step)).map(({ name }) => name);
  const merged = steps.filter(isOutermostMerge).map(({ name }) => ({ node: name, index: 0 }));
  emit(ancestorsOf(steps, roots), scope, [...wanted, ...merged], new Map());
}

function emit(steps: readonly Step[], scope: Scope, wanted: readonly Ref[], taken: Taken): void {
  if (steps.every((step) => pendingCondition(step, taken) === undefined)) {
    for (const step of steps) emitStep(step, scope, taken);
    return;
  }
  const items = schedule(steps, taken);
  const exported = exportsOf(items, wanted);
  for (const item of items) {
    if ('members' in item) emitRegion(item, scope, [...(exported.get(item)?.values() ?? [])], taken);
    else emitStep(item, scope, taken);
  }
}

/** For each region, the tensors of it that are read outside. */
function exportsOf(items: readonly (Step | Region)[], wanted: readonly Ref[]): Map<Region, Map<string, Ref>> {
  const regions = items.filter((item) => 'members' in item);
  const homes = new Map(regions.flatMap((region) => region.members.map(({ name }) => [name, region])));
  const exported = new Map(regions.map((region) => [region, new Map<string, Ref>()]));
  const read = (ref: Ref, reader?: Step | Region): void => {
    const home = homes.get(ref.node);
    if (home !== undefined && home !== reader) exported.get(home)?.set(keyOf(ref), ref);
  };
  for (const ref of wanted) read(ref);
  for (const item of items) {
    for (const { inputs, guard } of 'members' in item ? item.members : [item]) {
      for (const ref of [...inputs, ...guard.map(({ selector }) => selector)]) read(ref, item);
    }
  }
  return exported;
}

function emitStep(step: Step, scope: Scope, taken: Taken): void {
  if (step.op === GIVEN) return;
  located('node', step.def.name, () => {
    if (step.loop !== undefined) return emitLoop(step, step.loop, scope);
    if (step.op !== 'Merge') return addNode(step, scope);
    const choice = step.choices?.[taken.get(step.guard[step.guard.length - 1].key) as number] ?? 0;
    scope.finish(step, [scope.value(step.inputs[choice]), constant(choice, { dtype: 'int32' })]);
  });
}

function emitLoop(step: Step, { enters, variables, condition, steps }: Loop, scope: Scope): void {
  const inputs = step.inputs.map((ref) => scope.value(ref));
  const bodyFor = (results: readonly Ref[]): closures.Body => {
    const needed = ancestorsOf(
      steps,
      results.map(({ node }) => node),
    );
    return (state) => {
      const inner = scope.nested();
      enters.forEach((name, index) => inner.bind({ node: name, index: 0 }, inputs[index]));
      variables.forEach(({ merge }, index) => inner.bind({ node: merge, index: 0 }, state[index]));
      emit(needed, inner, results, new Map());
      return results.map((ref) => inner.value(ref));
    };
  };
  const initial = variables.map(({ enter }) => inputs[enter]);
  const { outputs } = scope.withHelpers(step.def.name, [step], () =>
    closures.buildLoop(initial, bodyFor([condition]), bodyFor(variables.map(({ next }) => next))),
  );
  [...outputs.slice(0, variables.length), ...inputs].forEach((output, index) =>
    scope.bind({ node: step.name, index }, output),
  );
}

/** What a branch gives for a tensor of another branch. Nothing reads it. */
function blank(type: TensorType): Tensor {
  const { dtype, shape } = type;
  if (dtype === 'variant')
    return rawOps.EmptyTensorList({ element_shape: -1, max_num_elements: -1, element_dtype: 'bool' });
  if (dtype === 'resource') throw unimplemented(`a cond must not give a resource, got ${formatType(type)}.`);
  const dims = (shape ?? []).map((dim) => Math.max(dim, 0));
  return fill(dims, constant(isPlain(dtype) ? 0 : '', { dtype }));
}

function emitRegion({ condition, members }: Region, scope: Scope, results: readonly Ref[], taken: Taken): void {
  const { key, selector, count } = condition;
  const branches = Array.from({ length: count ?? 2 }, (_, branch) => {
    const steps = members.filter(({ name, guard }) => {
      const sides = guard.filter((each) => each.key === key);
      if (sides.length === 1) return (sides[0].branch ?? branch) === branch;
      throw unimplemented(`a node must depend on one side of a Switch, got '${name}', which can never run.`);
    });
    const names = new Set(steps.map(({ name }) => name));
    const own = results.filter(({ node }) => names.has(node));
    const trace = (): Map<Ref, Tensor> => {
      const inner = scope.nested();
      emit(steps, inner, own, new Map([...taken, [key, branch]]));
      return new Map(own.map((ref) => [ref, inner.value(ref)]));
    };
    return { own, trace };
  });

  const types = new Map<Ref, TensorType>();
  for (const { own, trace } of branches) {
    if (own.every((ref) => branches.every((other) => other.own.includes(ref)))) continue;
    // A trace that is thrown away tells what the other branches must stand in for.
    void new closures.Closure([], () => (trace().forEach((tensor, ref) => types.set(ref, tensor.type)), []));
  }
  const bodies = branches.map(({ trace }) => (): Tensor[] => {
    const values = trace();
    return results.map((ref) => values.get(ref) ?? blank(types.get(ref) as TensorType));
  });
  const outputs = scope.withHelpers(members[members.length - 1].def.name, members, () =>
    count === undefined
      ? closures.buildBranches({ predicate: scope.value(selector) }, bodies.toReversed())
      : closures.buildBranches({ index: scope.value(selector) }, bodies),
  );
  results.forEach((ref, index) => scope.bind(ref, outputs[index]));

  for (const step of members) {
    if (pendingCondition(step, taken)?.branch !== undefined) continue;
    const given = results.filter(({ node }) => node === step.name).sort((a, b) => a.index - b.index);
    if (given[0]?.index !== 0) continue;
    scope.finish(
      { ...step, controls: [] },
      given.map((ref) => scope.value(ref)),
    );
  }
}

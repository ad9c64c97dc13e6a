// Turns one NodeDef into a node, or into the nodes that replace it.
import {
  findOp,
  invalidArgument,
  isOpName,
  type GraphFunction,
  type NamedArguments,
  type Op,
  type Signature,
  type Tensor,
} from '@tensorloom/core';
import { rawOps } from '@tensorloom/ops';
import { readAttr } from '../attr-values.ts';
import { unimplemented } from '../failures.ts';
import { SCALAR_PLACEHOLDERS_SINCE } from '../versions.ts';
import { DATAFLOW_OPS } from './frames.ts';
import { REFERENCE_OPS } from './references.ts';
import { REPLACEMENTS } from './replacements.ts';
import type { Scope } from './scope.ts';
import './ops/crosses.ts';
import './ops/dense-table.ts';
import './ops/older-parsing.ts';
import './ops/stacks.ts';
import type { Step } from './steps.ts';

/** The op that a file may name. Ours that start with `_` are no part of the format. */
export function registeredOp(name: string): (Op & { readonly signature: Signature }) | undefined {
  return isOpName(name) && !name.startsWith('_') ? (findOp(name) as Op & { signature: Signature }) : undefined;
}

export function isKnownOp(name: string): boolean {
  const isRewritten = [DATAFLOW_OPS, REPLACEMENTS, REFERENCE_OPS].some((ops) => ops.has(name));
  return isRewritten || registeredOp(name) !== undefined || name === 'SymbolicGradient';
}

function attrsOf({ def }: Step, scope: Scope): NamedArguments {
  const { functions } = scope.settings;
  const attrs: NamedArguments = {};
  for (const [name, attr] of Object.entries(def.attr)) {
    if (name.startsWith('_')) continue;
    if (attr.value === 'func') attrs[name] = functions.get(readAttr(attr) as string);
    else if (attr.list?.func?.length) attrs[name] = attr.list.func.map((each) => functions.get(each.name));
    else attrs[name] = readAttr(attr);
  }
  const isLegacyPlaceholder = def.op === 'Placeholder' && functions.producer < SCALAR_PLACEHOLDERS_SINCE;
  return isLegacyPlaceholder && (attrs.shape as unknown[] | null)?.length === 0 ? { ...attrs, shape: null } : attrs;
}

/** Deals the inputs out to their names. */
function nameInputs(signature: Signature, inputs: readonly Tensor[], attrs: NamedArguments): NamedArguments {
  const lists = signature.inputs.filter(([, { list }]) => list).length;
  const lengths = signature.inputs.map(([, { list, lengthAttr, typeAttr }]) => {
    if (!list) return 1;
    if (lists === 1) return Math.max(inputs.length - signature.inputs.length + 1, 0);
    return Number(lengthAttr ? attrs[lengthAttr] : (attrs[typeAttr as string] as unknown[] | undefined)?.length) || 0;
  });
  const total = lengths.reduce((sum, length) => sum + length, 0);
  if (total !== inputs.length) throw invalidArgument(`there must be ${total} inputs, got ${inputs.length}.`);
  let next = 0;
  return Object.fromEntries(
    signature.inputs.map(([name, { list }], index) => [
      name,
      list ? inputs.slice(next, (next += lengths[index])) : inputs[next++],
    ]),
  );
}

function addCall(step: Step, scope: Scope, f: GraphFunction, args: readonly Tensor[]): void {
  const { op } = f.stateful ? rawOps.StatefulPartitionedCall : rawOps.PartitionedCall;
  const { attrs } = op.signature.flatten({ args, f, Tout: f.results.map(({ dtype }) => dtype) });
  scope.add(step, op, args, attrs);
}

function gradientFor({ def }: Step, scope: Scope): GraphFunction {
  const { functions } = scope.settings;
  const name = def.attr.f?.func?.name ?? '';
  const gradient = functions.has(name) ? functions.get(name).details.gradient : undefined;
  if (gradient !== undefined) return gradient;
  throw unimplemented(`SymbolicGradient must be of a function that has a gradient in the library, got '${name}'.`);
}

export function addNode(original: Step, scope: Scope): void {
  const { functions } = scope.settings;
  const { dialect } = functions;
  const step = dialect === undefined ? original : { ...original, def: dialect.adapt(original.def) };
  const inputs = step.inputs.map((ref) => scope.value(ref));
  if (DATAFLOW_OPS.has(step.op)) return scope.finish(step, inputs);
  if (functions.has(step.op)) return addCall(step, scope, functions.get(step.op), inputs);
  if (step.op === 'SymbolicGradient') return addCall(step, scope, gradientFor(step, scope), inputs);

  const given = attrsOf(step, scope);
  const op = dialect?.replacements.has(step.op) ? undefined : registeredOp(step.op);
  if (op === undefined) {
    const replacement = dialect?.replacements.get(step.op) ?? REPLACEMENTS.get(step.op);
    if (replacement === undefined) throw unimplemented(`${step.op} must be outside any function, got one inside.`);
    if (replacement.inputs !== undefined && replacement.inputs !== inputs.length) {
      throw invalidArgument(`there must be ${replacement.inputs} inputs, got ${inputs.length}.`);
    }
    const outputs = scope.withHelpers(step.name, [step], () => replacement.build(inputs, given));
    return scope.finish(step, outputs);
  }
  // A TensorArray is a list here, though the nodes that pass it on call it a float or a resource.
  const { T, ...untyped } = given;
  const declared = typeof T === 'string' && inputs[0]?.dtype === 'variant' ? untyped : given;
  const { attrs } = op.signature.flatten({ ...declared, ...nameInputs(op.signature, inputs, given) });
  scope.add(step, op, inputs, attrs);
}

import type { KernelAttrs, KernelName } from '../primitives/kernel-attrs.ts';
import { KERNEL_TRAITS } from '../primitives/kernel-rules.ts';
import type { Reduction, ScalarFunction } from '../primitives/scalar-functions.ts';
import type { ValueType } from '../primitives/type-rule.ts';
import { isComplex, isInteger } from '../tensor/dtype.ts';
import { sizeOf } from '../tensor/shape.ts';
import type { EagerTensor } from '../tensor/tensor.ts';
import type { Layout } from './layout.ts';
import type { ControlBody, ControlStep } from './plan.ts';

/** The result of an instruction. Every value is dense and row-major, whether or not it ever reaches memory. */
export interface Value extends ValueType {
  readonly size: number;
  readonly source: Instruction;
}

/** The compiled bodies of a loop or a branch. It is a class so that passes compare it by identity. */
export class Bodies {
  /** It holds a `check`, so it runs even if its results are unused. */
  readonly checks: boolean;
  readonly fallible: boolean;

  constructor(
    readonly kind: ControlStep['kind'],
    readonly bodies: readonly ControlBody[],
    traits: Pick<Bodies, 'checks' | 'fallible'>,
  ) {
    ({ checks: this.checks, fallible: this.fallible } = traits);
  }
}

export interface InstructionAttrs extends KernelAttrs {
  /** Given at run time. `index` means something only to whoever built the program. */
  parameter: { readonly index: number };
  constant: { readonly tensor: EagerTensor };
  iota: object;
  /** Reshapes, broadcasts, transposes and slices. */
  view: Layout;
  bitcast: object;
  /** The same elements in memory of their own. */
  copy: object;
  control: Bodies;
  apply: { readonly fn: ScalarFunction };
  /** Along the middle axis of `[outer, extent, inner]`, with an extent of at least 2. */
  reduce: { readonly combine: Reduction; readonly extent: number; readonly inner: number };
}

export type Opcode = keyof InstructionAttrs;

export type Instruction<Op extends Opcode = Opcode> = {
  [Each in Op]: {
    readonly op: Each;
    readonly attrs: InstructionAttrs[Each];
    readonly inputs: readonly Value[];
    readonly outputs: readonly Value[];
    /** The op that it came from, for errors and listings. */
    readonly label: string;
  };
}[Op];

/** A variable's parameter, and the value that it holds afterwards. */
export interface Update {
  readonly variable: Value;
  readonly value: Value;
}

/** Pure instructions, each after those it uses. Its only effects are its updates and its `check` instructions. */
export interface Program {
  readonly instructions: readonly Instruction[];
  readonly results: readonly Value[];
  readonly updates: readonly Update[];
}

export function createInstruction<Op extends Opcode>(
  op: Op,
  attrs: InstructionAttrs[Op],
  inputs: readonly Value[],
  types: readonly ValueType[],
  label: string,
): Instruction {
  const outputs: Value[] = [];
  const source = { op, attrs, inputs, outputs, label } as Instruction;
  for (const { dtype, shape } of types) outputs.push({ dtype, shape, size: sizeOf(shape), source });
  return source;
}

export function constantInstruction(tensor: EagerTensor, label: string): Instruction {
  return createInstruction('constant', { tensor: tensor.retain() }, [], [tensor as ValueType], label);
}

export function isKernel(instruction: Instruction): instruction is Instruction<KernelName> {
  return instruction.op in KERNEL_TRAITS;
}

/** Whether it must run even if nothing uses its results. */
export function isChecking({ op, attrs }: Instruction): boolean {
  return op === 'check' || (op === 'control' && attrs.checks);
}

/** Whether it is in memory before the program starts. */
export function isGiven({ source }: Value): boolean {
  return source.op === 'parameter' || source.op === 'constant';
}

/** The one constant that every element is, if there is one. Never for complex, where 1 * infinity has a NaN part. */
export function uniformValue(value: Value): number | undefined {
  const { source, size, dtype } = value.source.op === 'view' ? value.source.inputs[0] : value;
  if (source.op !== 'constant' || size !== 1 || isComplex(dtype)) return undefined;
  return source.attrs.tensor.knownValues()?.[0] ?? undefined;
}

const FALLIBLE_ON_INTEGERS: readonly ScalarFunction[] = ['divide', 'floorDivide', 'floorMod', 'truncateMod', 'pow'];

export function isFallible(instruction: Instruction): boolean {
  if (isKernel(instruction)) return KERNEL_TRAITS[instruction.op].fallible ?? false;
  const { op, attrs, outputs } = instruction;
  if (op === 'control') return attrs.fallible;
  return op === 'apply' && isInteger(outputs[0].dtype) && FALLIBLE_ON_INTEGERS.includes(attrs.fn);
}

/** Gives values to stand for an instruction's outputs, having emitted any that are new, or undefined to keep it. */
export type RewriteRule = (
  instruction: Instruction,
  emit: (instruction: Instruction) => readonly Value[],
  original: Instruction,
  current: (earlier: Value) => Value,
) => readonly Value[] | undefined;

/** Applies a rule to each instruction in order. The rule sees inputs that have been rewritten already. */
export function rewrite(program: Program, rule: RewriteRule): Program {
  const instructions: Instruction[] = [];
  const replacements = new Map<Value, Value>();
  const current = (value: Value): Value => replacements.get(value) ?? value;
  const emit = (instruction: Instruction): readonly Value[] => {
    instructions.push(instruction);
    return instruction.outputs;
  };
  for (const original of program.instructions) {
    const { op, attrs, inputs, outputs, label } = original;
    const changed = inputs.some((input) => replacements.has(input));
    const instruction = changed ? createInstruction(op, attrs, inputs.map(current), outputs, label) : original;
    const values = rule(instruction, emit, original, current) ?? emit(instruction);
    if (values !== outputs) outputs.forEach((output, index) => replacements.set(output, values[index]));
  }
  return {
    instructions,
    results: program.results.map(current),
    updates: program.updates.map(({ variable, value }) => ({ variable: current(variable), value: current(value) })),
  };
}

/** The program that computes `results` and nothing else. It takes time in proportion to its own size. */
export function programOf(results: readonly Value[]): Program {
  const instructions: Instruction[] = [];
  const placed = new Set<Instruction>();
  const pending = results.map(({ source }) => source);
  while (pending.length > 0) {
    const instruction = pending[pending.length - 1];
    const missing = instruction.inputs.filter(({ source }) => !placed.has(source));
    for (const { source } of missing) pending.push(source);
    if (missing.length > 0) continue;
    pending.pop();
    if (!placed.has(instruction)) instructions.push(instruction);
    placed.add(instruction);
  }
  return { instructions, results, updates: [] };
}

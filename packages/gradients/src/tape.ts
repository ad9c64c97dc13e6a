import {
  TensorloomError,
  VariableCell,
  attributeTo,
  compatibleShapes,
  formatType,
  freeingTemporaries,
  isInexact,
  type Attrs,
  type DType,
  type Op,
  type Recorder,
  type Tensor,
} from '@tensorloom/core';
import { addGradients, type BackwardCall, type Gradient, type GradientRule } from './registry.ts';

export function isTrainable(dtype: DType): boolean {
  return isInexact(dtype) || dtype === 'resource' || dtype === 'variant';
}

/** Passed in, since deriving a rule takes a tape in turn. */
export interface RuleBook {
  ruleFor(op: Op): GradientRule;
  /** The rule that an op would have if none were registered. */
  defaultRuleFor(op: Op): GradientRule;
}

interface Entry {
  readonly op: Op;
  readonly rule: GradientRule;
  readonly inputs: readonly Tensor[];
  readonly attrs: Attrs;
  readonly outputs: readonly Tensor[];
}

/** A handle of the tape's own. One that is not `kept` is disposed of at once, and serves only for its id and type. */
function hold(tensor: Tensor, kept: boolean): Tensor {
  const handle = tensor.retain();
  if (!kept && tensor.dtype !== 'resource') handle.dispose();
  return handle;
}

function release({ inputs, outputs }: Entry): void {
  for (const tensor of inputs) tensor.dispose();
  for (const tensor of outputs) tensor.dispose();
}

/** Runs `compute`, and frees all that it made. The caller owns the handles that come back. */
function owning(compute: () => readonly Gradient[]): Gradient[] {
  return freeingTemporaries(
    () => compute().map((gradient) => gradient?.retain() ?? null),
    () => [],
  );
}

/** Checks what a rule gave, since a gradient of the wrong shape could broadcast into a plausible wrong answer. */
function checkGradients(inputs: readonly Tensor[], gradients: readonly Gradient[]): void {
  if (gradients.length !== inputs.length) {
    throw new TensorloomError('Internal', `there must be ${inputs.length} gradients, got ${gradients.length}.`);
  }
  gradients.forEach((gradient, index) => {
    const type = inputs[index].dtype === 'resource' ? inputs[index].type.content : inputs[index].type;
    if (gradient === null || type === undefined) return;
    if (gradient.dtype === type.dtype && compatibleShapes(gradient.staticShape, type.shape)) return;
    const reason = `the gradient of input ${index} must be ${formatType(type)}, got ${formatType(gradient.type)}.`;
    throw new TensorloomError('InvalidArgument', reason);
  });
}

/** The ops that watched tensors went through, in order, and the walk back over them. It works alike in every context. */
export class Tape implements Recorder {
  private entries: Entry[] = [];
  private readonly followed = new Set<number>();

  constructor(
    private readonly rules: RuleBook,
    private readonly watchesVariables = false,
  ) {}

  watch(tensor: Tensor): void {
    this.followed.add(tensor.id);
  }

  follows(tensor: Tensor): boolean {
    if (this.followed.has(tensor.id)) return isTrainable(tensor.dtype);
    return this.watchesVariables && tensor.dtype === 'resource' && VariableCell.behind(tensor)?.trainable === true;
  }

  record(op: Op, inputs: readonly Tensor[], attrs: Attrs, outputs: readonly Tensor[]): void {
    if (!inputs.some((input) => this.follows(input)) || !outputs.some(({ dtype }) => isTrainable(dtype))) return;
    const rule = this.rules.ruleFor(op);
    if (rule.backward === undefined) return;
    for (const input of inputs) if (input.dtype === 'resource' && this.follows(input)) this.watch(input);
    for (const output of outputs) if (isTrainable(output.dtype)) this.watch(output);
    this.entries.push({
      op,
      rule,
      attrs,
      inputs: inputs.map((input) => hold(input, rule.keeps === 'inputs' || rule.keeps === 'both')),
      outputs: outputs.map((output) => hold(output, rule.keeps === 'outputs' || rule.keeps === 'both')),
    });
  }

  /** The gradient of each source, given that of each target. Unless `keep`, the tape is freed as the walk passes. */
  backward(seeds: readonly (readonly [Tensor, Tensor])[], sources: readonly Tensor[], keep: boolean): Gradient[] {
    const entries = keep ? [...this.entries] : this.entries.splice(0);
    const sourceIds = new Set(sources.map(({ id }) => id).filter((id) => this.followed.has(id)));
    const leading = idsDependingOn(sourceIds, entries);
    const totals = new Map<number, Tensor>();
    const accumulate = (id: number, gradient: Tensor): void => {
      const earlier = totals.get(id);
      totals.set(id, earlier === undefined ? gradient : (owning(() => [addGradients(earlier, gradient)])[0] as Tensor));
      if (earlier !== undefined) for (const summand of [earlier, gradient]) summand.dispose();
    };

    for (const [target, seed] of seeds) accumulate(target.id, seed.retain());
    for (const entry of entries.reverse()) {
      const wanted = entry.inputs.map(({ id }) => leading.has(id));
      const upstream = entry.outputs.map(({ id }) => totals.get(id) ?? null);
      if (wanted.includes(true) && upstream.some((gradient) => gradient !== null)) {
        runRule(this.rules, entry, upstream, wanted).forEach((gradient, index) => {
          if (gradient !== null && wanted[index]) accumulate(entry.inputs[index].id, gradient);
          else gradient?.dispose();
        });
      }
      for (const { id } of entry.outputs) {
        if (sourceIds.has(id)) continue;
        totals.get(id)?.dispose();
        totals.delete(id);
      }
      if (!keep) release(entry);
    }
    const gradients = sources.map(({ id }) => (sourceIds.has(id) ? totals.get(id)?.retain() : null) ?? null);
    for (const total of totals.values()) total.dispose();
    return gradients;
  }

  clear(): void {
    this.entries.forEach(release);
    this.entries = [];
    this.followed.clear();
  }
}

function idsDependingOn(sources: ReadonlySet<number>, entries: readonly Entry[]): Set<number> {
  const ids = new Set(sources);
  for (const { inputs, outputs } of entries) {
    if (!inputs.some(({ id }) => ids.has(id))) continue;
    for (const { id, dtype } of outputs) if (isTrainable(dtype)) ids.add(id);
  }
  return ids;
}

function runRule(rules: RuleBook, entry: Entry, upstream: readonly Gradient[], wanted: readonly boolean[]): Gradient[] {
  const { op, rule, inputs, attrs, outputs } = entry;
  try {
    return owning(() => {
      const gradients = rule.acceptsSparse ? upstream : upstream.map((gradient) => gradient?.operand() ?? null);
      const derived = (): readonly Gradient[] => rules.defaultRuleFor(op).backward?.(call) ?? [];
      const call: BackwardCall = { op, inputs, attrs, outputs, gradients, wanted, derived };
      const results = rule.backward?.(call) ?? [];
      checkGradients(inputs, results);
      return results;
    });
  } catch (error) {
    throw attributeTo(`gradient of ${op.name}`, error);
  }
}

// Lowers a loop or a branch into one step of a plan, which holds a plan for each body.
import { compile } from '../compiler/compile.ts';
import { Bodies, isChecking, isFallible, type Update, type Value } from '../compiler/ir.ts';
import { finish } from '../compiler/paced.ts';
import type { ControlBody } from '../compiler/plan.ts';
import { TensorloomError } from '../errors.ts';
import type { ValueType } from '../primitives/type-rule.ts';
import { sameShape } from '../tensor/shape.ts';
import type { EagerTensor, Tensor } from '../tensor/tensor.ts';
import type { VariableCell } from '../tensor/variable-cell.ts';
import { evaluateOnHost } from './compiled-program.ts';
import { activeContext, withContext } from './context.ts';
import { DenseList, Lowering, NeedsData } from './lowering.ts';

export type Body = (args: readonly Tensor[]) => readonly Tensor[];

/** The context of one body. Each parameter is a value of the enclosing program, or a slot that the body writes. */
class BodyLowering extends Lowering {
  private readonly sources: { readonly outer: Value; readonly fixed: boolean }[] = [];

  constructor(private readonly parent: Lowering) {
    super(parent.extras);
  }

  /** A tensor of the enclosing program that stays the same for the whole step. */
  borrow(tensor: Tensor): Tensor {
    if (tensor.dtype === 'resource') return tensor;
    if (tensor instanceof DenseList) return new DenseList(this.borrow(tensor.rows));
    const outer = this.parent.valueOf(tensor);
    if (outer.source.op === 'constant') return outer.source.attrs.tensor;
    return this.wrap(this.parameter(this.sources.push({ outer, fixed: true }) - 1, outer, this.parent.varies(outer)));
  }

  /** A parameter that starts as `outer`, and may be updated. */
  slot(outer: Value): Value {
    return this.parameter(this.sources.push({ outer, fixed: false }) - 1, outer, true);
  }

  /** What a loop's body sees of one of its values. */
  enter(input: Tensor, invariant: boolean): Tensor {
    if (invariant) return this.borrow(input);
    return carriedAs(input, this.wrap(this.slot(this.parent.valueOf(carriedPart(input)))));
  }

  outerOf(parameter: Value): Value {
    return this.sources[(parameter.source.attrs as { index: number }).index].outer;
  }

  /** A body that is never reached may make no sense for these shapes, so only running it can tell if that matters. */
  run(body: () => readonly Tensor[]): readonly Tensor[] {
    try {
      return withContext(this, body);
    } catch (error) {
      throw error instanceof TensorloomError && error.code === 'InvalidArgument' ? new NeedsData() : error;
    }
  }

  /** Update `i` writes the step's output `i`. Whatever else the plan reads is added to the step's `inputs`. */
  finish(updates: readonly Update[], inputs: Value[]): ControlBody {
    const changes = updates.filter(({ variable, value }) => variable !== value && variable.size > 0);
    const program = { instructions: this.builder.instructions, results: [], updates: changes };
    const compiled = finish(compile(program, evaluateOnHost, this.extras));
    const operands = compiled.inputs.map((value): ControlBody['operands'][number] => {
      const output = updates.findIndex(({ variable }) => variable === value);
      if (output >= 0) return { side: 'outputs', index: output };
      const outer =
        value.source.op === 'constant' ? this.parent.valueOf(value.source.attrs.tensor) : this.outerOf(value);
      return { side: 'inputs', index: inputs.push(outer) - 1 };
    });
    return { plan: compiled.plan, operands };
  }

  protected initialValueOf(cell: VariableCell): Value {
    return this.slot(this.parent.variable(cell).current);
  }

  protected parameterValue(index: number): EagerTensor {
    if (!this.sources[index].fixed) throw new NeedsData();
    return this.parent.resolve(this.sources[index].outer);
  }
}

function requireSameType(a: ValueType, b: ValueType): void {
  if (a.dtype !== b.dtype || !sameShape(a.shape, b.shape)) throw new NeedsData();
}

/** A loop carries a list as its rows. */
const carriedPart = (tensor: Tensor): Tensor => (tensor instanceof DenseList ? tensor.rows : tensor);
const carriedAs = (like: Tensor, part: Tensor): Tensor => (like instanceof DenseList ? new DenseList(part) : part);

function describe(kind: Bodies['kind'], lowerings: readonly BodyLowering[], bodies: ControlBody[]): Bodies {
  const instructions = lowerings.flatMap(({ builder }) => builder.instructions);
  return new Bodies(kind, bodies, { checks: instructions.some(isChecking), fallible: instructions.some(isFallible) });
}

function enclosing(): Lowering {
  const context = activeContext();
  if (context instanceof Lowering) return context;
  throw new NeedsData();
}

/** Gives each blank list the rows that the body would, which a trial that is thrown away finds out. */
function withListsShaped(body: Body, inputs: readonly Tensor[], invariant: readonly boolean[]): readonly Tensor[] {
  const blankOf = (input: Tensor): DenseList['blank'] => (input instanceof DenseList ? input.blank : undefined);
  if (!inputs.some(blankOf)) return inputs;
  const trial = new BodyLowering(enclosing());
  const state = inputs.map((input, index) => (blankOf(input) ? input : trial.enter(input, invariant[index])));
  const next = trial.run(() => body(state));
  return inputs.map((input, index) => {
    const rows = blankOf(input)?.zeros(carriedPart(next[index]).shape.slice(1));
    return rows === undefined ? input : new DenseList(rows);
  });
}

/**
 * In an expansion: a loop whose state keeps its shapes. `condition` gives a bool scalar. `invariant` marks the inputs
 * that the body passes through.
 */
export function lowerLoop(
  condition: Body,
  body: Body,
  given: readonly Tensor[],
  invariant: readonly boolean[],
): Tensor[] {
  const parent = enclosing();
  const inputs = withListsShaped(body, given, invariant);
  const first = parent.valueOf(condition(inputs)[0]);
  const inner = new BodyLowering(parent);
  const state = inputs.map((input, index) => inner.enter(input, invariant[index]));
  const next = inner.run(() => body(state));
  const carried = [...inputs.keys()].filter((index) => !invariant[index]);
  const carry = carried.map((index) => ({
    variable: inner.valueOf(carriedPart(state[index])),
    value: inner.valueOf(carriedPart(next[index])),
  }));
  for (const { variable, value } of carry) requireSameType(variable, value);
  const again = inner.valueOf(inner.run(() => condition(next))[0]);

  const changed = [...inner.changedVariables()];
  const updates = [{ variable: inner.slot(first), value: again }, ...carry, ...changed.map(([, update]) => update)];
  const operands = updates.map(({ variable }) => inner.outerOf(variable));
  const types = [...operands];
  const [, ...outputs] = parent.control(describe('while', [inner], [inner.finish(updates, operands)]), operands, types);
  changed.forEach(([cell], index) => (parent.variable(cell).current = outputs[carry.length + index]));
  return inputs.map((input, index) =>
    invariant[index] ? input : carriedAs(input, parent.wrap(outputs[carried.indexOf(index)])),
  );
}

/** In an expansion: runs the branch that an int32 scalar picks, or the last if it is out of range. */
export function lowerBranches(index: Tensor, branches: readonly Body[], inputs: readonly Tensor[]): readonly Tensor[] {
  const parent = enclosing();
  const selector = parent.valueOf(index);
  if (!parent.varies(selector))
    return (branches[index.concrete('Case').item()] ?? branches[branches.length - 1])(inputs);

  const lowerings = branches.map(() => new BodyLowering(parent));
  const returned = lowerings.map((inner, branch) =>
    inner.run(() => branches[branch](inputs.map((input) => inner.borrow(input)))),
  );
  const cells = [...new Set(lowerings.flatMap((inner) => [...inner.changedVariables().keys()]))];
  const values = lowerings.map((inner, branch) => [
    ...returned[branch].map((result) => inner.valueOf(result)),
    ...cells.map((cell) => inner.variable(cell).current),
  ]);
  for (const results of values) results.forEach((result, position) => requireSameType(result, values[0][position]));

  const operands = [selector];
  const bodies = lowerings.map((inner, branch) =>
    inner.finish(
      values[branch].map((value) => ({ variable: inner.slot(value), value })),
      operands,
    ),
  );
  const outputs = parent.control(describe('branch', lowerings, bodies), operands, values[0]);
  cells.forEach((cell, position) => (parent.variable(cell).current = outputs[returned[0].length + position]));
  return outputs.slice(0, returned[0].length).map((output) => parent.wrap(output));
}

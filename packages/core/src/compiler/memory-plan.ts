import { byteLengthOf } from '../primitives/type-rule.ts';
import { Arena, type Block } from './arena.ts';
import type { Schedule } from './fusion/scheduler.ts';
import { KernelUnit, type Unit } from './fusion/unit.ts';
import { isGiven, type Value } from './ir.ts';
import type { Paced } from './paced.ts';
import type { Place, Plan, Step } from './plan.ts';

/** A plan, with what its buffers stand for. */
export interface PlannedProgram {
  readonly plan: Plan;
  /** The parameter or constant to pass as each input. */
  readonly inputs: readonly Value[];
  /** For each result: the index of an output, or the parameter or constant whose memory it shares. */
  readonly results: readonly (number | Value)[];
}

/** Gives each value a place. Intermediates share the arena by liveness, and overwrite a dying operand where they can. */
export function* planMemory({ units, results, overwritten }: Schedule): Paced<PlannedProgram> {
  const places = new Map<Value, Place>();
  const assign = (value: Value, space: Place['space'], at: number): void =>
    void places.set(value, { space, at, byteLength: byteLengthOf(value) });
  const placeOf = (value: Value): Place => places.get(value) as Place;

  const variables = new Set(overwritten.values());
  const inputs = [...new Set([...units.flatMap((unit) => [...unit.reads].filter(isGiven)), ...variables])];
  const outputs = [...new Set(results.filter((result) => !isGiven(result)))];
  inputs.forEach((value, index) => assign(value, 'input', index));
  outputs.forEach((value, index) => assign(value, 'output', index));
  for (const [value, variable] of overwritten) places.set(value, placeOf(variable));

  const lastUsers = new Map<Value, Unit>();
  for (const unit of units) for (const value of [...unit.reads, ...unit.writes]) lastUsers.set(value, unit);

  // A kernel copies its first operand unless it may work in place, so that operand is made where the result must go.
  for (const unit of units.toReversed()) {
    if (!(unit instanceof KernelUnit)) continue;
    const [result] = unit.writes;
    if (places.get(result)?.space !== 'output') continue;
    const isSpare = (read: Value): boolean => !places.has(read) && lastUsers.get(read) === unit;
    const base = [...unit.reads].find((read) => isSpare(read) && unit.mayOverwrite(read, result));
    if (base !== undefined) places.set(base, placeOf(result));
  }

  const arena = new Arena();
  const blocks = new Map<Value, Block>();
  for (const unit of units) {
    const dies = (value: Value): boolean => blocks.has(value) && lastUsers.get(value) === unit;
    for (const written of unit.writes) {
      if (places.has(written)) continue;
      const reused = [...unit.reads].find((read) => dies(read) && unit.mayOverwrite(read, written));
      const block = (reused && blocks.get(reused)) ?? arena.allocate(byteLengthOf(written));
      if (reused !== undefined) blocks.delete(reused);
      blocks.set(written, block);
      assign(written, 'arena', block.offset);
    }
    for (const value of [...unit.reads, ...unit.writes].filter(dies)) arena.release(blocks.get(value) as Block);
  }

  const steps: Step[] = [];
  for (const unit of units) {
    yield;
    steps.push(unit.toStep(placeOf));
  }
  const plan: Plan = {
    inputs: inputs.map((value) => ({ byteLength: byteLengthOf(value), mutable: variables.has(value) })),
    outputs: outputs.map(byteLengthOf),
    arenaBytes: arena.size,
    steps,
  };
  return { plan, inputs, results: results.map((result) => (isGiven(result) ? result : placeOf(result).at)) };
}

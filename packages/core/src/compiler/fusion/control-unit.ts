import type { Instruction, Value } from '../ir.ts';
import type { ControlStep, Place } from '../plan.ts';
import type { Unit } from './unit.ts';

/** A loop or a branch, whose bodies are plans already. */
export class ControlUnit implements Unit {
  readonly reads: ReadonlySet<Value>;
  readonly writes: ReadonlySet<Value>;
  readonly fallible: boolean;

  /** `owners` hold the memory of the instruction's inputs. */
  constructor(
    readonly position: number,
    private readonly instruction: Instruction<'control'>,
    private readonly owners: readonly Value[],
  ) {
    this.reads = new Set(owners);
    this.writes = new Set(instruction.outputs);
    this.fallible = instruction.attrs.fallible;
  }

  /** A loop's state may stay where its first value is, which saves copying that. */
  mayOverwrite(read: Value, written: Value): boolean {
    const index = this.instruction.outputs.indexOf(written);
    return (
      this.instruction.attrs.kind === 'while' &&
      this.owners.every((owner, each) => (owner === read) === (each === index))
    );
  }

  toStep(placeOf: (value: Value) => Place): ControlStep {
    const { attrs, outputs, label } = this.instruction;
    return {
      kind: attrs.kind,
      label,
      bodies: attrs.bodies,
      inputs: this.owners.map(placeOf),
      outputs: outputs.map(placeOf),
    };
  }
}

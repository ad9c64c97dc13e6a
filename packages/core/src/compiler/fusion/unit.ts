import type { KernelName } from '../../primitives/kernel-attrs.ts';
import { KERNEL_TRAITS } from '../../primitives/kernel-rules.ts';
import { isFallible, type Instruction, type Value } from '../ir.ts';
import { denseLayout, type Layout } from '../layout.ts';
import type { KernelOperand, KernelStep, Place, Step } from '../plan.ts';

/** A step of a plan before its values have places. */
export interface Unit {
  /** Units run in ascending order of this. Two at one position do not depend on each other. */
  readonly position: number;
  readonly reads: ReadonlySet<Value>;
  readonly writes: ReadonlySet<Value>;
  readonly fallible: boolean;
  /** Whether `written` may take the place of `read`, as far as this unit goes. */
  mayOverwrite(read: Value, written: Value): boolean;
  toStep(placeOf: (value: Value) => Place): Step;
}

/** `value` is `layout` over the memory of `owner`. */
export interface StoredOperand {
  readonly value: Value;
  readonly owner: Value;
  readonly layout: Layout;
}

export class KernelUnit implements Unit {
  readonly reads: ReadonlySet<Value>;
  readonly writes: ReadonlySet<Value>;
  readonly fallible: boolean;

  constructor(
    readonly position: number,
    private readonly instruction: Instruction<KernelName>,
    private readonly operands: readonly StoredOperand[],
  ) {
    this.reads = new Set(operands.map(({ owner }) => owner));
    this.writes = new Set(instruction.outputs);
    this.fallible = isFallible(instruction);
  }

  mayOverwrite(read: Value, written: Value): boolean {
    const [first, ...others] = this.operands;
    const whole = first.owner === read && read.size === written.size && read.dtype === written.dtype;
    return KERNEL_TRAITS[this.instruction.op].inPlace === true && whole && others.every(({ owner }) => owner !== read);
  }

  toStep(placeOf: (value: Value) => Place): KernelStep {
    const { op, attrs, outputs, label } = this.instruction;
    const operandOf = ({ value, owner, layout }: StoredOperand): KernelOperand => ({
      ...placeOf(owner),
      ...layout,
      dtype: value.dtype,
    });
    return {
      kind: 'kernel',
      label,
      kernel: op,
      attrs,
      inputs: this.operands.map(operandOf),
      outputs: outputs.map((value) => operandOf({ value, owner: value, layout: denseLayout(value.shape) })),
    };
  }
}

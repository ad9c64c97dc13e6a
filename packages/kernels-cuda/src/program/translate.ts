// Turns a plan into a program. The bodies of control steps are laid out in the same workspace, behind the arena.
import type { ControlStep, KernelOperand, KernelStep, LoopStep, Place, Plan } from '@tensorloom/core';
import { writeKernel } from '../kernels/table.ts';
import { copyBytes } from '../loops/copy.ts';
import { canFail } from '../loops/scalar-calls.ts';
import { writeLoop } from '../loops/write-loop.ts';
import { Location, SLOTS, alignUp, type Operand, type Part, type Program, type Site } from './program.ts';
import { DEFAULT_TUNING, StepWriter, type Tuning } from './step-writer.ts';

/** Where the places of one plan are. */
interface Frame {
  readonly inputs: readonly Location[];
  readonly outputs: readonly Location[];
  readonly arena: Location;
  /** The first free byte of the workspace. */
  readonly free: Location;
}

function locate({ space, at }: Place, frame: Frame): Location {
  if (space === 'arena') return frame.arena.plus(at);
  return space === 'input' ? frame.inputs[at] : frame.outputs[at];
}

class Translation {
  readonly sites: Site[] = [];
  workspaceBytes = 0;

  constructor(
    private readonly inputCount: number,
    private readonly tuning: Tuning,
  ) {}

  steps(plan: Plan, inputs: readonly Location[], outputs: readonly Location[], arena: Location): Part[][] {
    const frame = { inputs, outputs, arena, free: arena.plus(alignUp(plan.arenaBytes)) };
    return plan.steps.map((step) => {
      const writer = new StepWriter(step.label, frame.free, this.sites, this.tuning);
      const parts = 'bodies' in step ? this.#control(step, frame, writer) : this.#work(step, frame, writer);
      this.workspaceBytes = Math.max(this.workspaceBytes, writer.end);
      return parts;
    });
  }

  #isVariable({ slot }: Location): boolean {
    return slot >= SLOTS.firstBuffer && slot < SLOTS.firstBuffer + this.inputCount;
  }

  /**
   * The GPU goes on after a failure, so whatever writes a variable must look first. Loops and scatters do that
   * themselves. Other steps write elsewhere, and a loop copies the result.
   */
  #work(step: LoopStep | KernelStep, frame: Frame, writer: StepWriter): Part[] {
    const inputs = step.inputs.map((place) => locate(place, frame));
    const targets = step.outputs.map((place) => locate(place, frame));
    const guardsItself = step.kind === 'loop' ? !canFail(step.loop) : step.kernel === 'scatter';
    const outputs = targets.map((target, index) =>
      guardsItself || !this.#isVariable(target) ? target : writer.scratch('uint8', [step.outputs[index].byteLength]).at,
    );
    if (step.kind === 'loop') {
      writer.guarded = guardsItself && targets.some((target) => this.#isVariable(target));
      writeLoop(writer, { loop: step.loop, inputs, outputs });
    } else {
      const placed = (operands: readonly KernelOperand[], locations: Location[]): Operand[] =>
        operands.map(({ dtype, shape, offset, strides }, index) => ({
          at: locations[index],
          dtype,
          shape,
          offset,
          strides,
        }));
      writeKernel(writer, step, placed(step.inputs, inputs), placed(step.outputs, outputs));
    }
    writer.guarded = true;
    targets.forEach((target, index) => copyBytes(writer, outputs[index], target, step.outputs[index].byteLength));
    return writer.actions;
  }

  #control(step: ControlStep, frame: Frame, writer: StepWriter): Part[] {
    const sides = {
      inputs: step.inputs.map((place) => locate(place, frame)),
      outputs: step.outputs.map((place) => locate(place, frame)),
    };
    const bodies = step.bodies.map(({ plan, operands }) => {
      const inputs = operands.map(({ side, index }) => sides[side][index]);
      return this.steps(plan, inputs, [], frame.free).flat();
    });
    if (step.kind === 'branch') return [{ kind: 'branch', selector: sides.inputs[0], bodies }];
    sides.outputs.forEach((output, index) => {
      writer.guarded = this.#isVariable(output);
      copyBytes(writer, sides.inputs[index], output, step.outputs[index].byteLength);
    });
    return [...writer.actions, { kind: 'while', condition: sides.outputs[0], body: bodies[0] }];
  }
}

export function translate(plan: Plan, tuning: Tuning = DEFAULT_TUNING): Program {
  const inputs = plan.inputs.map((_, index) => new Location(SLOTS.firstBuffer + index));
  const outputs = plan.outputs.map((_, index) => new Location(SLOTS.firstBuffer + inputs.length + index));
  const translation = new Translation(inputs.length, tuning);
  const steps = translation.steps(plan, inputs, outputs, new Location(SLOTS.workspace));
  return { steps, workspaceBytes: translation.workspaceBytes, sites: translation.sites };
}

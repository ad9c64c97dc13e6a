import type { Plan } from '@tensorloom/core';
import { SLOTS, alignUp } from '../program/program.ts';
import type { Gpu } from './gpu.ts';
import { MIN_GRAPH_LAUNCHES, type Binding } from './segment.ts';

/** A variable moves once when it is first assigned. A buffer that has moved twice is taken to move in every run. */
const RESTLESS_MOVES = 2;
/** About what a card copies in the time that the host takes to launch a kernel. */
const BYTES_PER_LAUNCH = 2 << 20;

/**
 * Gives a plan's slots their addresses. A graph holds addresses, so a buffer that is elsewhere in each run, such as a
 * batch or a result, gets a fixed stand-in in the workspace, if copying it costs less than the graph saves.
 */
export class Binder implements Binding {
  slots: number[] = [];
  version = 0;
  readonly #bytes: readonly number[];
  readonly #moves: number[];
  #addresses: readonly number[] = [];
  #staged: readonly number[] = [];

  constructor(
    private readonly gpu: Gpu,
    private readonly plan: Plan,
    private readonly workspaceBytes: number,
    private readonly actionCount: number,
  ) {
    this.#bytes = [...plan.inputs.map(({ byteLength }) => byteLength), ...plan.outputs];
    this.#moves = this.#bytes.map(() => 0);
  }

  /** `addresses` are those of the inputs, and then of the outputs. */
  open(addresses: readonly number[]): void {
    if (this.gpu.settings.graphs && this.actionCount >= MIN_GRAPH_LAUNCHES) this.#chooseStaged(addresses);
    this.#addresses = addresses;
    let end = alignUp(this.workspaceBytes);
    const total = this.#staged.reduce((sum, index) => sum + alignUp(this.#bytes[index]), end);
    const workspace = this.gpu.workspace.reserve(total);
    const slots = [0, this.gpu.reports.record, workspace, ...addresses];
    for (const index of this.#staged) {
      slots[SLOTS.firstBuffer + index] = workspace + end;
      if (index < this.plan.inputs.length) this.#copy(workspace + end, addresses[index], index);
      end += alignUp(this.#bytes[index]);
    }
    if (slots.some((address, slot) => address !== this.slots[slot])) this.version++;
    this.slots = slots;
  }

  close(): void {
    for (const index of this.#staged) {
      const isWritten = this.plan.inputs[index]?.mutable ?? true;
      if (isWritten) this.#copy(this.#addresses[index], this.slots[SLOTS.firstBuffer + index], index);
    }
  }

  #chooseStaged(addresses: readonly number[]): void {
    let hasChanged = false;
    this.#addresses.forEach((last, index) => {
      if (last !== addresses[index] && ++this.#moves[index] === RESTLESS_MOVES) hasChanged = true;
    });
    if (!hasChanged) return;
    const restless = [...this.#moves.keys()].filter((index) => this.#moves[index] >= RESTLESS_MOVES);
    const cost = restless.reduce((launches, index) => launches + 1 + this.#bytes[index] / BYTES_PER_LAUNCH, 1);
    this.#staged = cost < this.actionCount ? restless : [];
  }

  #copy(target: number, source: number, index: number): void {
    const bytes = this.#bytes[index];
    if (bytes > 0) this.gpu.driver.call('cuMemcpyDtoDAsync_v2', target, source, bytes, this.gpu.stream);
  }
}

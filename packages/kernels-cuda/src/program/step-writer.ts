import { bytesPerElement, denseStrides, sizeOf, type PlainDType, type Shape } from '@tensorloom/core';
import { KernelDraft, SiteNumber, type KernelArgument } from './kernel-draft.ts';
import {
  alignUp,
  type Action,
  type Launch,
  type LibraryCall,
  type Location,
  type Operand,
  type Site,
} from './program.ts';

export const BLOCK_THREADS = 256;

export interface Tuning {
  /** Work of at least this many elements gets vector accesses and a launch shape of its own. */
  readonly largeFrom: number;
  /** Whether such work also has its sizes in its source. */
  readonly literal: boolean;
}

/** Below this a kernel is all launch overhead, so one that serves every shape is as fast and is compiled once. */
export const DEFAULT_TUNING: Tuning = { largeFrom: 2 ** 15, literal: true };

export const dense = (at: Location, dtype: PlainDType, shape: Shape): Operand => ({
  at,
  dtype,
  shape,
  offset: 0,
  strides: denseStrides(shape),
});

export const bytesIn = ({ dtype, shape }: Operand): number => sizeOf(shape) * bytesPerElement(dtype);

/** Collects the actions of one step, and hands out its scratch memory. */
export class StepWriter {
  readonly actions: Action[] = [];
  /** Whether the kernels written from now on do nothing in a run that has failed. */
  guarded = false;
  #free: Location;

  constructor(
    readonly label: string,
    scratch: Location,
    private readonly sites: Site[],
    private readonly tuning: Tuning,
  ) {
    this.#free = scratch;
  }

  /** The end of the scratch memory, in the workspace. */
  get end(): number {
    return this.#free.offset;
  }

  scratch(dtype: PlainDType, shape: Shape): Operand {
    const operand = dense(this.#free, dtype, shape);
    this.#free = this.#free.plus(alignUp(bytesIn(operand)));
    return operand;
  }

  site(describe: Site['describe']): SiteNumber {
    return new SiteNumber(this.sites.push({ label: this.label, describe }));
  }

  isLarge(elements: number): boolean {
    return elements >= this.tuning.largeFrom;
  }

  draft(elements: number): KernelDraft {
    return new KernelDraft({ literal: this.tuning.literal && this.isLarge(elements), guarded: this.guarded });
  }

  add(action: Launch | LibraryCall): void {
    this.actions.push({ ...action, label: this.label });
  }

  /** A launch that calls a function of `header` for each number below `count`, with that as its first argument. */
  over(count: number, header: string, fn: string, args: readonly KernelArgument[]): Launch {
    const draft = this.draft(count);
    const call = `${fn}(${['at', ...args.map((each) => draft.argument(each))].join(', ')});`;
    const statements = ['const i64 at = threadIndex();', `if (at < ${draft.number(count)}) ${call}`];
    return draft.finish(header, statements, Math.ceil(count / BLOCK_THREADS), BLOCK_THREADS);
  }

  each(count: number, header: string, fn: string, args: readonly KernelArgument[]): void {
    if (count > 0) this.add(this.over(count, header, fn, args));
  }

  /** Calls a function of `header` on every thread of `blocks` blocks. */
  inBlocks(blocks: number, threads: number, header: string, fn: string, args: readonly KernelArgument[]): void {
    const draft = this.draft(-1);
    const call = `${fn}(${args.map((each) => draft.argument(each)).join(', ')});`;
    if (blocks > 0) this.add(draft.finish(header, [call], blocks, threads));
  }
}

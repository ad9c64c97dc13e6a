import type { KernelAttrs, KernelName } from '../primitives/kernel-attrs.ts';
import type { Reduction, ScalarFunction } from '../primitives/scalar-functions.ts';
import type { PlainDType } from '../tensor/dtype.ts';
import type { Shape } from '../tensor/shape.ts';

/** What a backend runs: steps in order, over buffers that were all assigned beforehand. Plain data. */
export interface Plan {
  readonly inputs: readonly PlanInput[];
  /** The byte length of each buffer that a run allocates and returns. */
  readonly outputs: readonly number[];
  /** The size of the one block that holds every intermediate of a run. */
  readonly arenaBytes: number;
  readonly steps: readonly Step[];
}

/** Optional work that makes a backend faster: `EpilogueAttrs`, the two attention kernels, `NarrowAttrs`, and the two of trees. */
export type Extra = 'epilogues' | 'attention' | 'bfloat16' | 'trees';

export interface PlanInput {
  readonly byteLength: number;
  /** Steps write to it: it holds a variable. */
  readonly mutable: boolean;
}

/** A span of memory. Two places in one step are either the same span or apart. */
export interface Place {
  readonly space: 'input' | 'output' | 'arena';
  /** Which input or output; in the arena, a byte offset that is a multiple of 64. */
  readonly at: number;
  readonly byteLength: number;
}

/** Maps a position to an element: `offset + sum(position[i] * strides[i])`. A stride may be zero or negative. */
export interface Access {
  readonly offset: number;
  readonly strides: readonly number[];
}

export type Step = LoopStep | KernelStep | ControlStep;

/**
 * Runs nested plans. A `branch` runs the body that its first input, an int32, picks, or else the last; that body writes
 * every output. A `while` starts each output as the input of the same index, which may be the same place, and then runs
 * its one body, which updates the outputs, for as long as the first of them, a bool, is true.
 */
export interface ControlStep {
  readonly kind: 'branch' | 'while';
  readonly label: string;
  readonly bodies: readonly ControlBody[];
  readonly inputs: readonly Place[];
  readonly outputs: readonly Place[];
}

/** A plan with no outputs. Each of its inputs is one of its step's places. */
export interface ControlBody {
  readonly plan: Plan;
  readonly operands: readonly { readonly side: 'inputs' | 'outputs'; readonly index: number }[];
}

export interface KernelOperand extends Place, Access {
  readonly dtype: PlainDType;
  readonly shape: Shape;
}

/** Never planned when all its results are empty, though an input may be. */
export interface KernelStep<Name extends KernelName = KernelName> {
  readonly kind: 'kernel';
  /** The op that an error from this step is attributed to. */
  readonly label: string;
  readonly kernel: Name;
  readonly attrs: KernelAttrs[Name];
  readonly inputs: readonly KernelOperand[];
  readonly outputs: readonly KernelOperand[];
}

export interface LoopStep {
  readonly kind: 'loop';
  readonly label: string;
  readonly loop: Loop;
  readonly inputs: readonly Place[];
  /**
   * An output may be the same place as an input that the loop loads densely, at the same element size. Each element is
   * then read before it is overwritten, whatever the order of the instructions.
   */
  readonly outputs: readonly Place[];
}

/**
 * One trip through memory. Its positions are `[...batch, ...rows, ...columns]` in row-major order; no extent is 0, and
 * any of the three lists may be empty. With no reduction, all extents are in `columns`.
 */
export interface Loop {
  readonly batch: Shape;
  readonly rows: Shape;
  readonly columns: Shape;
  /** Each argument is the index of an earlier instruction. */
  readonly instructions: readonly LoopInstruction[];
}

/** The longest row whose reduction may feed per-element work in the same loop, as it does in softmax. */
export const MAX_RESIDENT_ROW = 4096;

/** Values of a half type are float32 inside a loop. They are rounded by a cast to that type and by a store. */
export type LoopInstruction =
  | { readonly op: 'load'; readonly dtype: PlainDType; readonly input: number; readonly access: Access }
  /** One element, as it would lie in memory. */
  | { readonly op: 'constant'; readonly dtype: PlainDType; readonly bytes: Uint8Array }
  /** The number that `access` maps the position to, as int32 or int64. */
  | { readonly op: 'index'; readonly dtype: PlainDType; readonly access: Access }
  | { readonly op: 'apply'; readonly dtype: PlainDType; readonly fn: ScalarFunction; readonly args: readonly number[] }
  /** Combines the columns of each row into a value that is the same all along that row. */
  | { readonly op: 'reduceColumns'; readonly dtype: PlainDType; readonly combine: Reduction; readonly arg: number }
  /** Combines the rows of each batch, and writes `[...batch, ...columns]` densely. It has no value inside the loop. */
  | {
      readonly op: 'reduceRows';
      readonly dtype: PlainDType;
      readonly combine: Reduction;
      readonly arg: number;
      readonly output: number;
    }
  /** Writes densely: every position, or once a row for a value that does not vary along columns. */
  | {
      readonly op: 'store';
      readonly dtype: PlainDType;
      readonly per: 'element' | 'row';
      readonly arg: number;
      readonly output: number;
    };

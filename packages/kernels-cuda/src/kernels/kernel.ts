import type { KernelAttrs, KernelName } from '@tensorloom/core';
import type { Operand } from '../program/program.ts';
import type { StepWriter } from '../program/step-writer.ts';

/** Writes the actions of one primitive. */
export type KernelWith<Attrs> = (
  writer: StepWriter,
  inputs: readonly Operand[],
  outputs: readonly Operand[],
  attrs: Attrs,
) => void;

export type Kernel<Name extends KernelName> = KernelWith<KernelAttrs[Name]>;

export type Kernels<Name extends KernelName> = { readonly [Each in Name]: Kernel<Each> };

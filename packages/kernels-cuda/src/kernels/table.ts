import { TensorloomError, bytesPerElement, type KernelName, type KernelStep } from '@tensorloom/core';
import { copyOf, isDense } from '../loops/copy.ts';
import type { Operand } from '../program/program.ts';
import type { StepWriter } from '../program/step-writer.ts';
import { BITS } from './bits.ts';
import { CONVOLUTIONS } from './convolution.ts';
import { FACTORIZATIONS } from './factorizations.ts';
import { fft } from './fft.ts';
import { INDEXING } from './indexing.ts';
import type { Kernel, Kernels } from './kernel.ts';
import { matmul } from './matmul.ts';
import { MOVEMENT } from './movement.ts';
import { ORDERING } from './ordering.ts';
import { POOLING } from './pooling.ts';

/** The kernels of attention and trees are extras that this backend does not take. */
const KERNELS: Kernels<Exclude<KernelName, 'attention' | 'attentionGradient' | 'growTree' | 'walkTrees'>> = {
  matmul,
  fft,
  ...CONVOLUTIONS,
  ...POOLING,
  ...MOVEMENT,
  ...INDEXING,
  ...ORDERING,
  ...BITS,
  ...FACTORIZATIONS,
};

/** A dense input may start anywhere in its place, and kernels need it to start where a 16-byte access can. */
function withoutOffset(writer: StepWriter, input: Operand): Operand {
  const bytes = input.offset * bytesPerElement(input.dtype);
  const moved = { ...input, at: input.at.plus(bytes), offset: 0 };
  if (!isDense(moved)) return input;
  return bytes % 16 === 0 ? moved : copyOf(writer, input);
}

export function writeKernel(writer: StepWriter, step: KernelStep, inputs: Operand[], outputs: Operand[]): void {
  const kernel = (KERNELS as Partial<Record<KernelName, unknown>>)[step.kernel] as Kernel<KernelName> | undefined;
  if (kernel === undefined) throw new TensorloomError('Internal', `a plan for a GPU must not hold ${step.kernel}.`);
  kernel(
    writer,
    inputs.map((input) => withoutOffset(writer, input)),
    outputs,
    step.attrs,
  );
}

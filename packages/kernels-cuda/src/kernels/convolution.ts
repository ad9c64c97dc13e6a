import { sizeOf, type ConvolutionAttrs, type PlainDType } from '@tensorloom/core';
import { asDense, copy, fillWithZeros, transposed } from '../loops/copy.ts';
import { prepareConvolution, type Direction, type Role } from '../nvidia/cudnn.ts';
import { STORED } from '../program/c-types.ts';
import { NULL, type Launch, type Operand } from '../program/program.ts';
import { dense, type StepWriter } from '../program/step-writer.ts';
import { epilogueOf, withEpilogue } from './epilogue.ts';
import type { KernelWith, Kernels } from './kernel.ts';
import { writePad } from './movement.ts';
import { windowsOf } from './pooling.ts';

/** cuDNN counts elements in 32 bits. */
const MAX_LIBRARY_ELEMENTS = 2 ** 31 - 1;

type Operands = Readonly<Record<Role, Operand>>;

/** The roles of a primitive's two inputs and its output. */
const ROLES = {
  Forward: ['image', 'filter', 'features'],
  BackwardData: ['features', 'filter', 'image'],
  BackwardFilter: ['image', 'features', 'filter'],
} as const;

/** Our own kernel. The filter is in cuDNN's order. */
function directLaunch(writer: StepWriter, direction: Direction, operands: Operands, attrs: ConvolutionAttrs): Launch {
  const { image, filter, features } = operands;
  const [outputChannels, inputChannels] = [filter.shape[0], filter.shape[filter.shape.length - 1]];
  const windows = windowsOf(image.shape, features.shape, filter.shape.slice(1, -1), attrs, attrs.dilations);
  const args = [
    ...ROLES[direction].map((role) => operands[role].at),
    windows,
    [inputChannels, outputChannels / attrs.groups, attrs.groups],
  ];
  const [count, type] = [sizeOf(operands[ROLES[direction][2]].shape), STORED[image.dtype]];
  if (direction === 'Forward') return writer.over(count, 'windows.cuh', `convolution<${type}>`, args);
  if (direction === 'BackwardData') return writer.over(count, 'windows.cuh', `convolutionInputGradient<${type}>`, args);
  return writer.over(32 * count, 'windows.cuh', `convolutionFilterGradient<${type}>`, [
    ...args,
    sizeOf(features.shape) / outputChannels,
  ]);
}

/** Whether `padBefore` on both sides, which is all that cuDNN can do, gives the same windows. */
function padsEvenly(
  { image, filter, features }: Operands,
  { padBefore, strides, dilations }: ConvolutionAttrs,
): boolean {
  return padBefore.every((padding, axis) => {
    const reach = (filter.shape[axis + 1] - 1) * dilations[axis] + 1;
    return Math.floor((image.shape[axis + 1] + 2 * padding - reach) / strides[axis]) + 1 === features.shape[axis + 1];
  });
}

/** Converts the filter and the padding to what cuDNN takes, and its result back. */
function writeConvolution(
  writer: StepWriter,
  direction: Direction,
  given: Operands,
  attrs: ConvolutionAttrs,
  dtype: PlainDType,
  wereNarrow: boolean,
): void {
  const written = ROLES[direction][2];
  const ready = (role: Role): Operand => (role === written ? given[role] : asDense(writer, given[role], dtype));
  const outputChannels = given.filter.shape[given.filter.shape.length - 1];
  const taps = sizeOf(given.filter.shape) / outputChannels;
  const filter = writer.scratch(dtype, [outputChannels, ...given.filter.shape.slice(0, -1)]);
  if (written !== 'filter')
    copy(writer, transposed(dense(given.filter.at, given.filter.dtype, [taps, outputChannels])), filter);

  let [image, placement] = [ready('image'), attrs];
  const before = [0, ...attrs.padBefore, 0];
  const isPadded = !padsEvenly({ ...given, filter }, attrs);
  if (isPadded) {
    const after = [0, ...attrs.padAfter, 0];
    const padded = writer.scratch(
      dtype,
      image.shape.map((extent, axis) => before[axis] + extent + after[axis]),
    );
    if (written !== 'image') writePad(writer, image, NULL, padded, before);
    [image, placement] = [padded, { ...attrs, padBefore: attrs.padBefore.map(() => 0) }];
  }

  const operands = { image, filter, features: ready('features') };
  const direct = directLaunch(writer, direction, operands, placement);
  if (Object.values(operands).some(({ shape }) => sizeOf(shape) > MAX_LIBRARY_ELEMENTS)) {
    writer.add(direct);
  } else {
    const convolution = { ...operands, ...placement, direction, padding: placement.padBefore, wereNarrow };
    writer.add({
      kind: 'library',
      capturable: true,
      fallback: [direct],
      prepare: (preparation) => prepareConvolution(preparation, convolution),
    });
  }

  if (written === 'filter') copy(writer, transposed(dense(filter.at, dtype, [outputChannels, taps])), given.filter);
  if (written === 'image' && isPadded) {
    const offset = before.reduce((sum, padding, axis) => sum + padding * image.strides[axis], 0);
    copy(writer, { ...image, shape: given.image.shape, offset }, given.image);
  }
}

function convolutionKernel(direction: Direction): KernelWith<ConvolutionAttrs> {
  return (writer, [a, b, ...rest], [output], attrs) => {
    // cuDNN's result has the dtype of its operands, so float32 sums of narrow ones need those widened.
    const { dtype } = output;
    withEpilogue(writer, epilogueOf(attrs, rest), output, dtype, (sums) => {
      if (sizeOf(a.shape) === 0 || sizeOf(b.shape) === 0) return fillWithZeros(writer, sums);
      const factors = a.dtype === dtype ? [a, b] : [a, asDense(writer, b, a.dtype)];
      const operands = Object.fromEntries(
        [...factors, sums].map((operand, index) => [ROLES[direction][index], operand]),
      );
      writeConvolution(writer, direction, operands as Operands, attrs, dtype, a.dtype !== dtype);
    });
  };
}

export const CONVOLUTIONS: Kernels<'convolution' | 'convolutionInputGradient' | 'convolutionFilterGradient'> = {
  convolution: convolutionKernel('Forward'),
  convolutionInputGradient: convolutionKernel('BackwardData'),
  convolutionFilterGradient: convolutionKernel('BackwardFilter'),
};

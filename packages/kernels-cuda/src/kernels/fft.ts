import { bytesPerElement, realDType, sizeOf, type KernelAttrs } from '@tensorloom/core';
import { copy, copyOf, transposed } from '../loops/copy.ts';
import { int64s, isDouble } from '../nvidia/data-types.ts';
import { CUFFT, ENUMS } from '../nvidia/declarations.ts';
import { STORED } from '../program/c-types.ts';
import type { Issue, Operand, Preparation } from '../program/program.ts';
import { bytesIn, type StepWriter } from '../program/step-writer.ts';
import type { Kernel } from './kernel.ts';

type Attrs = KernelAttrs['fft'];

function transformType({ real, inverse }: Attrs, double: boolean): number {
  if (!real) return double ? ENUMS.CUFFT_Z2Z : ENUMS.CUFFT_C2C;
  if (inverse) return double ? ENUMS.CUFFT_Z2D : ENUMS.CUFFT_C2R;
  return double ? ENUMS.CUFFT_D2Z : ENUMS.CUFFT_R2C;
}

/** The transforms of lines that lie one after another. */
function prepareTransform({ gpu, defer }: Preparation, input: Operand, output: Operand, attrs: Attrs): Issue {
  const cufft = gpu.library(CUFFT);
  const plan = cufft.get('cufftCreate');
  defer(() => cufft.call('cufftDestroy', plan));
  cufft.call('cufftSetAutoAllocation', plan, 0);
  const lines = sizeOf(attrs.inverse ? output.shape : input.shape) / attrs.length;
  const layouts = [input, output].flatMap(({ shape }) => [int64s(sizeOf(shape) / lines), 1, sizeOf(shape) / lines]);
  const type = transformType(attrs, isDouble(input.dtype));
  const bytes = cufft.getLast('cufftMakePlanMany64', plan, 1, int64s(attrs.length), ...layouts, type, lines);
  cufft.call('cufftSetStream', plan, gpu.stream);
  const direction = attrs.inverse ? ENUMS.CUFFT_INVERSE : ENUMS.CUFFT_FORWARD;
  return (slots) => {
    if (bytes > 0) cufft.call('cufftSetWorkArea', plan, gpu.libraryWorkspace.reserve(bytes));
    cufft.call('cufftXtExec', plan, input.at.addressIn(slots), output.at.addressIn(slots), direction);
  };
}

function writeTransform(writer: StepWriter, input: Operand, output: Operand, attrs: Attrs): void {
  writer.add({
    kind: 'library',
    capturable: true,
    fallback: [],
    prepare: (preparation) => prepareTransform(preparation, input, output, attrs),
  });
  if (!attrs.inverse) return;
  const real = realDType(output.dtype);
  writer.each(bytesIn(output) / bytesPerElement(real), 'fourier.cuh', `divideBy<${STORED[real]}>`, [
    output.at,
    attrs.length,
  ]);
}

export const fft: Kernel<'fft'> = (writer, [input], [output], attrs) => {
  if (attrs.length === 1) return copy(writer, input, output);
  if (input.shape[2] > 1) {
    const lines = copyOf(writer, transposed(input));
    writeTransform(writer, lines, lines, attrs);
    return copy(writer, transposed(lines), output);
  }
  if (!attrs.real || !attrs.inverse) return writeTransform(writer, input, output, attrs);
  const spectrum = writer.scratch(input.dtype, input.shape);
  writer.each(sizeOf(input.shape), 'fourier.cuh', `copySpectrum<${STORED[input.dtype]}>`, [
    input.at,
    spectrum.at,
    attrs.length,
  ]);
  writeTransform(writer, spectrum, output, attrs);
};

import { bytesPerElement, isHalf, isInexact, sizeOf, type PlainDType } from '@tensorloom/core';
import { mergeAxes } from '../loops/analysis.ts';
import { asDense, copyOf, fillWithZeros, transposed } from '../loops/copy.ts';
import { layoutOf, prepareProduct, type Factor, type Product } from '../nvidia/cublas-lt.ts';
import { STORED } from '../program/c-types.ts';
import { NULL, type Operand } from '../program/program.ts';
import type { StepWriter } from '../program/step-writer.ts';
import { epilogueOf, withEpilogue, type Epilogue } from './epilogue.ts';
import type { Kernel } from './kernel.ts';

/** The operand as evenly spaced matrices, if cuBLASLt can read it where it is. */
function asFactor({ at, dtype, shape, offset, strides }: Operand): Factor | undefined {
  const batch = mergeAxes(shape.slice(0, -2), strides);
  const [[rows, columns], [rowStride, columnStride]] = [shape.slice(-2), strides.slice(-2)];
  const factor = {
    at: at.plus(offset * bytesPerElement(dtype)),
    rows,
    columns,
    rowStride,
    columnStride,
    batchStride: batch[0]?.stride ?? 0,
  };
  return batch.length <= 1 && factor.batchStride >= 0 && layoutOf(factor) !== undefined ? factor : undefined;
}

function factorOf(writer: StepWriter, operand: Operand, dtype: PlainDType): Factor {
  const direct = operand.dtype === dtype ? asFactor(operand) : undefined;
  if (direct !== undefined) return direct;
  // A copy keeps the order that the elements have, so that it reads whole lines.
  const isTransposed = operand.strides.at(-2) === 1;
  const copied = isTransposed ? transposed(copyOf(writer, transposed(operand), dtype)) : copyOf(writer, operand, dtype);
  return asFactor(copied) as Factor;
}

/** A batch that shares its second factor is one tall product. */
function foldBatch(product: Product): Product {
  const { a, b, batches } = product;
  if (batches === 1 || b.batchStride !== 0 || a.batchStride !== a.rows * a.rowStride) return product;
  const tall = { ...a, rows: batches * a.rows, batchStride: 0 };
  return layoutOf(tall) === undefined ? product : { ...product, a: tall, batches: 1 };
}

function writeProduct(writer: StepWriter, product: Product): void {
  const { a, b, shift = NULL, addend = NULL, result, batches, dtype, resultDType } = product;
  const strides = [a, b].map(({ batchStride, rowStride, columnStride }) => [batchStride, rowStride, columnStride]);
  const args = [a.at, b.at, shift, addend, result, a.rows, a.columns, b.columns, ...strides];
  const own = writer.over(
    batches * a.rows * b.columns,
    'products.cuh',
    `matmul<${STORED[dtype]}, ${STORED[resultDType]}>`,
    args,
  );
  if (!isInexact(dtype)) return writer.add(own);
  writer.add({
    kind: 'library',
    capturable: true,
    fallback: [own],
    prepare: (preparation) => prepareProduct(preparation, product),
  });
}

export const matmul: Kernel<'matmul'> = (writer, [a, b, ...rest], [output], attrs) => {
  // The second factor of a narrow product may still be float32.
  const { dtype } = a;
  const epilogue = epilogueOf(attrs, rest);
  if (a.shape.at(-1) === 0)
    return withEpilogue(writer, epilogue, output, output.dtype, (sums) => fillWithZeros(writer, sums));

  // cuBLASLt adds the shift and the addend. Its ReLU is left alone, because it does not promise to keep a NaN.
  const { scale, shift, addend, least, most } = epilogue;
  const isFused = scale === undefined && (addend === undefined || addend.dtype === output.dtype);
  const left: Epilogue = isFused ? { least, most } : epilogue;
  withEpilogue(writer, left, output, isFused || !isHalf(dtype) ? output.dtype : 'float32', (sums) => {
    const product: Product = {
      a: factorOf(writer, a, dtype),
      b: factorOf(writer, b, dtype),
      batches: sizeOf(output.shape.slice(0, -2)),
      dtype,
      result: sums.at,
      resultDType: sums.dtype,
      shift: isFused && shift ? asDense(writer, shift, sums.dtype).at : undefined,
      addend: isFused && addend ? asDense(writer, addend).at : undefined,
    };
    writeProduct(writer, foldBatch(product));
  });
};

import { formatType, invalidArgument, isFullyKnown, sizeOf, type Tensor } from '@tensorloom/core';
import { oneHot, stack, zeros } from '@tensorloom/ops';
import { isTrainable, type Tape } from './tape.ts';

interface JacobianLayout {
  /** Leading dimensions along which examples are independent, so that one walk back serves all of them. */
  readonly batchDims: number;
  readonly zeroFill: boolean;
  /** The caller, for errors. */
  readonly name: string;
}

/** Walks the tape back once for each element of an example of `target`. */
export function jacobiansOf(
  tape: Tape,
  target: Tensor,
  sources: readonly Tensor[],
  { batchDims, zeroFill, name }: JacobianLayout,
): (Tensor | null)[] {
  const unfit = [target, ...sources].find(
    ({ dtype, staticShape }) => !isTrainable(dtype) || !isFullyKnown(staticShape),
  );
  if (unfit !== undefined) {
    throw invalidArgument(
      `each tensor must be float or complex with a known shape, got ${formatType(unfit.type)}.`,
      name,
    );
  }
  const example = target.shape.slice(batchDims);
  const rows = Array.from({ length: sizeOf(example) }, (_, index) => {
    const seed = oneHot(index, sizeOf(example), { dtype: target.dtype }).reshape(example).broadcastTo(target.shape);
    return tape.backward([[target, seed]], sources, true);
  });
  return sources.map((source, index) => {
    const shape = [...target.shape, ...source.shape.slice(batchDims)];
    const column = rows.map((row) => row[index]).filter((gradient) => gradient !== null);
    if (column.length > 0) return stack(column, { axis: batchDims }).reshape(shape);
    return zeroFill || rows.length === 0 ? zeros(shape, { dtype: source.dtype }) : null;
  });
}

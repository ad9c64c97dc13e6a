import type { Backend, ElementwiseKernel } from '../device/backend.ts';
import type { ScalarFunction } from '../primitives/scalar-functions.ts';
import { NO_ATTRS, fingerprint, type Attrs } from '../registry/attrs.ts';
import type { Op } from '../registry/op.ts';
import { PLAIN, type DType, type PlainDType } from '../tensor/dtype.ts';
import { sameShape, sizeOf } from '../tensor/shape.ts';
import { Storage } from '../tensor/storage.ts';
import { EagerTensor } from '../tensor/tensor.ts';

interface Prepared {
  readonly backend: Backend;
  readonly dtype: PlainDType;
  readonly kernel: ElementwiseKernel;
}

const DTYPE_CODES = new Map<DType, number>(PLAIN.map((dtype, code) => [dtype, code]));

/** Bounded by the number of ops and dtypes: shapes are no part of a key. */
const prepared = new Map<Op, Map<number | string, Prepared>>();

/** The short way for a scalar op whose inputs have one shape or are scalars. Undefined if they are anything else. */
export function runElementwise(
  op: Op,
  inputs: readonly EagerTensor[],
  attrs: Attrs,
  backend: Backend,
): EagerTensor | undefined {
  if (op.scalarUnless !== undefined && attrs[op.scalarUnless] === true) return undefined;
  let shape = inputs[0].staticShape;
  let code = 0;
  for (const { dtype, staticShape } of inputs) {
    const dtypeCode = DTYPE_CODES.get(dtype);
    if (shape.length === 0) shape = staticShape;
    if (dtypeCode === undefined || (staticShape.length > 0 && !sameShape(shape, staticShape))) return undefined;
    code = (code * PLAIN.length + dtypeCode) * 2 + (staticShape.length === 0 ? 1 : 0);
  }
  const size = sizeOf(shape);
  if (size === 0) return undefined;

  const key = attrs === NO_ATTRS ? code : code + fingerprint(attrs);
  let entry = prepared.get(op)?.get(key);
  if (entry?.backend !== backend) {
    entry = prepare(op, inputs, attrs, backend);
    prepared.set(op, (prepared.get(op) ?? new Map<number | string, Prepared>()).set(key, entry));
  }
  const a = inputs[0].storage.bufferIn(backend);
  const b = inputs.length > 1 ? inputs[1].storage.bufferIn(backend) : undefined;
  const c = inputs.length > 2 ? inputs[2].storage.bufferIn(backend) : undefined;
  return new EagerTensor(entry.dtype, shape, Storage.ofBuffer(entry.kernel(size, a, b, c)));
}

function prepare(op: Op, inputs: readonly EagerTensor[], attrs: Attrs, backend: Backend): Prepared {
  const dtype = op.infer(inputs, attrs)[0].dtype as PlainDType;
  const operands = inputs.map((input) => ({ dtype: input.dtype as PlainDType, repeated: input.rank === 0 }));
  const kernel = backend.compileElementwise({
    label: op.name,
    fn: op.scalar as ScalarFunction,
    operands,
    result: dtype,
  });
  return { backend, dtype, kernel };
}

// Tensors pass between the two libraries without a copy.
import { engine, findBackend, type Tensor as TfjsTensor } from '@tensorflow/tfjs-core';
import { freeingTemporaries, invalidArgument, isComplex, isFloat, isInteger, type Tensor } from '@tensorloom/core';
import { reduceAll } from '@tensorloom/ops';
import { BACKEND_NAME, type TensorloomBackend } from './runtime/backend.ts';

const backend = (): TensorloomBackend => findBackend(BACKEND_NAME) as TensorloomBackend;

function inTfjsDType(x: Tensor): Tensor {
  if (x.dtype === 'bool' || x.dtype === 'string' || x.dtype === 'int32') return x;
  if (isFloat(x.dtype)) return x.cast('float32');
  if (isComplex(x.dtype)) return x.cast('complex64');
  if (!isInteger(x.dtype)) {
    throw invalidArgument(`the tensor must be numeric, bool or string, got ${x.dtype}.`, 'fromTensorloom');
  }
  const narrowed = x.cast('int32');
  const mayOverflow = ['uint32', 'int64', 'uint64'].includes(x.dtype);
  if (!mayOverflow || reduceAll(narrowed.cast('float64').equal(x.cast('float64'))).item<boolean>()) return narrowed;
  throw invalidArgument(`each integer must fit int32, got a larger ${x.dtype}. Cast it to float32.`, 'fromTensorloom');
}

/** A Tensorloom tensor with the same elements. It stays valid when `tensor` is disposed of. */
export function toTensorloom(tensor: TfjsTensor): Tensor {
  tensor.throwIfDisposed();
  return backend().tensorOf(tensor);
}

/** A TensorFlow.js tensor with the same elements. Floats become float32, and integers int32 if they fit. */
export function fromTensorloom(tensor: Tensor): TfjsTensor {
  const converted = freeingTemporaries(
    () => inTfjsDType(tensor).concrete('fromTensorloom').share(),
    (result) => [result],
  );
  return engine().makeTensorFromTensorInfo(backend().adopt(converted), backend());
}

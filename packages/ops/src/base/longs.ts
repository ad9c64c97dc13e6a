import { invalidArgument, isInteger, toTensor, type Tensor, type TensorLike } from '@tensorloom/core';

/** Integers of any width as int64, which is how sparse and ragged tensors keep their structure. The handle is new. */
export function asLongs(value: TensorLike): Tensor {
  const tensor = toTensor(value, 'int64').operand();
  if (!isInteger(tensor.dtype)) throw invalidArgument(`indices and extents must be integers, got ${tensor.dtype}.`);
  return tensor.dtype === 'int64' ? tensor.retain() : tensor.cast('int64');
}

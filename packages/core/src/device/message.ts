import { invalidArgument } from '../errors.ts';
import { constant } from '../tensor/constant.ts';
import type { DType } from '../tensor/dtype.ts';
import { describeValue } from '../tensor/elements.ts';
import type { Shape } from '../tensor/shape.ts';
import type { Tensor } from '../tensor/tensor.ts';
import { fromExternal } from './external.ts';

/** A tensor as plain data, which `postMessage` can carry to another thread. */
export interface TensorMessage {
  readonly dtype: DType;
  readonly shape: Shape;
  /** All the elements, or else one string each. Pass it as the transfer list too, and nothing is copied on the way. */
  readonly buffers: ArrayBuffer[];
}

/** A copy of the tensor's values, for `postMessage`. */
export function toMessage(tensor: Tensor): TensorMessage {
  const value = tensor.concrete('toMessage');
  const { dtype, shape } = value;
  if (dtype === 'resource' || dtype === 'variant') {
    throw invalidArgument(`the tensor must hold numbers, bools or strings, got ${dtype}. Send its value.`, 'toMessage');
  }
  const parts = dtype === 'string' ? value.data('string') : [value.bytes()];
  return { dtype, shape, buffers: parts.map(({ buffer }) => buffer as ArrayBuffer) };
}

/** The tensor that a message stands for. It uses the message's memory. */
export function fromMessage(message: TensorMessage): Tensor {
  if (!Array.isArray((message as Partial<TensorMessage> | undefined)?.buffers)) {
    throw invalidArgument(`the message must come from toMessage, got ${describeValue(message)}.`, 'fromMessage');
  }
  const { dtype, shape, buffers } = message;
  if (dtype !== 'string') return fromExternal(buffers[0], { dtype, shape });
  return constant(
    buffers.map((buffer) => new Uint8Array(buffer)),
    { dtype, shape },
  );
}

import {
  PLAIN,
  attr,
  defineOp,
  input,
  invalidArgument,
  stringTensor,
  stringsOf,
  type PlainDType,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import { withRank } from '../base/shapes.ts';
import { decodeTensorProto, encodeTensorProto } from './tensor-proto.ts';

const SERIALIZABLE = [...PLAIN, 'string'] as const;

export const SerializeTensor = defineOp('SerializeTensor', {
  inputs: { tensor: input.tensor('T', SERIALIZABLE) },
  outputs: ['serialized'],
  infer: () => ({ dtype: 'string', shape: [] }),
  host: ({ tensor }) => stringTensor([encodeTensorProto(tensor)], []),
});

/** A scalar string that holds the tensor as a TensorProto. */
export function serializeTensor(tensor: TensorLike): Tensor {
  return SerializeTensor({ tensor });
}

export const ParseTensor = defineOp('ParseTensor', {
  inputs: { serialized: input.tensor('string') },
  attrs: { out_type: attr.type(SERIALIZABLE) },
  infer({ serialized, out_type }) {
    withRank(serialized, 0, 'serialized');
    return { dtype: out_type, shape: null };
  },
  host({ serialized, out_type }) {
    const tensor = decodeTensorProto(stringsOf(serialized).at(0));
    if (tensor.dtype === out_type) return tensor;
    throw invalidArgument(`the serialised tensor must be ${out_type}, got ${tensor.dtype}.`);
  },
});

/** The tensor in a serialised TensorProto, which must have the dtype `outType`. */
export function parseTensor(serialized: TensorLike, outType: PlainDType | 'string'): Tensor {
  return ParseTensor({ serialized, out_type: outType });
}

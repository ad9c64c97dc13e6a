// Turns a list of elements into one element of tensors.
import {
  Tensor,
  attributeTo,
  constant,
  describeValue,
  formatShape,
  formatType,
  invalidArgument,
  isPlain,
  isRecord,
  isTypedArray,
  sameShape,
  toTensor,
  type DType,
  type TensorValue,
} from '@tensorloom/core';
import { pad } from '@tensorloom/ops';

type Scalar = number | bigint | boolean | string;

/** An element once it is batched: tuples and objects keep their form, and everything in them becomes a tensor. */
export type Batched<Element> = Element extends Tensor | Scalar | ArrayBufferView
  ? Tensor
  : Element extends readonly unknown[]
    ? number extends Element['length']
      ? Tensor
      : { -readonly [Index in keyof Element]: Batched<Element[Index]> }
    : { -readonly [Key in keyof Element]: Batched<Element[Key]> };

/** The dtypes that plain values stand for, nested as the element is. */
export type DTypes = DType | undefined | readonly DTypes[] | { readonly [key: string]: DTypes };

export type Join = (values: readonly unknown[], dtype: DType | undefined) => Tensor;

const partOf = (structure: unknown, key: string | number): unknown =>
  typeof structure === 'object' ? (structure as Record<string, unknown> | null)?.[key] : undefined;

/** An element that is an array is a tuple. Further in, so is one that holds more than plain values. */
function isTuple(value: unknown, path: string): value is unknown[] {
  const isPlainValue = (item: unknown): boolean =>
    Array.isArray(item) ? item.every(isPlainValue) : typeof item !== 'object';
  return Array.isArray(value) && (path === '' || !isPlainValue(value));
}

function combine(elements: readonly unknown[], dtypes: DTypes, join: Join, path: string): unknown {
  const [first] = elements;
  const inside = (key: string | number): unknown =>
    combine(
      elements.map((element) => partOf(element, key)),
      partOf(dtypes, key) as DTypes,
      join,
      `${path}[${JSON.stringify(key)}]`,
    );
  if (!isRecord(first) && !isTuple(first, path)) {
    try {
      return join(elements, typeof dtypes === 'string' ? dtypes : undefined);
    } catch (error) {
      throw attributeTo(`batching element${path}`, error);
    }
  }
  const keys = Object.keys(first);
  const odd = elements.findIndex(
    (element) => typeof element !== 'object' || Object.keys(element ?? {}).length !== keys.length,
  );
  if (odd >= 0) {
    const reason = `each element must have the parts [${keys.join(', ')}], got others in element ${odd}.`;
    throw invalidArgument(
      `${reason} An array is a tuple: give a sequence as a typed array.`,
      `batching element${path}`,
    );
  }
  return Array.isArray(first)
    ? first.map((_, index) => inside(index))
    : Object.fromEntries(keys.map((key) => [key, inside(key)]));
}

export function batchOf<Element>(elements: readonly Element[], dtypes: DTypes, join: Join): Batched<Element> {
  return combine(elements, dtypes, join, '') as Batched<Element>;
}

function stackTensors(tensors: readonly Tensor[]): Tensor {
  const { dtype, shape, type } = tensors[0];
  const odd = tensors.find((tensor) => tensor.dtype !== dtype || !sameShape(tensor.shape, shape));
  if (odd !== undefined) {
    const got = `${formatType(type)} and ${formatType(odd.type)}`;
    throw invalidArgument(`the elements must have one dtype and shape, got ${got}. Use paddedBatch, or resize them.`);
  }
  const whole = { dtype, shape: [tensors.length, ...shape] };
  // Joined as bytes, since a plan with an input for each element would cost more to compile than to run.
  if (isPlain(dtype)) return Tensor.fromBytes(Buffer.concat(tensors.map((tensor) => tensor.bytes())), whole);
  return constant(
    tensors.flatMap((tensor) => tensor.data('string')),
    whole,
  );
}

const asTensor = (value: unknown, dtype: DType | undefined): Tensor =>
  value instanceof Tensor ? value : constant(value as TensorValue, { dtype });

/** Stacks values along a new first axis. */
export const stacked: Join = (values, dtype) => {
  const missing = values.findIndex((value) => value === undefined || value === null);
  if (missing >= 0)
    throw invalidArgument(`each element must have it, got ${describeValue(values[missing])} in element ${missing}.`);
  const isVector = (value: unknown): boolean => value instanceof Tensor || (isTypedArray(value) && dtype !== 'string');
  if (!values.some(isVector)) return constant(values as TensorValue, { dtype });
  return stackTensors(values.map((value) => asTensor(value, dtype)));
};

/** As `stacked`, after padding the end of each axis to the longest. */
export function padded(padding: Scalar | undefined): Join {
  return (values, dtype) => {
    const tensors = values.map((value) => asTensor(value, dtype));
    const odd = tensors.find(({ rank }) => rank !== tensors[0].rank);
    if (odd !== undefined) {
      throw invalidArgument(
        `the elements must have one rank, got ${formatShape(tensors[0].shape)} and ${formatShape(odd.shape)}.`,
      );
    }
    const longest = tensors[0].shape.map((_, axis) =>
      tensors.reduce((most, { shape }) => Math.max(most, shape[axis]), 0),
    );
    const suits = padding !== undefined && (typeof padding === 'string') === (tensors[0].dtype === 'string');
    const constantValues = suits ? toTensor(padding, tensors[0].dtype) : undefined;
    const fit = (tensor: Tensor): Tensor =>
      sameShape(tensor.shape, longest)
        ? tensor
        : pad(
            tensor,
            tensor.shape.map((dim, axis) => [0, longest[axis] - dim]),
            { constantValues },
          );
    return stackTensors(tensors.map(fit));
  };
}

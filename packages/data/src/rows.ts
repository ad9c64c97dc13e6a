import { Tensor, constant, invalidArgument, isRecord, mapTensors, tensorsIn, type TensorValue } from '@tensorloom/core';
import { gather } from '@tensorloom/ops';

/** The form of one row of some data. */
export type RowOf<Data> = Data extends Tensor | TensorValue
  ? Tensor
  : { -readonly [Key in keyof Data]: RowOf<Data[Key]> };

/** Handles of our own, so that the caller may dispose of or assign to the data. An array of plain values is one tensor. */
function hold(data: unknown): unknown {
  if (data instanceof Tensor) return data.retain();
  if (isRecord(data)) return Object.fromEntries(Object.entries(data).map(([name, item]) => [name, hold(item)]));
  const isTuple = Array.isArray(data) && data.some((item) => item instanceof Tensor || isRecord(item));
  return isTuple ? data.map(hold) : constant(data as TensorValue);
}

/** Tensors that have the same number of rows. */
export class Rows {
  readonly count: number;
  private readonly tensors: unknown;

  constructor(caller: string, data: unknown) {
    this.tensors = hold(data);
    const counts = tensorsIn(this.tensors).map(({ shape }) => shape.at(0));
    if (counts[0] === undefined || counts.some((count) => count !== counts[0])) {
      const got = counts.map((count) => count ?? 'a scalar').join(', ') || 'no tensor';
      throw invalidArgument(`the tensors must have the same number of rows, got ${got}.`, caller);
    }
    this.count = counts[0];
  }

  /** One row of each tensor, or a batch of them. */
  at(positions: number | readonly number[]): unknown {
    using indices = constant(typeof positions === 'number' ? positions : Int32Array.from(positions), {
      dtype: 'int32',
    });
    return mapTensors(this.tensors, (tensor) => gather(tensor, indices));
  }

  *[Symbol.iterator](): Generator {
    for (let position = 0; position < this.count; position++) yield this.at(position);
  }
}

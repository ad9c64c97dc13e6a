import {
  UNKNOWN_DIM,
  attributeTo,
  checkOptions,
  checkShape,
  invalidArgument,
  isInteger,
  mergeShapes,
  toTensor,
  type CompositeTensor,
  type DType,
  type PartialShape,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import { assertLess } from '../debugging/assertions.ts';
import {
  TensorListConcatV2,
  TensorListFromTensor,
  TensorListGather,
  TensorListGetItem,
  TensorListLength,
  TensorListReserve,
  TensorListScatterIntoExistingList,
  TensorListSetItem,
  TensorListSplit,
  TensorListStack,
} from './list-ops.ts';

export interface TensorArrayOptions {
  /** 0 by default. */
  readonly size?: TensorLike;
  /** Let a write past the end make it longer. */
  readonly dynamicSize?: boolean;
  /** What is known of each element's shape. Reading an element that was never written needs all of it. */
  readonly elementShape?: PartialShape;
  /** Hold every element to the shape of those written so far. True by default. */
  readonly inferShape?: boolean;
}

function asIndex(index: TensorLike): Tensor {
  const tensor = toTensor(index, 'int32');
  return tensor.dtype !== 'int32' && isInteger(tensor.dtype) ? tensor.cast('int32') : tensor;
}

/** A list of tensors that a traced loop can read and write. It is immutable: each write gives the array to use next. */
export class TensorArray implements CompositeTensor {
  readonly elementShape: PartialShape;
  /** The variant tensor that holds the elements. */
  readonly flow: Tensor;
  private readonly dynamicSize: boolean;
  private readonly inferShape: boolean;

  constructor(
    readonly dtype: DType,
    options?: TensorArrayOptions,
  ) {
    const given = checkOptions('TensorArray', options, ['size', 'dynamicSize', 'elementShape', 'inferShape']);
    this.elementShape = given.elementShape ? checkShape(given.elementShape, UNKNOWN_DIM) : null;
    this.dynamicSize = given.dynamicSize ?? false;
    this.inferShape = given.inferShape ?? true;
    this.flow = TensorListReserve({
      element_shape: this.elementShape ?? -1,
      num_elements: asIndex(given.size ?? 0),
      element_dtype: dtype,
    });
  }

  size(): Tensor {
    return TensorListLength({ input_handle: this.flow });
  }

  /** An element, or zeros if it was never written. */
  read(index: TensorLike): Tensor {
    return TensorListGetItem({ ...this.reading(), index: asIndex(index) });
  }

  write(index: TensorLike, value: TensorLike): TensorArray {
    const item = toTensor(value, this.dtype);
    const args = {
      input_handle: this.flow,
      index: asIndex(index),
      item,
      resize_if_index_out_of_bounds: this.dynamicSize,
    };
    return this.next('write', TensorListSetItem(args), item.staticShape);
  }

  /** All the elements, along a new first axis. */
  stack(): Tensor {
    return TensorListStack(this.reading());
  }

  /** An array of the rows of `value`. */
  unstack(value: TensorLike): TensorArray {
    const tensor = this.checked(value);
    return this.next(
      'unstack',
      TensorListFromTensor({ tensor, element_shape: this.elementShape ?? -1 }),
      tensor.staticShape?.slice(1) ?? null,
    );
  }

  gather(indices: TensorLike): Tensor {
    return TensorListGather({ ...this.reading(), indices: asIndex(indices) });
  }

  /** Writes each row of `value` at its index. */
  scatter(indices: TensorLike, value: TensorLike): TensorArray {
    const [tensor, positions] = [this.checked(value), asIndex(indices)];
    if (!this.dynamicSize) assertLess(positions, this.size(), { message: "an index must be within the array's size" });
    const flow = TensorListScatterIntoExistingList({ input_handle: this.flow, tensor, indices: positions });
    return this.next('scatter', flow, tensor.staticShape?.slice(1) ?? null);
  }

  /** All the elements, joined along their first axis. */
  concat(): Tensor {
    return TensorListConcatV2({ ...this.reading(), leading_dims: new BigInt64Array() })[0];
  }

  /** An array of the pieces of `value`, of these lengths along its first axis. */
  split(value: TensorLike, lengths: TensorLike): TensorArray {
    const tensor = this.checked(value);
    const flow = TensorListSplit({
      tensor,
      element_shape: this.elementShape ?? -1,
      lengths: toTensor(lengths, 'int64').cast('int64'),
    });
    return this.next('split', flow, tensor.staticShape?.with(0, UNKNOWN_DIM) ?? null);
  }

  components(): Tensor {
    return this.flow;
  }

  outline(): unknown {
    return [this.dtype, this.elementShape, this.dynamicSize, this.inferShape];
  }

  withComponents(flow: Tensor): TensorArray {
    return this.next('withComponents', flow, null);
  }

  private reading(): { input_handle: Tensor; element_shape: TensorLike; element_dtype: DType } {
    return { input_handle: this.flow, element_shape: this.elementShape ?? -1, element_dtype: this.dtype };
  }

  private checked(value: TensorLike): Tensor {
    const tensor = toTensor(value, this.dtype);
    if (tensor.dtype === this.dtype) return tensor;
    throw invalidArgument(`the value must be ${this.dtype} like the array, got ${tensor.dtype}.`, 'TensorArray');
  }

  private next(method: string, flow: Tensor, written: PartialShape): TensorArray {
    try {
      const merged = this.inferShape
        ? mergeShapes(this.elementShape, written, 'the shapes of the elements')
        : this.elementShape;
      return Object.assign(Object.create(TensorArray.prototype) as TensorArray, this, { flow, elementShape: merged });
    } catch (error) {
      throw attributeTo(`TensorArray.${method}`, error);
    }
  }
}

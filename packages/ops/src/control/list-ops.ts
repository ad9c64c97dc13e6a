import {
  INDEX,
  NeedsData,
  UNKNOWN_DIM,
  allAxes,
  attr,
  checkShape,
  constant,
  defineOp,
  input,
  invalidArgument,
  mergeDims,
  mergeShapes,
  type DType,
  type EagerTensor,
  type PartialShape,
  type Tensor,
  type TensorType,
} from '@tensorloom/core';
import { ConcatV2, SplitV } from '../array/index.ts';
import * as prim from '../base/primitives.ts';
import { numbersOf, scalarOf, shapeFrom, withRank, withRankAtLeast } from '../base/shapes.ts';
import { blankList, denseList, rowsOf } from './dense-list.ts';
import { TensorList } from './tensor-list.ts';

const list = input.tensor('variant');
const item = input.tensor('element_dtype');
const int32 = input.tensor('int32');
const shapeInput = input.value('shape_type');
const elementType = { element_dtype: attr.type() };

/** An `element_shape` input is a vector with -1 for what is unknown, or the scalar -1 if even the rank is. */
function elementShape(given: Tensor): PartialShape {
  return given.staticShape?.length === 1 ? shapeFrom(given, 'element_shape', UNKNOWN_DIM) : null;
}

const listOf = (dtype: DType, shape: PartialShape): TensorType => ({
  dtype: 'variant',
  shape: [],
  content: { dtype, shape },
});

function itemType(handle: Tensor, dtype: DType, shape: PartialShape): TensorType {
  const { content = { dtype, shape: null } } = handle.type;
  if (content.dtype !== dtype) throw invalidArgument(`an item must be ${content.dtype} like the list's, got ${dtype}.`);
  return { dtype, shape: mergeShapes(content.shape, shape, "the list's element shape and the item's") };
}

function stackedType({ dtype, shape }: TensorType, count: number): TensorType {
  return { dtype, shape: shape && [count, ...shape] };
}

const rowShape = (tensor: Tensor): PartialShape => withRankAtLeast(tensor, 1, 'tensor')?.slice(1) ?? null;

function position(index: Tensor): Tensor {
  withRank(index, 0, 'index');
  return index;
}

function scalar(tensor: Tensor, name: string): number {
  withRank(tensor, 0, name);
  return tensor.item();
}

export const EmptyTensorList = defineOp('EmptyTensorList', {
  inputs: { element_shape: shapeInput, max_num_elements: int32 },
  attrs: elementType,
  outputs: ['handle'],
  infer: ({ element_shape, element_dtype }) => listOf(element_dtype, elementShape(element_shape)),
  host: ({ element_shape, element_dtype: dtype }) =>
    TensorList.blank({ dtype, shape: elementShape(element_shape) }, 0).toTensor(),
});

export const TensorListReserve = defineOp('TensorListReserve', {
  inputs: { element_shape: shapeInput, num_elements: int32 },
  attrs: elementType,
  outputs: ['handle'],
  infer: ({ element_shape, element_dtype }) => listOf(element_dtype, elementShape(element_shape)),
  expand: ({ element_shape, num_elements, element_dtype }) =>
    blankList(scalarOf(num_elements), elementShape(element_shape), element_dtype),
  host: ({ element_shape, num_elements, element_dtype: dtype }) =>
    TensorList.blank({ dtype, shape: elementShape(element_shape) }, scalar(num_elements, 'num_elements')).toTensor(),
});

export const TensorListFromTensor = defineOp('TensorListFromTensor', {
  inputs: { tensor: item, element_shape: shapeInput },
  outputs: ['output_handle'],
  infer({ tensor, element_shape }) {
    mergeShapes(rowShape(tensor), elementShape(element_shape), "the shape of the tensor's rows and 'element_shape'");
    return listOf(tensor.dtype, elementShape(element_shape));
  },
  expand: ({ tensor }) => denseList(tensor),
  host: ({ tensor, element_shape }) =>
    TensorList.ofRows({ dtype: tensor.dtype, shape: elementShape(element_shape) }, tensor).toTensor(),
});

export const TensorListStack = defineOp('TensorListStack', {
  inputs: { input_handle: list, element_shape: input.value('int32') },
  attrs: { ...elementType, num_elements: attr.int(-1).or(-1) },
  outputs: ['tensor'],
  infer: ({ input_handle, element_shape, element_dtype, num_elements }) =>
    stackedType(itemType(input_handle, element_dtype, elementShape(element_shape)), num_elements),
  expand({ input_handle, element_shape, num_elements }) {
    const rows = rowsOf(input_handle, elementShape(element_shape));
    mergeDims(num_elements, rows.shape[0], "'num_elements' and the list's length");
    return rows;
  },
  host({ input_handle, element_shape, num_elements }) {
    const items = TensorList.in(input_handle);
    mergeDims(num_elements, items.length, "'num_elements' and the list's length");
    return items.asRows ?? items.stack(allAxes(items.length), elementShape(element_shape));
  },
});

export const TensorListGetItem = defineOp('TensorListGetItem', {
  inputs: { input_handle: list, index: int32, element_shape: input.value('Tshape') },
  attrs: elementType,
  outputs: ['item'],
  infer: ({ input_handle, element_shape, element_dtype }) =>
    itemType(input_handle, element_dtype, elementShape(element_shape)),
  expand: ({ input_handle, index, element_shape }) =>
    prim.gather(rowsOf(input_handle, elementShape(element_shape)), position(index)),
  host: ({ input_handle, index, element_shape }) =>
    TensorList.in(input_handle).at(scalar(index, 'index'), elementShape(element_shape)),
});

function checkedList(handle: Tensor, dtype: DType, shape: PartialShape): TensorType {
  itemType(handle, dtype, shape);
  return handle.type;
}

export const TensorListSetItem = defineOp('TensorListSetItem', {
  inputs: { input_handle: list, index: int32, item },
  attrs: { resize_if_index_out_of_bounds: attr.bool().or(false) },
  outputs: ['output_handle'],
  infer: ({ input_handle, item: value }) => checkedList(input_handle, value.dtype, value.staticShape),
  expand({ input_handle, index, item: value, resize_if_index_out_of_bounds: grows }) {
    if (grows) throw new NeedsData();
    return denseList(prim.scatter(rowsOf(input_handle, value.shape), position(index), value, 'replace'));
  },
  host({ input_handle, index, item: value, resize_if_index_out_of_bounds: grows }) {
    const [items, at] = [TensorList.in(input_handle), scalar(index, 'index')];
    return items.with(at, value, grows ? Math.max(items.length, at + 1) : items.length).toTensor();
  },
});

export const TensorListPushBack = defineOp('TensorListPushBack', {
  inputs: { input_handle: list, tensor: item },
  outputs: ['output_handle'],
  infer: ({ input_handle, tensor }) => checkedList(input_handle, tensor.dtype, tensor.staticShape),
  host({ input_handle, tensor }) {
    const items = TensorList.in(input_handle);
    return items.with(items.length, tensor, items.length + 1).toTensor();
  },
});

export const TensorListPopBack = defineOp('TensorListPopBack', {
  inputs: { input_handle: list, element_shape: input.value('int32') },
  attrs: elementType,
  outputs: ['output_handle', 'tensor'],
  infer: ({ input_handle, element_shape, element_dtype }) => [
    input_handle.type,
    itemType(input_handle, element_dtype, elementShape(element_shape)),
  ],
  host({ input_handle, element_shape }) {
    const items = TensorList.in(input_handle);
    if (items.length === 0) throw invalidArgument('the list must have an item, got an empty one.');
    const last = items.at(items.length - 1, elementShape(element_shape));
    return [items.resized(items.length - 1).toTensor(), last];
  },
});

export const TensorListLength = defineOp('TensorListLength', {
  inputs: { input_handle: list },
  outputs: ['length'],
  infer: () => ({ dtype: 'int32', shape: [] }),
  expand: ({ input_handle }) => constant(rowsOf(input_handle, null).shape[0], { dtype: 'int32' }),
  host: ({ input_handle }) => constant(TensorList.in(input_handle).length, { dtype: 'int32' }),
});

export const TensorListElementShape = defineOp('TensorListElementShape', {
  inputs: { input_handle: list },
  attrs: { shape_type: attr.type(INDEX) },
  outputs: ['element_shape'],
  infer: ({ shape_type }) => ({ dtype: shape_type, shape: null }),
  host: ({ input_handle, shape_type }) =>
    constant(TensorList.in(input_handle).content.shape ?? -1, { dtype: shape_type }),
});

export const TensorListResize = defineOp('TensorListResize', {
  inputs: { input_handle: list, size: int32 },
  outputs: ['output_handle'],
  infer: ({ input_handle }) => input_handle.type,
  host: ({ input_handle, size }) => TensorList.in(input_handle).resized(scalar(size, 'size')).toTensor(),
});

export const TensorListGather = defineOp('TensorListGather', {
  inputs: { input_handle: list, indices: int32, element_shape: input.value('int32') },
  attrs: elementType,
  outputs: ['values'],
  infer: ({ input_handle, indices, element_shape, element_dtype }) =>
    stackedType(itemType(input_handle, element_dtype, elementShape(element_shape)), withRank(indices, 1, 'indices')[0]),
  host: ({ input_handle, indices, element_shape }) =>
    TensorList.in(input_handle).stack(numbersOf(indices), elementShape(element_shape)),
});

export const TensorListScatterIntoExistingList = defineOp('TensorListScatterIntoExistingList', {
  inputs: { input_handle: list, tensor: item, indices: int32 },
  outputs: ['output_handle'],
  infer({ input_handle, tensor, indices }) {
    mergeDims(
      withRankAtLeast(tensor, 1, 'tensor')?.[0] ?? UNKNOWN_DIM,
      withRank(indices, 1, 'indices')[0],
      'the numbers of rows and of indices',
    );
    return checkedList(input_handle, tensor.dtype, rowShape(tensor));
  },
  host({ input_handle, tensor, indices }) {
    const rows = TensorList.ofRows({ dtype: tensor.dtype, shape: null }, tensor);
    const put = (items: TensorList, index: number, row: number): TensorList =>
      items.with(index, rows.at(row, null) as EagerTensor, Math.max(items.length, index + 1));
    return numbersOf(indices).reduce(put, TensorList.in(input_handle)).toTensor();
  },
});

export const TensorListConcatV2 = defineOp('TensorListConcatV2', {
  inputs: { input_handle: list, element_shape: shapeInput, leading_dims: input.tensor('int64') },
  attrs: elementType,
  outputs: ['tensor', 'lengths'],
  infer({ input_handle, element_shape, element_dtype: dtype }) {
    const { shape } = itemType(input_handle, dtype, elementShape(element_shape));
    if (shape?.length === 0) throw invalidArgument('items must have rank 1 or more, got scalars. Use stack.');
    return [
      { dtype, shape: shape && shape.with(0, UNKNOWN_DIM) },
      { dtype: 'int64', shape: [UNKNOWN_DIM] },
    ];
  },
  host({ input_handle, element_shape, leading_dims, element_dtype: dtype }) {
    const [items, leading] = [TensorList.in(input_handle), numbersOf(leading_dims)];
    const { shape } = itemType(input_handle, dtype, elementShape(element_shape));
    const parts = allAxes(items.length).map((index) =>
      items.at(index, shape && shape.with(0, leading[index] ?? shape[0])),
    );
    const joined =
      parts.length > 0 ? ConcatV2({ values: parts, axis: 0 }) : prim.zeros(checkShape(shape?.with(0, 0)), dtype);
    return [
      joined,
      constant(
        parts.map((part) => part.shape[0]),
        { dtype: 'int64' },
      ),
    ];
  },
});

export const TensorListSplit = defineOp('TensorListSplit', {
  inputs: { tensor: item, element_shape: shapeInput, lengths: input.tensor('int64') },
  outputs: ['output_handle'],
  infer({ tensor, element_shape, lengths }) {
    withRankAtLeast(tensor, 1, 'tensor');
    withRank(lengths, 1, 'lengths');
    return listOf(tensor.dtype, elementShape(element_shape));
  },
  host({ tensor, element_shape, lengths }) {
    const [parts] =
      lengths.size === 0
        ? [[]]
        : SplitV({ value: tensor, size_splits: lengths, split_dim: 0, num_split: lengths.size });
    const blank = TensorList.blank({ dtype: tensor.dtype, shape: elementShape(element_shape) }, parts.length);
    return (parts as EagerTensor[]).reduce((items, part, index) => items.with(index, part), blank).toTensor();
  },
});

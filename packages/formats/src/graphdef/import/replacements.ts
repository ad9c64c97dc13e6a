// Ops of TensorFlow that we have no op for, since others can do their work. Those here become tensor lists.
import {
  attr,
  constant,
  invalidArgument,
  type Attrs,
  type DType,
  type PartialShape,
  type Tensor,
} from '@tensorloom/core';
import { ensureShape, fill, rawOps, shape as shapeOf } from '@tensorloom/ops';
import { FUSED } from './fused.ts';
import { OLDER_OPS } from './older-ops.ts';

export interface Replacement {
  /** How many inputs it has, unless they are a list. */
  readonly inputs?: number;
  /** The names of its outputs, if it has several. */
  readonly outputs?: readonly string[];
  build(inputs: readonly Tensor[], attrs: Attrs): readonly Tensor[];
}

const dtypeIn = (attrs: Attrs, name: string): DType => attr.type().parse(attrs[name], name);
const shapeIn = (attrs: Attrs, name: string): PartialShape => attr.shape().parse(attrs[name] ?? null, name);

function emptyList(element_dtype: DType, element_shape: Tensor | number = -1): Tensor {
  return rawOps.EmptyTensorList({ element_shape, max_num_elements: -1, element_dtype });
}

function pushed(list: Tensor, tensor: Tensor): Tensor {
  return rawOps.TensorListPushBack({ input_handle: list, tensor });
}

function itemOf(list: Tensor, index: Tensor | number, element_dtype: DType, shape: PartialShape = null): Tensor {
  return rawOps.TensorListGetItem({ input_handle: list, index, element_shape: shape ?? -1, element_dtype });
}

function scattered(tensor: Tensor, indices: Tensor, element_shape: Tensor, length: Tensor | number): Tensor {
  const blank = rawOps.TensorListReserve({ element_shape, num_elements: length, element_dtype: tensor.dtype });
  return rawOps.TensorListScatterIntoExistingList({ input_handle: blank, tensor, indices });
}

function concatenated(list: Tensor, element_dtype: DType, shape: PartialShape): Tensor[] {
  return rawOps.TensorListConcatV2({ input_handle: list, element_shape: shape ?? -1, leading_dims: [], element_dtype });
}

/** An optional is a list with an item for each component, or with none. Each is boxed, since their dtypes may differ. */
const OPTIONALS: Readonly<Record<string, Replacement>> = {
  OptionalNone: { inputs: 0, build: () => [emptyList('variant')] },
  OptionalFromValue: {
    build: (components) => [
      components.map((each) => pushed(emptyList(each.dtype, shapeOf(each)), each)).reduce(pushed, emptyList('variant')),
    ],
  },
  OptionalHasValue: { inputs: 1, build: ([list]) => [rawOps.TensorListLength({ input_handle: list }).greater(0)] },
  OptionalGetValue: {
    inputs: 1,
    build([list], { output_types, output_shapes }) {
      const dtypes = attr.list(attr.type()).parse(output_types, 'output_types');
      const shapes = attr.list(attr.shape()).parse(output_shapes, 'output_shapes');
      return dtypes.map((dtype, index) => itemOf(itemOf(list, index, 'variant'), 0, dtype, shapes[index]));
    },
  },
  FakeParam: {
    inputs: 0,
    build(_, attrs) {
      const dtype = dtypeIn(attrs, 'dtype');
      if (dtype === 'variant') return [emptyList(dtype)];
      if (dtype === 'resource') throw invalidArgument('FakeParam must stand for a tensor, got a resource.');
      const dims = (shapeIn(attrs, 'shape') ?? []).map((dim) => Math.max(dim, 0));
      return [fill(dims, constant(dtype === 'string' ? '' : 0, { dtype }))];
    },
  },
};

const LISTS: Readonly<Record<string, Replacement>> = {
  TensorListScatter: { inputs: 3, build: ([tensor, indices, shape]) => [scattered(tensor, indices, shape, 0)] },
  TensorListScatterV2: {
    inputs: 4,
    build: ([tensor, indices, shape, length]) => [scattered(tensor, indices, shape, length.maximum(0))],
  },
  TensorListConcat: {
    inputs: 1,
    outputs: ['tensor', 'lengths'],
    build: ([list], attrs) => concatenated(list, dtypeIn(attrs, 'element_dtype'), shapeIn(attrs, 'element_shape')),
  },
};

/** TensorFlow 1 changes an array in place, and threads a float through its ops to order them. Here that is the list. */
const TENSOR_ARRAYS: Readonly<Record<string, Replacement>> = {
  TensorArrayV3: {
    inputs: 1,
    outputs: ['handle', 'flow'],
    build([size], attrs) {
      const list = rawOps.TensorListReserve({
        element_shape: shapeIn(attrs, 'element_shape') ?? -1,
        num_elements: size,
        element_dtype: dtypeIn(attrs, 'dtype'),
      });
      return [list, list];
    },
  },
  TensorArrayWriteV3: {
    inputs: 4,
    build: ([, index, item, list]) => [
      rawOps.TensorListSetItem({ input_handle: list, index, item, resize_if_index_out_of_bounds: true }),
    ],
  },
  TensorArrayReadV3: { inputs: 3, build: ([, index, list], attrs) => [itemOf(list, index, dtypeIn(attrs, 'dtype'))] },
  TensorArrayGatherV3: {
    inputs: 3,
    build: ([, indices, list], attrs) => [
      rawOps.TensorListGather({
        input_handle: list,
        indices,
        element_shape: shapeIn(attrs, 'element_shape') ?? -1,
        element_dtype: dtypeIn(attrs, 'dtype'),
      }),
    ],
  },
  TensorArrayScatterV3: {
    inputs: 4,
    build: ([, indices, tensor, list]) => [
      rawOps.TensorListScatterIntoExistingList({ input_handle: list, tensor, indices }),
    ],
  },
  TensorArraySplitV3: {
    inputs: 4,
    build: ([, tensor, lengths]) => [rawOps.TensorListSplit({ tensor, element_shape: -1, lengths })],
  },
  TensorArrayConcatV3: {
    inputs: 2,
    outputs: ['value', 'lengths'],
    build([, list], attrs) {
      const rest = shapeIn(attrs, 'element_shape_except0');
      const [value, lengths] = concatenated(list, dtypeIn(attrs, 'dtype'), null);
      return [ensureShape(value, rest && [-1, ...rest]), lengths];
    },
  },
  TensorArraySizeV3: { inputs: 2, build: ([, list]) => [rawOps.TensorListLength({ input_handle: list })] },
  TensorArrayCloseV3: { inputs: 1, build: () => [] },
};

export const REPLACEMENTS: ReadonlyMap<string, Replacement> = new Map(
  Object.entries({ ...OPTIONALS, ...LISTS, ...TENSOR_ARRAYS, ...FUSED, ...OLDER_OPS }),
);

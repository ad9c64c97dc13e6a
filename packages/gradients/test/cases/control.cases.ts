import * as tf from 'tensorloom';
import { each } from './each.ts';
import { NO_GRADIENT, ints, longs, uniform } from './inputs.ts';

const { rawOps } = tf;
const vector = { dtype: 'float64', shape: [2] };
const trace = (types, body) => tf.GraphFunction.trace(types, body);
const [sine, square] = [(x) => x.sin(), (x) => x.square()].map((fn) => trace([vector], ([x]) => [fn(x)]));
const loop = {
  cond: trace([{ dtype: 'int32', shape: [] }, vector], ([i]) => [i.less(2)]),
  body: trace([{ dtype: 'int32', shape: [] }, vector], ([i, x]) => [i.add(1), x.multiply(x.sin())]),
};

const reading = { element_shape: -1, element_dtype: 'float64' };
const listOf = (tensor) => rawOps.TensorListFromTensor({ tensor, element_shape: -1 });
const asFloats = (output) =>
  output.dtype === 'variant'
    ? rawOps.TensorListConcatV2({ input_handle: output, leading_dims: longs([]), ...reading })[0]
    : output;

/** A case of a list op. `rows` goes in as its list, and each list that comes out is joined. */
function onList({ rows, ...args }) {
  const call = (op, { rows: moved, ...rest }) =>
    [op({ ...(moved && { input_handle: listOf(moved) }), ...rest })]
      .flat()
      .map(asFloats)
      .map((y) => y.multiply(y));
  return [{ ...(rows && { rows }), ...args, $: { call } }];
}

const rows = uniform([3, 2]);

export default {
  ...each(
    'If StatelessIf',
    [true, false].map((cond) => ({ cond, input: [uniform([2])], then_branch: sine, else_branch: square })),
  ),
  ...each('Case StatelessCase', [{ branch_index: ints(1), input: [uniform([2])], branches: [square, sine] }]),
  ...each('While StatelessWhile', [{ input: [ints(0), uniform([2])], ...loop }]),
  ...each('PartitionedCall StatefulPartitionedCall', [{ args: [uniform([2])], f: sine }]),
  PlaceholderWithDefault: [{ input: uniform([2]), shape: [-1] }],

  TensorListFromTensor: onList({ tensor: rows, element_shape: -1 }),
  TensorListSplit: onList({ tensor: rows, element_shape: -1, lengths: longs([1, 2]) }),
  TensorListStack: onList({ rows, ...reading }),
  TensorListConcatV2: onList({ rows, leading_dims: longs([]), ...reading }),
  TensorListGetItem: onList({ rows, index: 1, ...reading }),
  TensorListGather: onList({ rows, indices: [2, 0, 2], ...reading }),
  TensorListPopBack: onList({ rows, ...reading }),
  TensorListPushBack: onList({ rows, tensor: uniform([2]) }),
  TensorListSetItem: [1, 4].flatMap((index) =>
    onList({ rows, index, item: uniform([2]), resize_if_index_out_of_bounds: true }),
  ),
  TensorListScatterIntoExistingList: onList({ rows, tensor: uniform([2, 2]), indices: [3, 0] }),
  TensorListResize: [1, 5].flatMap((size) => onList({ rows, size })),
  ...each('Assert StringFormat EmptyTensorList TensorListReserve', NO_GRADIENT),
};

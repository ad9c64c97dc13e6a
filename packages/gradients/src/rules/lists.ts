// The gradient of a list is a list of the same length, in which an item that was never set is zeros.
import type { Tensor } from '@tensorloom/core';
import { math, rawOps, shape, slice, zerosLike } from '@tensorloom/ops';
import { registerGradient, zerosFor } from '../registry.ts';

const lengthOf = (list: Tensor): Tensor => rawOps.TensorListLength({ input_handle: list });
const rowShapeOf = (tensor: Tensor): Tensor => slice(shape(tensor), [1], [-1]);
const listOfRows = (tensor: Tensor): Tensor => rawOps.TensorListFromTensor({ tensor, element_shape: -1 });
const resizedLike = (gradient: Tensor, list: Tensor): Tensor =>
  rawOps.TensorListResize({ input_handle: gradient, size: lengthOf(list) });

registerGradient(rawOps.TensorListFromTensor, ({ tensor }, { gradient }) => ({
  tensor: () =>
    rawOps.TensorListStack({ input_handle: gradient, element_shape: rowShapeOf(tensor), element_dtype: tensor.dtype }),
}));

registerGradient(rawOps.TensorListStack, (_, { gradient }) => ({ input_handle: () => listOfRows(gradient) }));

registerGradient(rawOps.TensorListGetItem, ({ input_handle, index, element_dtype }, { gradient }) => ({
  input_handle() {
    const blank = rawOps.TensorListReserve({ element_shape: -1, num_elements: lengthOf(input_handle), element_dtype });
    return rawOps.TensorListSetItem({ input_handle: blank, index, item: gradient });
  },
}));

registerGradient(
  rawOps.TensorListSetItem,
  ({ input_handle, index, item, resize_if_index_out_of_bounds: grows }, { gradient }) => ({
    input_handle() {
      const cleared = rawOps.TensorListSetItem({ input_handle: gradient, index, item: zerosFor(item) });
      return grows ? resizedLike(cleared, input_handle) : cleared;
    },
    item: () =>
      rawOps.TensorListGetItem({
        input_handle: gradient,
        index,
        element_shape: shape(item),
        element_dtype: item.dtype,
      }),
  }),
);

registerGradient(rawOps.TensorListPushBack, ({ tensor }, { gradient }) => {
  const [rest, last] = rawOps.TensorListPopBack({
    input_handle: gradient,
    element_shape: shape(tensor),
    element_dtype: tensor.dtype,
  });
  return { input_handle: () => rest, tensor: () => last };
});

registerGradient(rawOps.TensorListPopBack, (_, { gradient, gradients, outputs }) => ({
  input_handle: () =>
    rawOps.TensorListPushBack({ input_handle: gradient, tensor: gradients[1] ?? zerosFor(outputs[1]) }),
}));

registerGradient(rawOps.TensorListResize, ({ input_handle }, { gradient }) => ({
  input_handle: () => resizedLike(gradient, input_handle),
}));

registerGradient(rawOps.TensorListGather, ({ input_handle, indices }, { gradient }) => ({
  input_handle: () => listOfRows(math.unsortedSegmentSum(gradient, indices, lengthOf(input_handle))),
}));

registerGradient(rawOps.TensorListScatterIntoExistingList, ({ input_handle, tensor, indices }, { gradient }) => ({
  input_handle: () =>
    resizedLike(
      rawOps.TensorListScatterIntoExistingList({ input_handle: gradient, tensor: zerosLike(tensor), indices }),
      input_handle,
    ),
  tensor: () =>
    rawOps.TensorListGather({
      input_handle: gradient,
      indices,
      element_shape: rowShapeOf(tensor),
      element_dtype: tensor.dtype,
    }),
}));

registerGradient(rawOps.TensorListConcatV2, (_, { gradient, outputs: [, lengths] }) => ({
  input_handle: () => rawOps.TensorListSplit({ tensor: gradient, element_shape: -1, lengths }),
}));

registerGradient(rawOps.TensorListSplit, ({ tensor, lengths }, { gradient }) => ({
  tensor() {
    const element_shape = rawOps.ConcatV2({ values: [[-1], rowShapeOf(tensor)], axis: 0 });
    return rawOps.TensorListConcatV2({
      input_handle: gradient,
      element_shape,
      leading_dims: lengths,
      element_dtype: tensor.dtype,
    })[0];
  },
}));

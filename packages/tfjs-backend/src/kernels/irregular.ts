// Sparse, ragged and string kernels. Values decide their shapes, so all are immediate.
import type * as tfjs from '@tensorflow/tfjs-core';
import type { Tensor } from '@tensorloom/core';
import { rawOps as ops } from '@tensorloom/ops';
import { immediate, type KernelTable } from '../runtime/kernel.ts';
import { cast, ints, narrow, widen } from './operands.ts';
import { fillingFault, reshapingFault, reworded, segmentFault } from './sparse-faults.ts';

interface RaggedGatherInputs {
  readonly paramsNestedSplits: Tensor[];
  readonly paramsDenseValues: Tensor;
  readonly indices: Tensor;
}

type RaggedToTensorInputs = Record<'shape' | 'values' | 'defaultValue', Tensor> & { rowPartitionTensors: Tensor[] };

export const IRREGULAR: KernelTable = {
  SparseFillEmptyRows: reworded(fillingFault, ({ indices, values, denseShape, defaultValue }) =>
    ops
      .SparseFillEmptyRows({
        indices: widen(indices),
        values,
        dense_shape: widen(denseShape),
        default_value: defaultValue,
      })
      .map(narrow),
  ),
  SparseReshape: reworded(reshapingFault, ({ inputIndices, inputShape, newShape }) =>
    ops
      .SparseReshape({ input_indices: widen(inputIndices), input_shape: widen(inputShape), new_shape: widen(newShape) })
      .map(narrow),
  ),
  SparseSegmentMean: reworded(segmentFault, ({ data, indices, segmentIds }) =>
    cast(ops.SparseSegmentMean({ data: cast(data, 'float32'), indices, segment_ids: segmentIds }), data.dtype),
  ),
  SparseSegmentSum: reworded(segmentFault, ({ data, indices, segmentIds }) =>
    ops.SparseSegmentSum({ data, indices, segment_ids: segmentIds }),
  ),
  SparseToDense: immediate(({ sparseIndices, sparseValues, defaultValue }, { outputShape }: tfjs.SparseToDenseAttrs) =>
    ops.SparseToDense({
      sparse_indices: sparseIndices,
      output_shape: ints(outputShape),
      sparse_values: sparseValues,
      default_value: defaultValue,
      validate_indices: false,
    }),
  ),

  RaggedGather: immediate(({ paramsNestedSplits, paramsDenseValues, indices }: RaggedGatherInputs) =>
    ops
      .RaggedGather({
        params_nested_splits: paramsNestedSplits,
        params_dense_values: paramsDenseValues,
        indices,
        OUTPUT_RAGGED_RANK: paramsNestedSplits.length + indices.rank - 1,
      })
      .flat(),
  ),
  RaggedRange: immediate(({ starts, limits, deltas }) => ops.RaggedRange({ starts, limits, deltas, Tsplits: 'int32' })),
  RaggedTensorToTensor: immediate((inputs: RaggedToTensorInputs, attrs: tfjs.RaggedTensorToTensorAttrs) =>
    ops.RaggedTensorToTensor({
      shape: inputs.shape,
      values: inputs.values,
      default_value: inputs.defaultValue,
      row_partition_tensors: inputs.rowPartitionTensors,
      row_partition_types: attrs.rowPartitionTypes as never,
    }),
  ),

  StaticRegexReplace: immediate(({ x }, { pattern, rewrite, replaceGlobal }: tfjs.StaticRegexReplaceAttrs) =>
    ops.StaticRegexReplace({ input: x, pattern, rewrite, replace_global: replaceGlobal }),
  ),
  StringNGrams: immediate(({ data, dataSplits }, attrs: tfjs.StringNGramsAttrs) =>
    ops.StringNGrams({
      data,
      data_splits: dataSplits,
      separator: attrs.separator,
      ngram_widths: attrs.nGramWidths,
      left_pad: attrs.leftPad,
      right_pad: attrs.rightPad,
      pad_width: attrs.padWidth,
      preserve_short_sequences: attrs.preserveShortSequences,
    }),
  ),
  StringSplit: immediate(({ input, delimiter }, { skipEmpty }: tfjs.StringSplitAttrs) =>
    ops.StringSplit({ input, delimiter, skip_empty: skipEmpty }).map(narrow),
  ),
  StringToHashBucketFast: immediate(({ input }, { numBuckets }: tfjs.StringToHashBucketFastAttrs) =>
    narrow(ops.StringToHashBucketFast({ input, num_buckets: numBuckets })),
  ),
};

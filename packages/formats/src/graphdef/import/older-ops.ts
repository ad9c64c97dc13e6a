// Ops that a later one has superseded, that others make up, or that mean nothing here, and which saved models still hold.
import { attr, constant, type Attrs, type Tensor } from '@tensorloom/core';
import { rawOps } from '@tensorloom/ops';
import { loadTextTable } from './ops/text-table.ts';
import type { Replacement } from './replacements.ts';

const int = (attrs: Attrs, name: string): number => attr.int().parse(attrs[name], name);
const passOn: Replacement = { build: ([x]) => [x] };

function blocks(attrs: Attrs): Tensor {
  return constant([int(attrs, 'block_size'), int(attrs, 'block_size')], { dtype: 'int32' });
}

/** `[height, size]` totals of weights, which are ones if there are none. Values from `size` up are dropped. */
function countInRows(
  rows: Tensor,
  height: Tensor,
  values: Tensor,
  size: Tensor,
  weights: Tensor,
  attrs: Attrs,
): Tensor {
  const [bins, width] = [values.reshape([-1]).cast('int32'), size.cast('int32')];
  const total = height.multiply(width);
  const input = rawOps.SelectV2({ condition: bins.less(width), t: rows.multiply(width).add(bins), e: total });
  const binary_output = attrs.binary_output as boolean;
  const counts = rawOps.DenseBincount({ input, size: total, weights: weights.reshape([-1]), binary_output });
  return rawOps.Reshape({ tensor: counts, shape: rawOps.Pack({ values: [height, width] }) });
}

export const OLDER_OPS: Readonly<Record<string, Replacement>> = {
  BiasAddV1: { inputs: 2, build: ([value, bias]) => [rawOps.BiasAdd({ value, bias })] },
  Concat: { build: ([axis, ...values]) => [rawOps.ConcatV2({ values, axis })] },
  Inv: { inputs: 1, build: ([x]) => [rawOps.Reciprocal({ x })] },
  TopK: {
    inputs: 1,
    outputs: ['values', 'indices'],
    build: ([input], attrs) => rawOps.TopKV2({ input, k: int(attrs, 'k'), sorted: attrs.sorted as boolean }),
  },
  InTopK: {
    inputs: 2,
    build: ([predictions, targets], attrs) => [rawOps.InTopKV2({ predictions, targets, k: int(attrs, 'k') })],
  },
  NonMaxSuppression: {
    inputs: 3,
    build: ([boxes, scores, max_output_size], { iou_threshold = 0.5 }) => [
      rawOps.NonMaxSuppressionV2({ boxes, scores, max_output_size, iou_threshold: iou_threshold as number }),
    ],
  },
  SpaceToBatch: {
    inputs: 2,
    build: ([input, paddings], attrs) => [rawOps.SpaceToBatchND({ input, block_shape: blocks(attrs), paddings })],
  },
  BatchToSpace: {
    inputs: 2,
    build: ([input, crops], attrs) => [rawOps.BatchToSpaceND({ input, block_shape: blocks(attrs), crops })],
  },
  FusedBatchNormV2: {
    inputs: 5,
    outputs: ['y', 'batch_mean', 'batch_variance', 'reserve_space_1', 'reserve_space_2'],
    build: ([x, scale, offset, mean, variance], attrs) =>
      rawOps.FusedBatchNormV3({ ...attrs, x, scale, offset, mean, variance }).slice(0, 5),
  },
  BatchNormWithGlobalNormalization: {
    inputs: 5,
    build([x, mean, variance, beta, gamma], { variance_epsilon, scale_after_normalization }) {
      const unit = rawOps.Rsqrt({ x: variance.add(attr.float().parse(variance_epsilon, 'variance_epsilon')) });
      return [
        x
          .subtract(mean)
          .multiply(scale_after_normalization ? unit.multiply(gamma) : unit)
          .add(beta),
      ];
    },
  },
  ResourceGatherNd: {
    inputs: 2,
    build([resource, indices], attrs) {
      const params = rawOps.ReadVariableOp({ resource, dtype: attr.type().parse(attrs.dtype, 'dtype') });
      return [rawOps.GatherNd({ params, indices })];
    },
  },
  InitializeTableFromTextFileV2: {
    inputs: 2,
    build: ([table, filename], attrs) => loadTextTable(table, rawOps.ReadFile({ filename }), attrs),
  },
  ParallelDynamicStitch: {
    build: (all) => [rawOps.DynamicStitch({ indices: all.slice(0, all.length / 2), data: all.slice(all.length / 2) })],
  },
  RaggedBincount: {
    inputs: 4,
    build([splits, values, size, weights], attrs) {
      const positions = rawOps.Range({ start: 0, limit: rawOps.Size({ input: values }), delta: 1 }).cast('int64');
      const rows = rawOps.UpperBound({ sorted_inputs: splits.reshape([1, -1]), values: positions.reshape([1, -1]) });
      const height = rawOps.Size({ input: splits }).subtract(1);
      return [countInRows(rows.reshape([-1]).subtract(1), height, values, size, weights, attrs)];
    },
  },
  SparseBincount: {
    inputs: 5,
    build([indices, values, shape, size, weights], attrs) {
      const first = (x: Tensor, axis: number): Tensor => rawOps.GatherV2({ params: x, indices: 0, axis }).cast('int32');
      if (shape.size !== 1) return [countInRows(first(indices, 1), first(shape, 0), values, size, weights, attrs)];
      return [rawOps.DenseBincount({ input: values, size, weights, binary_output: attrs.binary_output as boolean })];
    },
  },
  PreventGradient: { inputs: 1, build: ([input]) => [rawOps.StopGradient({ input })] },
  Print: passOn,
  DeepCopy: passOn,
  GuaranteeConst: passOn,
  DebugIdentityV2: passOn,
  DisableCopyOnRead: { build: () => [] },
};

// Convolutions with even padding. Images are channels-last, and filters `[outputChannels, ...window, inputChannels]`.
import { denseStrides, isHalf, type PlainDType, type Shape } from '@tensorloom/core';
import type { Issue, Operand, Preparation } from '../program/program.ts';
import { isDouble, scalarFor } from './data-types.ts';
import { CUDNN, ENUMS, STRUCTS } from './declarations.ts';

const MAX_WORKSPACE_BYTES = 1 << 30;
const MAX_CHOICES = 16;

export type Direction = 'Forward' | 'BackwardData' | 'BackwardFilter';
export type Role = 'image' | 'filter' | 'features';

export interface Convolution extends Readonly<Record<Role, Operand>> {
  readonly direction: Direction;
  readonly padding: readonly number[];
  readonly strides: readonly number[];
  readonly dilations: readonly number[];
  readonly groups: number;
  /** The float32 operands hold bfloat16 values, which TF32 multiplies exactly. */
  readonly wereNarrow: boolean;
}

/** cuDNN's order of operands: two to read, and one to write. */
const DIRECTIONS = {
  Forward: { roles: ['image', 'filter', 'features'], choice: STRUCTS.cudnnConvolutionFwdAlgoPerf_t },
  BackwardData: { roles: ['filter', 'features', 'image'], choice: STRUCTS.cudnnConvolutionBwdDataAlgoPerf_t },
  BackwardFilter: { roles: ['image', 'features', 'filter'], choice: STRUCTS.cudnnConvolutionBwdFilterAlgoPerf_t },
} as const;

function dataTypeOf(dtype: PlainDType): number {
  if (isHalf(dtype)) return dtype === 'float16' ? ENUMS.CUDNN_DATA_HALF : ENUMS.CUDNN_DATA_BFLOAT16;
  return isDouble(dtype) ? ENUMS.CUDNN_DATA_DOUBLE : ENUMS.CUDNN_DATA_FLOAT;
}

function mathOf({ image: { dtype }, wereNarrow }: Convolution): number {
  if (isHalf(dtype) || wereNarrow) return ENUMS.CUDNN_TENSOR_OP_MATH;
  return isDouble(dtype) ? ENUMS.CUDNN_DEFAULT_MATH : ENUMS.CUDNN_FMA_MATH;
}

/** cuDNN wants at least two spatial axes. */
const withHeight = (shape: Shape): Shape => (shape.length === 3 ? [shape[0], 1, ...shape.slice(1)] : shape);
const spatial = (list: readonly number[], neutral: number): Int32Array =>
  Int32Array.from(list.length === 1 ? [neutral, ...list] : list);
const channelsSecond = (list: readonly number[]): Int32Array =>
  Int32Array.of(list[0], list[list.length - 1], ...list.slice(1, -1));

export function prepareConvolution({ gpu, defer }: Preparation, convolution: Convolution): Issue | undefined {
  const { direction, image, padding, strides, dilations, groups } = convolution;
  const cudnn = gpu.library(CUDNN);
  const handle = gpu.handle(CUDNN, () => {
    const created = cudnn.get('cudnnCreate');
    cudnn.call('cudnnSetStream', created, gpu.stream);
    return created;
  });
  const create = (kind: 'Tensor' | 'Filter' | 'Convolution'): number => {
    const descriptor = cudnn.get(`cudnnCreate${kind}Descriptor`);
    defer(() => cudnn.call(`cudnnDestroy${kind}Descriptor`, descriptor));
    return descriptor;
  };

  const { roles, choice } = DIRECTIONS[direction];
  const [first, second, third] = roles.map((role) => create(role === 'filter' ? 'Filter' : 'Tensor'));
  const operation = create('Convolution');
  const [type, rank] = [dataTypeOf(image.dtype), withHeight(image.shape).length];
  const statuses = [first, second, third].map((descriptor, index) => {
    const shape = withHeight(convolution[roles[index]].shape);
    return roles[index] === 'filter'
      ? cudnn.attempt(
          'cudnnSetFilterNdDescriptor',
          descriptor,
          type,
          ENUMS.CUDNN_TENSOR_NHWC,
          rank,
          channelsSecond(shape),
        )
      : cudnn.attempt(
          'cudnnSetTensorNdDescriptor',
          descriptor,
          type,
          rank,
          channelsSecond(shape),
          channelsSecond(denseStrides(shape)),
        );
  });
  const placement = [spatial(padding, 0), spatial(strides, 1), spatial(dilations, 1)];
  const sums = dataTypeOf(isDouble(image.dtype) ? 'float64' : 'float32');
  const operands = [handle, first, second, operation, third];
  const [choices, found] = [new DataView(new ArrayBuffer(MAX_CHOICES * choice.size)), new Int32Array(1)];
  statuses.push(
    cudnn.attempt(
      'cudnnSetConvolutionNdDescriptor',
      operation,
      rank - 2,
      ...placement,
      ENUMS.CUDNN_CROSS_CORRELATION,
      sums,
    ),
    cudnn.attempt('cudnnSetConvolutionGroupCount', operation, groups),
    cudnn.attempt('cudnnSetConvolutionMathType', operation, mathOf(convolution)),
  );
  if (statuses.some((status) => status !== 0)) return undefined;
  if (
    cudnn.attempt(
      `cudnnGetConvolution${direction}Algorithm_v7`,
      ...operands,
      MAX_CHOICES,
      found,
      new Uint8Array(choices.buffer),
    ) !== 0
  )
    return undefined;

  // The choices come fastest first. Those that sum in no fixed order are passed over, so that results repeat.
  for (let index = 0; index < found[0]; index++) {
    const field = (name: keyof typeof choice.offsets): number =>
      choices.getInt32(index * choice.size + choice.offsets[name], true);
    if (field('status') !== 0 || field('determinism') !== ENUMS.CUDNN_DETERMINISTIC) continue;
    const [algorithm, size] = [field('algo'), new BigUint64Array(1)];
    if (cudnn.attempt(`cudnnGetConvolution${direction}WorkspaceSize`, ...operands, algorithm, size) !== 0) continue;
    const bytes = Number(size[0]);
    if (bytes > Math.min(MAX_WORKSPACE_BYTES, gpu.libraryBudget)) continue;
    const [alpha, beta] = [scalarFor(image.dtype, 1), scalarFor(image.dtype, 0)];
    return (slots) => {
      const [a, b, c] = roles.map((role) => convolution[role].at.addressIn(slots));
      const workspace = gpu.libraryWorkspace.reserve(bytes);
      cudnn.call(
        `cudnnConvolution${direction}`,
        handle,
        alpha,
        first,
        a,
        second,
        b,
        operation,
        algorithm,
        workspace,
        bytes,
        beta,
        third,
        c,
      );
    };
  }
  return undefined;
}

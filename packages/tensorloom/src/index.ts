import '@tensorloom/kernels-cpu';
import { getThreads, listDevices, setThreads } from '@tensorloom/core';

export {
  Tensor,
  TensorloomError,
  Variable,
  constant,
  device,
  dispose,
  eagerly,
  executingEagerly,
  memory,
  toTensor as convertToTensor,
  tracedFunction as function,
} from '@tensorloom/core';
export type {
  Complex,
  ConstantOptions,
  DType,
  FunctionOptions,
  MemoryCounters,
  PartialShape,
  Shape,
  StatusCode,
  TensorLike,
  TensorSpec,
  TensorValue,
  TracedFunction,
  VariableOptions,
} from '@tensorloom/core';
export * from '@tensorloom/gradients';
export * from '@tensorloom/ops';
export * from '#keras';

/** Settings for the whole process. */
export const config = { getThreads, listDevices, setThreads };

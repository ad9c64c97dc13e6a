import '@tensorloom/kernels-cpu';
import { attr, getThreads, input, listDevices, setThreads } from '@tensorloom/core';

export {
  GraphBuilder as Graph,
  GraphFunction,
  GraphNode,
  GraphTensor,
  Session,
  Tensor,
  TensorloomError,
  Variable,
  constant,
  controlDependencies,
  defineOp,
  device,
  dispose,
  eagerly,
  executingEagerly,
  memory,
  nameScope,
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

/** What `defineOp` declares an op's inputs and attrs with. */
export const opDef = { attr, input };

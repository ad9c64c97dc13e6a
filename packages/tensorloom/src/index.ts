import '@tensorloom/kernels-cpu';
import {
  addLogicalDevice,
  attr,
  broadcastShapes,
  getThreads,
  input,
  listDevices,
  mergeDims,
  mergeShapes,
  setThreads,
  type KnownValues,
  type Tensor,
} from '@tensorloom/core';

export {
  CustomDeviceTensor,
  EagerContext,
  Executor,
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
  fromExternal,
  fromMessage,
  memory,
  nameScope,
  profile,
  toMessage,
  toTensor as convertToTensor,
  tracedFunction as function,
} from '@tensorloom/core';
export type {
  Complex,
  ConstantOptions,
  CustomDevice,
  DType,
  DeviceCall,
  DevicePolicy,
  EagerOptions,
  ExternalOptions,
  FileStat,
  FileSystem,
  FunctionOptions,
  MemoryCounters,
  PartialShape,
  Profile,
  ProfileRow,
  ServeOptions,
  Shape,
  StatusCode,
  TensorLike,
  TensorMessage,
  TensorSpec,
  TensorValue,
  TracedFunction,
  VariableOptions,
} from '@tensorloom/core';
export { exportFunctionDef, exportGraphDef, importFunctionDef, importGraphDef } from '@tensorloom/formats';
export type {
  ExportGraphOptions,
  ExportOptions,
  ImportFunctionOptions,
  ImportGraphOptions,
  ProtoFormat,
} from '@tensorloom/formats';
export { SummaryWriter } from '@tensorloom/formats';
export * as data from '@tensorloom/data';
export * as distribute from '@tensorloom/distribute';
export * from '@tensorloom/gradients';
export * from '@tensorloom/ops';
export * as trees from '@tensorloom/trees';
export * from '#keras';
export * from './load-model.ts';
export * from './saving.ts';

/** Settings for the whole process. */
export const config = { addLogicalDevice, getThreads, listDevices, setThreads };

/** The elements that are known before a run, with null for each that is not. Undefined if none is. */
const valuesOf = (tensor: Tensor): KnownValues | undefined => tensor.knownValues();

/** What `defineOp` declares an op's inputs and attrs with, and what its shape function may use. */
export const opDef = { attr, input, broadcastShapes, mergeDims, mergeShapes, valuesOf };

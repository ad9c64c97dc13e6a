export * from './errors.ts';

export * from './tensor/constant.ts';
export * from './tensor/dtype.ts';
export * from './tensor/elements.ts';
export type * from './tensor/memory.ts';
export * from './tensor/options.ts';
export * from './tensor/rules.ts';
export * from './tensor/shape.ts';
export { Storage, allocateBytes } from './tensor/storage.ts';
export * from './tensor/strings.ts';
export * from './tensor/structure.ts';
export * from './tensor/tensor.ts';
export { VariableCell, activeComponent, withComponent, type Component } from './tensor/variable-cell.ts';

export * from './registry/attrs.ts';
export * from './registry/declaration.ts';
export * from './registry/inputs.ts';
export * from './registry/op.ts';
export * from './registry/signature.ts';

export * from './graph/basic-ops.ts';
export * from './graph/graph.ts';
export * from './graph/node.ts';
export * from './graph/prune.ts';

export type * from './primitives/kernel-attrs.ts';
export * from './primitives/primitives.ts';
export * from './primitives/scalar-functions.ts';
export { TREE_NODE_WORDS } from './primitives/tree-rules.ts';

export { identityOfReduction } from './compiler/builder.ts';
export { formatPlan } from './compiler/listing.ts';
export type { Paced } from './compiler/paced.ts';
export * from './compiler/plan.ts';

export type * from './device/backend.ts';
export * from './device/custom-device.ts';
export * from './device/devices.ts';
export * from './device/external.ts';
export * from './device/message.ts';
export * from './device/native-addon.ts';

export * from './context/context.ts';
export * from './context/execute.ts';
export * from './context/executor.ts';
export { DenseList, NeedsData } from './context/lowering.ts';
export { LruCache } from './context/lru-cache.ts';
export { checkSignal } from './context/serving.ts';
export { device, withCustomDevice } from './context/placement.ts';
export type { DevicePolicy, EagerOptions } from './context/settings.ts';
export * from './context/tracing.ts';

export * from './profiler/profile.ts';

export * from './function/control-ops.ts';
export * from './function/eager-context.ts';
export * from './function/function.ts';
export * from './function/graph-builder.ts';
export * from './function/graph-function.ts';
export type { SpecStructure, TensorSpec } from './function/input-signature.ts';
export * from './function/library.ts';
export * from './function/partial-run.ts';
export * from './function/resources.ts';
export * from './function/session.ts';
export * from './function/strategy.ts';
export * from './function/variable.ts';

export * as gfile from './files/gfile.ts';
export { fileSystemFor, operationFor, schemeOf } from './files/file-system.ts';
export type { FileStat, FileSystem, ReadableFile, WritableFile } from './files/file-system.ts';
export type { FileReader, FileWriter } from './files/open-files.ts';
export { statIfPresent } from './files/files.ts';
export { pathText, type FilePath } from './files/paths.ts';
export { hasExtra } from './context/lowering.ts';

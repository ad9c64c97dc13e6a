export * as activations from './activations/activations.ts';
export * as callbacks from './callbacks/index.ts';
export * as initializers from './initializers/index.ts';
export * as layers from './layers/index.ts';
export * as losses from './losses/index.ts';
export * as metrics from './metrics/index.ts';
export * as optimizers from './optimizers/index.ts';

export type { Config } from './config.ts';
export { input, type InputOptions } from './layers/input.ts';
export { Layer, type CallOptions, type LayerOptions } from './layers/layer.ts';
export type { Shapes, Tensors } from './layers/tensors.ts';
export { Model, type CompileOptions } from './models/model.ts';
export { Sequential } from './models/sequential.ts';
export type { Batch, Data } from './training/batches.ts';
export type { EvaluateOptions, FitOptions, PredictOptions } from './training/options.ts';
export type { StepLogs } from './training/steps.ts';

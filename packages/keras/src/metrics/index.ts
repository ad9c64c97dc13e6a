export * from './accuracy.ts';
export * from './auc.ts';
export * from './confusion.ts';
export * from './f-score.ts';
export type { MetricIdentifier } from './identifier.ts';
export * from './iou.ts';
export {
  BinaryCrossentropy,
  CategoricalCrossentropy,
  CategoricalHinge,
  Hinge,
  KLDivergence,
  LogCoshError,
  MeanAbsoluteError,
  MeanAbsolutePercentageError,
  MeanSquaredError,
  MeanSquaredLogarithmicError,
  Poisson,
  SparseCategoricalCrossentropy,
  SquaredHinge,
} from './losses.ts';
export { Mean, MeanMetricWrapper, Sum } from './mean.ts';
export { Metric, type MetricOptions } from './metric.ts';
export * from './regression.ts';

export * from './accuracy.ts';
export type { MetricIdentifier } from './identifier.ts';
export * from './mean.ts';
export * from './metric.ts';

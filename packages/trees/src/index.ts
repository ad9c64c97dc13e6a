export type { History } from './boosting.ts';
export { Classifier, Forest, Regressor, load, type Prediction } from './forest.ts';
export type { Label } from './labels.ts';
export type { ForestOptions } from './options.ts';
export type { Feature } from './schema.ts';
export type { Cell, Column, Row, TableLike } from './table.ts';
export type { FitOptions, PerRow } from './training.ts';

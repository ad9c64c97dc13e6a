export * from './bidirectional.ts';
export { RecurrentCell, StackedRNNCells, type CellCallOptions, type CellOutputs } from './cell.ts';
export * from './cells.ts';
export * from './conv-lstm.ts';
export type { CellOptions } from './gated-cell.ts';
export * from './layers.ts';
export { RNN, type RNNCallOptions, type RNNOptions } from './rnn.ts';

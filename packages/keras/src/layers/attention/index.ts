export type { AttentionCallOptions } from './attend.ts';
export * from './multi-head.ts';
export * from './single-head.ts';

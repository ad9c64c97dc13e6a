export * from './ops.ts';
export * from './tables.ts';

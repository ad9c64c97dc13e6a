export * from './callback.ts';
export * from './history.ts';

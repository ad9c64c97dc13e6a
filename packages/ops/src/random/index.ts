export { setSeed } from './state.ts';
export * from './stateful.ts';

export * from './categorical.ts';
export * from './gamma.ts';
export * from './poisson.ts';
export { getState, setSeed, setState, type RandomState } from './state.ts';
export * from './stateful.ts';
export * from './stateless.ts';

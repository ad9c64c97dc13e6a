export * from './categorical.ts';
export * from './gamma.ts';
export * from './poisson.ts';
export { setSeed } from './state.ts';
export * from './stateful.ts';
export * from './stateless.ts';

export * from './arithmetic.ts';
export * from './comparison.ts';
export * from './complex.ts';
export * from './reduction.ts';
export * from './special.ts';
export * from './trigonometry.ts';
export * from './unary.ts';

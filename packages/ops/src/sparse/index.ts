export * from './addition.ts';
export * from './arithmetic.ts';
export * from './functions.ts';
export * from './segments.ts';
export * from './structure.ts';

export type { RegularizerIdentifier } from './identifier.ts';
export * from './regularizer.ts';
export * from './regularizers.ts';

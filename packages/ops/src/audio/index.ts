export * from './features.ts';
export * from './wav.ts';

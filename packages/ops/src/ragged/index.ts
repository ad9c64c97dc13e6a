export * from './functions.ts';
export { RaggedGather, RaggedTensorToSparse, RaggedTensorToTensor } from './ops.ts';
export { RaggedRange } from './range.ts';

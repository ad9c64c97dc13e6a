export * from './functions.ts';
export { RaggedGather, RaggedRange, RaggedTensorToSparse, RaggedTensorToTensor } from './ops.ts';

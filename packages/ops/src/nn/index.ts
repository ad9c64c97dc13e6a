export * from './activation.ts';
export * from './convolution.ts';
export * from './dropout.ts';
export * from './normalization.ts';
export * from './pooling.ts';
export * from './softmax.ts';

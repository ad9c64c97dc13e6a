export * from './cosine.ts';
export * from './fourier.ts';
export * from './frames.ts';
export * from './mel.ts';
export * from './windows.ts';

export * from './matmul.ts';
export * from './diagonals.ts';

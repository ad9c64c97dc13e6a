import { readFileSync } from 'node:fs';

export interface Sizes {
  readonly gpt2: Record<'vocabulary' | 'width' | 'heads' | 'depth' | 'batch' | 'length', number>;
  /** The order of the product that measures the card's matmul rate. */
  readonly matmul: number;
  /** The float32 tensor that the streaming kernels read and write once. */
  readonly stream: [number, number];
  /** How many of those kernels one sample queues before it waits. */
  readonly repeats: number;
}

/** The Python script reads the same file. */
export const SIZES = JSON.parse(readFileSync(new URL('sizes.json', import.meta.url), 'utf8')) as Sizes;

/** The arithmetic of one GPT-2 training step: 6 for each weight and token, and the causal half of attention. */
export function gpt2Flops({ vocabulary, width, depth, batch, length }: Sizes['gpt2']): number {
  const weights = 12 * depth * width ** 2 + width * vocabulary;
  return batch * length * (6 * weights + 6 * depth * length * width);
}

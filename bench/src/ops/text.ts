import * as tf from 'tensorloom';
import { ints } from './case.ts';

const VOCABULARY = 20_000;

export const integers = (count: number, limit: number): number[] => [...ints([count], limit).data('int32')];

/** A word of up to seven letters for each id. */
export const wordOf = (id: number): string =>
  ((id + 1) ** 2).toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[Number(digit)]);

export const words = (count: number): tf.Tensor => tf.constant(integers(count, VOCABULARY).map(wordOf));

/** Lines of twelve words, with some capitals and punctuation. */
export function sentences(count: number): tf.Tensor {
  const all = integers(12 * count, VOCABULARY).map(wordOf);
  const part = (start: number): string => all.slice(start, start + 6).join(' ');
  return tf.constant(Array.from({ length: count }, (_, i) => `The ${part(12 * i)}, ${part(12 * i + 6)}!`));
}

export interface Exclusion {
  readonly reason: string;
  /** How its tests fail. One that fails in another way is not excused. */
  readonly failure: RegExp;
  readonly tests: readonly string[];
}

export const EXCLUSIONS: readonly Exclusion[] = [
  {
    reason: "The input is refused, but in Tensorloom's words. The test wants a sentence of TensorFlow.js's CPU kernel.",
    failure:
      /but it (threw an exception with message '|was rejected with TensorloomError: )(Gather|Ragged|StringNGrams)/,
    tests: [
      'gather throws when index is out of bound',
      'raggedGather  BadValuesShape',
      'raggedGather  InvalidSplitsEmpty',
      'raggedGather  InvalidSplitsNegative',
      'raggedGather  InvalidSplitsNotSorted',
      'raggedGather  InvalidSplitsTooBig',
      'raggedGather  OutOfBounds',
      'raggedRange  InvalidArgsDeltas',
      'raggedRange  InvalidArgsLimits',
      'raggedRange  InvalidArgsShapeMismatch',
      'raggedRange  InvalidArgsStarts',
      'raggedRange  InvalidArgsZeroDelta',
      'raggedRange  RangeSizeOverflow',
      'raggedTensorToTensor  shape wrong dimensions',
      'stringNGrams throw error if first partition index is not 0',
      'stringNGrams throw error if last partition index is !== input size',
      'stringNGrams throw error if partition index is >= input size',
      'stringNGrams throw error if partition indices are decreasing',
    ],
  },
  {
    reason: 'TensorFlow.js leaves padding out of an average, but not out of its gradient. We leave it out of both.',
    failure: /Arrays differ/,
    tests: ['avgPool gradient x=[3,3,1] f=[3,3] s=1 p=explicit'],
  },
  {
    reason: 'A string that was never set reads as empty, where the test wants null.',
    failure: /expected\[1\] = null/,
    tests: ['tf.buffer string'],
  },
];

import { COUNT, FLAG, oneOf, type Rule } from '@tensorloom/core';
import type { LayerOptions } from '../layer.ts';
import { SALT, TOKEN, type Salt } from './hashing.ts';
import { INDEXING, Indexer, type Indexing } from './indexer.ts';

interface Lookup<Given> extends Indexing<Given> {
  /** How many ids unknown tokens are spread over. 1 by default. With 0, such a token is an error. */
  readonly numOovIndices: number;
  /** A token that stands for padding, and has id 0. */
  readonly maskToken: Given | undefined;
  /** What `invert` gives for an unknown id. '[UNK]' or -1 by default. */
  readonly oovToken: Given;
  /** How integers are spread. 'floormod' by default. Strings are always hashed. */
  readonly oovMethod: 'floormod' | 'farmhash';
  readonly salt: Salt | undefined;
  /** Whether it turns ids into tokens instead. False by default. */
  readonly invert: boolean;
}

const LOOKUP = {
  ...INDEXING,
  numOovIndices: [1, COUNT],
  oovMethod: ['floormod', oneOf('floormod', 'farmhash')],
  salt: [undefined, SALT],
  invert: [false, FLAG],
} as const;

const TEXT: Rule = { wording: 'a string', holds: (token) => typeof token === 'string' };
const INTEGER: Rule = { wording: 'an integer', holds: (token) => TOKEN.holds(token) && !TEXT.holds(token) };

type StringSettings = Lookup<string> & { readonly encoding: 'utf-8' };
type IntegerSettings = Lookup<number | bigint> & { readonly vocabularyDtype: 'int64' };

/** Gives each string its id in a vocabulary. */
export class StringLookup extends Indexer<string, StringSettings> {
  constructor(options?: LayerOptions & Partial<StringSettings>) {
    const tokens = { maskToken: [undefined, TEXT], oovToken: ['[UNK]', TEXT] } as const;
    super(options, { ...LOOKUP, ...tokens, encoding: ['utf-8', oneOf('utf-8')] }, (settings) => ({
      ...settings,
      dtype: 'string',
    }));
  }
}

/** Gives each integer its id in a vocabulary. */
export class IntegerLookup extends Indexer<number | bigint, IntegerSettings> {
  constructor(options?: LayerOptions & Partial<IntegerSettings>) {
    const tokens = { maskToken: [undefined, INTEGER], oovToken: [-1, INTEGER] } as const;
    super(options, { ...LOOKUP, ...tokens, vocabularyDtype: ['int64', oneOf('int64')] }, (settings) => {
      const { maskToken, oovToken } = settings;
      return {
        ...settings,
        dtype: 'int64',
        maskToken: maskToken === undefined ? undefined : BigInt(maskToken),
        oovToken: BigInt(oovToken),
      };
    });
  }
}

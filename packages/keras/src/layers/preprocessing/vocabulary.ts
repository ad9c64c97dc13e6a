import { constant, describeValue, eagerly, invalidArgument, type Tensor } from '@tensorloom/core';
import { RaggedTensor, debugging, lookup, where } from '@tensorloom/ops';
import { bucketsOf, type Salt } from './hashing.ts';

/** Integer tokens are bigints here, so that ids past 2^53 stay apart. */
export type Token = string | bigint;

export interface Layout {
  readonly dtype: 'string' | 'int64';
  readonly maskToken: Token | undefined;
  /** Whether the mask token has id 0. Otherwise it has none, and gives -1. */
  readonly masksWithZero: boolean;
  readonly oovToken: Token;
  readonly numOovIndices: number;
  readonly oovMethod: 'floormod' | 'farmhash';
  readonly salt: Salt | undefined;
  readonly invert: boolean;
}

export function tokensIn(tensor: Tensor): Token[] {
  return (
    tensor.dtype === 'string' ? tensor.reshape([-1]).array() : [...tensor.cast('int64').data('int64')]
  ) as Token[];
}

/** Ids in order: any for the mask, those for unknown tokens, and then one for each known token. */
export class Vocabulary {
  /** What stands at the ids before those of the known tokens. */
  readonly special: readonly Token[];
  private known: readonly Token[] = [];
  /** It changes in place, so that traces see a later `adapt`. */
  private readonly table: InstanceType<typeof lookup.MutableHashTable>;

  constructor(private readonly layout: Layout) {
    const { dtype, maskToken, masksWithZero, oovToken, numOovIndices, invert } = layout;
    const masks = masksWithZero && maskToken !== undefined ? [maskToken] : [];
    this.special = [...masks, ...new Array<Token>(numOovIndices).fill(oovToken)];
    this.table = invert
      ? new lookup.MutableHashTable('int64', dtype, oovToken)
      : new lookup.MutableHashTable(dtype, 'int64', -1);
  }

  get tokens(): readonly Token[] {
    return this.known;
  }

  get size(): number {
    return this.special.length + this.known.length;
  }

  /** The tokens of a list that may start with the special ones, checked. */
  withoutSpecial(listed: readonly Token[]): readonly Token[] {
    const { maskToken, oovToken, invert } = this.layout;
    const tokens = this.special.every((token, id) => listed[id] === token) ? listed.slice(this.special.length) : listed;
    const seen = new Set<Token | undefined>([maskToken, invert ? oovToken : undefined]);
    for (const token of tokens) {
      if (seen.has(token)) {
        throw invalidArgument(
          `each token must come once, and not be reserved for the mask or unknown ones, got ${describeValue(token)}.`,
        );
      }
      seen.add(token);
    }
    return tokens;
  }

  replace(tokens: readonly Token[]): void {
    eagerly(() => {
      this.table.remove(this.table.export().keys);
      const words = constant(tokens as string[], { dtype: this.layout.dtype, shape: [tokens.length] });
      const ids = constant(BigInt64Array.from(tokens, (_, index) => BigInt(this.special.length + index)));
      if (this.layout.invert) this.table.insert(ids, words);
      else this.table.insert(words, ids);
    });
    this.known = tokens;
  }

  /** The id of each token, or with `invert` the token of each id. */
  find(keys: Tensor | RaggedTensor): Tensor | RaggedTensor {
    if (keys instanceof RaggedTensor) return keys.withFlatValues(this.find(keys.flatValues));
    const { maskToken, masksWithZero, invert, dtype } = this.layout;
    if ((keys.dtype === 'string') !== (dtype === 'string' && !invert)) {
      const wanted = keys.dtype === 'string' ? 'integers' : 'strings';
      throw invalidArgument(`the input must be ${wanted}, got ${keys.dtype}. Give dtype to keras.input.`);
    }
    const given = keys.dtype === 'string' ? keys : keys.cast('int64');
    const found = this.table.lookup(given);
    if (invert) return maskToken === undefined ? found : where(given.equal(0), maskToken, found);
    if (maskToken === undefined) return this.withUnknown(given, found);
    const isMask = given.equal(maskToken);
    return where(isMask, masksWithZero ? 0 : -1, this.withUnknown(given, where(isMask, 0, found)));
  }

  private withUnknown(keys: Tensor, ids: Tensor): Tensor {
    const { numOovIndices: count, oovMethod, salt } = this.layout;
    const first = this.special.length - count;
    if (count === 0) {
      debugging.assertNonNegative(ids, { message: 'with numOovIndices: 0, each token must be in the vocabulary' });
      return ids;
    }
    if (count === 1) return where(ids.less(0), first, ids);
    const buckets =
      keys.dtype === 'string' || oovMethod === 'farmhash' ? bucketsOf(keys, count, salt) : keys.mod(count);
    return where(ids.less(0), buckets.add(first), ids);
  }
}

function compareTokens(a: Token, b: Token): number {
  return typeof a === 'string' ? Buffer.compare(Buffer.from(a), Buffer.from(b as string)) : Number(a - (b as bigint));
}

/** How often each token occurs, and in how many documents. */
export class TokenCounts {
  private readonly counts = new Map<Token, { uses: number; documents: number; latest: number }>();
  private documents = 0;

  /** Each row is a document, and so is each element of a vector. */
  add(batch: Tensor | RaggedTensor): void {
    const isRagged = batch instanceof RaggedTensor;
    const tokens = tokensIn(isRagged ? batch.flatValues : batch);
    const rowCount = isRagged ? Number(batch.nrows().item()) : (batch.shape[0] ?? 1);
    const rows = isRagged ? batch.valueRowids().cast('int32').data('int32') : undefined;
    tokens.forEach((token, index) => {
      const document = this.documents + (rows?.[index] ?? Math.floor((index * rowCount) / tokens.length));
      const count = this.counts.get(token) ?? { uses: 0, documents: 0, latest: -1 };
      if (count.uses++ === 0) this.counts.set(token, count);
      if (count.latest !== document) count.documents++;
      count.latest = document;
    });
    this.documents += rowCount;
  }

  /** The commonest first. As in Keras, ties go to the token that sorts last. */
  ranked(excluded: readonly (Token | undefined)[]): Token[] {
    const entries = [...this.counts].filter(([token]) => !excluded.includes(token));
    return entries.sort(([a, ofA], [b, ofB]) => ofB.uses - ofA.uses || compareTokens(b, a)).map(([token]) => token);
  }

  inverseDocumentFrequency(token: Token): number {
    return Math.log1p(this.documents / (1 + (this.counts.get(token)?.documents ?? 0)));
  }
}

import {
  COUNT,
  FINITE,
  FLAG,
  POSITIVE_COUNT,
  Tensor,
  TensorloomError,
  Variable,
  attributeTo,
  constant,
  describeValue,
  eagerly,
  invalidArgument,
  oneOf,
  oneOrListOf,
  type Defaults,
} from '@tensorloom/core';
import type { Rule } from '@tensorloom/core';
import type { RaggedTensor } from '@tensorloom/ops';
import type { Config } from '../../config.ts';
import type { Assets, LayerOptions } from '../layer.ts';
import { Adaptable, type Learner } from './adaptable.ts';
import { DENSE_ONLY, VECTOR_MODES, encode, type OutputMode } from './encoding.ts';
import { TOKEN } from './hashing.ts';
import { TokenCounts, Vocabulary, tokensIn, type Layout, type Token } from './vocabulary.ts';

export interface Indexing<Given> {
  /** The most ids, with the special ones. `adapt` keeps the commonest tokens. */
  readonly maxTokens: number | undefined;
  /** 'int' by default. 'tf_idf' is 'count', with a weight for each token that is lower for common ones. */
  readonly outputMode: OutputMode | 'tf_idf';
  /** Whether vectors have `maxTokens` entries, however few tokens there are. False by default. */
  readonly padToMaxTokens: boolean;
  /** In place of `adapt`. */
  readonly vocabulary: readonly Given[] | undefined;
  /** One for each entry of `vocabulary`. */
  readonly idfWeights: readonly number[] | undefined;
  /** The size of a vocabulary that is still to be loaded. */
  readonly vocabularySize: number | undefined;
  readonly sparse: false;
}

const TOKENS: Rule = { wording: 'a list of tokens', holds: (list) => Array.isArray(list) && list.every(TOKEN.holds) };

export const INDEXING: Defaults<Indexing<never>> = {
  maxTokens: [undefined, POSITIVE_COUNT],
  outputMode: ['int', oneOf('int', ...VECTOR_MODES, 'tf_idf')],
  padToMaxTokens: [false, FLAG],
  vocabulary: [undefined, TOKENS],
  idfWeights: [undefined, oneOrListOf(FINITE)],
  vocabularySize: [undefined, COUNT],
  sparse: DENSE_ONLY,
};

const FILE = 'vocabulary.txt';

/** What Python takes for the end of a line. A token with one, or an empty one, would not survive the file. */
const LINE_BREAKS = new Set('\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029');

const fitsOnALine = (token: Token): boolean =>
  token !== '' && ![...String(token)].some((each) => LINE_BREAKS.has(each));

/** A layer that numbers tokens by a vocabulary, which is given or learnt. */
export abstract class Indexer<
  Given extends string | number | bigint,
  Settings extends Indexing<Given>,
> extends Adaptable<Settings> {
  protected override autocast = false;
  readonly #layout: Layout;
  readonly #vocabulary: Vocabulary;
  /** Whether the constructor was given the vocabulary. Keras keeps such a one in the config, and others in a file. */
  #inConfig: boolean;
  #isSet = false;
  /** The length of its vectors, once a call has relied on it. */
  #usedDepth: number | undefined;
  #idf: Variable | undefined;

  protected constructor(
    options: (LayerOptions & Partial<Settings>) | undefined,
    defaults: Defaults<Settings>,
    layoutOf: (settings: Settings) => Omit<Layout, 'masksWithZero'>,
  ) {
    super(options, defaults);
    const { maxTokens, padToMaxTokens, outputMode, vocabulary, idfWeights } = this.settings;
    this.#layout = { ...layoutOf(this.settings), masksWithZero: outputMode === 'int' };
    if (padToMaxTokens && maxTokens === undefined)
      throw invalidArgument('padToMaxTokens must come with maxTokens, got none.', this.label);
    if (this.#layout.invert && outputMode !== 'int') {
      throw invalidArgument(`invert must come with outputMode 'int', got '${outputMode}'.`, this.label);
    }
    this.#vocabulary = new Vocabulary(this.#layout);
    if (vocabulary !== undefined) this.setVocabulary(vocabulary, { idfWeights });
    this.#inConfig = vocabulary !== undefined;
  }

  /** The token of each id. Without the special tokens, the list starts at the first known one. */
  getVocabulary({ includeSpecialTokens = true } = {}): Given[] {
    const { special, tokens } = this.#vocabulary;
    const plain = (token: Token): unknown =>
      typeof token === 'bigint' && Number.isSafeInteger(Number(token)) ? Number(token) : token;
    return [...(includeSpecialTokens ? special : []), ...tokens].map(plain) as Given[];
  }

  /** The number of ids, with the special ones. */
  vocabularySize(): number {
    return this.#isSet ? this.#vocabulary.size : (this.settings.vocabularySize ?? this.#vocabulary.size);
  }

  /** The list may start with the special tokens, or leave them out. */
  setVocabulary(
    vocabulary: readonly Given[] | Tensor,
    { idfWeights }: { readonly idfWeights?: readonly number[] } = {},
  ): void {
    try {
      const listed =
        vocabulary instanceof Tensor ? tokensIn(vocabulary) : vocabulary.map((token) => this.#toToken(token));
      const wanted = this.settings.outputMode === 'tf_idf' ? listed.length : undefined;
      if (idfWeights?.length !== wanted) {
        throw invalidArgument(
          `there must be ${wanted ?? 'no'} idfWeights for this outputMode, got ${idfWeights?.length ?? 'none'}.`,
        );
      }
      this.#replace(this.#vocabulary.withoutSpecial(listed), idfWeights);
    } catch (error) {
      throw attributeTo(this.label, error);
    }
  }

  override getConfig(): Config {
    const config = { ...super.getConfig(), vocabularySize: this.vocabularySize() };
    if (this.#inConfig) return config;
    if (this.#vocabulary.tokens.every(fitsOnALine)) return { ...config, vocabulary: undefined, idfWeights: undefined };
    const idfWeights = this.#idf && [...this.#idf.data('float32')].slice(0, this.vocabularySize());
    return { ...config, vocabulary: this.getVocabulary(), idfWeights };
  }

  override storedNames(): readonly string[] {
    return ['idf_weights'];
  }

  override saveOwnVariables(): Tensor[] {
    return this.#idf === undefined ? [] : [this.#idf];
  }

  override loadOwnVariables([idf]: readonly Tensor[]): void {
    if (idf !== undefined) this.#setIdf(idf.cast('float32'));
  }

  override saveAssets(): Assets {
    if (this.getConfig().vocabulary !== undefined) return {};
    return { [FILE]: new TextEncoder().encode(this.getVocabulary().join('\n')) };
  }

  override loadAssets(assets: Assets): void {
    if (this.#inConfig) return;
    if (assets[FILE] === undefined)
      throw new TensorloomError('DataLoss', `the file must hold its ${FILE}, got none.`, { op: this.label });
    const lines = new TextDecoder()
      .decode(assets[FILE])
      .replace(/[\r\n]+$/, '')
      .split(/\r?\n/);
    const listed =
      lines.join('') === ''
        ? []
        : lines.map((line) =>
            this.#toToken(/^-?\d+$/.test(line) && this.#layout.dtype === 'int64' ? BigInt(line) : line),
          );
    const stored = this.#idf && [...this.#idf.data('float32')].slice(0, listed.length);
    this.#replace(this.#vocabulary.withoutSpecial(listed), stored);
  }

  /** The tokens of some inputs. */
  protected tokenize(x: Tensor): Tensor | RaggedTensor {
    return x;
  }

  protected call(x: Tensor): Tensor {
    const ids = this.#vocabulary.find(this.tokenize(x));
    const { outputMode, padToMaxTokens, vocabularySize } = this.settings;
    if (outputMode === 'int') return this.finishIds(ids);
    if (!this.#isSet && !padToMaxTokens && vocabularySize === undefined) {
      const reason = `outputMode '${outputMode}' must know the size of the vocabulary, got none. Call adapt first.`;
      throw new TensorloomError('FailedPrecondition', reason);
    }
    const depth = (this.#usedDepth = this.#depthFor(this.vocabularySize()));
    if (outputMode !== 'tf_idf') return encode(ids, { outputMode, depth, dtype: this.dtype });
    if (this.#idf === undefined) this.#setIdf(eagerly(() => constant(0, { shape: [depth] })));
    return encode(ids, { outputMode: 'count', depth, dtype: 'float32' })
      .multiply(this.#idf as Variable)
      .cast(this.dtype);
  }

  protected finishIds(ids: Tensor | RaggedTensor): Tensor {
    return ids as Tensor;
  }

  protected learner(): Learner {
    const counts = new TokenCounts();
    const { maskToken, oovToken, dtype } = this.#layout;
    const update = (batch: Tensor): void => {
      if ((batch.dtype === 'string') !== (dtype === 'string'))
        throw invalidArgument(`the data must be ${dtype}, got ${batch.dtype}.`);
      counts.add(this.tokenize(batch));
    };
    const finish = (): void => {
      const { maxTokens = Infinity, outputMode } = this.settings;
      const tokens = counts
        .ranked([maskToken, oovToken])
        .slice(0, Math.max(0, maxTokens - this.#vocabulary.special.length));
      this.#replace(
        tokens,
        outputMode === 'tf_idf' ? tokens.map((token) => counts.inverseDocumentFrequency(token)) : undefined,
      );
    };
    return { update, finish };
  }

  #toToken(given: string | number | bigint): Token {
    if ((typeof given === 'string') === (this.#layout.dtype === 'string'))
      return typeof given === 'string' ? given : BigInt(given);
    throw invalidArgument(`each token must be ${this.#layout.dtype}, got ${describeValue(given)}.`, this.label);
  }

  #depthFor(size: number): number {
    return this.settings.padToMaxTokens ? (this.settings.maxTokens as number) : size;
  }

  /** Special tokens that `idfWeights` leaves out get its mean. */
  #replace(tokens: readonly Token[], idfWeights: readonly number[] | undefined): void {
    const size = this.#vocabulary.special.length + tokens.length;
    const { maxTokens = Infinity } = this.settings;
    if (size > maxTokens)
      throw invalidArgument(`the vocabulary must have at most maxTokens = ${maxTokens} ids, got ${size}.`);
    const depth = this.#depthFor(size);
    if (depth !== (this.#usedDepth ?? depth)) {
      throw invalidArgument(
        `a vocabulary in use must keep its ${this.#usedDepth} ids, got ${size}. Set padToMaxTokens.`,
      );
    }
    this.#vocabulary.replace(tokens);
    [this.#isSet, this.#inConfig] = [true, false];
    if (idfWeights === undefined) return;
    const missing = size - idfWeights.length;
    const weights = new Float32Array(depth).fill(
      idfWeights.reduce((sum, weight) => sum + weight / idfWeights.length, 0),
      0,
      missing,
    );
    weights.set(idfWeights, missing);
    this.#setIdf(constant(weights));
  }

  #setIdf(weights: Tensor): void {
    eagerly(() => {
      if (this.#idf?.size === weights.size) this.#idf.assign(weights);
      else this.#idf = new Variable(weights, { name: `${this.name}/idf_weights`, trainable: false });
    });
  }
}

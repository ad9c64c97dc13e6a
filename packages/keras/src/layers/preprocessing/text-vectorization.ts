import {
  POSITIVE_COUNT,
  UNKNOWN_DIM,
  allAxes,
  formatType,
  invalidArgument,
  oneOf,
  type Rule,
  type Tensor,
  oneOrListOf,
} from '@tensorloom/core';
import { RaggedTensor, ensureShape, strings } from '@tensorloom/ops';
import type { Config } from '../../config.ts';
import { Layer, type Assets, type LayerOptions } from '../layer.ts';
import { DENSE_ONLY } from './encoding.ts';
import { INDEXING, Indexer, type Indexing } from './indexer.ts';

const withoutPunctuation = (texts: Tensor): Tensor => strings.regexReplace(texts, '[[:punct:]]', '');

const STANDARDS = {
  lower_and_strip_punctuation: (texts: Tensor) => withoutPunctuation(strings.lower(texts)),
  lower: (texts: Tensor) => strings.lower(texts),
  strip_punctuation: withoutPunctuation,
};

const SPLITS = {
  whitespace: (texts: Tensor) => strings.split(texts),
  character: (texts: Tensor) => strings.unicodeSplit(texts, 'UTF-8'),
};

interface Settings extends Indexing<string> {
  /** 'lower_and_strip_punctuation' by default, which knows only ASCII. With null the text stays as it is. */
  readonly standardize: keyof typeof STANDARDS | ((texts: Tensor) => Tensor) | null;
  /** 'whitespace' by default. With null each string is one token. */
  readonly split: keyof typeof SPLITS | ((texts: Tensor) => Tensor | RaggedTensor) | null;
  /** The lengths of the runs of words that are tokens. One number means all lengths up to it. */
  readonly ngrams: number | readonly number[] | undefined;
  /** What each row of ids is cut or padded to. By default, the longest in the batch. */
  readonly outputSequenceLength: number | undefined;
  readonly encoding: 'utf-8';
  readonly ragged: false;
}

function namedIn(table: object): Rule {
  const { wording, holds } = oneOf(...Object.keys(table), null);
  return { wording: `a function or ${wording}`, holds: (value) => typeof value === 'function' || holds(value) };
}

const LAYOUT = {
  dtype: 'string',
  maskToken: '',
  oovToken: '[UNK]',
  numOovIndices: 1,
  oovMethod: 'farmhash',
  salt: undefined,
  invert: false,
} as const;

/** Python keeps the vocabulary in a layer within, so its files hold a second copy, which it insists on finding. */
class SecondCopy extends Layer {
  readonly #owner: TextVectorization;

  constructor(owner: TextVectorization) {
    super({ name: `${owner.name}_lookup` });
    this.#owner = owner;
  }

  override storedNames(): readonly string[] {
    return this.#owner.storedNames();
  }

  override saveOwnVariables(): Tensor[] {
    return this.#owner.saveOwnVariables();
  }

  override loadOwnVariables(): void {
    // The owner reads the first copy.
  }

  override saveAssets(): Assets {
    return this.#owner.saveAssets();
  }

  protected call(texts: Tensor): Tensor {
    return this.#owner.apply(texts);
  }
}

/** Cleans and splits each text, and numbers its tokens. Id 0 is padding, and id 1 an unknown token. */
export class TextVectorization extends Indexer<string, Settings> {
  /** @internal Under the name that it has in a file. */
  readonly _lookupLayer: Layer = new SecondCopy(this);

  constructor(options?: LayerOptions & Partial<Settings>) {
    super(
      options,
      {
        ...INDEXING,
        standardize: [options?.standardize === null ? null : 'lower_and_strip_punctuation', namedIn(STANDARDS)],
        split: [options?.split === null ? null : 'whitespace', namedIn(SPLITS)],
        ngrams: [undefined, oneOrListOf(POSITIVE_COUNT)],
        outputSequenceLength: [undefined, POSITIVE_COUNT],
        encoding: ['utf-8', oneOf('utf-8')],
        ragged: DENSE_ONLY,
      },
      () => LAYOUT,
    );
    const { outputMode, outputSequenceLength } = this.settings;
    if (outputSequenceLength !== undefined && outputMode !== 'int') {
      throw invalidArgument(`outputSequenceLength must come with outputMode 'int', got '${outputMode}'.`, this.label);
    }
  }

  override getConfig(): Config {
    // Python looks this key up even when it is not set.
    return { ...super.getConfig(), ngrams: this.settings.ngrams ?? null };
  }

  protected override tokenize(x: Tensor): Tensor | RaggedTensor {
    const { standardize, split, ngrams } = this.settings;
    if (x.dtype !== 'string' || (split !== null && x.rank > 1 && x.shape.at(-1) !== 1)) {
      throw invalidArgument(`the input must be strings of shape [n] or [n,1], got ${formatType(x.type)}.`);
    }
    const clean = (typeof standardize === 'string' ? STANDARDS[standardize] : standardize)?.(x) ?? x;
    const cut = typeof split === 'string' ? SPLITS[split] : split;
    const tokens = cut?.(x.rank > 1 ? clean.squeeze({ axis: -1 }) : clean) ?? clean;
    if (ngrams === undefined) return tokens;
    return strings.ngrams(tokens, typeof ngrams === 'number' ? allAxes(ngrams).map((index) => index + 1) : ngrams);
  }

  protected override finishIds(ids: Tensor | RaggedTensor): Tensor {
    const { outputSequenceLength: length = UNKNOWN_DIM } = this.settings;
    const wanted = [...ids.shape.slice(0, -1), length];
    if (ids instanceof RaggedTensor)
      return ensureShape(ids.toTensor({ shape: wanted.map(() => UNKNOWN_DIM).with(-1, length) }), wanted);
    if (length === UNKNOWN_DIM) return ids;
    const margins = wanted.map((_, axis) => [0, axis === ids.rank - 1 ? length : 0]);
    return ensureShape(ids.pad(margins).get('...', `:${length}`), wanted);
  }
}

import { TensorloomError, attributeTo, constant, invalidArgument, pathText, tracedFunction } from '@tensorloom/core';
import type { FilePath, Tensor, TracedFunction } from '@tensorloom/core';
import { gather } from '@tensorloom/ops';
import { inBlocks, toBins } from './binning.ts';
import type { History } from './boosting.ts';
import { importances, scorer } from './ensemble.ts';
import { objectiveFor, type Label } from './labels.ts';
import { readModel, writeModel, type Fitted } from './model-file.ts';
import { settingsFor, type ForestOptions, type Settings } from './options.ts';
import { encode, type Feature } from './schema.ts';
import { toTable, type TableLike } from './table.ts';
import { train, type FitOptions, type PerRow } from './training.ts';

export type Prediction = TracedFunction<[features: Tensor], Tensor>;

function predictionOf({ schema, classes, edges, ensemble }: Fitted): Prediction {
  const score = scorer(ensemble);
  const predict = (features: Tensor): Tensor =>
    objectiveFor(classes)
      .link(score(toBins(features, edges)))
      .cast('float32');
  return tracedFunction(predict, { inputSignature: [{ dtype: 'float32', shape: [-1, schema.features.length] }] });
}

async function attributed<Result>(op: string, body: () => Promise<Result>): Promise<Result> {
  try {
    return await body();
  } catch (error) {
    throw error instanceof TensorloomError ? attributeTo(op, error) : error;
  }
}

/** Gradient-boosted trees for tabular data. */
export abstract class Forest {
  readonly settings: Settings;
  #state: { readonly fitted: Fitted; readonly prediction: Prediction } | undefined;

  constructor(options?: ForestOptions) {
    this.settings = settingsFor(new.target.name, options);
  }

  /** The columns that it takes, in the order of `encode`. */
  get features(): readonly Feature[] {
    return this.fitted.schema.features;
  }

  /** For each column, its part of the fall in loss over all splits. They sum to 1, unless there is no split. */
  get featureImportances(): Record<string, number> {
    const parts = importances(this.fitted.ensemble, this.features.length);
    return Object.fromEntries(this.features.map(({ name }, index) => [name, parts[index]]));
  }

  /** How many rounds were kept. */
  get rounds(): number {
    return this.fitted.ensemble.roots.shape[0];
  }

  /** From what `encode` gives to values or probabilities. Call it in other functions, or save it as a SavedModel. */
  get function(): Prediction {
    return this.state.prediction;
  }

  /** Trains afresh, off the main thread. If it fails, the model stays as it was. */
  fit(inputs: TableLike, labels: PerRow, options?: FitOptions): Promise<History> {
    return attributed('fit', async () => {
      const kind = { classifies: this instanceof Classifier, settings: this.settings };
      const { fitted, history } = await train(kind, [inputs, labels, options]);
      this.adopt(fitted);
      return history;
    });
  }

  /** A float32 matrix, with each category as its position in `features`, and NaN for a missing value. */
  encode(inputs: TableLike): Promise<Tensor> {
    return attributed('encode', async () => encode(await toTable(inputs), this.fitted.schema));
  }

  /** Writes one file, atomically. `tf.trees.load` reads it. */
  save(path: FilePath): Promise<void> {
    return attributed('save', () => writeModel(path, { settings: this.settings, fitted: this.fitted }));
  }

  /** One value or class for each row. */
  abstract predict(inputs: TableLike): Promise<Tensor>;

  /** @internal */
  adopt(fitted: Fitted): this {
    this.#state = { fitted, prediction: predictionOf(fitted) };
    return this;
  }

  protected get fitted(): Fitted {
    return this.state.fitted;
  }

  protected outputs(inputs: TableLike): Promise<Tensor> {
    return attributed('predict', async () => {
      const { fitted, prediction } = this.state;
      using features = encode(await toTable(inputs), fitted.schema);
      return await inBlocks(features, prediction.async);
    });
  }

  private get state(): { readonly fitted: Fitted; readonly prediction: Prediction } {
    if (this.#state !== undefined) return this.#state;
    const reason = 'the model must be fitted, got one that is not. Await fit first.';
    throw new TensorloomError('FailedPrecondition', reason, { op: this.constructor.name });
  }
}

/** Predicts a number, by least squares. */
export class Regressor extends Forest {
  /** Reads the file of a regressor. */
  static load(path: FilePath): Promise<Regressor> {
    return loadAs(Regressor, path);
  }

  predict(inputs: TableLike): Promise<Tensor> {
    return this.outputs(inputs);
  }
}

/** Predicts one of two or more classes, which may be integers, text or booleans. */
export class Classifier extends Forest {
  /** Reads the file of a classifier. */
  static load(path: FilePath): Promise<Classifier> {
    return loadAs(Classifier, path);
  }

  /** In sorted order. */
  get classes(): readonly Label[] {
    return this.fitted.classes as readonly Label[];
  }

  async predict(inputs: TableLike): Promise<Tensor> {
    const { classes } = this;
    using probabilities = await this.outputs(inputs);
    using best = probabilities.argmax({ axis: 1 });
    const isSmall = classes.every((label) => label === (Number(label) | 0));
    const dtype = typeof classes[0] !== 'number' ? undefined : isSmall ? 'int32' : 'int64';
    return gather(constant(classes as number[], { dtype }), best);
  }

  /** `[rows, classes]` */
  predictProbabilities(inputs: TableLike): Promise<Tensor> {
    return this.outputs(inputs);
  }
}

/** Reads the file of a regressor or a classifier. */
export function load(path: FilePath): Promise<Regressor | Classifier> {
  return attributed('load', async () => {
    const { settings, fitted } = await readModel(path);
    return new (fitted.classes === undefined ? Regressor : Classifier)(settings).adopt(fitted);
  });
}

async function loadAs<Kind extends Forest>(kind: new () => Kind, path: FilePath): Promise<Kind> {
  const forest: Forest = await load(path);
  if (forest instanceof kind) return forest;
  throw invalidArgument(`'${pathText(path)}' must hold a ${kind.name}, got a ${forest.constructor.name}.`, 'load');
}

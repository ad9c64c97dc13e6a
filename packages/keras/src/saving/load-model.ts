import { TensorloomError, checkOptions, invalidArgument, type Tensor } from '@tensorloom/core';
import type { ModelLocation, SourceOptions } from '@tensorloom/formats';
import type { Tensors } from '../layers/tensors.ts';
import { forStoredWeights } from '../layers/weight.ts';
import type { Model } from '../models/model.ts';
import type { Policy } from '../policy.ts';
import { describeModel } from './describe.ts';
import { withStoredModel } from './load-weights.ts';
import { Reviver, type CustomObjects } from './revive.ts';
import { compileAsSaved, restoreOptimizer } from './training-state.ts';

/** Some layers make small weights that a file does not store. */
const UNSTORED_VALUES = 2 ** 20;

const OPTIONS = ['customObjects', 'compile', 'policy', 'maxBytes'] as const;

export interface LoadModelOptions extends SourceOptions {
  readonly customObjects?: CustomObjects;
  /**
   * Whether it is compiled as it was saved. By default it is if it can be, and otherwise the reason is given when it is
   * first trained: a custom loss should not keep anyone from running a model.
   */
  readonly compile?: boolean;
  /** Takes the place of float32 as the policy of each layer, as 'mixed_bfloat16' does to run faster. */
  readonly policy?: Policy;
}

/** Opens a `.keras` file, an `.h5` file of Keras 2 or 3, or a TensorFlow.js layers model. */
export async function loadModel<Inputs extends Tensors = Tensor, Outputs extends Tensors = Tensor>(
  location: ModelLocation,
  options?: LoadModelOptions,
): Promise<Model<Inputs, Outputs>> {
  const { customObjects = {}, compile, policy } = checkOptions('loadModel', options, OPTIONS);
  return withStoredModel('loadModel', location, options, async (stored) => {
    const { architecture, compileConfig, isKeras2 } = stored;
    if (architecture === undefined) {
      throw invalidArgument('the file must describe a model, got only weights. Build the model, and call loadWeights.');
    }
    const reviver = new Reviver(customObjects, isKeras2, policy);
    const values = stored.tensors.reduce((count, { size }) => count + size, UNSTORED_VALUES);
    const model = forStoredWeights(values, () => reviver.model(architecture));
    await stored.assignTo(model);
    if (compile === false || Object.keys(compileConfig ?? {}).length === 0) return model as never;
    try {
      compileAsSaved(model, compileConfig ?? {}, reviver);
    } catch (error) {
      if (compile || !(error instanceof TensorloomError)) throw error;
      model.whyUncompiled = error.message;
    }
    restoreOptimizer(model, stored.optimizerState, isKeras2);
    return model as never;
  });
}

/** A model of the same architecture, with new layers and new weights. It is not compiled. */
export function cloneModel<Inputs extends Tensors, Outputs extends Tensors>(
  model: Model<Inputs, Outputs>,
  options?: Pick<LoadModelOptions, 'customObjects'>,
): Model<Inputs, Outputs> {
  const { customObjects = {} } = checkOptions('cloneModel', options, ['customObjects']);
  return new Reviver(customObjects, false).model(describeModel(model as never)) as never;
}

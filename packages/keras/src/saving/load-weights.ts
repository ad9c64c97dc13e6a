import { attributeTo, dispose } from '@tensorloom/core';
import { ModelSource, blameFile, type ModelLocation, type SourceOptions } from '@tensorloom/formats';
import type { AnyModel } from '../models/model.ts';
import { readStoredModel, type StoredModel } from './stored-model.ts';
import { restoreOptimizer } from './training-state.ts';

/** Reads a file for `use`, and names the file in any error. */
export async function withStoredModel<Result>(
  op: string,
  location: ModelLocation,
  options: SourceOptions | undefined,
  use: (stored: StoredModel) => Promise<Result>,
): Promise<Result> {
  const source = await ModelSource.open(location, options);
  let stored: StoredModel | undefined;
  try {
    return await use((stored = await readStoredModel(source)));
  } catch (error) {
    throw attributeTo(op, blameFile(source.pathOf(), error));
  } finally {
    dispose(stored?.tensors);
  }
}

/** If any weight does not fit, the model stays as it was. */
export function loadWeights(model: AnyModel, location: ModelLocation, options?: SourceOptions): Promise<void> {
  return withStoredModel('loadWeights', location, options, async (stored) => {
    const before = model.getWeights();
    try {
      await stored.assignTo(model);
    } catch (error) {
      model.setWeights(before);
      throw error;
    } finally {
      dispose(before);
    }
    // As in Keras, only a file of weights alone restores the optimizer.
    if (stored.architecture === undefined) restoreOptimizer(model, stored.optimizerState, stored.isKeras2);
  });
}

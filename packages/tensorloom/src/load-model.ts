import { attributeTo, checkOptions, invalidArgument } from '@tensorloom/core';
import {
  GraphModel,
  ModelSource,
  findModel,
  isGraphFormat,
  readGraphFile,
  type GraphModelOptions,
  type ModelLocation,
  type SourceOptions,
} from '@tensorloom/formats';
import type * as Keras from '@tensorloom/keras';
import { keras } from '#keras';

export interface LoadModelOptions extends SourceOptions, GraphModelOptions, Keras.LoadModelOptions {
  /** For a SavedModel: the tags of its graph, all of them. By default its only graph, or `['serve']`. */
  readonly tags?: readonly string[];
}

export type LoadedModel = GraphModel | Keras.Model;

/** The type of model that a path gives, as far as its spelling tells. Any other can be named as a type argument. */
export type ModelAt<Location> = Location extends `${string}.${'keras' | 'h5' | 'hdf5'}` ? Keras.Model : GraphModel;

const GRAPH_OPTIONS = ['signature', 'tags', 'inputNames', 'outputNames', 'trainable'] as const;
const KERAS_OPTIONS = ['customObjects', 'compile'] as const;

function refuseOptions(options: LoadModelOptions, names: readonly (keyof LoadModelOptions)[], format: string): void {
  const given = names.find((name) => options[name] !== undefined);
  if (given !== undefined) throw invalidArgument(`each option must suit the model, got '${given}' for ${format}.`);
}

/**
 * Loads a model from a path, a URL or bytes, and runs none of its code. A SavedModel, a frozen graph or a TensorFlow.js
 * graph gives a `GraphModel`. A `.keras`, `.h5` or TensorFlow.js layers file gives a `keras.Model`.
 */
export async function loadModel<Model extends LoadedModel = never, Location extends ModelLocation = ModelLocation>(
  location: Location,
  options?: LoadModelOptions,
): Promise<NoInfer<[Model] extends [never] ? ModelAt<Location> : Model>>;
export async function loadModel(location: ModelLocation, options?: LoadModelOptions): Promise<LoadedModel> {
  try {
    const given = checkOptions('loadModel', options, [...GRAPH_OPTIONS, ...KERAS_OPTIONS, 'maxBytes']);
    const { maxBytes, tags, customObjects, compile, ...selection } = given;
    const found = await findModel(await ModelSource.open(location, { maxBytes }));
    if (isGraphFormat(found.format)) {
      refuseOptions(given, KERAS_OPTIONS, found.format);
      return await GraphModel.of(await readGraphFile(found, tags), selection);
    }
    refuseOptions(given, GRAPH_OPTIONS, found.format);
    return await keras.loadModel(found.source, { customObjects, compile });
  } catch (error) {
    throw attributeTo('loadModel', error);
  }
}

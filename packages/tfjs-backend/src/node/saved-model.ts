import {
  Tensor as TfjsTensor,
  type DataType,
  type InferenceModel,
  type ModelTensorInfo,
  type NamedTensorMap,
} from '@tensorflow/tfjs-core';
import {
  attributeTo,
  invalidArgument,
  isComplex,
  isFloat,
  isInteger,
  type DType,
  type Tensor,
  type TensorSpec,
} from '@tensorloom/core';
import { GraphModel, ModelSource, findModel, readGraphFile } from '@tensorloom/formats';
import { fromTensorloom, toTensorloom } from '../interop.ts';

type Tensors = TfjsTensor | TfjsTensor[] | NamedTensorMap;

let modelsInUse = 0;

function tfjsDType(dtype: DType): DataType {
  if (isFloat(dtype)) return 'float32';
  if (isInteger(dtype)) return 'int32';
  return isComplex(dtype) ? 'complex64' : (dtype as DataType);
}

const describe = (specs: Readonly<Record<string, TensorSpec>>): ModelTensorInfo[] =>
  Object.entries(specs).map(([name, { dtype, shape }]) => ({
    name,
    dtype: tfjsDType(dtype),
    shape: shape ? [...shape] : undefined,
  }));

/** One signature of a SavedModel, with the methods that tfjs-node gives it. */
export class SavedModel implements InferenceModel {
  readonly inputs: ModelTensorInfo[];
  readonly outputs: ModelTensorInfo[];
  #isDisposed = false;

  constructor(private readonly model: GraphModel) {
    this.inputs = describe(model.inputs);
    this.outputs = describe(model.outputs);
    modelsInUse++;
  }

  /** Named tensors give named tensors, and a list gives a list. One tensor gives one, unless there are more outputs. */
  predict(inputs: Tensors): Tensors {
    const outputs = this.run(inputs);
    const listed = Object.values(outputs);
    if (inputs instanceof TfjsTensor) return listed.length === 1 ? listed[0] : listed;
    return Array.isArray(inputs) ? listed : outputs;
  }

  /** Gives the outputs of these names. */
  execute(inputs: Tensors, outputs: string | string[]): TfjsTensor | TfjsTensor[] {
    const names = [outputs].flat();
    const unknown = names.find((name) => !Object.hasOwn(this.model.outputs, name));
    if (unknown !== undefined) {
      throw invalidArgument(
        `an output must be one of ${Object.keys(this.model.outputs).join(', ')}, got '${unknown}'.`,
        'execute',
      );
    }
    const results = this.run(inputs);
    for (const [name, result] of Object.entries(results)) if (!names.includes(name)) result.dispose();
    return typeof outputs === 'string' ? results[outputs] : outputs.map((name) => results[name]);
  }

  dispose(): void {
    if (!this.#isDisposed) modelsInUse--;
    this.#isDisposed = true;
    this.model.dispose();
  }

  private run(inputs: Tensors): NamedTensorMap {
    const feeds = Object.entries(this.named(inputs)).map(([name, tensor]) => [name, this.feed(name, tensor)] as const);
    const results = Object.entries(this.model.apply(Object.fromEntries(feeds)));
    const converted = results.map(([name, result]) => [name, fromTensorloom(result)]);
    for (const [, tensor] of [...feeds, ...results]) tensor.dispose();
    return Object.fromEntries(converted);
  }

  private named(inputs: Tensors): NamedTensorMap {
    if (!(inputs instanceof TfjsTensor || Array.isArray(inputs))) return inputs;
    const [names, tensors] = [Object.keys(this.model.inputs), [inputs].flat()];
    if (tensors.length === names.length) return Object.fromEntries(names.map((name, at) => [name, tensors[at]]));
    throw invalidArgument(
      `there must be a tensor for each of [${names.join(', ')}], got ${tensors.length}.`,
      'predict',
    );
  }

  /** An int32 tensor stands for any integer dtype, and a float32 one for any float. */
  private feed(name: string, tensor: TfjsTensor): Tensor {
    using given = toTensorloom(tensor);
    const wanted = this.model.inputs[name]?.dtype ?? given.dtype;
    return wanted !== given.dtype && tfjsDType(wanted) === given.dtype ? given.cast(wanted) : given.retain();
  }
}

/** Loads one signature of a SavedModel. It runs as fused plans, whatever the backend. */
export async function loadSavedModel(
  path: string,
  tags = ['serve'],
  signature = 'serving_default',
): Promise<SavedModel> {
  try {
    const found = await findModel(await ModelSource.open(path));
    if (found.format !== 'SavedModel')
      throw invalidArgument(`'${path}' must be a SavedModel, got a ${found.format} model.`);
    return new SavedModel(await GraphModel.of(await readGraphFile(found, tags), { signature }));
  } catch (error) {
    throw attributeTo('loadSavedModel', error);
  }
}

/** How many have been loaded and not disposed of. */
export function getNumOfSavedModels(): number {
  return modelsInUse;
}

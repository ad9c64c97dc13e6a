// What the commands on models share: their options, and one view of graph models and Keras models.
import { InvalidArgumentError, type Command } from 'commander';
import type * as Tensorloom from '../index.ts';

type Tensor = Tensorloom.Tensor;

export interface ModelFlags {
  readonly signature?: string;
  readonly tags?: string[];
  readonly inputNames?: string[];
  readonly outputNames?: string[];
  readonly maxBytes?: number;
}

export interface InputFlags {
  readonly input?: string[];
  readonly inputs?: string;
}

export interface OpenModel {
  readonly model: Tensorloom.LoadedModel;
  readonly inputs: Readonly<Record<string, Tensorloom.TensorSpec>>;
  readonly outputs: Readonly<Record<string, Tensorloom.TensorSpec>>;
  readonly variables: readonly Tensorloom.Variable[];
  run(inputs: Record<string, Tensor>): Promise<Record<string, Tensor>>;
}

export const library = (): Promise<typeof Tensorloom> => import('../index.ts');

const commaList = (text: string): string[] => text.split(',');
export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function positiveNumber(text: string): number {
  if (Number(text) > 0 && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError('It must be a positive number.');
}

export function withModelFlags(command: Command): Command {
  return command
    .option('--signature <name>', "a SavedModel's signature")
    .option('--tags <list>', "the tags of a SavedModel's graph, with commas between", commaList)
    .option('--input-names <list>', 'tensors of a graph to feed, in place of its inputs', commaList)
    .option('--output-names <list>', 'outputs or tensors of a graph to compute', commaList)
    .option('--max-bytes <n>', 'the most that the files may hold (default: 4 GiB)', positiveNumber);
}

export function withInputFlags(command: Command): Command {
  return command
    .option(
      '-i, --input <name=value>',
      'JSON, a .npy file, or @FILE for its bytes as a string; may be repeated',
      repeated,
    )
    .option('--inputs <file>', 'an .npz or .safetensors file of inputs by name');
}

export const loadOptionsOf = ({ signature, tags, inputNames, outputNames, maxBytes }: ModelFlags): ModelFlags => ({
  ...{ signature, tags, inputNames, outputNames, maxBytes },
});

export function formatType({ dtype, shape }: Partial<Tensorloom.TensorSpec>): string {
  return dtype === undefined
    ? ''
    : `${dtype}${shape ? `[${shape.map((dim) => (dim < 0 ? '?' : dim)).join(',')}]` : ''}`;
}

export async function refuse(reason: string): Promise<never> {
  throw new (await library()).TensorloomError('InvalidArgument', reason);
}

export async function openModel(source: string, flags: ModelFlags): Promise<OpenModel> {
  const tf = await library();
  const model = await tf.loadModel<Tensorloom.LoadedModel>(source, loadOptionsOf(flags));
  if (model instanceof tf.GraphModel) {
    return {
      model,
      inputs: model.inputs,
      outputs: model.outputs,
      variables: model.variables,
      run: (x) => model.run(x),
    };
  }
  const named = <Item>(stem: string, items: readonly Item[]): Record<string, Item> =>
    Object.fromEntries(items.map((item, index) => [`${stem}_${index}`, item]));
  const [inputs, outputs] = [model.inputs, model.outputs].map((ends) => ends.map(({ type }) => type));
  const run = async (given: Record<string, Tensor>): Promise<Record<string, Tensor>> => {
    const names = Object.keys(named('input', inputs));
    if (names.some((name) => !(name in given)) || Object.keys(given).length > names.length) {
      await refuse(`the inputs must be [${names.join(', ')}], got [${Object.keys(given).join(', ')}].`);
    }
    return named('output', await model.run(names.map((name) => given[name])));
  };
  return { model, inputs: named('input', inputs), outputs: named('output', outputs), variables: model.weights, run };
}

/** Splits `name=value`. The name may be left out if the model has one input. */
export async function namedValue(text: string, { inputs }: OpenModel): Promise<[name: string, value: string]> {
  const [, name, value] = /^([\w./:-]+)=(.*)$/s.exec(text) ?? [];
  const names = Object.keys(inputs);
  if (name !== undefined || names.length === 1) return [name ?? names[0], value ?? text];
  return refuse(`a value must follow one of [${names.join(', ')}] and '=', got '${text}'.`);
}

async function tensorFrom(value: string, spec: Tensorloom.TensorSpec | undefined): Promise<Tensor> {
  const tf = await library();
  if (value.startsWith('@')) {
    const shape = spec?.shape?.map(() => 1) ?? [];
    return tf.constant([await tf.io.gfile.read(value.slice(1))], { dtype: 'string', shape });
  }
  if (/\.npy$/i.test(value)) return tf.loadTensor(value);
  let parsed: never;
  try {
    parsed = JSON.parse(value) as never;
  } catch {
    return refuse(`an input must be JSON, a .npy file or @FILE, got '${value}'.`);
  }
  const isRounded = (item: unknown): boolean => typeof item === 'number' && !Number.isSafeInteger(item);
  if (/int64$/.test(spec?.dtype ?? '') && [parsed].flat(Infinity).some(isRounded)) {
    return refuse(`JSON must hold whole numbers below 2^53 for ${spec?.dtype}, got ${value}. Use a .npy file.`);
  }
  return tf.constant(parsed, { dtype: spec?.dtype });
}

export async function inputsFrom(
  { input = [], inputs }: InputFlags,
  model: OpenModel,
): Promise<Record<string, Tensor>> {
  const tensors = inputs === undefined ? {} : await (await library()).loadTensors(inputs);
  for (const text of input) {
    const [name, value] = await namedValue(text, model);
    tensors[name] = await tensorFrom(value, model.inputs[name] ?? model.inputs[`${name}:0`]);
  }
  return tensors;
}

// A case is a folder with a model's files and `case.json.gz`, which names the model and holds inputs for it.
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import * as tf from 'tensorloom';

interface RecordedTensor {
  readonly dtype: tf.DType;
  readonly shape: tf.Shape;
  readonly base64?: string;
  readonly strings?: readonly string[];
}

interface RecordedCase {
  readonly model: string;
  readonly signature?: string;
  readonly outputNames?: readonly string[];
  readonly runs: readonly { readonly inputs: RecordedTensor[] | Record<string, RecordedTensor> }[];
}

export interface ModelCase {
  readonly name: string;
  readonly folder: string;
  readonly path: string;
  readonly options: tf.LoadModelOptions;
  readonly feeds: readonly (tf.Tensor[] | Record<string, tf.Tensor>)[];
}

const CASE_FILE = 'case.json.gz';

function tensorOf({ dtype, shape, base64 = '', strings }: RecordedTensor): tf.Tensor {
  const bytesOf = (text: string): Uint8Array => Buffer.from(text, 'base64');
  return strings
    ? tf.constant(strings.map(bytesOf), { dtype, shape })
    : tf.Tensor.fromBytes(bytesOf(base64), { dtype, shape });
}

export function* casesIn(zoo: string, pattern: RegExp): Generator<ModelCase> {
  for (const name of readdirSync(zoo)) {
    const folder = join(zoo, name);
    if (!pattern.test(name) || !existsSync(join(folder, CASE_FILE))) continue;
    const text = gunzipSync(readFileSync(join(folder, CASE_FILE))).toString();
    const { model, signature, outputNames, runs } = JSON.parse(text) as RecordedCase;
    const feeds = runs.map(({ inputs }) =>
      Array.isArray(inputs)
        ? inputs.map(tensorOf)
        : Object.fromEntries(Object.entries(inputs).map(([key, each]) => [key, tensorOf(each)])),
    );
    yield { name, folder, path: join(folder, model), options: { signature, outputNames }, feeds };
  }
}

import { dispose, gfile, invalidArgument, pathText, type FilePath } from '@tensorloom/core';
import { zip } from '@tensorloom/formats';
import type { AnyModel } from '../models/model.ts';
import { isChief } from '../training/replicas.ts';
import { describeModel } from './describe.ts';
import { encodeHdf5 } from './hdf5.ts';
import { captureState } from './state.ts';

/** The version of Keras whose format is written. */
const KERAS_VERSION = '3.15.1';

export const MEMBERS = { metadata: 'metadata.json', config: 'config.json', weights: 'model.weights.h5' } as const;

/** Python's Keras goes by the extension. */
export function checkExtension(op: string, path: FilePath, extension: '.keras' | '.weights.h5'): void {
  if (pathText(path).endsWith(extension)) return;
  throw invalidArgument(`the path must end in ${extension}, got '${pathText(path)}'.`, op);
}

/** Python's SGD refuses a momentum that is written as an integer. */
function json(value: unknown): Uint8Array {
  return new TextEncoder().encode(JSON.stringify(value).replaceAll(/"momentum":[01](?=[,}])/g, '$&.0'));
}

async function encodeState(model: AnyModel): Promise<{ weights: Uint8Array; assets: Map<string, Uint8Array> }> {
  const { variables, assets } = captureState(model);
  try {
    return { weights: await encodeHdf5(variables), assets };
  } finally {
    dispose(variables);
  }
}

export async function saveModel(model: AnyModel, path: FilePath): Promise<void> {
  checkExtension('save', path, '.keras');
  const config = json(describeModel(model));
  const { weights, assets } = await encodeState(model);
  const savedAt = new Date().toISOString().slice(0, 19).replace('T', '@');
  const members = {
    [MEMBERS.metadata]: json({ keras_version: KERAS_VERSION, date_saved: savedAt }),
    [MEMBERS.config]: config,
    [MEMBERS.weights]: weights,
    ...Object.fromEntries([...assets].map(([name, bytes]) => [`assets/${name}`, bytes])),
  };
  if (isChief(model.strategy)) await gfile.write(path, zip(members));
}

export async function saveWeights(model: AnyModel, path: FilePath): Promise<void> {
  checkExtension('saveWeights', path, '.weights.h5');
  const { weights } = await encodeState(model);
  if (isChief(model.strategy)) await gfile.write(path, weights);
}

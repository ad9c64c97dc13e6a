import { resolve } from 'node:path';
import { io } from '@tensorflow/tfjs-core';
import { describeValue, gfile, invalidArgument, isRecord } from '@tensorloom/core';
import { ModelSource } from '@tensorloom/formats';

const SCHEME = 'file://';
const WEIGHTS = 'weights.bin';

const ownBuffer = (bytes: Uint8Array): ArrayBuffer => new Uint8Array(bytes).buffer;

async function load(path: string): Promise<io.ModelArtifacts> {
  const opened = await ModelSource.open(path);
  const source = opened.entry === undefined ? opened.withEntry('model.json') : opened;
  const json = await source.readJson();
  if (!isRecord(json) || (json.modelTopology ?? json.weightsManifest) === undefined) {
    throw invalidArgument(`in '${source.pathOf()}', a TensorFlow.js model must have a modelTopology, got none.`);
  }
  return io.getModelArtifactsForJSON(json as unknown as io.ModelJSON, async (manifest) => {
    if (!Array.isArray(manifest) || !manifest.every((group) => Array.isArray(group?.paths))) {
      const got = describeValue(manifest);
      throw invalidArgument(
        `in '${source.pathOf()}', weightsManifest must be a list of { paths, weights }, got ${got}.`,
      );
    }
    const shards = await Promise.all(manifest.flatMap(({ paths }) => paths.map((name) => source.read(name))));
    return [io.getWeightSpecs(manifest), io.CompositeArrayBuffer.join(shards.map(ownBuffer))];
  });
}

async function save(folder: string, artifacts: io.ModelArtifacts): Promise<io.SaveResult> {
  const { weightSpecs = [], weightData, ...described } = artifacts;
  if (described.modelTopology instanceof ArrayBuffer) {
    throw invalidArgument('the topology must be JSON, got a binary one.', 'save');
  }
  await gfile.makedirs(folder);
  await gfile.write(gfile.join(folder, WEIGHTS), new Uint8Array(io.CompositeArrayBuffer.join(weightData)));
  const weightsManifest = [{ paths: [WEIGHTS], weights: weightSpecs }];
  await gfile.write(gfile.join(folder, 'model.json'), JSON.stringify({ ...described, weightsManifest }));
  return { modelArtifactsInfo: io.getModelArtifactsInfoForJSON(artifacts) };
}

/** Loads from the path of a `model.json` or its folder, and saves into a folder. */
export function fileSystem(path: string): io.IOHandler {
  const absolute = resolve(path);
  return { load: () => load(absolute), save: (artifacts) => save(absolute, artifacts) };
}

/** As in tfjs-node, what follows the scheme is a plain path, which may be relative. */
export function routeFileUrl(url: string | string[]): io.IOHandler | null {
  return typeof url === 'string' && url.startsWith(SCHEME) ? fileSystem(url.slice(SCHEME.length)) : null;
}

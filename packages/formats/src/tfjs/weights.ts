// The weights of a TensorFlow.js model. Each group of its manifest lists tensors that lie end to end in some shards.
import {
  Tensor,
  bytesPerElement,
  checkShape,
  constant,
  describeValue,
  invalidArgument,
  sizeOf,
  type Shape,
} from '@tensorloom/core';
import { damaged, inFile } from '../source/failures.ts';
import type { ModelSource } from '../source/model-source.ts';
import { asBuffer } from '../source/zip.ts';

const STORED = ['float32', 'int32', 'bool', 'complex64'] as const;
const QUANTIZED = ['uint8', 'uint16', 'float16'] as const;
const LENGTH_BYTES = 4;

interface WeightSpec {
  readonly name: string;
  readonly shape: Shape;
  readonly dtype: (typeof STORED)[number] | 'string';
  readonly quantization?: { readonly dtype: (typeof QUANTIZED)[number]; readonly scale: number; readonly min: number };
}

interface WeightGroup {
  readonly paths: readonly string[];
  readonly weights: readonly WeightSpec[];
}

function checkSpec({ name, shape, dtype, quantization }: WeightSpec): void {
  const refuse = (rule: string, got: unknown): never => {
    throw invalidArgument(`${rule}, got ${describeValue(got)} for weight '${name}'.`);
  };
  checkShape(shape);
  if (dtype !== 'string' && !STORED.includes(dtype)) refuse(`dtype must be string or ${STORED.join(', ')}`, dtype);
  if (!quantization) return;
  if (!QUANTIZED.includes(quantization.dtype))
    refuse(`quantization must be ${QUANTIZED.join(', ')}`, quantization.dtype);
  if (dtype !== 'float32' && dtype !== 'int32') refuse('a quantized weight must be float32 or int32', dtype);
  if (quantization.dtype === 'float16') return;
  for (const number of [quantization.scale, quantization.min]) {
    if (typeof number !== 'number') refuse('quantization must have a scale and a min', number);
  }
}

function checkManifest(manifest: unknown): readonly WeightGroup[] {
  const isGroup = (group?: WeightGroup): boolean => Array.isArray(group?.paths) && Array.isArray(group.weights);
  if (!Array.isArray(manifest) || !manifest.every(isGroup)) {
    throw invalidArgument(`weightsManifest must be a list of { paths, weights }, got ${describeValue(manifest)}.`);
  }
  for (const { weights } of manifest as WeightGroup[]) weights.forEach(checkSpec);
  return manifest;
}

function dequantize(bytes: Uint8Array, { shape, dtype, quantization }: Required<WeightSpec>): Tensor {
  if (quantization.dtype === 'float16') {
    using halves = Tensor.fromBytes(bytes, { dtype: 'float16', shape });
    return halves.cast('float32');
  }
  const { scale, min } = quantization;
  const levels = quantization.dtype === 'uint8' ? bytes : new Uint16Array(new Uint8Array(bytes).buffer);
  const values = dtype === 'int32' ? new Int32Array(levels.length) : new Float32Array(levels.length);
  if (dtype === 'int32') for (let i = 0; i < levels.length; i++) values[i] = Math.round(levels[i] * scale + min);
  else for (let i = 0; i < levels.length; i++) values[i] = levels[i] * scale + min;
  return constant(values, { shape });
}

function decodeGroup(data: Buffer, specs: readonly WeightSpec[], tensors: Map<string, Tensor>): void {
  let at = 0;
  for (const spec of specs) {
    const { name, shape, dtype, quantization } = spec;
    const take = (length: number): Buffer => {
      if (at + length <= data.length) return data.subarray(at, (at += length));
      throw damaged(`the shards must hold weight '${name}', got only ${data.length} bytes. One may be cut short.`);
    };
    if (dtype === 'string') {
      const strings: Uint8Array[] = [];
      while (strings.length < sizeOf(shape)) strings.push(take(take(LENGTH_BYTES).readUInt32LE()));
      tensors.set(name, constant(strings, { dtype, shape }));
      continue;
    }
    const bytes = take(sizeOf(shape) * bytesPerElement(quantization?.dtype ?? dtype));
    tensors.set(
      name,
      quantization ? dequantize(bytes, { ...spec, quantization }) : Tensor.fromBytes(bytes, { dtype, shape }),
    );
  }
  if (at < data.length) throw damaged(`the shards must hold the ${at} bytes of their weights, got ${data.length}.`);
}

/** The tensors of a `weightsManifest` by name, in its order, with quantized ones restored. Shards are beside the entry. */
export async function readTfjsWeights(source: ModelSource, manifest: unknown): Promise<Map<string, Tensor>> {
  const groups = inFile(source.pathOf(), () => checkManifest(manifest));
  const paths = groups.flatMap((group) => group.paths);
  if (new Set(paths).size < paths.length) {
    throw invalidArgument(`in '${source.pathOf()}', each shard must be listed once, got one twice.`);
  }
  const shards = await Promise.all(groups.map((group) => Promise.all(group.paths.map((path) => source.read(path)))));
  const tensors = new Map<string, Tensor>();
  groups.forEach((group, index) => {
    const data = shards[index].length === 1 ? asBuffer(shards[index][0]) : Buffer.concat(shards[index]);
    const where = group.paths.map((path) => source.pathOf(path)).join(' + ') || source.pathOf();
    inFile(where, () => decodeGroup(data, group.weights, tensors));
  });
  return tensors;
}

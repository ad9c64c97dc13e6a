// Files of tensors by name. A reader tells the format from the contents, and a writer from the path.
import { Readable } from 'node:stream';
import {
  attributeTo,
  checkOptions,
  describeValue,
  gfile,
  invalidArgument,
  pathText,
  type FilePath,
  type Tensor,
} from '@tensorloom/core';
import { OBJECT_GRAPH_KEY } from '../checkpoint/checkpoint.ts';
import { openCheckpoint, prefixIn, snapshot, type NamedTensors } from '../checkpoint/files.ts';
import { located } from '../graphdef/failures.ts';
import { blameFile, inFile } from '../source/failures.ts';
import { ModelSource, type ModelLocation, type SourceOptions } from '../source/model-source.ts';
import { isZip, zip } from '../source/zip.ts';
import { decodeNpy, encodeNpy, isNpy } from './npy.ts';
import { encodeSafetensors, isSafetensors, readSafetensors } from './safetensors.ts';

const WRITTEN = ['npy', 'npz', 'safetensors'] as const;
const SNIFFED_BYTES = 16;
/** What NumPy calls the first array that is given no name. */
const UNNAMED = 'arr_0';

export type TensorFormat = (typeof WRITTEN)[number] | 'checkpoint';

export interface SaveTensorsOptions {
  /** By default, the path's extension. */
  readonly format?: (typeof WRITTEN)[number];
  /** For npz: deflate the arrays. */
  readonly compress?: boolean;
  /** For safetensors: text to keep in the header. */
  readonly metadata?: Readonly<Record<string, string>>;
}

/** Which kind of tensor file a source looks like, if any. Any zip file looks like npz. */
export async function tensorFormatOf(source: ModelSource): Promise<TensorFormat | undefined> {
  const prefix = await prefixIn(source);
  if (source.entry === undefined || prefix !== source.entry || !(await source.has(source.entry))) {
    return prefix !== undefined && (await source.has(`${prefix}.index`)) ? 'checkpoint' : undefined;
  }
  const file = await source.file(source.entry);
  const start = await file.read(0, Math.min(file.size, SNIFFED_BYTES));
  if (isNpy(start)) return 'npy';
  if (isZip(start)) return 'npz';
  return isSafetensors(start) ? 'safetensors' : undefined;
}

async function readEach(
  names: readonly string[],
  read: (name: string) => Promise<Tensor>,
): Promise<[string, Tensor][]> {
  return Promise.all(names.map(async (name) => [name, await read(name)]));
}

async function readNpy(source: ModelSource, name?: string): Promise<Tensor> {
  const bytes = await source.read(name);
  return inFile(source.pathOf(name), () => decodeNpy(bytes));
}

const READERS: Readonly<Record<TensorFormat, (source: ModelSource) => Promise<Iterable<[string, Tensor]>>>> = {
  npy: async (source) => [[UNNAMED, await readNpy(source)]],
  async npz(source) {
    const members = await source.unzip(source.entry, { keepFolder: true });
    const arrays = await readEach(await members.listAll(), (name) => readNpy(members, name));
    return arrays.map(([name, tensor]) => [name.replace(/\.npy$/, ''), tensor]);
  },
  safetensors: async (source) =>
    readSafetensors(await source.file(source.entry as string)).catch((error: unknown) => {
      throw blameFile(source.pathOf(), error);
    }),
  async checkpoint(source) {
    const reader = await openCheckpoint(source);
    const names = reader.names.filter((name) => name !== OBJECT_GRAPH_KEY);
    return readEach(names, (name) => reader.read(name));
  },
};

/** The tensors of an `.npz`, `.npy` or `.safetensors` file, or of a checkpoint, by name. */
export async function loadTensors(location: ModelLocation, options?: SourceOptions): Promise<Record<string, Tensor>> {
  try {
    const source = await ModelSource.open(location, checkOptions('loadTensors', options, ['maxBytes']));
    const format = await tensorFormatOf(source);
    if (format !== undefined) return Object.fromEntries(await READERS[format](source));
    if (source.entry !== undefined) await source.file(source.entry);
    throw invalidArgument(`the source must be npy, npz, safetensors or a checkpoint, got '${source.pathOf()}'.`);
  } catch (error) {
    throw attributeTo('loadTensors', error);
  }
}

/** The tensor of a file that holds one, such as an `.npy` file. */
export async function loadTensor(location: ModelLocation, options?: SourceOptions): Promise<Tensor> {
  const tensors = Object.values(await loadTensors(location, options));
  if (tensors.length === 1) return tensors[0];
  throw invalidArgument(`the file must hold one tensor, got ${tensors.length}. Use loadTensors.`, 'loadTensor');
}

function encode(tensors: ReadonlyMap<string, Tensor>, options: SaveTensorsOptions): Iterable<Uint8Array> {
  const { format, compress, metadata } = options;
  if (!WRITTEN.includes(format as never)) {
    throw invalidArgument(
      `the format or extension must be one of ${WRITTEN.join(', ')}, got ${describeValue(format)}.`,
    );
  }
  if ((compress && format !== 'npz') || (metadata && format !== 'safetensors')) {
    throw invalidArgument(`compress is for npz and metadata for safetensors, got one of them for ${format}.`);
  }
  if (format === 'safetensors') return encodeSafetensors(tensors, metadata);
  const arrays = [...tensors].map(([name, value]) => [`${name}.npy`, located('tensor', name, () => encodeNpy(value))]);
  if (format === 'npz') return [zip(Object.fromEntries(arrays), compress)];
  if (arrays.length === 1) return [arrays[0][1] as Uint8Array];
  throw invalidArgument(`an npy file must hold one tensor, got ${arrays.length}. Use npz.`);
}

/** Replaces an `.npz` or `.safetensors` file, all at once or not at all, by the values that the tensors have now. */
export async function saveTensors(path: FilePath, tensors: NamedTensors, options?: SaveTensorsOptions): Promise<void> {
  try {
    const given = checkOptions('saveTensors', options, ['format', 'compress', 'metadata']);
    using values = snapshot(tensors);
    const format = given.format ?? (/\.(\w+)$/.exec(pathText(path))?.[1].toLowerCase() as never);
    await gfile.write(path, Readable.from(encode(values, { ...given, format }), { highWaterMark: 1 }));
  } catch (error) {
    throw attributeTo('saveTensors', error);
  }
}

/** Replaces an `.npy` file, all at once or not at all. */
export function saveTensor(path: FilePath, tensor: Tensor): Promise<void> {
  return saveTensors(path, { [UNNAMED]: tensor }, { format: 'npy' });
}

// HDF5 files, through the reference library as WebAssembly. It sees only memory, so no link in a file reaches the disk.
import { Tensor, isFloat, type DType } from '@tensorloom/core';
import { damaged, type ModelSource } from '@tensorloom/formats';
import type * as H5 from 'h5wasm';

type Library = typeof H5;

const SIGNATURE = '\x89HDF\r\n\x1a\n';
const NAME = 'file.h5';
const TYPE_CLASS = { integer: 0, float: 1, opaque: 5, enum: 8 };

let loading: Promise<Library> | undefined;

function library(): Promise<Library> {
  return (loading ??= import('h5wasm').then(async (h5) => {
    // By default the library prints its errors and carries on.
    (await h5.ready).activate_throwing_error_handler();
    return h5;
  }));
}

export function isHdf5(bytes: Uint8Array): boolean {
  return String.fromCharCode(...bytes.subarray(0, SIGNATURE.length)) === SIGNATURE;
}

function dtypeOf({ type, size, signed, littleEndian }: H5.Metadata): DType | undefined {
  if (type === TYPE_CLASS.enum && size === 1) return 'bool';
  // NumPy has no bfloat16, so Keras stores it as pairs of bytes.
  if (type === TYPE_CLASS.opaque && size === 2) return 'bfloat16';
  if ((size > 1 && !littleEndian) || ![1, 2, 4, 8].includes(size)) return undefined;
  if (type === TYPE_CLASS.float) return size > 1 ? (`float${8 * size}` as DType) : undefined;
  return type === TYPE_CLASS.integer ? (`${signed ? '' : 'u'}int${8 * size}` as DType) : undefined;
}

/** An open file. It is valid only within `readHdf5`. */
export class Hdf5File {
  constructor(
    private readonly h5: Library,
    private readonly file: H5.File,
    private readonly source: ModelSource,
  ) {}

  /** Every dataset under a group, by its path from there. */
  tensors(group = '/'): Map<string, Tensor> {
    const top = this.file.get(group);
    const found = new Map<string, Tensor>();
    if (!(top instanceof this.h5.Group)) return found;
    for (const path of top.paths()) {
      const entry = top.get(path);
      if (entry instanceof this.h5.Dataset) found.set(path, this.tensorOf(entry));
    }
    return found;
  }

  /** An attribute as a list of strings. Keras cuts a long one into `name0`, `name1` and so on. */
  strings(group: string, name: string): string[] | undefined {
    const entry = this.file.get(group);
    if (!(entry instanceof this.h5.Group)) return undefined;
    const { attrs } = entry;
    const parts = name in attrs ? [attrs[name]] : [];
    while (!(name in attrs) && name + parts.length in attrs) parts.push(attrs[name + parts.length]);
    const values = parts.flatMap(({ value }) => [value].flat()).filter((value) => typeof value === 'string');
    return parts.length > 0 ? values : undefined;
  }

  private tensorOf({ metadata, file_id: fileId, path }: H5.Dataset): Tensor {
    const { Module } = this.h5;
    const dtype = dtypeOf(metadata);
    if (dtype === undefined || metadata.shape === null) {
      throw damaged(`each dataset must hold little-endian numbers, got '${path}', which does not.`);
    }
    const length = metadata.shape.reduce((size, extent) => size * extent, metadata.size);
    this.source.budget.spend(length, this.source.pathOf());
    const start = length < 2 ** 31 ? Module._malloc(length || 1) >>> 0 : 0;
    if (start === 0) throw damaged(`each dataset must stay under 2 GiB, got '${path}' of ${length} bytes.`);
    try {
      Module.get_dataset_data(fileId, path, null, null, null, BigInt(start));
      return Tensor.fromBytes(Module.HEAPU8.subarray(start, start + length), { dtype, shape: metadata.shape });
    } finally {
      Module._free(start);
    }
  }
}

function withFile<Result>(h5: Library, mode: 'r' | 'w', use: (file: H5.File) => Result): Result {
  const file = new h5.File(NAME, mode);
  try {
    return use(file);
  } finally {
    file.close();
  }
}

/** The library's own message is its whole call stack, of which the last line names the cause. */
function causeOf(error: unknown): unknown {
  const lines = error instanceof Error ? [...error.message.matchAll(/line \d+ in \w+\(\): (.*)/g)] : [];
  return lines.length === 0 ? error : damaged(`the HDF5 data must be whole, got: ${lines.at(-1)?.[1]}.`, error);
}

export async function readHdf5<Result>(
  source: ModelSource,
  name: string | undefined,
  use: (file: Hdf5File) => Result,
): Promise<Result> {
  const [h5, bytes] = await Promise.all([library(), source.read(name)]);
  const { FS } = h5.Module;
  // With `canOwn`, the bytes are not copied.
  FS.writeFile(NAME, bytes, { canOwn: true } as never);
  try {
    return withFile(h5, 'r', (file) => use(new Hdf5File(h5, file, source)));
  } catch (error) {
    throw causeOf(error);
  } finally {
    FS.unlink(NAME);
  }
}

/** A file with a dataset at each path. Half types are stored as float32, which holds them exactly. */
export async function encodeHdf5(tensors: ReadonlyMap<string, Tensor>): Promise<Uint8Array> {
  const h5 = await library();
  const { FS } = h5.Module;
  try {
    withFile(h5, 'w', (file) => {
      const groupAt = (names: readonly string[]): H5.Group =>
        names.reduce<H5.Group>((parent, name) => (parent.get(name) ?? parent.create_group(name)) as H5.Group, file);
      for (const [path, tensor] of tensors) {
        const names = path.split('/');
        const isNarrow = isFloat(tensor.dtype) && tensor.dtype !== 'float64';
        using stored = isNarrow ? tensor.cast('float32') : tensor.retain();
        const data = stored.data() as Float32Array;
        groupAt(names.slice(0, -1)).create_dataset({ name: names[names.length - 1], data, shape: [...tensor.shape] });
      }
    });
    return FS.readFile(NAME);
  } finally {
    FS.unlink(NAME);
  }
}

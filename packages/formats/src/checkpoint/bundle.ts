// A tensor bundle: `prefix.index` says where in the shards `prefix.data-00000-of-00001` and so on each tensor's bytes are.
import {
  Tensor,
  TensorloomError,
  allocateBytes,
  bytesPerElement,
  checkShape,
  constant,
  formatType,
  invalidArgument,
  isPlain,
  sameShape,
  sizeOf,
  type DType,
  type Shape,
} from '@tensorloom/core';
import { rawOps, slice } from '@tensorloom/ops';
import { tensorProto } from '@tensorloom/ops/internal';
import { checksum } from '../checksum.ts';
import { readDType, readShape, writeShape } from '../graphdef/attr-values.ts';
import { unimplemented } from '../graphdef/failures.ts';
import { bundleEntryMessage, bundleHeaderMessage, type BundleEntry } from '../proto/checkpoint.ts';
import { damaged, inFile } from '../source/failures.ts';
import type { ModelSource } from '../source/model-source.ts';
import { asBuffer } from '../source/zip.ts';
import { boundsOf, regionOf, sliceKey, type Region } from './slices.ts';
import { Cursor, readTable, uint32s, varints, writeTable } from './table.ts';

export interface StoredType {
  readonly dtype: DType;
  readonly shape: Shape;
}

const HEADER_KEY = '';

const keyOf = (name: string): string => Buffer.from(name).toString('latin1');
const padded = (count: number): string => String(count).padStart(5, '0');

export const shardName = (prefix: string, shard = 0, count = 1): string =>
  `${prefix}.data-${padded(shard)}-of-${padded(count)}`;

function typeOf({ dtype, shape }: BundleEntry): StoredType {
  return { dtype: readDType(dtype), shape: checkShape(readShape(shape ?? {})) };
}

/** Strings are their lengths, a checksum of those, and then their bytes. The checksums take the lengths as uint32. */
function decode(bytes: Uint8Array, { dtype, shape }: StoredType, crc32c: number, name: string): Tensor {
  const verify = (...pieces: Uint8Array[]): void => {
    if (checksum(...pieces) === crc32c) return;
    throw damaged(`each tensor must match its checksum, got '${name}', which does not.`);
  };
  if (isPlain(dtype)) {
    verify(bytes);
    return Tensor.fromBytes(bytes, { dtype, shape });
  }
  if (dtype !== 'string') throw unimplemented(`a tensor must hold numbers or strings, got ${dtype} for '${name}'.`);
  const cursor = new Cursor(asBuffer(bytes));
  const lengths: number[] = [];
  while (lengths.length < sizeOf(shape)) lengths.push(cursor.varint());
  verify(uint32s(lengths), bytes.subarray(cursor.at));
  cursor.take(4);
  return constant(
    lengths.map((length) => cursor.take(length)),
    { dtype, shape },
  );
}

function encode(tensor: Tensor, name: string): { bytes: Uint8Array; crc32c: number } {
  if (isPlain(tensor.dtype)) {
    const bytes = tensor.bytes();
    return { bytes, crc32c: checksum(bytes) };
  }
  if (tensor.dtype !== 'string') {
    throw invalidArgument(`a tensor must hold numbers or strings, got ${tensor.dtype} for '${name}'.`);
  }
  const strings = tensor.data('string');
  const lengths = strings.map(({ length }) => length);
  const rest = Buffer.concat([uint32s([checksum(uint32s(lengths))]), ...strings]);
  return { bytes: Buffer.concat([varints(lengths), rest]), crc32c: checksum(uint32s(lengths), rest) };
}

/** The tensors of a checkpoint by name. Each is read, and checked, when it is asked for. */
export class CheckpointReader {
  private constructor(
    private readonly source: ModelSource,
    private readonly prefix: string,
    private readonly table: ReadonlyMap<string, Uint8Array>,
    private readonly shards: number,
  ) {}

  /** @internal */
  static async open(source: ModelSource, prefix: string): Promise<CheckpointReader> {
    const index = await source.read(`${prefix}.index`);
    return inFile(source.pathOf(`${prefix}.index`), () => {
      const table = readTable(index);
      const header = table.get(HEADER_KEY);
      if (header === undefined) throw damaged('the index must have a header, got none.');
      const { num_shards, endianness } = bundleHeaderMessage.read(header);
      if (endianness) throw unimplemented('the checkpoint must be little-endian, got a big-endian one.');
      return new CheckpointReader(source, prefix, table, num_shards);
    });
  }

  /** The index file. */
  get path(): string {
    return this.source.pathOf(`${this.prefix}.index`);
  }

  /** In sorted order. */
  get names(): string[] {
    const keys = [...this.table.keys()].filter((key) => key !== HEADER_KEY && !key.startsWith('\0'));
    return keys.map((key) => Buffer.from(key, 'latin1').toString());
  }

  has(name: string): boolean {
    return name !== HEADER_KEY && this.table.has(keyOf(name));
  }

  typeOf(name: string): StoredType {
    return inFile(this.path, () => typeOf(this.entry(keyOf(name), name)));
  }

  /** A whole tensor, put together if it was saved in slices. */
  async read(name: string): Promise<Tensor> {
    const [entry, type] = [this.entry(keyOf(name), name), this.typeOf(name)];
    if (entry.slices.length === 0) return this.readEntry(entry, name);
    const regions = entry.slices.map(({ extent }) => regionOf(extent));
    const parts = await Promise.all(regions.map((region) => this.readPart(name, region)));
    return inFile(this.path, () => assemble(type, regions, parts, name));
  }

  /** @internal Part of a tensor, however it was divided when it was saved. */
  async readRegion(name: string, region: Region): Promise<Tensor> {
    if (this.table.has(sliceKey(keyOf(name), region))) return this.readPart(name, region);
    using whole = await this.read(name);
    const { begin, size } = boundsOf(region, whole.shape);
    return inFile(this.path, () => slice(whole, begin, size));
  }

  private async readPart(name: string, region: Region): Promise<Tensor> {
    return this.readEntry(this.entry(sliceKey(keyOf(name), region), name), name);
  }

  private entry(key: string, name: string): BundleEntry {
    const bytes = key === HEADER_KEY ? undefined : this.table.get(key);
    if (bytes !== undefined) return inFile(this.path, () => bundleEntryMessage.read(bytes));
    throw new TensorloomError('NotFound', `in '${this.path}', there must be a tensor '${name}', got none.`);
  }

  private async readEntry(entry: BundleEntry, name: string): Promise<Tensor> {
    const shard = shardName(this.prefix, entry.shard_id, this.shards);
    const [file, path] = [await this.source.file(shard), this.source.pathOf(shard)];
    const [offset, size] = [Number(entry.offset), Number(entry.size)];
    if (!(offset >= 0 && size >= 0 && offset + size <= file.size)) {
      const rule = `the shard must hold '${name}' up to byte ${offset + size}`;
      throw damaged(`in '${path}', ${rule}, got ${file.size} bytes. It may be cut short.`);
    }
    this.source.budget.unpack(size, path);
    const bytes = await file.read(offset, size);
    return inFile(path, () => decode(bytes, typeOf(entry), entry.crc32c, name));
  }
}

function assemble(type: StoredType, regions: readonly Region[], parts: readonly Tensor[], name: string): Tensor {
  const { dtype, shape } = type;
  const bounds = regions.map((region) => boundsOf(region, shape));
  const fits = parts.every((part, index) => part.dtype === dtype && sameShape(part.shape, bounds[index].size));
  if (!fits || parts.reduce((sum, { size }) => sum + size, 0) !== sizeOf(shape)) {
    throw damaged(`the slices of '${name}' must make up its ${formatType(type)}, got others.`);
  }
  const blank = isPlain(dtype)
    ? Tensor.fromBytes(allocateBytes(sizeOf(shape) * bytesPerElement(dtype)), type)
    : constant(new Array<string>(sizeOf(shape)).fill(''), type);
  return bounds.reduce((whole, { begin, size }, index) => {
    using input = whole;
    using value = parts[index];
    const end = begin.map((start, axis) => start + size[axis]);
    return rawOps.TensorStridedSliceUpdate({ input, begin, end, strides: begin.map(() => 1), value });
  }, blank);
}

/** The two files of a bundle with one shard. `index` may be called once `data` has been read to its end. */
export function encodeBundle(tensors: ReadonlyMap<string, Tensor>): {
  data: AsyncIterable<Uint8Array>;
  index(): Uint8Array;
} {
  const header = bundleHeaderMessage.write({ num_shards: 1, version: { producer: 1 } });
  const entries: [string, Uint8Array][] = [[HEADER_KEY, header]];
  async function* data(): AsyncGenerator<Uint8Array> {
    let offset = 0;
    for (const [name, tensor] of tensors) {
      if (name === HEADER_KEY || name.includes('\0')) throw invalidArgument(`a name must be text, got '${name}'.`);
      const { bytes, crc32c } = encode(tensor, name);
      const type = { dtype: tensorProto.DTYPE_NUMBERS[tensor.dtype], shape: writeShape(tensor.shape) };
      const entry = { ...type, shard_id: 0, offset, size: bytes.length, crc32c, slices: [] };
      entries.push([keyOf(name), bundleEntryMessage.write(entry)]);
      offset += bytes.length;
      yield bytes;
    }
  }
  return { data: data(), index: () => writeTable(entries) };
}

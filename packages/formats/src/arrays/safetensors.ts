// A safetensors file: the length of a JSON header, the header, and the tensors' bytes with no gap between them.
import {
  Tensor,
  bytesPerElement,
  describeValue,
  invalidArgument,
  isRecord,
  type DType,
  type PlainDType,
  type Shape,
} from '@tensorloom/core';
import { located, unimplemented } from '../graphdef/failures.ts';
import { damaged } from '../source/failures.ts';
import type { FileParts } from '../source/stores.ts';
import { asBuffer } from '../source/zip.ts';

const LENGTH_BYTES = 8;
const MAX_HEADER_BYTES = 100_000_000;
const METADATA = '__metadata__';

const CODES: Readonly<Partial<Record<DType, string>>> = {
  bool: 'BOOL',
  int8: 'I8',
  int16: 'I16',
  int32: 'I32',
  int64: 'I64',
  uint8: 'U8',
  uint16: 'U16',
  uint32: 'U32',
  uint64: 'U64',
  float16: 'F16',
  bfloat16: 'BF16',
  float32: 'F32',
  float64: 'F64',
  complex64: 'C64',
};

interface Entry {
  readonly dtype: string;
  readonly shape: Shape;
  readonly data_offsets: readonly [number, number];
}

export const isSafetensors = (start: Uint8Array): boolean =>
  start[LENGTH_BYTES] === '{'.charCodeAt(0) && start[7] === 0;

function dtypeOf({ dtype: code }: Entry): PlainDType {
  const dtype = Object.keys(CODES).find((each) => CODES[each as DType] === code);
  if (dtype !== undefined) return dtype as PlainDType;
  throw unimplemented(`dtype must be one of ${Object.values(CODES).join(', ')}, got ${describeValue(code)}.`);
}

function checkLayout(entries: readonly (readonly [string, Entry])[], dataBytes: number): void {
  let end = 0;
  const spans = entries.map(([name, { data_offsets }]) => ({ name, from: data_offsets[0], to: data_offsets[1] }));
  for (const { name, from, to } of spans.sort((a, b) => a.from - b.from || a.to - b.to)) {
    if (from !== end || !Number.isSafeInteger(to) || to < from) {
      throw damaged(`the tensors must lie end to end, got '${name}' from ${from} to ${to} after byte ${end}.`);
    }
    end = to;
  }
  if (end !== dataBytes) throw damaged(`the tensors must have their ${end} bytes, got ${dataBytes}.`);
}

export async function readSafetensors(file: FileParts): Promise<Map<string, Tensor>> {
  const length = Number(asBuffer(await file.read(0, LENGTH_BYTES)).readBigUInt64LE());
  const room = Math.min(file.size - LENGTH_BYTES, MAX_HEADER_BYTES);
  if (length > room) throw damaged(`the header must have at most ${room} bytes, got ${length}.`);
  const text = new TextDecoder('utf-8', { fatal: true }).decode(await file.read(LENGTH_BYTES, length));
  const header: unknown = JSON.parse(text);
  if (!isRecord(header)) throw damaged(`the header must be an object, got ${describeValue(header)}.`);
  const entries = Object.entries(header as Record<string, Entry>).filter(([name]) => name !== METADATA);
  const start = LENGTH_BYTES + length;
  checkLayout(entries, file.size - start);
  const tensors = new Map<string, Tensor>();
  for (const [name, entry] of entries) {
    const [from, to] = entry.data_offsets;
    const bytes = await file.read(start + from, to - from);
    const decode = (): Tensor => Tensor.fromBytes(bytes, { dtype: dtypeOf(entry), shape: entry.shape });
    tensors.set(name, located('tensor', name, decode));
  }
  return tensors;
}

/** The file piece by piece. The widest dtypes go first, so that every tensor is aligned. */
export function* encodeSafetensors(
  tensors: ReadonlyMap<string, Tensor>,
  metadata?: Readonly<Record<string, string>>,
): Generator<Uint8Array> {
  for (const [name, { dtype }] of tensors) {
    if (name === METADATA) throw invalidArgument(`a tensor's name must not be '${METADATA}', got that.`);
    if (!CODES[dtype]) throw invalidArgument(`the dtype must be one of safetensors', got ${dtype} for '${name}'.`);
  }
  if (metadata !== undefined && !(isRecord(metadata) && Object.values(metadata).every((v) => typeof v === 'string'))) {
    throw invalidArgument(`metadata must be an object of strings, got ${describeValue(metadata)}.`);
  }
  const widthOf = ({ dtype }: Tensor): number => bytesPerElement(dtype as PlainDType);
  const ordered = [...tensors].sort(([, a], [, b]) => widthOf(b) - widthOf(a));
  let offset = 0;
  const entries = ordered.map(([name, tensor]) => {
    const data_offsets = [offset, (offset += tensor.size * widthOf(tensor))];
    return [name, { dtype: CODES[tensor.dtype], shape: tensor.shape, data_offsets }];
  });
  const text = JSON.stringify({ [METADATA]: metadata, ...Object.fromEntries(entries) });
  const head = Buffer.alloc(LENGTH_BYTES + Math.ceil(Buffer.byteLength(text) / 8) * 8, ' ');
  head.writeBigUInt64LE(BigInt(head.length - LENGTH_BYTES));
  head.write(text, LENGTH_BYTES);
  yield head;
  for (const [, tensor] of ordered) yield tensor.bytes();
}

import {
  EagerTensor,
  Storage,
  Tensor,
  TensorloomError,
  allocateBytes,
  bytesPerElement,
  formatShape,
  invalidArgument,
  isPlain,
  sameShape,
  sizeOf,
  stringTensor,
  type DType,
  type Shape,
  type TensorType,
} from '@tensorloom/core';
import { occursAt, stringsOf } from '../strings/bytes.ts';
import { scratchBytes } from '../strings/scratch.ts';
import { ABSENT, KeyIndex, keysOf } from './key-index.ts';

/** Values are only ever copied, so numbers are held as words, or as bytes if they are narrower. */
type Cells = Int32Array | Uint8Array | Uint8Array[];

const inWords = (dtype: DType): boolean => isPlain(dtype) && bytesPerElement(dtype) >= 4;

function cellsOf(tensor: Tensor): Cells {
  if (tensor.dtype === 'string') return stringsOf(tensor) as Uint8Array[];
  return inWords(tensor.dtype) ? new Int32Array(tensor.bytes().buffer) : tensor.bytes();
}

function allocateCells(dtype: DType, count: number, allocate = allocateBytes): Cells {
  if (dtype === 'string') return new Array<Uint8Array>(count);
  return inWords(dtype) ? new Int32Array(allocate(4 * count).buffer, 0, count) : allocate(count);
}

function copyCells(source: Cells, from: number, target: Cells, to: number, count: number): void {
  for (let i = 0; i < count; i++) target[to + i] = source[from + i];
}

/** The usual kind of cell has a loop of its own, which is faster for seeing no other kind. */
function gatherWords(
  rows: Int32Array,
  width: number,
  cells: Int32Array,
  fallback: Int32Array,
  step: number,
  found: Int32Array,
): void {
  for (let i = 0, to = 0; i < rows.length; i++) {
    const source = rows[i] === ABSENT ? fallback : cells;
    const start = rows[i] === ABSENT ? i * step : rows[i] * width;
    for (let from = start; from < start + width; from++) found[to++] = source[from];
  }
}

/** What a table's resource handle points at. */
export class Table {
  /** The type of one key's value. */
  readonly content: TensorType & { readonly shape: Shape };
  /** Cells to a value. */
  private readonly width: number;
  private index: KeyIndex;
  private cells: Cells;
  private initialized: boolean;

  constructor(
    private readonly keyDType: DType,
    dtype: DType,
    shape: Shape,
    private readonly mutable: boolean,
  ) {
    this.content = { dtype, shape };
    this.width = sizeOf(shape) * (isPlain(dtype) ? bytesPerElement(dtype) / (inWords(dtype) ? 4 : 1) : 1);
    this.index = new KeyIndex(keyDType);
    this.cells = allocateCells(dtype, 0);
    this.initialized = mutable;
  }

  static of(handle: EagerTensor): Table {
    const [resource] = handle.storage.objects as readonly object[];
    if (resource instanceof Table) return resource;
    throw invalidArgument('the resource must be a lookup table, got another kind.');
  }

  get size(): number {
    return this.index.size;
  }

  newHandle(): EagerTensor {
    return new EagerTensor('resource', [], Storage.ofObjects([this]));
  }

  checkTypes(keyDType: DType, valueDType: DType = this.content.dtype): this {
    if (keyDType === this.keyDType && valueDType === this.content.dtype) return this;
    const expected = `${this.keyDType} and ${this.content.dtype}`;
    throw invalidArgument(`keys and values must be ${expected} like the table's, got ${keyDType} and ${valueDType}.`);
  }

  /** `defaults` is one value, or one for each key. */
  find(keys: Tensor, defaults: Tensor): Tensor {
    this.checkTypes(keys.dtype, defaults.dtype).checkInitialized();
    const { cells, width, content } = this;
    const shape = [...keys.shape, ...content.shape];
    const step = sameShape(defaults.shape, content.shape) ? 0 : width;
    if (step > 0 && !sameShape(defaults.shape, shape)) {
      const allowed = `${formatShape(content.shape)} or ${formatShape(shape)}`;
      throw invalidArgument(`the default must have shape ${allowed}, got ${formatShape(defaults.shape)}.`);
    }
    const rows = this.index.find(keysOf(keys));
    const fallback = cellsOf(defaults);
    const found = allocateCells(content.dtype, rows.length * width, scratchBytes);
    if (found instanceof Int32Array) gatherWords(rows, width, cells as Int32Array, fallback as Int32Array, step, found);
    else {
      for (let i = 0; i < rows.length; i++) {
        if (rows[i] === ABSENT) copyCells(fallback, i * step, found, i * width, width);
        else copyCells(cells, rows[i] * width, found, i * width, width);
      }
    }
    return this.tensorOf(found, shape);
  }

  insert(keys: Tensor, values: Tensor): void {
    this.checkMutable();
    this.checkEntries(keys, values);
    this.write(keys, values);
  }

  remove(keys: Tensor): void {
    this.checkTypes(keys.dtype).checkMutable();
    const { cells, width } = this;
    this.index.remove(keysOf(keys), (from, to) => copyCells(cells, from * width, cells, to * width, width));
  }

  /** Replaces all entries. A static table takes them once, and afterwards only the same again. */
  load(keys: Tensor, values: Tensor): void {
    this.checkEntries(keys, values);
    const loaded = new Table(this.keyDType, this.content.dtype, this.content.shape, true);
    loaded.write(keys, values);
    if (!this.mutable) {
      if (loaded.size < keys.size && !loaded.holds(keys, values)) {
        throw new TensorloomError('FailedPrecondition', 'a key must have one value, got different ones for a key.');
      }
      if (this.initialized && (this.size !== loaded.size || !this.holds(keys, values))) {
        throw new TensorloomError('FailedPrecondition', 'a static table is initialised once, got other entries.');
      }
    }
    [this.index, this.cells, this.initialized] = [loaded.index, loaded.cells, true];
  }

  entries(): [Tensor, Tensor] {
    this.checkInitialized();
    const values = this.cells.slice(0, this.size * this.width);
    return [this.index.toTensor(), this.tensorOf(values, [this.size, ...this.content.shape])];
  }

  private holds(keys: Tensor, values: Tensor): boolean {
    const { cells, width } = this;
    const given = cellsOf(values);
    const same = (a: number | Uint8Array, b: number | Uint8Array): boolean =>
      typeof a === 'number' || typeof b === 'number' ? a === b : a.length === b.length && occursAt(a, 0, b);
    const rows = this.index.find(keysOf(keys));
    if (rows.includes(ABSENT)) return false;
    return given.every((cell, i) => same(cell, cells[rows[Math.floor(i / width)] * width + (i % width)]));
  }

  private write(keys: Tensor, values: Tensor): void {
    const { width, cells: old } = this;
    const given = cellsOf(values);
    const rows = this.index.insert(keysOf(keys));
    if (this.size * width > old.length) {
      this.cells = allocateCells(values.dtype, Math.max(this.size * width, 2 * old.length));
      copyCells(old, 0, this.cells, 0, old.length);
    }
    for (let i = 0; i < rows.length; i++) copyCells(given, i * width, this.cells, rows[i] * width, width);
  }

  private tensorOf(cells: Cells, shape: Shape): Tensor {
    if (Array.isArray(cells)) return stringTensor(cells, shape);
    return Tensor.fromBytes(cells, { dtype: this.content.dtype, shape });
  }

  private checkEntries(keys: Tensor, values: Tensor): void {
    this.checkTypes(keys.dtype, values.dtype);
    const shape = [...keys.shape, ...this.content.shape];
    if (sameShape(values.shape, shape)) return;
    throw invalidArgument(`the values must have shape ${formatShape(shape)}, got ${formatShape(values.shape)}.`);
  }

  private checkInitialized(): void {
    if (this.initialized) return;
    throw new TensorloomError('FailedPrecondition', 'a table must be initialised before it is read, got a new one.');
  }

  private checkMutable(): void {
    if (this.mutable) return;
    throw new TensorloomError('Unimplemented', 'the table must be mutable, got a static one. Use MutableHashTable.');
  }
}

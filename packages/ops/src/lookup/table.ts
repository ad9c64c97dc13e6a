import {
  EagerTensor,
  Storage,
  TensorloomError,
  constant,
  formatShape,
  invalidArgument,
  isPlain,
  sameShape,
  type DType,
  type Shape,
  type Tensor,
  type TensorType,
} from '@tensorloom/core';
import { where } from '../array/selection.ts';
import { ABSENT, KeyIndex } from './key-index.ts';
import { newValues, type Values } from './values.ts';

const DEFAULT_ROW = Int32Array.of(ABSENT);

/** Numbers are compared by their bits, so that NaN equals itself. */
function sameElements(a: Tensor, b: Tensor): boolean {
  return isPlain(a.dtype) ? Buffer.compare(a.bytes(), b.bytes()) === 0 : a.equal(b).reduceAll().item<boolean>();
}

/** What a table's resource handle points at. */
export class Table {
  /** The type of one key's value. */
  readonly content: TensorType & { readonly shape: Shape };
  private index: KeyIndex;
  private values: Values;
  private initialized: boolean;

  constructor(
    readonly keyDType: DType,
    dtype: DType,
    shape: Shape,
    readonly mutable: boolean,
  ) {
    this.content = { dtype, shape };
    this.index = new KeyIndex(keyDType);
    this.values = newValues(dtype, shape);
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
    const { values, content, size } = this;
    const shape = [...keys.shape, ...content.shape];
    const isShared = sameShape(defaults.shape, content.shape);
    if (!isShared && !sameShape(defaults.shape, shape)) {
      const allowed = `${formatShape(content.shape)} or ${formatShape(shape)}`;
      throw invalidArgument(`the default must have shape ${allowed}, got ${formatShape(defaults.shape)}.`);
    }
    const rows = this.index.find(keys);
    if (isShared) {
      values.write(DEFAULT_ROW, defaults, size + 1);
      return values.gather(rows, shape, size + 1);
    }
    if (size === 0) return defaults;
    const present = constant(rows, { shape: [...keys.shape, ...content.shape.map(() => 1)] }).notEqual(ABSENT);
    return where(present, values.gather(rows, shape, size + 1), defaults);
  }

  insert(keys: Tensor, values: Tensor): void {
    this.checkMutable();
    this.checkEntries(keys, values);
    this.write(keys, values);
  }

  remove(keys: Tensor): void {
    this.checkTypes(keys.dtype).checkMutable();
    this.index.remove(keys, (from, to) => this.values.move(from, to));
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
    [this.index, this.values, this.initialized] = [loaded.index, loaded.values, true];
  }

  entries(): [Tensor, Tensor] {
    this.checkInitialized();
    const { index, size, content } = this;
    return [index.toTensor(), this.values.gather(index.rows(), [size, ...content.shape], size + 1)];
  }

  private holds(keys: Tensor, values: Tensor): boolean {
    const rows = this.index.find(keys);
    return !rows.includes(ABSENT) && sameElements(this.values.gather(rows, values.shape, this.size + 1), values);
  }

  private write(keys: Tensor, values: Tensor): void {
    const rows = this.index.insert(keys);
    this.values.write(rows, values, this.size + 1);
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

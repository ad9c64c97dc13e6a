import { TensorloomError, attributeTo, invalidArgument } from '../errors.ts';
import { bytesPerElement, isComplex, isPlain, type DType } from './dtype.ts';
import { bytesOf, decodeData, describeValue, elementAt, type DataOf, type Element } from './elements.ts';
import { formatValues } from './format.ts';
import { HOST_DEVICE } from './memory.ts';
import { checkShape, formatShape, sizeOf, type PartialShape, type Shape } from './shape.ts';
import { Storage } from './storage.ts';

/** What is known of a tensor before it is computed. */
export interface TensorType {
  readonly dtype: DType;
  readonly shape: PartialShape;
  /** What a resource or variant holds. */
  readonly content?: TensorType;
}

/** A tensor's elements as numbers, with null for each one that is not known yet. */
export type KnownValues = readonly (number | null)[];

export type Nested<Leaf> = Leaf | Nested<Leaf>[];

let nextId = 0;

export function newTensorId(): number {
  return nextId++;
}

/** An immutable array of any rank. Disposing is optional: it only frees the memory sooner. */
export abstract class Tensor {
  /** @internal A variable and a deferred tensor are no operands themselves, but give one. */
  declare readonly kind: 'eager' | 'symbolic' | 'variable' | 'deferred' | 'custom';
  /** @internal What a tape knows this tensor by. Handles made by `retain` share it. */
  declare readonly id: number;
  declare readonly dtype: DType;
  /** As `shape`, but null where a trace does not know the rank. */
  declare readonly staticShape: PartialShape;

  protected constructor(kind: Tensor['kind'], id: number, dtype: DType, staticShape: PartialShape) {
    this.kind = kind;
    this.id = id;
    this.dtype = dtype;
    this.staticShape = staticShape;
  }

  /** Copies little-endian, row-major bytes into a tensor of any dtype but string. */
  static fromBytes(bytes: ArrayBufferView | ArrayBufferLike, { dtype, shape }: { dtype: DType; shape: Shape }): Tensor {
    try {
      if (!isPlain(dtype)) throw invalidArgument(`dtype must be numeric or bool, got ${describeValue(dtype)}.`);
      const view = ArrayBuffer.isView(bytes) ? bytesOf(bytes) : new Uint8Array(bytes, 0, bytes.byteLength);
      const needed = sizeOf(checkShape(shape)) * bytesPerElement(dtype);
      if (view.length !== needed) {
        throw invalidArgument(`${dtype}${formatShape(shape)} takes ${needed} bytes, got ${view.length}.`);
      }
      return new EagerTensor(dtype, [...shape], Storage.ofBytes(dtype === 'bool' ? view.map(Math.sign) : view));
    } catch (error) {
      throw attributeTo('Tensor.fromBytes', error);
    }
  }

  /** The extent of each dimension. While tracing, an unknown one is -1. */
  get shape(): Shape {
    if (this.staticShape !== null) return Object.freeze(this.staticShape);
    throw invalidArgument('the rank must be known, got a traced tensor of unknown rank. Use tf.shape(x).', 'shape');
  }

  get rank(): number {
    return this.shape.length;
  }

  /** The number of elements, or -1 if a trace does not know it. */
  get size(): number {
    return sizeOf(this.staticShape);
  }

  get type(): TensorType {
    return { dtype: this.dtype, shape: this.staticShape };
  }

  /** The name of the device that holds the values. */
  get device(): string {
    return this.concrete('device').storage.memory?.device ?? HOST_DEVICE;
  }

  /** Whether the values can be read without waiting for a queued run. */
  get ready(): boolean {
    return this.concrete('ready').storage.ready;
  }

  /** @internal The elements, if they are known without running anything that depends on data. */
  abstract knownValues(): KnownValues | undefined;

  /** @internal As `knownValues`, but undefined where knowing them would cost a plan for each value. */
  fixedValues(): KnownValues | undefined {
    return this.knownValues();
  }

  /** @internal The tensor that holds the values now. `reader` names the caller in errors. */
  abstract concrete(reader: string): EagerTensor;

  /** @internal What an op takes in its place. If that is another tensor, the caller disposes of it. */
  operand(): Tensor {
    return this;
  }

  /** A second handle on this tensor, which stays valid until it is itself disposed. */
  abstract retain(): Tensor;

  /** Frees the memory now, unless another tensor, a tape or a run still needs it. */
  abstract dispose(): void;

  [Symbol.dispose](): void {
    this.dispose();
  }

  /** A flat copy of the elements. Name the dtype to have it checked, and the result typed. */
  data<Expected extends DType = DType>(dtype?: Expected): DataOf[Expected] {
    const { storage } = this.concrete('data');
    if (dtype !== undefined && dtype !== this.dtype) {
      throw invalidArgument(`the tensor must be ${dtype}, got ${this.dtype}. Cast it first.`, 'data');
    }
    if (isPlain(this.dtype)) return decodeData(storage.read(), this.dtype) as DataOf[Expected];
    return (storage.strings?.copies() ?? [...(storage.objects as object[])]) as DataOf[Expected];
  }

  /** As `data`, without blocking while an off-thread run computes the elements. */
  async read<Expected extends DType = DType>(dtype?: Expected): Promise<DataOf[Expected]> {
    using held = this.concrete('read').retain();
    await held.storage.settled();
    return held.data(dtype);
  }

  /** The elements as nested arrays. Strings are decoded as UTF-8. */
  array<Value extends Element = number>(): Nested<Value> {
    const { shape } = this.concrete('array');
    const data = this.data();
    let next = 0;
    const build = (axis: number): Nested<Value> =>
      axis === shape.length
        ? (elementAt(data, this.dtype, next++) as Value)
        : Array.from({ length: shape[axis] }, () => build(axis + 1));
    return build(0);
  }

  /** The only element. */
  item<Value extends Element = number>(): Value {
    const { size, staticShape } = this.concrete('item');
    if (size !== 1) {
      throw invalidArgument(`the tensor must have one element, got ${formatShape(staticShape)}. Use array().`, 'item');
    }
    return elementAt(this.data(), this.dtype, 0) as Value;
  }

  /** A copy of the little-endian, row-major bytes. */
  bytes(): Uint8Array {
    const { storage } = this.concrete('bytes');
    if (isPlain(this.dtype)) return storage.read();
    throw invalidArgument(`the tensor must be numeric or bool, got ${this.dtype}. Use data().`, 'bytes');
  }

  toString(): string {
    return `Tensor ${formatType(this.type)}`;
  }

  /** Without this, `a + b` would join two descriptions and `a > b` would quietly be false. */
  valueOf(): never {
    const reason =
      "JavaScript's operators need numbers, got a tensor. Use a method such as add() or greater(), or item().";
    throw invalidArgument(reason, 'Tensor');
  }

  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return this.toString();
  }
}

export function formatType({ dtype, shape }: TensorType): string {
  return `${dtype}${formatShape(shape)}`;
}

let temporaries: EagerTensor[] | undefined;

/** A tensor that has its values. */
export class EagerTensor extends Tensor {
  declare readonly staticShape: Shape;
  declare private held: Storage | undefined;

  /** Takes over one hold on `storage`. With an `id`, this is a further handle on an existing tensor. */
  constructor(dtype: DType, shape: Shape, storage: Storage, id?: number) {
    super('eager', id ?? nextId++, dtype, shape);
    this.held = storage;
    if (id === undefined) temporaries?.push(this);
  }

  get storage(): Storage {
    if (this.held !== undefined) return this.held;
    const reason = `a tensor must not be used after dispose(), got a disposed ${formatType(this.type)}. Dispose of it later, or not at all.`;
    throw new TensorloomError('FailedPrecondition', reason);
  }

  get disposed(): boolean {
    return this.held === undefined;
  }

  override get type(): TensorType {
    if (this.dtype !== 'resource' && this.dtype !== 'variant') return super.type;
    return { ...super.type, content: (this.held?.objects?.[0] as { content?: TensorType } | undefined)?.content };
  }

  knownValues(): KnownValues | undefined {
    if (!isPlain(this.dtype) || isComplex(this.dtype)) return undefined;
    const data = decodeData(this.storage.read(), this.dtype);
    const values = new Array<number>(data.length);
    for (let i = 0; i < data.length; i++) values[i] = Number(data[i]);
    return values;
  }

  concrete(reader: string): EagerTensor {
    try {
      void this.storage;
    } catch (error) {
      throw attributeTo(reader, error);
    }
    return this;
  }

  retain(): EagerTensor {
    return new EagerTensor(this.dtype, this.staticShape, this.storage.hold(), this.id);
  }

  /** A different tensor over the same elements. */
  share(shape: Shape = this.staticShape, dtype: DType = this.dtype): EagerTensor {
    return new EagerTensor(dtype, shape, this.storage.hold());
  }

  dispose(): void {
    const { held } = this;
    this.held = undefined;
    held?.release();
  }

  override toString(): string {
    if (this.disposed) return `${super.toString()} (disposed)`;
    if (this.dtype === 'resource' || this.dtype === 'variant') return super.toString();
    return `${super.toString()}${this.rank > 1 ? '\n' : ' '}${formatValues(this.data(), this.dtype, this.shape)}`;
  }
}

/** A tensor that stands for a value which a trace or the compiler has yet to compute. */
export abstract class SymbolicTensor extends Tensor {
  protected constructor({ dtype, shape }: TensorType) {
    super('symbolic', nextId++, dtype, shape);
  }

  retain(): this {
    return this;
  }

  dispose(): void {
    // It holds no memory.
  }
}

/**
 * Runs `compute`, and frees the tensors it made, except those that `kept` picks from its result. Only for library code,
 * since nothing but `retain` keeps any other tensor alive.
 */
export function freeingTemporaries<Result>(
  compute: () => Result,
  kept: (result: Result) => readonly (Tensor | null | undefined)[],
): Result {
  const outer = temporaries;
  const made: EagerTensor[] = [];
  let survivors: readonly (Tensor | null | undefined)[] = [];
  temporaries = made;
  try {
    const result = compute();
    survivors = kept(result);
    return result;
  } finally {
    temporaries = outer;
    for (const tensor of made) {
      if (survivors.includes(tensor)) outer?.push(tensor);
      else tensor.dispose();
    }
  }
}

/** Runs a user's code, whose tensors may outlive any `freeingTemporaries` around it. */
export function keepingTemporaries<Result>(compute: () => Result): Result {
  const outer = temporaries;
  temporaries = undefined;
  try {
    return compute();
  } finally {
    temporaries = outer;
  }
}

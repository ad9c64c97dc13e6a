import {
  DataStorage,
  KernelBackend,
  engine,
  type BackendTimingInfo,
  type BackendValues,
  type DataId,
  type DataType,
  type TensorInfo,
} from '@tensorflow/tfjs-core';
import { constant, type EagerTensor, type Shape } from '@tensorloom/core';
import type { Step } from './call.ts';
import { CallQueue } from './queue.ts';
import { Value } from './value.ts';

export const BACKEND_NAME = 'tensorloom';

interface Entry {
  readonly value: Value;
  refCount: number;
}

/** Holds the data of TensorFlow.js's tensors as tensors of ours. */
export class TensorloomBackend extends KernelBackend {
  private readonly entries = new DataStorage<Entry>(this, engine());
  private readonly queue = new CallQueue();

  override write(values: BackendValues, shape: number[], dtype: DataType): DataId {
    const dataId = {};
    this.move(dataId, values, shape, dtype, 1);
    return dataId;
  }

  override move(dataId: DataId, values: BackendValues, shape: number[], dtype: DataType, refCount: number): void {
    // A buffer of strings has holes where nothing was set.
    const elements = dtype === 'string' ? Array.from(values as Uint8Array[], (bytes) => bytes ?? '') : values;
    this.entries.set(dataId, { value: Value.of(constant(elements, { dtype, shape }) as EagerTensor), refCount });
  }

  override readSync(dataId: DataId): BackendValues {
    const { tensor, failure } = this.computed(dataId);
    if (tensor === undefined) throw failure;
    return tensor.data() as BackendValues;
  }

  override async read(dataId: DataId): Promise<BackendValues> {
    return this.readSync(dataId);
  }

  override disposeData(dataId: DataId, force = false): boolean {
    if (!this.entries.has(dataId)) return true;
    const entry = this.entries.get(dataId);
    if (--entry.refCount > 0 && !force) return false;
    this.entries.delete(dataId);
    this.queue.release(entry.value);
    return true;
  }

  override incRef(dataId: DataId): void {
    this.entries.get(dataId).refCount++;
  }

  override refCount(dataId: DataId): number {
    return this.entries.has(dataId) ? this.entries.get(dataId).refCount : 0;
  }

  override numDataIds(): number {
    return this.entries.numDataIds();
  }

  override async time(work: () => void): Promise<BackendTimingInfo> {
    this.queue.flush();
    const start = performance.now();
    work();
    this.queue.flush();
    return { kernelMs: performance.now() - start };
  }

  override memory(): { unreliable: boolean } {
    return { unreliable: false };
  }

  override floatPrecision(): 32 {
    return 32;
  }

  override dispose(): void {
    // What the entries hold is collected with them.
  }

  isWaiting({ dataId }: TensorInfo): boolean {
    return this.entries.get(dataId).value.isWaiting;
  }

  /** Runs the kernels that are waiting. */
  flush(): void {
    this.queue.flush();
  }

  /** A new handle on the elements of a tensor. */
  tensorOf({ dataId, shape }: TensorInfo): EagerTensor {
    return this.computed(dataId).view(shape);
  }

  /** Takes over `tensor`, whose dtype must be one that TensorFlow.js has. */
  adopt(tensor: EagerTensor): TensorInfo {
    return this.enter(Value.of(tensor), tensor.staticShape);
  }

  /** Gives the results of a step, which runs when one of them is needed. */
  defer(step: Step, inputs: readonly TensorInfo[]): TensorInfo[] {
    const values = inputs.map(({ dataId }) => this.entries.get(dataId).value);
    return this.queue
      .add(step, values)
      .map((value, index) => this.enter(value, step.fn.results[index].staticShape as Shape));
  }

  private computed(dataId: DataId): Value {
    const { value } = this.entries.get(dataId);
    if (value.isWaiting) this.queue.flush();
    return value;
  }

  private enter(value: Value, shape: Shape): TensorInfo {
    const dataId = {};
    this.entries.set(dataId, { value, refCount: 1 });
    return { dataId, shape: [...shape], dtype: value.dtype as DataType };
  }
}

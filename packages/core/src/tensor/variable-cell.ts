import { TensorloomError, invalidArgument } from '../errors.ts';
import { isPlain } from './dtype.ts';
import { describeValue } from './elements.ts';
import type { DeviceBuffer, DeviceMemory } from './memory.ts';
import { compatibleShapes } from './shape.ts';
import { Storage } from './storage.ts';
import { EagerTensor, formatType, newTensorId, type Tensor, type TensorType } from './tensor.ts';

/** Refuses a value that a variable of type `content` cannot hold. */
export function checkAssignable(content: TensorType, value: Tensor): void {
  if (value.dtype === content.dtype && compatibleShapes(content.shape, value.staticShape)) return;
  throw invalidArgument(`the value must be ${formatType(content)} like the variable, got ${formatType(value.type)}.`);
}

/** One of the devices of a parallel device. */
export interface Component {
  readonly index: number;
  readonly count: number;
  readonly memory: DeviceMemory;
}

let component: Component | undefined;

export function activeComponent(): Component | undefined {
  return component;
}

/** Runs `body` on this component's copy of every variable. */
export function withComponent<Result>(entered: Component, body: () => Result): Result {
  const outer = component;
  component = entered;
  try {
    return body();
  } finally {
    component = outer;
  }
}

/** The mutable slot that a variable's resource handle points at. */
export class VariableCell {
  readonly handle: EagerTensor = new EagerTensor('resource', [], Storage.ofObjects([this]), newTensorId());
  /** One value, or one for each component once a parallel device has used it. Outside that, the first counts. */
  private readonly values: EagerTensor[] = [];

  constructor(
    readonly name: string,
    readonly content: TensorType,
    /** Whether tapes watch it without being asked. */
    public trainable: boolean,
  ) {}

  static of(handle: Tensor): VariableCell {
    const cell = VariableCell.behind(handle);
    if (cell !== undefined) return cell;
    throw invalidArgument(`the resource must be a variable, got ${describeValue(handle)}.`);
  }

  static behind(handle: Tensor): VariableCell | undefined {
    const resource = handle instanceof EagerTensor ? handle.storage.objects?.[0] : undefined;
    return resource instanceof VariableCell ? resource : undefined;
  }

  get hasValue(): boolean {
    return this.values.length > 0;
  }

  /** Borrowed: a later update may overwrite it, unless it is shared or retained first. */
  get current(): EagerTensor {
    if (this.hasValue) return component === undefined ? this.values[0] : this.copyFor(component);
    const reason = `a variable must hold a value, got '${this.name}', which was disposed or never assigned.`;
    throw new TensorloomError('FailedPrecondition', reason);
  }

  assign(value: EagerTensor): void {
    checkAssignable(this.content, value);
    this.replace(value.retain());
  }

  /** A buffer that a plan may update in place. It is a copy if anything else still holds the old value. */
  writableBufferIn(memory: DeviceMemory): DeviceBuffer {
    if (component === undefined) this.dropFrom(1);
    const { dtype, staticShape, storage } = this.current;
    if (storage.shared) {
      const copy = Storage.ofBuffer(memory.copy(storage.bufferIn(memory)));
      this.replace(new EagerTensor(dtype, staticShape, copy, newTensorId()));
    }
    return this.current.storage.writableBufferIn(memory);
  }

  clear(): void {
    this.dropFrom(0);
  }

  private copyFor({ index, count, memory }: Component): EagerTensor {
    const { values } = this;
    while (values.length < count) values.push(values[0].retain());
    const { dtype, staticShape, storage } = values[index];
    if (storage.memory === memory || !isPlain(dtype)) return values[index];
    const moved = new EagerTensor(dtype, staticShape, storage.copyTo(memory), newTensorId());
    values[index].dispose();
    return (values[index] = moved);
  }

  /** Outside a parallel device, it replaces every copy. */
  private replace(value: EagerTensor): void {
    if (component === undefined || !this.hasValue) {
      this.dropFrom(0);
      this.values.push(value);
    } else {
      this.copyFor(component).dispose();
      this.values[component.index] = value;
    }
  }

  private dropFrom(index: number): void {
    while (this.values.length > index) this.values.pop()?.dispose();
  }
}

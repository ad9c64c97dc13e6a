import { TensorloomError, invalidArgument } from '../errors.ts';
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

/** The mutable slot that a variable's resource handle points at. */
export class VariableCell {
  readonly handle: EagerTensor = new EagerTensor('resource', [], Storage.ofObjects([this]), newTensorId());
  private value: EagerTensor | undefined;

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
    return this.value !== undefined;
  }

  /** Borrowed: a later update may overwrite it, unless it is shared or retained first. */
  get current(): EagerTensor {
    if (this.value !== undefined) return this.value;
    const reason = `a variable must hold a value, got '${this.name}', which was disposed or never assigned.`;
    throw new TensorloomError('FailedPrecondition', reason);
  }

  assign(value: EagerTensor): void {
    checkAssignable(this.content, value);
    this.replace(value.retain());
  }

  /** A buffer that a plan may update in place. It is a copy if anything else still holds the old value. */
  writableBufferIn(memory: DeviceMemory): DeviceBuffer {
    const { dtype, staticShape, storage } = this.current;
    if (storage.shared) {
      const copy = Storage.ofBuffer(memory.copy(storage.bufferIn(memory)));
      this.replace(new EagerTensor(dtype, staticShape, copy, newTensorId()));
    }
    return this.current.storage.writableBufferIn(memory);
  }

  clear(): void {
    this.replace(undefined);
  }

  private replace(value: EagerTensor | undefined): void {
    this.value?.dispose();
    this.value = value;
  }
}

import type { Paced } from '../compiler/paced.ts';
import type { Attrs } from '../registry/attrs.ts';
import { Tensor, newTensorId, type EagerTensor, type TensorType } from '../tensor/tensor.ts';

/** An op or a function that was called on a custom device. */
export interface DeviceCall {
  readonly name: string;
  /** Tensors of this device and ordinary ones, as the caller gave them. Retain any that is to be kept. */
  readonly inputs: readonly Tensor[];
  readonly attrs: Attrs;
  /** Makes the same call on other inputs, on whichever device is in scope. */
  run(inputs: readonly Tensor[]): Tensor[];
  /** @internal As `run`, for a function. It pauses, by yielding a promise, before each step of a collective. */
  runInLockstep?(inputs: readonly Tensor[]): Paced<Tensor[]>;
}

/** A device written in TypeScript. It gets every call made in its scope or on one of its tensors. */
export interface CustomDevice<Payload = unknown> {
  /** A type and an index, such as `LOGGER:0`. */
  readonly name: string;
  /** It is called outside the device's scope, and unseen by tapes. */
  execute(call: DeviceCall): Tensor[];
  /** The ordinary tensor whose values a read of `tensor` gives. It may refuse, by throwing. */
  copyFromDevice(tensor: CustomDeviceTensor<Payload>): Tensor;
  /** Is shown each constant that is made in its scope, or that a function called on it holds. */
  onConstant?(constant: Tensor): void;
}

/** A tensor on a custom device, which keeps whatever it likes in `payload`. */
export class CustomDeviceTensor<Payload = unknown> extends Tensor {
  constructor(
    readonly owner: CustomDevice<Payload>,
    { dtype, shape }: TensorType,
    readonly payload: Payload,
    id: number = newTensorId(),
  ) {
    super('custom', id, dtype, shape);
  }

  override get device(): string {
    return this.owner.name;
  }

  knownValues(): undefined {
    return undefined;
  }

  concrete(reader: string): EagerTensor {
    return this.owner.copyFromDevice(this).concrete(reader);
  }

  retain(): CustomDeviceTensor<Payload> {
    return new CustomDeviceTensor(this.owner, this.type, this.payload, this.id);
  }

  dispose(): void {
    // The payload is the device's, and is freed when it is collected.
  }

  override toString(): string {
    return `${super.toString()} on ${this.device}`;
  }
}

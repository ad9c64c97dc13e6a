import {
  EagerContext,
  Executor,
  TensorloomError,
  attributeTo,
  checkOptions,
  constant,
  describeValue,
  dispose,
  executingEagerly,
  findBackend,
  formatType,
  invalidArgument,
  isPlain,
  oneOf,
  checked,
  EagerTensor,
  Tensor,
  withBackend,
  withComponent,
  withCustomDevice,
} from '@tensorloom/core';
import type { Backend, CustomDevice, DeviceCall, Paced } from '@tensorloom/core';
import { COMBINES, allReduce, type Combine } from '../collectives.ts';
import { LocalGroup } from './local-group.ts';
import { ParallelTensor } from './parallel-tensor.ts';

export interface ParallelDeviceOptions {
  /** By default the first free one of `PARALLEL:0`, `PARALLEL:1` and so on. */
  readonly name?: string;
}

function freeName(): string {
  const taken = EagerContext.current.listDevices();
  for (let index = 0; ; index++) if (!taken.includes(`PARALLEL:${index}`)) return `PARALLEL:${index}`;
}

function checkAlike(what: string, values: readonly unknown[]): void {
  if (new Set(values).size <= 1) return;
  throw new TensorloomError('Internal', `the components must give the same ${what}, got ${values.join(', ')}.`);
}

/** A custom device that runs each op and function once on each of some devices, concurrently. */
export class ParallelDevice implements CustomDevice<readonly Tensor[]> {
  readonly name: string;
  readonly devices: readonly string[];
  /** @internal */
  readonly group: LocalGroup;
  private readonly backends: readonly Backend[];
  /** One queue for each component is what lets them overlap. */
  private readonly executors: readonly Executor[];
  private readonly constants = new WeakSet<object>();

  /** It registers itself in the current eager context. */
  constructor(devices: readonly string[], options?: ParallelDeviceOptions) {
    try {
      if (!Array.isArray(devices) || devices.length === 0) {
        throw invalidArgument(`the devices must be a list of at least one name, got ${describeValue(devices)}.`);
      }
      this.backends = devices.map((name) => findBackend(name));
      this.name = checkOptions('ParallelDevice', options, ['name']).name ?? freeName();
    } catch (error) {
      throw attributeTo('ParallelDevice', error);
    }
    this.devices = this.backends.map(({ device }) => device);
    this.executors = this.backends.map(() => new Executor({ async: true }));
    this.group = new LocalGroup(this.backends.length);
    EagerContext.current.registerDevice(this);
  }

  /** A scalar that is 0 on the first device, 1 on the second, and so on. */
  get deviceIds(): Tensor {
    return this.pack(this.devices.map((_, index) => constant(index, { dtype: 'int32' })));
  }

  /** Runs `body` with its ops on this device. */
  scope<Result>(body: () => Result): Result {
    if (executingEagerly()) return withCustomDevice(this, body);
    throw invalidArgument(
      'it must be entered outside a trace, got one inside. Call the function in its scope.',
      this.name,
    );
  }

  /** One tensor from an ordinary one for each device. */
  pack(tensors: readonly Tensor[]): Tensor {
    const { length } = this.backends;
    const isOrdinary = (tensor: unknown): boolean => tensor instanceof Tensor && tensor.kind !== 'custom';
    if (!Array.isArray(tensors) || tensors.length !== length || !tensors.every(isOrdinary)) {
      throw invalidArgument(`there must be ${length} ordinary tensors, got ${describeValue(tensors)}.`, 'pack');
    }
    if (tensors.some(({ dtype }) => dtype !== tensors[0].dtype)) {
      throw invalidArgument(
        `the tensors must have one dtype, got ${tensors.map(({ dtype }) => dtype).join(', ')}.`,
        'pack',
      );
    }
    const components = this.backends.map((backend, index) => {
      const eager = (tensors[index] as Tensor).concrete('pack');
      const stays = !isPlain(eager.dtype) || eager.storage.memory === backend;
      return stays ? eager.share() : new EagerTensor(eager.dtype, eager.shape, eager.storage.copyTo(backend));
    });
    return new ParallelTensor(this, components);
  }

  /** The components of a tensor of this device, or each device's copy of a variable. */
  unpack(tensor: Tensor): Tensor[] {
    if (tensor?.kind === 'variable') {
      using copies = this.scope(() => tensor.operand());
      return this.unpack(copies);
    }
    if (!(tensor instanceof Tensor))
      throw invalidArgument(`it must be a tensor, got ${describeValue(tensor)}.`, 'unpack');
    return this.backends.map((_, index) => this.componentOf(tensor, index, 'unpack').concrete('unpack').share());
  }

  /** On every component: the sum, greatest or least of them all. A function that is called on this device may use it. */
  allReduce(tensor: Tensor, combine: Combine = 'sum'): Tensor {
    checked('allReduce', 'combine', combine, oneOf(...COMBINES));
    const reduce = (): Tensor => allReduce(this.group, [tensor], combine)[0];
    return executingEagerly() ? this.scope(reduce) : reduce();
  }

  /** @internal */
  execute(call: DeviceCall): Tensor[] {
    const inputs = this.backends.map((_, index) => call.inputs.map((input) => this.componentOf(input, index)));
    const outputs: Tensor[][] = [];
    try {
      if (call.runInLockstep !== undefined) this.runTogether(inputs.map(call.runInLockstep), outputs);
      else inputs.forEach((own, index) => outputs.push(this.on(index, () => call.run(own))));
      if (!EagerContext.current.options.executor.async) for (const executor of this.executors) executor.wait();
      checkAlike(
        'number of outputs',
        outputs.map(({ length }) => length),
      );
      return outputs[0].map((_, position) => {
        const components = outputs.map((own) => own[position]);
        checkAlike(
          'dtypes',
          components.map(({ dtype }) => dtype),
        );
        return new ParallelTensor(this, components);
      });
    } catch (error) {
      for (const executor of this.executors) executor.clearError();
      this.group.reset();
      dispose(outputs);
      throw error;
    }
  }

  /** @internal */
  copyFromDevice({ type }: Tensor): Tensor {
    throw invalidArgument(`a tensor must be unpacked to be read, got ${formatType(type)} on ${this.name}.`);
  }

  /** @internal */
  onConstant(made: Tensor): void {
    this.constants.add(made.concrete('constant').storage);
  }

  /** Whether every component is given this ordinary tensor as it is. */
  protected replicates(tensor: Tensor): boolean {
    return tensor.dtype === 'resource' || this.constants.has(tensor.concrete('constant').storage);
  }

  private componentOf(tensor: Tensor, index: number, op?: string): Tensor {
    if (tensor instanceof ParallelTensor && tensor.owner === this) return tensor.payload[index];
    if (tensor.kind !== 'custom' && this.replicates(tensor)) return tensor;
    const got = `${formatType(tensor.type)} on ${tensor.device}`;
    throw invalidArgument(`each tensor must be on ${this.name}, got ${got}. Pack one for each device.`, op);
  }

  private on<Result>(index: number, body: () => Result): Result {
    const [memory, executor] = [this.backends[index], this.executors[index]];
    const component = { index, count: this.backends.length, memory };
    return EagerContext.current.run(() => withComponent(component, () => withBackend(memory, body)), { executor });
  }

  /** Takes each run to its next collective in turn, so that none waits for one that has yet to begin. */
  private runTogether(runs: readonly Paced<Tensor[]>[], outputs: Tensor[][]): void {
    const advance = (run: Paced<Tensor[]>): Tensor[] | undefined => {
      for (;;) {
        const { done, value } = run.next();
        if (done) return value;
        if (value !== undefined) return undefined;
      }
    };
    const unfinished = new Set(runs.keys());
    try {
      while (unfinished.size > 0) {
        for (const index of unfinished) {
          const results = this.on(index, () => advance(runs[index]));
          if (results !== undefined && unfinished.delete(index)) outputs[index] = results;
        }
      }
    } finally {
      for (const run of runs) run.return([]);
    }
  }
}

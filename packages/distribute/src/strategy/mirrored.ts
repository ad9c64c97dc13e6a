import {
  checkOptions,
  executingEagerly,
  invalidArgument,
  listDevices,
  mapTensors,
  replaceTensors,
} from '@tensorloom/core';
import { dispose, tensorsIn, type Tensor, type Variable } from '@tensorloom/core';
import type { Group } from '../collectives.ts';
import { ParallelDevice } from '../parallel/parallel-device.ts';
import { BaseStrategy, type StrategyOptions } from './base-strategy.ts';

/** Under a strategy, an ordinary tensor stands for the same value on every replica. */
class MirroringDevice extends ParallelDevice {
  protected override replicates(): boolean {
    return true;
  }
}

function defaultDevices(): string[] {
  const gpus = listDevices().filter((name) => name.startsWith('GPU:'));
  return gpus.length > 0 ? gpus : listDevices();
}

/** A replica on each of some devices of this process. By default those are all the GPUs, or else all the CPU devices. */
export class MirroredStrategy extends BaseStrategy {
  readonly isChief = true;
  readonly devices: readonly string[];
  /** @internal */
  readonly group: Group;
  private readonly parallel: ParallelDevice;

  constructor(devices: readonly string[] = defaultDevices(), options?: StrategyOptions) {
    super(devices?.length, checkOptions('MirroredStrategy', options, ['bucketBytes']));
    this.parallel = new MirroringDevice(devices);
    ({ devices: this.devices, group: this.group } = this.parallel);
  }

  distributeValues<Value>(make: (replicaId: number) => Value): Value {
    const values = this.devices.map((_, id) => make(id));
    const tensors = values.map(tensorsIn);
    const column = (position: number): Tensor => this.parallel.pack(tensors.map((own) => own[position]));
    if (values.some((value) => typeof value !== 'object')) {
      throw invalidArgument(
        `each value must be tensors, got a ${typeof values[0]}. Use tf.constant.`,
        'distributeValues',
      );
    }
    return replaceTensors(values[0], [...tensors[0].keys()].map(column));
  }

  localResults<Value>(value: Value): Value[] {
    const own = this.ownValues(value);
    const columns = tensorsIn(own).map((tensor) => this.parallel.unpack(tensor));
    dispose(own);
    return this.devices.map((_, id) => {
      let next = 0;
      return mapTensors(value, () => columns[next++][id]);
    });
  }

  fromChief<Value>(value: Value): Value {
    return value;
  }

  /** @internal */
  mirror(variables: readonly Variable[]): void {
    for (const variable of variables) this.overwrite(variable, (first) => first);
  }

  override run<Result>(body: () => Result): Result {
    if (executingEagerly()) return super.run(body);
    throw invalidArgument('it must be called outside a trace, got a call in one. Trace the step, and run that.', 'run');
  }

  protected onReplicas<Result>(body: () => Result): Result {
    return this.parallel.scope(body);
  }
}

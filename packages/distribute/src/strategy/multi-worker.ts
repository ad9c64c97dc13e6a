import { deserialize, serialize } from 'node:v8';
import { POSITIVE, attributeTo, checkOptions, checked, isPlain, type Variable } from '@tensorloom/core';
import { MpiGroup } from '../mpi/mpi-group.ts';
import { World } from '../mpi/world.ts';
import { BaseStrategy, type StrategyOptions } from './base-strategy.ts';

const OP = 'MultiWorkerMirroredStrategy';
/** Longer waits would overflow the clock. */
const MAX_TIMEOUT = 1e9;

export interface MultiWorkerOptions extends StrategyOptions {
  /** How many seconds a worker waits for the others before it throws. 600 by default. */
  readonly timeout?: number;
}

function join(timeout: number): World {
  try {
    return World.join(timeout);
  } catch (error) {
    throw attributeTo(OP, error);
  }
}

/** A replica in each process of an MPI job. Start the same program with `mpirun` or `srun`. */
export class MultiWorkerMirroredStrategy extends BaseStrategy {
  /** The number of this process, from 0. */
  readonly rank: number;
  readonly isChief: boolean;
  /** @internal */
  readonly group: MpiGroup;

  constructor(options?: MultiWorkerOptions) {
    const given = checkOptions(OP, options, ['bucketBytes', 'timeout']);
    const timeout = Math.min(checked(OP, 'timeout', given.timeout ?? 600, POSITIVE), MAX_TIMEOUT);
    const world = join(timeout);
    super(world.size, given);
    this.rank = world.rank;
    this.isChief = world.rank === 0;
    this.group = new MpiGroup(world, timeout);
  }

  distributeValues<Value>(make: (replicaId: number) => Value): Value {
    return make(this.rank);
  }

  localResults<Value>(value: Value): Value[] {
    return [this.ownValues(value)];
  }

  fromChief<Value>(value: Value): Value {
    return deserialize(this.group.broadcast('a value', () => [serialize(value)])) as Value;
  }

  /** @internal */
  mirror(variables: readonly Variable[]): void {
    for (const variable of variables.filter(({ dtype }) => isPlain(dtype))) {
      try {
        this.overwrite(variable, (own) => this.group.broadcastTensor(own));
      } catch (error) {
        throw attributeTo(`Variable '${variable.name}'`, error);
      }
    }
  }

  protected onReplicas<Result>(body: () => Result): Result {
    return body();
  }
}

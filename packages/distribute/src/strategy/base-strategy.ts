import { AssignVariableOp, POSITIVE_COUNT, TensorloomError, activeReplica, checked, constant } from '@tensorloom/core';
import { currentStrategy, describeValue, eagerly, invalidArgument, mapTensors, replicaIdCell } from '@tensorloom/core';
import { withStrategy, writeDirectly } from '@tensorloom/core';
import type { Strategy, Tensor, Variable, Write } from '@tensorloom/core';
import type { Group } from '../collectives.ts';
import { ActiveReplica, checkAggregation, type Reduction } from './replica.ts';

export interface StrategyOptions {
  /** Gradients are exchanged in buckets of about this size, each as soon as it is ready. 16 MiB by default. */
  readonly bucketBytes?: number;
}

let made = 0;

/** What every strategy does alike. A subclass says where the replicas are. */
export abstract class BaseStrategy implements Strategy {
  /** In all processes together. */
  readonly replicas: number;
  /** @internal */
  readonly key: number = made++;
  /** @internal */
  readonly bucketBytes: number;
  /** Whether this is the process that writes files and prints progress. */
  abstract readonly isChief: boolean;
  /** @internal */
  abstract readonly group: Group;

  protected constructor(replicas: number, { bucketBytes = 16 * 2 ** 20 }: StrategyOptions) {
    this.replicas = replicas;
    this.bucketBytes = checked(new.target.name, 'bucketBytes', bucketBytes, POSITIVE_COUNT);
  }

  /** A value for each replica of this process, from `make`, as one value that `run` can use. */
  abstract distributeValues<Value>(make: (replicaId: number) => Value): Value;

  /** What each replica of this process has for a value that `run` gave, or for a variable. */
  abstract localResults<Value>(value: Value): Value[];

  /** The chief's value, which must be plain data, in every process. */
  abstract fromChief<Value>(value: Value): Value;

  /** @internal */
  abstract mirror(variables: readonly Variable[]): void;

  /** Runs `body`, which may be async. Variables made in it start alike everywhere, and `fit` in it is distributed. */
  scope<Result>(body: () => Result): Result {
    if (typeof body !== 'function')
      throw invalidArgument(`the body must be a function, got ${describeValue(body)}.`, 'scope');
    if ((currentStrategy() ?? this) === this) return withStrategy(this, body);
    throw new TensorloomError('FailedPrecondition', 'one strategy may be in scope at a time, got two.', {
      op: 'scope',
    });
  }

  /** Runs `body`, which must be synchronous, as every replica. */
  run<Result>(body: () => Result): Result {
    if (activeReplica.value !== undefined) {
      throw new TensorloomError('FailedPrecondition', 'it must be called outside the replicas, got a call in one.', {
        op: 'run',
      });
    }
    const replica = new ActiveReplica(this);
    const ids = this.distributeValues((id) => constant(id, { dtype: 'int32' }));
    const setId = (value: Tensor): unknown => AssignVariableOp({ resource: replicaIdCell().handle, value });
    const asReplica = (): Result => {
      setId(ids);
      try {
        return activeReplica.with(replica, () => replica.combiningWrites(body));
      } finally {
        setId(constant(0, { dtype: 'int32' }));
      }
    };
    const result = this.scope(() => this.onReplicas(asReplica));
    if (!(result instanceof Promise)) return result;
    throw invalidArgument('the body must be synchronous, got a promise. Await outside it.', 'run');
  }

  /** Combines what `run` gave on all the replicas into ordinary tensors. Every process must call it. */
  reduce<Values>(reduction: Reduction, values: Values): Values {
    return this.localResults(this.run(() => (activeReplica.value as ActiveReplica).allReduce(reduction, values)))[0];
  }

  /** @internal */
  readAcross(variable: Variable): Tensor {
    checkAggregation(variable, 'read across replicas');
    const part = (): Tensor => (activeReplica.value as ActiveReplica).contribution(variable, variable.aggregation);
    return this.reduce('sum', this.run(part));
  }

  /** @internal */
  writeAcross(variable: Variable, write: Write, value: Tensor): void {
    this.run(() => {
      const replica = activeReplica.value as ActiveReplica;
      // A sum would count it once for each copy.
      const own = variable.aggregation === 'sum' ? replica.contribution(value, 'only_first_replica') : value;
      writeDirectly(variable, write, own);
    });
  }

  /** Runs `body` where the replicas of this process are. */
  protected abstract onReplicas<Result>(body: () => Result): Result;

  /** Sets every copy in this process to what `choose` makes of the first. Copies that are kept apart stay so. */
  protected overwrite(variable: Variable, choose: (first: Tensor) => Tensor): void {
    if (variable.keptApartBy !== undefined) return;
    eagerly(() => {
      const first = variable.value();
      using chosen = choose(first);
      writeDirectly(variable, 'assign', chosen);
      first.dispose();
    });
    if (variable.synchronization !== 'on_read') return;
    using initial = eagerly(() => variable.value());
    variable.keptApartBy = this;
    if (variable.aggregation === 'sum') eagerly(() => this.writeAcross(variable, 'assign', initial));
  }

  /** Gives each tensor as this replica has it. */
  protected ownValues<Value>(value: Value): Value {
    return this.run(() => mapTensors(value, (tensor) => tensor.retain()));
  }
}

// What variables and Keras need of a distribution strategy. `@tensorloom/distribute` has the strategies themselves.
import { AsyncLocalStorage } from 'node:async_hooks';
import { Scoped } from '../context/context.ts';
import { constant } from '../tensor/constant.ts';
import type { EagerTensor, Tensor } from '../tensor/tensor.ts';
import { VariableCell } from '../tensor/variable-cell.ts';
import type { Variable } from './variable.ts';

export type Write = 'assign' | 'add' | 'subtract';

/** Runs one program as several replicas, each on its own part of the data. */
export interface Strategy {
  /** In all processes together. */
  readonly replicas: number;
  /** Whether this is the process that writes files and prints progress. */
  readonly isChief: boolean;
  scope<Result>(body: () => Result): Result;
  run<Result>(body: () => Result): Result;
  distributeValues<Value>(make: (replicaId: number) => Value): Value;
  localResults<Value>(value: Value): Value[];
  fromChief<Value>(value: Value): Value;
  /** @internal Gives every replica the chief's value of each variable. */
  mirror(variables: readonly Variable[]): void;
  /** @internal Outside the replicas: the aggregate of a variable that is synchronised on read. */
  readAcross(variable: Variable): Tensor;
  /** @internal Outside the replicas: changes that aggregate. */
  writeAcross(variable: Variable, write: Write, value: Tensor): void;
}

/** The replica whose code is running. */
export interface Replica {
  readonly strategy: Strategy;
  /** Equal for replicas under which a function traces alike. */
  readonly traceKey: string;
  /** Its part of the batch, as a fraction. Absent if all parts are equal. */
  readonly share: Tensor | undefined;
  /** Runs `body` on a part of the batch that differs from the others'. With a share of 0, it counts for nothing. */
  withShare<Result>(share: Tensor | undefined, body: () => Result): Result;
  /** Runs `body`, which every replica does with the same values, so that nothing in it is aggregated. */
  alike<Result>(body: () => Result): Result;
  /** The mean of each tensor over the replicas, by their shares. */
  average(tensors: readonly Tensor[]): Tensor[];
  /** The sum of each tensor over the replicas, for use in a loss whose gradients will be averaged. */
  total(tensors: readonly Tensor[]): Tensor[];
  /** A sum over this replica's samples, scaled so that its `average` is the sum over the batch. */
  extrapolate(sum: Tensor): Tensor;
  /** Whether a write to the variable must be aggregated. If it need not, it goes to this replica's copy. */
  aggregates(variable: Variable): boolean;
  write(variable: Variable, write: Write, value: Tensor): void;
  /** Applies the writes that are waiting to be aggregated together, if one of them is to this variable. */
  settle(variable: Variable): void;
  /** Runs a function's body while it is traced, and lets its writes wait for one another. */
  combiningWrites<Result>(body: () => Result): Result;
}

/** A scope lasts through every `await` in its body. */
const strategies = new AsyncLocalStorage<Strategy>();

export const activeReplica = new Scoped<Replica>();

export function currentStrategy(): Strategy | undefined {
  return strategies.getStore();
}

export function withStrategy<Result>(strategy: Strategy | undefined, body: () => Result): Result {
  return strategy === undefined ? body() : strategies.run(strategy, body);
}

/** Runs `body`, whose writes are the same on every replica, if there are replicas. */
export function alikeOnReplicas<Result>(body: () => Result): Result {
  return activeReplica.value === undefined ? body() : activeReplica.value.alike(body);
}

let replicaId: VariableCell | undefined;

/** The number of the replica that is running, and 0 outside them. It is a variable so that one plan serves them all. */
export function replicaIdCell(): VariableCell {
  if (replicaId === undefined) {
    replicaId = new VariableCell('replica_id', { dtype: 'int32', shape: [] }, false);
    replicaId.assign(constant(0, { dtype: 'int32' }) as EagerTensor);
  }
  return replicaId;
}

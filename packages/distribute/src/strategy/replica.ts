import { ReadVariableOp, activeContext, activeReplica, checked, invalidArgument, isFloat } from '@tensorloom/core';
import {
  mapLeaves,
  mapTensors,
  oneOf,
  replaceTensors,
  replicaIdCell,
  tensorsIn,
  withContext,
  writeDirectly,
} from '@tensorloom/core';
import { withoutRecording } from '@tensorloom/core';
import type { Aggregation, Context, Replica, Tensor, Variable, Write } from '@tensorloom/core';
import { math, stopGradient, where, zerosLike } from '@tensorloom/ops';
import { COMBINES, allReduce, type Combine } from '../collectives.ts';
import type { BaseStrategy } from './base-strategy.ts';

export const REDUCTIONS = ['mean', ...COMBINES] as const;

export type Reduction = 'mean' | Combine;

/** What the code of a replica may ask. */
export interface ReplicaContext {
  /** An int32 scalar, from 0. */
  readonly replicaId: Tensor;
  /** Combines each tensor in `values` with its like on the other replicas. Every replica must call it. */
  allReduce<Values>(reduction: Reduction, values: Values): Values;
}

interface PendingWrite {
  readonly variable: Variable;
  readonly write: Write;
  readonly value: Tensor;
}

/** The writes of one trace that have yet to be aggregated. */
interface Pending {
  readonly context: Context;
  readonly writes: PendingWrite[];
}

interface State {
  readonly share?: Tensor;
  readonly isAlike?: boolean;
  /** Of each trace that is under way, outermost first. */
  readonly pending: readonly Pending[];
}

export function checkAggregation({ aggregation, name, dtype }: Variable, occasion: string): void {
  const [rule, remedy] = [`a variable that is ${occasion} must have`, "Give it 'sum', 'mean' or 'only_first_replica'."];
  if (aggregation === 'none') throw invalidArgument(`${rule} an aggregation, got none for '${name}'. ${remedy}`);
  if (aggregation !== 'mean' || isFloat(dtype)) return;
  throw invalidArgument(
    `${rule} a float dtype for its mean, got ${dtype} for '${name}'. Use 'sum' or 'only_first_replica'.`,
  );
}

/** The indices of one replica have nothing to do with another's. */
function refuseComposite(_outline: unknown, composite?: object): void {
  if (composite === undefined) return;
  throw invalidArgument(
    `the values must be dense, got a ${composite.constructor.name}. Convert it first.`,
    'allReduce',
  );
}

/** `value` itself, through which gradients come back multiplied. */
function scalingGradient(value: Tensor, factor: Tensor): Tensor {
  const fixed = stopGradient(value);
  return fixed.add(value.subtract(fixed).multiply(factor.cast(value.dtype)));
}

export class ActiveReplica implements Replica, ReplicaContext {
  constructor(
    readonly strategy: BaseStrategy,
    private readonly state: State = { pending: [] },
  ) {}

  get traceKey(): string {
    return `@${this.strategy.key}${this.state.isAlike ? '=' : ''}`;
  }

  get share(): Tensor | undefined {
    return this.state.share;
  }

  get replicaId(): Tensor {
    return ReadVariableOp({ resource: replicaIdCell().handle, dtype: 'int32' });
  }

  allReduce<Values>(reduction: Reduction, values: Values): Values {
    checked('allReduce', 'the reduction', reduction, oneOf(...REDUCTIONS));
    mapLeaves(values, (leaf) => leaf, refuseComposite);
    const combine = reduction === 'mean' ? 'sum' : reduction;
    const combined = replaceTensors(values, allReduce(this.strategy.group, tensorsIn(values), combine));
    return reduction === 'mean' ? mapTensors(combined, (sum) => sum.divide(this.strategy.replicas)) : combined;
  }

  withShare<Result>(share: Tensor | undefined, body: () => Result): Result {
    return this.within({ share }, body);
  }

  alike<Result>(body: () => Result): Result {
    return this.within({ isAlike: true }, body);
  }

  average(tensors: readonly Tensor[]): Tensor[] {
    if (this.state.isAlike) return [...tensors];
    const { group, bucketBytes, replicas } = this.strategy;
    // With equal shares, nothing stands between a gradient and its bucket, which can then leave early.
    if (this.share === undefined)
      return allReduce(group, tensors, 'sum', bucketBytes).map((sum) => sum.divide(replicas));
    const parts = tensors.map((tensor) => this.contribution(tensor, 'mean'));
    return allReduce(group, parts, 'sum', bucketBytes);
  }

  total(tensors: readonly Tensor[]): Tensor[] {
    const { share } = this;
    if (share === undefined) return allReduce(this.strategy.group, tensors, 'sum');
    // Gradients are weighted by the share only at the end, so those that cross replicas change weights on the way.
    const inverse = math.divideNoNan(1, share);
    const parts = tensors.map((tensor) => scalingGradient(this.contribution(tensor, 'sum'), inverse));
    return allReduce(this.strategy.group, parts, 'sum').map((sum) => scalingGradient(sum, share));
  }

  extrapolate(sum: Tensor): Tensor {
    const { share } = this;
    return share === undefined ? sum.multiply(this.strategy.replicas) : math.divideNoNan(sum, share.cast(sum.dtype));
  }

  aggregates({ synchronization }: Variable): boolean {
    return !this.state.isAlike && (synchronization === 'auto' || synchronization === 'on_write');
  }

  write(variable: Variable, write: Write, value: Tensor): void {
    if (variable.synchronization === 'on_read') variable.keptApartBy = this.strategy;
    if (!this.aggregates(variable)) return writeDirectly(variable, write, value);
    checkAggregation(variable, 'written by replicas');
    const entry = { variable, write, value: withoutRecording(() => this.contribution(value, variable.aggregation)) };
    const pending = this.state.pending.at(-1);
    if (pending !== undefined && pending.context === activeContext()) pending.writes.push(entry);
    else this.apply([entry]);
  }

  settle(variable: Variable): void {
    for (const { context, writes } of this.state.pending) {
      // A read in a branch must not move the writes from before the branch into it.
      if (writes.some((write) => write.variable === variable)) withContext(context, () => this.apply(writes.splice(0)));
    }
  }

  combiningWrites<Result>(body: () => Result): Result {
    const context = activeContext();
    if (context === undefined) return body();
    const writes: PendingWrite[] = [];
    const result = this.within({ pending: [...this.state.pending, { context, writes }] }, body);
    this.apply(writes);
    return result;
  }

  /** What this replica adds to a sum that gives the aggregate. */
  contribution(value: Tensor, aggregation: Aggregation): Tensor {
    const { share } = this;
    const onlyIf = (counts: Tensor, part: Tensor): Tensor => where(counts, part, zerosLike(part));
    if (aggregation === 'only_first_replica') return onlyIf(this.replicaId.equal(0), value);
    if (share === undefined) return aggregation === 'mean' ? value.divide(this.strategy.replicas) : value.operand();
    return onlyIf(share.greater(0), aggregation === 'mean' ? value.multiply(share.cast(value.dtype)) : value);
  }

  private apply(writes: readonly PendingWrite[]): void {
    withoutRecording(() => {
      const parts = writes.map(({ value }) => value);
      const aggregates = allReduce(this.strategy.group, parts, 'sum');
      writes.forEach(({ variable, write }, index) => writeDirectly(variable, write, aggregates[index]));
    });
  }

  private within<Result>(changes: Partial<State>, body: () => Result): Result {
    return activeReplica.with(new ActiveReplica(this.strategy, { ...this.state, ...changes }), body);
  }
}

/** The replica whose code is running. Undefined outside `strategy.run`. */
export function getReplicaContext(): ReplicaContext | undefined {
  return activeReplica.value as ActiveReplica | undefined;
}

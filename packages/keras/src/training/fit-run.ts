import { TensorloomError, type Tensor, type Variable } from '@tensorloom/core';
import { random } from '@tensorloom/ops';
import type { CallbackList } from '../callbacks/callback-list.ts';
import type { Logs } from '../callbacks/callback.ts';
import { assignAll } from '../layers/weight.ts';
import type { AnyModel } from '../models/model.ts';
import { Optimizer } from '../optimizers/optimizer.ts';
import type { Batches } from './batches.ts';

/** All that decides how a run goes on. */
export interface FitSnapshot {
  readonly epoch: number;
  readonly step: number;
  readonly logs: Logs;
  readonly stopped: boolean;
  readonly variables: readonly Tensor[];
  readonly positions: readonly unknown[];
  readonly callbacks: Readonly<Record<string, unknown>>;
  readonly random: ReturnType<typeof random.getState>;
}

/** Where one `fit` stands. */
export class FitRun {
  /** How many steps of this epoch are done. */
  step = 0;
  /** Of the last step or epoch. */
  logs: Logs = {};

  constructor(
    private readonly model: AnyModel,
    private readonly callbacks: CallbackList,
    /** The training data, and then any for validation. */
    private readonly data: readonly Batches[],
    /** How many epochs are done. */
    public epoch: number,
  ) {}

  /** It is valid until the next step starts. */
  snapshot(): FitSnapshot {
    const { epoch, step, logs } = this;
    return {
      ...{ epoch, step, logs },
      stopped: this.model.stopTraining,
      variables: this.variables(),
      positions: this.data.map((batches) => batches.position()),
      callbacks: this.callbacks.saveState(),
      random: random.getState(),
    };
  }

  async restore(snapshot: FitSnapshot): Promise<void> {
    if (snapshot.positions.length !== this.data.length) {
      throw new TensorloomError('FailedPrecondition', 'both runs must have validation data or neither, got one with.');
    }
    // Seeking traces the steps, which makes any variables that are still missing.
    for (const [index, batches] of this.data.entries()) {
      await batches.seek(snapshot.positions[index], index === 0 ? snapshot.step : 0);
    }
    assignAll(this.variables(), snapshot.variables, this.model.label);
    ({ epoch: this.epoch, step: this.step, logs: this.logs, stopped: this.model.stopTraining } = snapshot);
    this.callbacks.restoreState(snapshot.callbacks);
    random.setState(snapshot.random);
  }

  private variables(): Variable[] {
    const { model } = this;
    const ofLayers = model.flattenLayers().flatMap((layer) => layer.stateVariables());
    const optimizers = model.members().filter((member) => member instanceof Optimizer);
    if (model.hasOptimizer) optimizers.push(model.optimizer);
    return [...new Set([...ofLayers, ...[...optimizers, ...model.metrics].flatMap(({ variables }) => variables)])];
  }
}

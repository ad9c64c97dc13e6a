import { CALLABLE, NON_NEGATIVE, checked } from '@tensorloom/core';
import { Callback, type Logs } from './callback.ts';

/** Sets the learning rate before each epoch, from that epoch's number and the rate so far. */
export class LearningRateScheduler extends Callback {
  constructor(private readonly schedule: (epoch: number, learningRate: number) => number) {
    super();
    checked('LearningRateScheduler', 'the schedule', schedule, CALLABLE);
  }

  override onEpochBegin(epoch: number): void {
    const { learningRate } = this.model.optimizer;
    learningRate.assign(
      checked('LearningRateScheduler', 'the rate', this.schedule(epoch, learningRate.item()), NON_NEGATIVE),
    );
  }

  override onEpochEnd(_epoch: number, logs: Logs): void {
    logs.learning_rate = this.model.optimizer.learningRate.item();
  }
}

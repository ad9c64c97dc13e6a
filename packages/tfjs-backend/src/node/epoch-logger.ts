import { CustomCallback } from '@tensorflow/tfjs';

/** Prints a line for each epoch, since programs written for tfjs-node count on `fit` to show its progress. */
export class EpochLogger extends CustomCallback {
  constructor() {
    let startedAt = 0;
    super({
      onEpochBegin: () => void (startedAt = performance.now()),
      onEpochEnd: (epoch, logs = {}) => {
        const figures = Object.entries(logs).map(([name, value]) => `${name}: ${value.toPrecision(4)}`);
        const elapsed = `${Math.round(performance.now() - startedAt)} ms`;
        console.log([`Epoch ${epoch + 1}/${this.params.epochs}`, elapsed, ...figures].join(' - '));
      },
    });
  }
}

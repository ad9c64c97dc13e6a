import * as tf from 'tensorloom';
import { expect, test } from 'vitest';
import { expectClose } from './compare.ts';
import cases from './recorded/callbacks.json' with { type: 'json' };

const { callbacks, optimizers } = tf.keras;

async function fit(options, optimizer = new optimizers.SGD({ learningRate: 0.1 })) {
  const layer = new tf.keras.layers.Dense(1, { useBias: false, kernelInitializer: 'zeros' });
  const model = new tf.keras.Sequential([tf.keras.input([1]), layer]);
  model.compile({ optimizer, loss: 'mse' });
  const { history } = await model.fit([[1]], [[1]], { verbose: 0, ...options });
  return { history, weight: model.weights[0] };
}

test.each(cases)('$name $options trains as in Keras', async ({ name, options, figures, ...expected }) => {
  const script = { onEpochEnd: (epoch, logs) => (logs.val_loss = figures[epoch]) };
  const { history, weight } = await fit({ epochs: figures.length, callbacks: [script, new callbacks[name](options)] });
  expect(Object.keys(history).sort()).toEqual(Object.keys(expected.history).sort());
  for (const key in history) expectClose(history[key], expected.history[key]);
  expectClose(weight, expected.weight);
});

test('a scheduler sets the rate of each epoch', async () => {
  const halving = new callbacks.LearningRateScheduler((epoch, rate) => (epoch === 0 ? 0.25 : rate / 2));
  const { history, weight } = await fit({ epochs: 2, callbacks: [halving] });
  expect([history.learning_rate, weight.item()]).toEqual([[0.25, 0.125], 0.625]);
});

test('fit ends on the moving averages', async () => {
  const { weight } = await fit(
    { epochs: 2 },
    new optimizers.SGD({ learningRate: 0.25, useEma: true, emaMomentum: 0.5 }),
  );
  expect(weight.item()).toBe((0.5 + 0.75) / 2);
});

test('a figure or a rate that is not there is refused', async () => {
  const rewarded = [{ onEpochEnd: (_, logs) => (logs.reward = 1) }, new callbacks.EarlyStopping({ monitor: 'reward' })];
  await expect(fit({ callbacks: rewarded })).rejects.toThrow("Pass mode: 'min' or 'max'");
  await expect(fit({ callbacks: [new callbacks.EarlyStopping()] })).rejects.toThrow('Give fit some validation data');
  const scheduled = new optimizers.SGD({ learningRate: new optimizers.schedules.CosineDecay(1, 5) });
  await expect(fit({ callbacks: [new callbacks.ReduceLROnPlateau()] }, scheduled)).rejects.toThrow('got a schedule');
});

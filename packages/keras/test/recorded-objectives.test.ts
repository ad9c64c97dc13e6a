// Compares with the answers that recorded/objectives.py took from Keras 3.
import * as tf from 'tensorloom';
import { describe, expect, test } from 'vitest';
import { withMask } from '../src/layers/masks.ts';
import { expectAllClose, expectClose } from './compare.ts';
import { Generator } from './generator.ts';
import lossCases from './recorded/losses.json';
import metricCases from './recorded/metrics.json';

const { activations, losses, metrics } = tf.keras;

/** A trace that does not know the size of the batch. */
function withAnyBatch(body, args) {
  const inputSignature = args.map(({ dtype, shape }) => ({ dtype, shape: shape.with(0, -1) }));
  return tf.function(body, { inputSignature });
}

describe.each([
  ['eagerly', (body) => body],
  ['traced', withAnyBatch],
])('%s', (_, wrap) => {
  test.each(lossCases)('loss $name $options of $activation', ({ name, options, activation, batch, ...expected }) => {
    const { labels, scores, weights, mask } = new Generator().make(batch);
    const loss = new losses[name](options);
    expect(loss.getConfig()).toMatchObject(expected.config);
    const run = (wanted, given) => {
      const predict = (x) => withMask(activations[activation](x), mask);
      const { value, pullBack } = tf.vjp((x) => loss.apply(wanted, predict(x), weights), given);
      return [value, pullBack(tf.onesLike(value))];
    };
    expectAllClose(wrap(run, [labels, scores])(labels, scores), [expected.loss, expected.gradient]);
  });

  test.each(metricCases)('metric $name $args $options', ({ name, args, options, batch, mask, ...expected }) => {
    const generator = new Generator();
    const metric = new metrics[name](...args, options);
    expect(metric.getConfig()).toMatchObject(expected.config);
    for (let count = 0; count < 2; count++) {
      const [tensors, real] = generator.make([batch, mask]);
      const update = (...given) => metric.updateState(...(real ? given.with(1, withMask(given[1], real)) : given));
      wrap(update, tensors)(...tensors);
    }
    expectClose(metric.result(), expected.result);
    expectAllClose(metric.variables, expected.state);
    metric.resetState();
    expect(metric.result().abs().reduceMax().item()).toBe(0);
  });
});

test('every loss and metric has a record', () => {
  const unrecorded = (namespace, cases) =>
    Object.keys(namespace).filter((key) => !cases.some(({ name }) => name === key));
  expect(unrecorded(losses, lossCases)).toEqual(['Loss']);
  expect(unrecorded(metrics, metricCases).sort()).toEqual(['MeanMetricWrapper', 'Metric']);
});

test('MeanMetricWrapper around a function agrees with the record of the metric that it spells out', () => {
  const { batch, result } = metricCases.find(({ name }) => name === 'MeanAbsoluteError');
  const generator = new Generator();
  const metric = new metrics.MeanMetricWrapper((labels, predictions) => labels.subtract(predictions).abs());
  for (let count = 0; count < 2; count++) metric.updateState(...generator.make(batch));
  expectClose(metric.result(), result);
});

// Compares with the answers that recorded/calls.py took from Keras 3.
import { replaceTensors, tensorsIn } from '@tensorloom/core';
import * as tf from 'tensorloom';
import { describe, expect, test } from 'vitest';
import { maskOf, withMask } from '../src/layers/masks.ts';
import { expectClose } from './compare.ts';
import { Generator } from './generator.ts';
import drawCases from './recorded/draws.json';
import layerCases from './recorded/layers.json';
import preprocessingCases from './recorded/preprocessing.json';
import sequenceCases from './recorded/sequences.json';

const titled = (cases) =>
  cases.map((each) => [JSON.stringify([each.layer.$layer, each.options]).replaceAll('"', ''), each]);

/** A trace that knows neither the size of the batch nor, for a recurrent or attention layer, the number of steps. */
function traced(body, tensors, layer) {
  const open = /RNN$|LSTM(.D)?$|GRU$|Bidirectional|Attention/.test(layer.constructor.name) ? 2 : 1;
  const loosened = (shape) =>
    shape.map((dim, axis) => (axis < Math.max(1, Math.min(open, shape.length - 1)) ? -1 : dim));
  return tf.function(body, { inputSignature: tensors.map(({ dtype, shape }) => ({ dtype, shape: loosened(shape) })) });
}

describe.each([
  ['eagerly', (body) => body],
  ['traced', traced],
])('%s', (_, wrap) => {
  test.each(titled([...sequenceCases, ...preprocessingCases]))('%s', async (_title, expected) => {
    const generator = new Generator();
    const layer = generator.make(expected.layer);
    expect(layer.getConfig()).toMatchObject(expected.config);
    const call = generator.make([expected.inputs, expected.options]);
    if (expected.adapt) await layer.adapt(generator.make(expected.adapt));
    layer.apply(call[0], { ...call[1], training: false });
    if (layer.trainableWeights.length > 0) generator.setWeights(layer);

    const tensors = tensorsIn(call);
    const upstream = expected.shapes.map((shape) => generator.floats(shape));
    const run = (...plain) => {
      const given = plain.map((tensor, index) => withMask(tensor, maskOf(tensors[index])));
      const sources = given.filter(({ dtype }) => dtype === 'float32');
      const tape = new tf.GradientTape();
      const outputs = tape.record(() => {
        tape.watch(sources);
        return tensorsIn(layer.apply(...replaceTensors(call, given)));
      });
      const options = { outputGradients: upstream, unconnectedGradients: 'zero' };
      const gradients = expected.gradients && tape.gradient(outputs, [...sources, ...layer.trainableWeights], options);
      return { outputs, gradients, mask: maskOf(outputs[0])?.cast('int32') };
    };
    const { outputs, gradients, mask } = wrap(run, tensors, layer)(...tensors);

    expect(outputs.map(({ shape }) => shape)).toEqual(expected.shapes);
    outputs.forEach((output, index) => {
      if (output.dtype === 'string') expect(output.reshape([-1]).array()).toEqual(expected.outputs[index]);
      else expectClose(output.cast('float64'), expected.outputs[index]);
    });
    expect(mask && [...mask.data()]).toEqual(expected.mask);
    expect(gradients?.length).toBe(expected.gradients?.length);
    // Where Keras has no gradient there is nothing to compare with.
    gradients?.forEach(
      (gradient, index) => expected.gradients[index] && expectClose(gradient, expected.gradients[index]),
    );
  });
});

test.each(titled(drawCases))(
  'while training, %s gives all that Keras can, and nothing else',
  (_title, { outcomes, ...spec }) => {
    const generator = new Generator();
    const [layer, inputs] = generator.make([spec.layer, spec.inputs]);
    layer.apply(inputs);
    generator.setWeights(layer);
    tf.random.setSeed(1);
    const draw = tf.function(() => layer.apply(inputs, { training: true }));
    const seen = new Set();
    for (let count = 0; count < 100; count++) {
      const values = [...draw().data()];
      const distances = outcomes.map((outcome) => Math.hypot(...values.map((value, index) => value - outcome[index])));
      const nearest = distances.indexOf(Math.min(...distances));
      expectClose(values, outcomes[nearest]);
      seen.add(nearest);
    }
    expect(seen.size).toBe(outcomes.length);
  },
);

test('every layer has a record, but for base classes and those that draw from a continuum or run your code', () => {
  const recorded = JSON.stringify([
    layerCases.map(({ name }) => name),
    ...[sequenceCases, preprocessingCases, drawCases].flat().map(({ layer }) => layer),
  ]);
  const unrecorded = Object.keys(tf.keras.layers).filter((name) => !recorded.includes(`"${name}"`));
  expect(unrecorded.sort()).toEqual([
    'GaussianDropout',
    'GaussianNoise',
    'Lambda',
    'Layer',
    'RecurrentCell',
    'Wrapper',
  ]);
});

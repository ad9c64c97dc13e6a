import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import * as tf from 'tensorloom';
import { describe, expect, test } from 'vitest';
import { expectClose, noise } from './closeness.ts';
import { counting, expectElements, expectInvalid, ints } from './modes.ts';

const recorded = gunzipSync(readFileSync(new URL('./recorded/image.jsonl.gz', import.meta.url)))
  .toString()
  .split('\n')
  .map((line) => JSON.parse(line));

function decode(value) {
  if (Array.isArray(value)) return value.map(decode);
  if (value.file !== undefined) return tf.constant(Buffer.from(value.file, 'base64'), { dtype: 'string' });
  if (value.base64 === undefined) return value;
  return tf.Tensor.fromBytes(Buffer.from(value.base64, 'base64'), { dtype: value.dtype, shape: value.shape });
}

const gap = (a, b) => a.cast('float64').subtract(b.cast('float64')).abs().reduceMax().item();

describe("TensorFlow's recorded answers", () => {
  test.each(recorded)('$name $label $options', ({ family, name, args, options, result, within }) => {
    const given = decode(args);
    const tensors = given.filter((each) => each instanceof tf.Tensor);
    const call = (...inputs) =>
      tf[family][name](...given.map((each) => inputs[tensors.indexOf(each)] ?? each), options);
    const inputSignature = tensors.map(({ dtype, shape }) => ({ dtype, shape: shape.map(() => -1) }));
    const expected = [decode(result)].flat();
    for (const run of [call, tf.function(call), tf.function(call, { inputSignature })]) {
      const output = run(...tensors);
      const outputs = output instanceof tf.Tensor ? [output] : Object.values(output);
      expect(outputs.map(({ type }) => type)).toEqual(expected.map(({ type }) => type));
      outputs.forEach((each, index) => expect(gap(each, expected[index])).toBeLessThanOrEqual(within));
    }
  });
});

describe('resizing', () => {
  test('a large ramp stays a ramp', () => {
    const image = counting(2, 400, 600, 1);
    const corner = (i) => 1200 * Math.floor(i / 300) + 2 * (i % 300);
    expectElements(tf.image.resize(image, [200, 300]), (i) => corner(i) + 300.5);
    expectElements(tf.image.resize(image, [200, 300], { method: 'area' }), (i) => corner(i) + 300.5);
    expectElements(tf.image.resize(image, [200, 300], { method: 'nearest' }), (i) => corner(i) + 601);
  });

  test('the gradient of a large resize shares out all that it is given', () => {
    const image = tf.zeros([2, 200, 300, 3]);
    const tape = new tf.GradientTape();
    const resized = tape.record(() => {
      tape.watch(image);
      return tf.image.resize(image, [400, 600]);
    });
    expectElements(tape.gradient(resized, [image])[0], () => 4);
  });

  test('a NaN reaches only its neighbours', () => {
    const image = tf.tensorScatterNdUpdate(tf.zeros([16, 16, 1]), ints([[0, 0, 0]]), [NaN]);
    expect(tf.math.countNonzero(tf.image.resize(image, [8, 8], { antialias: true }).isNan()).item()).toBe(1n);
  });

  test('a trace knows the size of the result', () => {
    const shapes = [];
    const inputSignature = [{ dtype: 'uint8', shape: [-1, -1, 3] }];
    const { resize, resizeWithPad, resizeWithCropOrPad, randomCrop, randomFlipUpDown } = tf.image;
    tf.function(
      (x) => {
        const results = [
          resize(x, [2, 3]),
          resizeWithPad(x, 2, 3),
          resizeWithCropOrPad(x, 2, 3),
          randomFlipUpDown(randomCrop(x, [2, 3, 3])),
        ];
        shapes.push(...results.map(({ shape }) => shape));
        return results;
      },
      { inputSignature },
    )(tf.zeros([4, 4, 3], { dtype: 'uint8' }));
    expect(shapes).toEqual(Array(4).fill([2, 3, 3]));
  });
});

test('large images survive a trip through HSV', () => {
  const image = tf.random.uniform([300, 301, 3]);
  expect(gap(tf.image.hsvToRgb(tf.image.rgbToHsv(image)), image)).toBeLessThan(1e-5);
  expect(gap(tf.image.adjustHue(image, 1), image)).toBeLessThan(1e-5);
});

describe('random adjustments', () => {
  test.each([
    ['randomFlipLeftRight', [1, 0, 3, 2]],
    ['randomFlipUpDown', [2, 3, 0, 1]],
  ])('%s decides for each image', (name, flipped) => {
    tf.random.setSeed(1);
    const results = tf.image[name](counting(1, 2, 2, 1).tile([400, 1, 1, 1]))
      .reshape([400, 4])
      .array()
      .map(String);
    expect(new Set(results)).toEqual(new Set(['0,1,2,3', String(flipped)]));
    expect(Math.abs(results.filter((each) => each === '0,1,2,3').length - 200)).toBeLessThan(40);
  });

  test('randomCrop reaches every place', () => {
    tf.random.setSeed(1);
    const crop = tf.function((x) => tf.image.randomCrop(x, [2, 2]));
    const crops = new Set(Array.from({ length: 60 }, () => String(crop(counting(3, 3)).data())));
    expect(crops).toEqual(new Set(['0,1,3,4', '1,2,4,5', '3,4,6,7', '4,5,7,8']));
  });

  test.each([
    ['Brightness', [0.2], -0.2, 0.2],
    ['Hue', [0.2], -0.2, 0.2],
    ['Contrast', [0.5, 2], 0.5, 2],
    ['Saturation', [0.5, 2], 0.5, 2],
  ])('random%s adjusts by a uniform amount', (name, limits, minval, maxval) => {
    const image = counting(2, 2, 3).divide(12);
    tf.random.setSeed(2);
    const expected = tf.image[`adjust${name}`](image, tf.random.uniform([], { minval, maxval }));
    tf.random.setSeed(2);
    expect(tf.image[`random${name}`](image, ...limits).array()).toEqual(expected.array());
  });
});

test('bad arguments are refused', () => {
  const image = tf.zeros([4, 5, 3]);
  expectInvalid(() => tf.image.resize(tf.zeros([4, 5]), [2, 2]), /height, width, channels/);
  expectInvalid(() => tf.image.resize(image, [2e9, 2e9]), /from 1 to/);
  expectInvalid(() => tf.image.resize(image, [2, 2], { method: 'cubic' }), /one of bilinear/);
  expectInvalid(() => tf.image.resize(tf.zeros([0, 5, 3]), [2, 2]), /at least one row/);
  expectInvalid(() => tf.image.cropToBoundingBox(image, 3, 0, 2, 2), /lie inside/);
  expectInvalid(() => tf.image.padToBoundingBox(image, -1, 0, 9, 9), /lie inside/);
  expectInvalid(() => tf.image.centralCrop(image, 0), /fraction/);
  expectInvalid(() => tf.image.randomCrop(image, [5, 5, 3]), /must fit/);
  expectInvalid(() => tf.image.cropAndResize(image.expandDims(0), [[0, 0, 1, 1]], [1], [2, 2]), /box index/);
  expectInvalid(() => tf.image.rgbToHsv(tf.zeros([2, 4])), /3 channel/);
  expectInvalid(() => tf.image.ssim(image, image, 1), /must fit/);
  expectInvalid(() => tf.image.nonMaxSuppression([[0, 0, 1, 1]], [1], -1), /at least 0/);
  expectInvalid(
    () => tf.image.nonMaxSuppressionPadded([[0, 0, 1, 1]], [1], 2e9, { padToMaxOutputSize: true }),
    /at most/,
  );
});

test('boxes that are not finite read nothing', () => {
  const boxes = [
    [NaN, 0, 1, 1],
    [0, -Infinity, 1e30, 1],
  ];
  expectElements(tf.image.cropAndResize(tf.ones([1, 3, 3, 1]), boxes, [0, 0], [2, 2]), () => 0);
});

test.each(['float32', 'uint8'])('cropAndResize treats many channels of %s as it does few', (dtype) => {
  const images = noise([2, 9, 7, 20]).abs().multiply(255).cast(dtype);
  const boxes = [
    [0.1, 0.2, 0.8, 1],
    [1.2, -0.3, 0, 0.6],
    [NaN, 0, 1, Infinity],
  ];
  const crop = (x) => tf.image.cropAndResize(x, boxes, [1, 0, 1], [2, 3], { extrapolationValue: 7 });
  expectClose(crop(images), tf.concat(images.split(5, { axis: 3 }).map(crop), 3));
});

import * as tf from 'tensorloom';
import { expect, test } from 'vitest';
import { expectClose, noise } from './closeness.ts';
import { expectInvalid } from './modes.ts';

const { decodeWav, encodeWav, mfcc, spectrogram } = tf.audio;
const bytesOf = (array) => Buffer.from(array.buffer);

function chunk(name, body, size = body.length) {
  return Buffer.concat([Buffer.from(name), bytesOf(Uint32Array.of(size)), body, Buffer.alloc(body.length % 2)]);
}

function format(tag, bits, { extensible = false, channels = 1 } = {}) {
  const frameBytes = (channels * bits) / 8;
  const fields = [extensible ? 0xfffe : tag, channels, 8000, 0, 8000 * frameBytes, 0, frameBytes, bits];
  const extension = extensible ? [22, bits, 0, 0, tag, 0, 0, 0x10, 0x80, 0xaa00, 0x3800, 0x719b] : [];
  return chunk('fmt ', bytesOf(Uint16Array.of(...fields, ...extension)));
}

const wav = (...chunks) => chunk('RIFF', Buffer.concat([Buffer.from('WAVE'), ...chunks]));
const samplesOf = (file) => [...decodeWav(file).audio.data()];
const SHORTS = bytesOf(Int16Array.of(-32768, 16384));

test.each([
  [1, 16, SHORTS],
  [1, 24, Buffer.of(0, 0, 0x80, 0, 0, 0x40)],
  [1, 32, bytesOf(Int32Array.of(-(2 ** 31), 2 ** 30))],
  [3, 32, bytesOf(Float32Array.of(-1, 0.5))],
  [3, 64, bytesOf(Float64Array.of(-1, 0.5))],
])('decodeWav reads format %d with %d bits, among other chunks', (tag, bits, data) => {
  for (const extensible of [false, true]) {
    const other = chunk('JUNK', Buffer.from('odd'));
    expect(samplesOf(wav(other, format(tag, bits, { extensible }), other, chunk('data', data), other))).toEqual([
      -1, 0.5,
    ]);
  }
});

test('decodeWav reads a file that was streamed', () => {
  expect(samplesOf(wav(format(1, 16), chunk('data', SHORTS, 0xffffffff)))).toEqual([-1, 0.5]);
});

test('decodeWav refuses what is cut short, inconsistent or compressed', () => {
  const data = chunk('data', SHORTS);
  const file = wav(format(1, 16), data);
  for (let length = 0; length < file.length; length++) expectInvalid(() => decodeWav(file.subarray(0, length)), /WAV/);
  expectInvalid(() => decodeWav(wav(format(1, 16, { channels: 0 }), data)), /consistent/);
  expectInvalid(() => decodeWav(wav(format(2, 16), data)), /WAV format 2/);
  expectInvalid(() => decodeWav(file, { desiredChannels: 2 ** 20, desiredSamples: 2 ** 20 }), /samples/);
});

test('encodeWav rounds to 16 bits and clamps', () => {
  const sound = noise([50_000, 2]);
  const { audio, sampleRate } = decodeWav(encodeWav(sound, 44100));
  expectClose(audio, sound, 2 ** -15);
  expect(sampleRate.item()).toBe(44100);
  const edges = tf.constant([2, -2, NaN, 2 ** -16, -(2 ** -16)], { shape: [5, 1] });
  expect(samplesOf(encodeWav(edges, 8000))).toEqual([1 - 2 ** -15, -1, 0, 2 ** -15, -(2 ** -15)]);
  expectInvalid(() => encodeWav(sound, 0), /must be positive/);
});

test('a tone shows in its bin, and becomes coefficients', () => {
  const tone = tf
    .range(16000, { dtype: 'float32' })
    .multiply(Math.PI / 8)
    .sin()
    .expandDims(1);
  const power = spectrogram(tone, 400, 160, { magnitudeSquared: true });
  expect(new Set(power.argmax({ axis: -1 }).cast('int32').data())).toEqual(new Set([32]));
  expect(mfcc(power, 16000, { dctCoefficientCount: 10 }).shape).toEqual([1, 98, 10]);
  expectInvalid(() => mfcc(power, 4000), /half the sample rate/);
  expectInvalid(() => mfcc(power, 16000, { filterbankChannelCount: 2 ** 30 }), /filter bank/);
});

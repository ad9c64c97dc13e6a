import * as tf from 'tensorloom';
import { describe, expect, test } from 'vitest';
import { expectInvalid } from './modes.ts';

const { decodeImage, decodeJpeg, decodePng, encodeBmp, encodeGif, encodeJpeg, encodePng } = tf.image;

const noise = (shape, dtype = 'uint8') => tf.random.statelessUniform(shape, [1, 2], { dtype });
const smooth = (channels) => tf.image.resize(noise([3, 4, channels]), [90, 131]).cast('uint8');
const bytesOf = (file) => Buffer.from(file.data()[0]);
const meanGap = (a, b) => a.cast('float32').subtract(b.cast('float32')).abs().reduceMean().item();

function expectSame(image, expected) {
  expect(image.type).toEqual(expected.type);
  expect(Buffer.compare(image.bytes(), expected.bytes())).toBe(0);
}

describe('encoding and decoding again', () => {
  test.each([1, 2, 3, 4])('a PNG of %i channels is exact', (channels) => {
    for (const dtype of ['uint8', 'uint16']) {
      const image = noise([9, 7, channels], dtype);
      for (const compression of [-1, 1, 9]) expectSame(decodePng(encodePng(image, { compression }), { dtype }), image);
    }
  });

  test('a batch gives a PNG for each image', () => {
    const batch = noise([2, 4, 5, 3]);
    expectSame(decodePng(encodePng(batch).get(1)), batch.get(1));
  });

  test.each([1, 3, 4])('a BMP of %i channels is exact', (channels) => {
    expectSame(tf.image.decodeBmp(encodeBmp(noise([9, 7, channels]))), noise([9, 7, channels]));
  });

  test('a GIF is exact up to 256 colours, however often its code table fills, and close beyond', () => {
    const frames = noise([256, 3]).gather(noise([2, 200, 300]).cast('int32'));
    expectSame(tf.image.decodeGif(encodeGif(frames)), frames);
    expect(meanGap(decodeImage(encodeGif(smooth(3))), smooth(3))).toBeLessThan(5);
  });

  test.each([
    [1, false],
    [3, false],
    [1, true],
    [3, true],
  ])('a JPEG of %i channels is close (progressive: %s)', (channels, progressive) => {
    const file = encodeJpeg(smooth(channels), { progressive, quality: 98, xDensity: 72, xmpMetadata: '<note/>' });
    expect(tf.image.extractJpegShape(file).array()).toEqual([90, 131, channels]);
    expect(meanGap(decodeJpeg(file), smooth(channels))).toBeLessThan(1.5);
    expect(decodeJpeg(file, { ratio: 4 }).shape).toEqual([23, 33, channels]);
    const bytes = bytesOf(file);
    expect(bytes.includes(Buffer.of(0xff, 0xc2))).toBe(progressive);
    expect([bytes.toString('latin1', 6, 10), bytes.readUInt16BE(14), bytes.includes('<note/>')]).toEqual([
      'JFIF',
      72,
      true,
    ]);
  });

  test('an optimised JPEG is smaller, and leaves no global behind', () => {
    const optimized = encodeJpeg(smooth(3), { optimizeSize: true });
    expect(bytesOf(optimized).length).toBeLessThan(bytesOf(encodeJpeg(smooth(3))).length);
    expect('ImageData' in globalThis).toBe(false);
  });

  test('a lower quality makes a smaller JPEG', () => {
    expect(bytesOf(encodeJpeg(smooth(3), { quality: 20 })).length).toBeLessThan(bytesOf(encodeJpeg(smooth(3))).length);
  });
});

test('a file is decoded by its contents, whatever the function is named for', () => {
  expectSame(decodeJpeg(encodePng(smooth(3))), smooth(3));
  expectInvalid(() => decodePng(encodeGif(noise([2, 3, 3, 1]))), /Use decodeGif/);
  expectInvalid(() => decodeImage('cat.png'), /not its name/);
});

describe.each([
  [
    'JPEG',
    encodeJpeg,
    (file) => file.fill(0xf0, file.indexOf(Buffer.of(0xff, 0xc0)) + 5, file.indexOf(Buffer.of(0xff, 0xc0)) + 9),
  ],
  [
    'progressive JPEG',
    (image) => encodeJpeg(image, { progressive: true }),
    (file) => file.fill(0xf0, file.indexOf(Buffer.of(0xff, 0xc2)) + 5, file.indexOf(Buffer.of(0xff, 0xc2)) + 9),
  ],
  ['PNG', encodePng, (file) => file.fill(0x70, 16, 24)],
  ['GIF', encodeGif, (file) => file.fill(0xf0, 6, 10)],
  ['BMP', encodeBmp, (file) => file.fill(0x70, 18, 26)],
])('a damaged %s', (_, encode, enlarge) => {
  const file = () => bytesOf(encode(noise([12, 11, 3])));

  test('is refused if it is cut short', () => {
    const whole = file();
    for (let length = 0; length < whole.length - 16; length += 7)
      expectInvalid(() => decodeImage(whole.subarray(0, length)), /must be a/);
  });

  test('is refused if it claims an absurd size', () => {
    expectInvalid(() => decodeImage(enlarge(file())), /from 1 to 134217728 pixels/);
  });

  test('gives an image or InvalidArgument if a byte is changed', () => {
    const whole = file();
    const outcomes = new Set();
    for (let at = 0; at < whole.length; at++) {
      try {
        outcomes.add(decodeImage(whole.with(at, whole[at] ^ (1 + ((at * 37) % 15)))).dtype);
      } catch (error) {
        outcomes.add(error.code);
      }
    }
    expect(outcomes).toEqual(new Set(['InvalidArgument', 'uint8']));
  });
});

test('a JPEG that is cut short can be recovered on request', () => {
  const whole = bytesOf(encodeJpeg(smooth(3)));
  const image = decodeJpeg(whole.subarray(0, whole.length - 200), { tryRecoverTruncated: true });
  expectSame(image.get(':40'), decodeJpeg(whole).get(':40'));
});

test('encoders refuse what their format cannot hold', () => {
  expectInvalid(() => encodeJpeg(noise([2, 2, 4])), /1 or 3 channels/);
  expectInvalid(() => encodeJpeg(noise([1, 70_000, 1])), /at most 65500/);
  expectInvalid(() => encodePng(noise([0, 2, 3])), /from 1 to/);
  expectInvalid(() => encodePng(tf.zeros([2, 2, 3])), /uint8/);
});

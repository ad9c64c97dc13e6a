import * as tf from 'tensorloom';
import { floats, ints, opCase, type BySize, type OpCase } from '../case.ts';

const batch = (by: BySize): { x: tf.Tensor } => ({ x: tf.random.uniform(by([1, 12, 12, 3], [8, 256, 256, 3])) });

/** Smooth shapes under a little noise, which compress as a photograph does. */
function photo(by: BySize): tf.Tensor {
  const size = by([16, 16], [480, 640]);
  const shapes = tf.image.resize(ints([30, 40, 3], 256), size, { method: 'bicubic' });
  return shapes.add(floats([...size, 3]).multiply(4)).cast('uint8');
}

function boxes(count: number): tf.Tensor {
  const corners = tf.random.uniform([count, 2], { maxval: 0.7 });
  return tf.concat([corners, corners.add(tf.random.uniform([count, 2], { maxval: 0.3 }))], 1);
}

function resizing(
  name: string,
  size: number,
  options: Parameters<typeof tf.image.resize>[2],
  peerOptions: string,
): OpCase {
  const peer = `tf.image.resize(x, by([8, 8], [${size}, ${size}]), ${peerOptions})`;
  return opCase(name, batch, ({ x }, by) => tf.image.resize(x, by([8, 8], [size, size]), options), peer);
}

export default [
  opCase(
    'resize a photo',
    (by) => ({ x: photo(by) }),
    ({ x }, by) => tf.image.resize(x, by([8, 8], [224, 224])),
    'tf.image.resize(x, by([8, 8], [224, 224]))',
  ),
  resizing('resize bilinear', 224, {}, ''),
  resizing('resize nearest', 512, { method: 'nearest' }, "'nearest'"),
  resizing('resize bicubic', 384, { method: 'bicubic' }, "'bicubic'"),
  resizing('resize antialiased', 96, { antialias: true }, 'antialias=True'),
  opCase(
    'cropAndResize',
    (by) => ({ x: floats(by([1, 8, 8, 4], [2, 50, 50, 128])), b: boxes(by(2, 100)), i: ints([by(2, 100)], by(1, 2)) }),
    ({ x, b, i }) => tf.image.cropAndResize(x, b, i, [7, 7]),
    'tf.image.crop_and_resize(x, b, i, [7, 7])',
  ),
  opCase(
    'randomFlipLeftRight',
    batch,
    ({ x }) => tf.image.randomFlipLeftRight(x),
    'tf.image.random_flip_left_right(x)',
  ),
  opCase('adjustHue', batch, ({ x }) => tf.image.adjustHue(x, 0.1), 'tf.image.adjust_hue(x, 0.1)'),
  opCase('adjustContrast', batch, ({ x }) => tf.image.adjustContrast(x, 1.5), 'tf.image.adjust_contrast(x, 1.5)'),
  opCase('rgbToGrayscale', batch, ({ x }) => tf.image.rgbToGrayscale(x), 'tf.image.rgb_to_grayscale(x)'),
  opCase(
    'perImageStandardization',
    batch,
    ({ x }) => tf.image.perImageStandardization(x),
    'tf.image.per_image_standardization(x)',
  ),
  opCase(
    'ssim',
    (by) => ({ ...batch(by), y: batch(by).x }),
    ({ x, y }) => tf.image.ssim(x, y, 1),
    'tf.image.ssim(x, y, 1.0)',
  ),
  opCase(
    'nonMaxSuppression',
    (by) => ({ b: boxes(by(10, 10_000)), s: floats([by(10, 10_000)]) }),
    ({ b, s }) => tf.image.nonMaxSuppression(b, s, 100),
    'tf.image.non_max_suppression(b, s, 100)',
  ),
  opCase(
    'decodeJpeg',
    (by) => ({ x: tf.image.encodeJpeg(photo(by), { quality: 85 }) }),
    ({ x }) => tf.image.decodeJpeg(x),
    'tf.image.decode_jpeg(x)',
  ),
  opCase(
    'decodePng',
    (by) => ({ x: tf.image.encodePng(photo(by)) }),
    ({ x }) => tf.image.decodePng(x),
    'tf.image.decode_png(x)',
  ),
  opCase(
    'encodeJpeg',
    (by) => ({ x: photo(by) }),
    ({ x }) => tf.image.encodeJpeg(x),
    'tf.image.encode_jpeg(x)',
  ),
  opCase(
    'encodePng',
    (by) => ({ x: photo(by) }),
    ({ x }) => tf.image.encodePng(x),
    'tf.image.encode_png(x)',
  ),
];

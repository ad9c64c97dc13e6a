import * as tf from 'tensorloom';
import { floats, ints, opCase, type BySize, type OpCase } from '../case.ts';

const matrix = (by: BySize): { x: tf.Tensor } => ({ x: floats(by([4, 8], [1500, 1100])) });
const images = (by: BySize): { x: tf.Tensor } => ({ x: floats(by([1, 4, 4, 4], [16, 56, 56, 32])) });
const BORDER = [0, 2, 2, 0].map((amount) => [amount, amount]);

export default [
  opCase('transpose', matrix, ({ x }) => tf.transpose(x), 'tf.transpose(x)'),
  opCase('channels first', images, ({ x }) => x.transpose({ perm: [0, 3, 1, 2] }), 'tf.transpose(x, [0, 3, 1, 2])'),
  opCase('concat', images, ({ x }) => tf.concat([x, x], -1), 'tf.concat([x, x], -1)'),
  opCase('stack', matrix, ({ x }) => tf.stack([x, x, x]), 'tf.stack([x, x, x])'),
  opCase('split', matrix, ({ x }) => tf.split(x, 4, { axis: 1 }), 'tf.split(x, 4, axis=1)'),
  opCase('crop', images, ({ x }) => x.get(':', '1:-1', '1:-1'), 'x[:, 1:-1, 1:-1]'),
  opCase('every other column', matrix, ({ x }) => x.get(':', '::2'), 'x[:, ::2]'),
  opCase('pad', images, ({ x }) => tf.pad(x, BORDER), `tf.pad(x, ${JSON.stringify(BORDER)})`),
  opCase(
    'pad, reflect',
    images,
    ({ x }) => tf.pad(x, BORDER, { mode: 'REFLECT' }),
    `tf.pad(x, ${JSON.stringify(BORDER)}, "REFLECT")`,
  ),
  opCase('tile', matrix, ({ x }) => tf.tile(x, [1, 2]), 'tf.tile(x, [1, 2])'),
  opCase('reverse', matrix, ({ x }) => tf.reverse(x, [1]), 'tf.reverse(x, [1])'),
  opCase('depthToSpace', images, ({ x }) => tf.nn.depthToSpace(x, 2), 'tf.nn.depth_to_space(x, 2)'),
  opCase('bandPart', matrix, ({ x }) => tf.linalg.bandPart(x, -1, 0), 'tf.linalg.band_part(x, -1, 0)'),
  opCase(
    'oneHot',
    (by) => ({ ids: ints([by(4, 16384)], 100) }),
    ({ ids }) => tf.oneHot(ids, 100),
    'tf.one_hot(ids, 100)',
  ),
  opCase(
    'unique',
    (by) => ({ ids: ints([by(32, 500_000)], 50_000) }),
    ({ ids }) => tf.unique(ids),
    'tf.unique(ids)',
  ),
] satisfies OpCase[];

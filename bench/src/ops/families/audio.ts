import * as tf from 'tensorloom';
import { floats, opCase, positives, type BySize } from '../case.ts';

const sound = (by: BySize): tf.Tensor => floats(by([800, 1], [480000, 1])).multiply(0.2);

export default [
  opCase(
    'spectrogram',
    (by) => ({ x: sound(by) }),
    ({ x }) => tf.audio.spectrogram(x, 400, 160),
    'tf.raw_ops.AudioSpectrogram(input=x, window_size=400, stride=160)',
  ),
  opCase(
    'mfcc',
    (by) => ({ x: positives(by([1, 3, 257], [1, 3000, 257])) }),
    ({ x }) => tf.audio.mfcc(x, 16000),
    'tf.raw_ops.Mfcc(spectrogram=x, sample_rate=16000)',
  ),
  opCase(
    'decodeWav',
    (by) => ({ file: tf.audio.encodeWav(sound(by), 16000) }),
    ({ file }) => tf.audio.decodeWav(file),
    'tf.audio.decode_wav(file)',
  ),
  opCase(
    'encodeWav',
    (by) => ({ x: sound(by) }),
    ({ x }) => tf.audio.encodeWav(x, 16000),
    'tf.audio.encode_wav(x, 16000)',
  ),
];

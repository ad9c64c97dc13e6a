import * as tf from 'tensorloom';
import { floats, opCase, type BySize, type OpCase } from '../case.ts';

const complexes = (shape: number[]): tf.Tensor => tf.complex(floats(shape), floats(shape));
const clips = (by: BySize): number[] => by([1, 800], [32, 16000]);

function transform(name: 'fft' | 'fft2d' | 'rfft' | 'irfft', large: number[], label: string = name): OpCase {
  return opCase(
    label,
    (by) => ({ x: (name === 'rfft' ? floats : complexes)(by([2, 16], large)) }),
    ({ x }) => tf.signal[name](x),
    `tf.signal.${name}(x)`,
  );
}

export default [
  transform('fft', [512, 1024]),
  transform('fft', [2 ** 19], 'fft of one long signal'),
  transform('fft', [256, 1009], 'fft of prime length'),
  transform('fft2d', [8, 256, 256]),
  transform('rfft', [2048, 512]),
  transform('irfft', [2048, 257]),
  opCase(
    'dct',
    (by) => ({ x: floats(by([2, 16], [4096, 80])) }),
    ({ x }) => tf.signal.dct(x),
    'tf.signal.dct(x)',
  ),
  opCase(
    'stft',
    (by) => ({ x: floats(clips(by)) }),
    ({ x }) => tf.signal.stft(x, 400, 160),
    'tf.signal.stft(x, 400, 160)',
  ),
  opCase(
    'inverseStft',
    (by) => ({ x: tf.signal.stft(floats(clips(by)), 400, 160) }),
    ({ x }) => tf.signal.inverseStft(x, 400, 160),
    'tf.signal.inverse_stft(x, 400, 160)',
  ),
];

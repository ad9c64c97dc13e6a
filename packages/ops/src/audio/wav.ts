import {
  UNKNOWN_DIM,
  attr,
  checkOptions,
  constant,
  defineOp,
  input,
  invalidArgument,
  stringTensor,
  stringsOf,
  toTensor,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import { withRank } from '../base/shapes.ts';
import { asOnePlan } from '../base/one-plan.ts';
import { formatWav, parseWav } from './wav-format.ts';

const MAX_SAMPLES = 2 ** 31 - 1;
const desired = attr.int(UNKNOWN_DIM, MAX_SAMPLES).or(UNKNOWN_DIM);

export const DecodeWav = defineOp('DecodeWav', {
  inputs: { contents: input.tensor('string') },
  attrs: { desired_channels: desired, desired_samples: desired },
  outputs: ['audio', 'sample_rate'],
  infer({ contents, desired_channels, desired_samples }) {
    withRank(contents, 0, 'contents');
    return [
      { dtype: 'float32', shape: [desired_samples, desired_channels] },
      { dtype: 'int32', shape: [] },
    ];
  },
  host({ contents, desired_channels, desired_samples }) {
    const wav = parseWav(stringsOf(contents).at(0));
    const frames = desired_samples === UNKNOWN_DIM ? wav.frames : desired_samples;
    const channels = desired_channels === UNKNOWN_DIM ? wav.channels : desired_channels;
    if (frames * channels > MAX_SAMPLES) {
      throw invalidArgument(
        `the audio may have ${MAX_SAMPLES} samples, got ${frames} in each of ${channels} channels.`,
      );
    }
    const audio = new Float32Array(frames * channels);
    if (audio.length > 0) wav.readInto(audio, channels);
    return [constant(audio, { shape: [frames, channels] }), toTensor(wav.sampleRate, 'int32')];
  },
});

export interface DecodeWavOptions {
  /** Drop channels, or repeat the last, to have this many. */
  readonly desiredChannels?: number;
  /** Crop the audio, or pad it with silence, to this length. */
  readonly desiredSamples?: number;
}

/** The float32 samples `[samples, channels]`, from -1 to 1, in the bytes of a WAV file. */
export function decodeWav(contents: TensorLike, options?: DecodeWavOptions): { audio: Tensor; sampleRate: Tensor } {
  const { desiredChannels, desiredSamples } = checkOptions('decodeWav', options, ['desiredChannels', 'desiredSamples']);
  const [audio, sampleRate] = DecodeWav({
    contents,
    desired_channels: desiredChannels,
    desired_samples: desiredSamples,
  });
  return { audio, sampleRate };
}

/** Halves round away from zero, and the cast saturates. */
const quantize = asOnePlan((audio: Tensor) =>
  audio
    .multiply(2 ** 15)
    .add(audio.sign().multiply(0.5))
    .cast('int16'),
);

export const EncodeWav = defineOp('EncodeWav', {
  inputs: { audio: input.tensor('float32'), sample_rate: input.tensor('int32') },
  outputs: ['contents'],
  infer({ audio, sample_rate }) {
    withRank(audio, 2, 'audio');
    withRank(sample_rate, 0, 'sample_rate');
    return { dtype: 'string', shape: [] };
  },
  host: ({ audio, sample_rate }) =>
    stringTensor([formatWav(quantize(audio).data('int16'), audio.shape[1], sample_rate.item())], []),
});

/** A 16-bit WAV file of samples `[samples, channels]`, which are clamped to [-1, 1]. */
export function encodeWav(audio: TensorLike, sampleRate: TensorLike): Tensor {
  return EncodeWav({ audio, sample_rate: sampleRate });
}

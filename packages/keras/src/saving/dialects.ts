// What sets the configs of Python's Keras, from 2.0 on, and of TensorFlow.js apart from ours.
import type { Tensor } from '@tensorloom/core';
import type { Kind } from './catalog.ts';

type Stored = Record<string, unknown>;

/** Keys that change no result here. */
const IDLE = new Set([
  ...['batch_input_shape', 'input_shape', 'input_length', 'implementation', 'fused', 'autocast', 'dynamic'],
  ...['renorm_momentum', 'relative_step', 'jit_compile', 'is_legacy_optimizer', 'optional'],
]);

/** Features that are not here, with the value that leaves each off. Any other value is refused by its constructor. */
const OFF: Readonly<Stored> = {
  ...{ sparse: false, ragged: false, renorm: false, rms_scaling: false, time_major: false },
  ...{ decay: 0, num_constants: 0 },
};

/** For these, null is a choice and not the lack of one. */
const NULLABLE = new Set(['axis', 'standardize', 'split', 'merge_mode']);

const RENAMED: Readonly<Record<string, string>> = {
  ...{ Model: 'Functional', ThresholdedReLU: 'ReLU', SyncBatchNormalization: 'BatchNormalization' },
  ...{ GroupedQueryAttention: 'GroupQueryAttention', Orthogonal: 'OrthogonalInitializer' },
};

/** Keras 2 put a package before some names, as in `Custom>Adam`. */
export function currentName(className: string): string {
  const name = className.slice(className.lastIndexOf('>') + 1);
  return Object.hasOwn(RENAMED, name) ? RENAMED[name] : name;
}

/** Keras 3 gave this name to a function with another slope. */
export function keras2HardSigmoid(x: Tensor): Tensor {
  return x.multiply(0.2).add(0.5).clipByValue(0, 1);
}

function without(config: Stored, unwanted: (key: string, value: unknown) => boolean): Stored {
  return Object.fromEntries(Object.entries(config).filter(([key, value]) => !unwanted(key, value)));
}

function layerFromKeras2(className: string, stored: Stored): Stored {
  const config = { ...stored };
  const rename = (from: string, to: string): void => {
    if (from in config) [config[to], config[from]] = [config[from], null];
  };
  if (className === 'LeakyReLU') rename('alpha', 'negative_slope');
  if (className === 'ReLU') rename('theta', 'threshold');
  if (className === 'BatchNormalization' && Array.isArray(config.axis) && config.axis.length === 1) {
    [config.axis] = config.axis;
  }
  if (/^GRU(Cell)?$/.test(className)) config.reset_after ??= false;
  if (/^(Depthwise|Separable)|Transpose$/.test(className) && config.groups === 1) config.groups = null;
  // The dtype of an Embedding was once that of its input.
  if (className === 'Embedding' && config.dtype === 'int32') config.dtype = null;
  for (const key of ['activation', 'recurrent_activation']) {
    if (config[key] === 'hard_sigmoid') config[key] = keras2HardSigmoid.name;
  }
  const unused = /^(Depthwise|Separable)/.test(className) ? /^kernel_(init|regul|constr)/ : /^(input_dim|dtype_)$/;
  return className === 'Embedding' ? config : without(config, (key) => unused.test(key));
}

/** The config of a built-in class, with only keys that its constructor knows. They keep Python's spelling. */
export function currentConfig(kind: Kind, className: string, stored: Stored, isKeras2: boolean): Stored {
  let config = kind === 'layers' && isKeras2 ? layerFromKeras2(className, stored) : { ...stored };
  if (kind === 'optimizers' && 'lr' in config) config = { ...config, learning_rate: config.lr, lr: null };
  if (kind === 'optimizers.schedules') config.name = null;
  if (kind === 'initializers') config.dtype = null;
  if (kind === 'losses') {
    config.fn = null;
    config.reduction = config.reduction === null ? 'none' : config.reduction === 'auto' ? null : config.reduction;
  }
  return without(config, (key, value) => {
    if (value === null) return !NULLABLE.has(key) || kind !== 'layers';
    return IDLE.has(key) || (Object.hasOwn(OFF, key) && OFF[key] === value);
  });
}

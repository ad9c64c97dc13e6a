// The workloads of peers/keras_models.py, layer for layer.
import * as tf from 'tensorloom';
import type { Mode, WorkloadName } from './measurement.ts';

const { layers, optimizers } = tf.keras;

export interface Workload {
  model: tf.keras.Model;
  inputs: tf.Tensor;
  labels: tf.Tensor;
  optimizer: tf.keras.optimizers.Optimizer;
}

function batch(shape: number[]): Pick<Workload, 'inputs' | 'labels'> {
  return { inputs: tf.random.normal(shape), labels: ids(10, [shape[0]]) };
}

function mlp(): Workload {
  const model = new tf.keras.Sequential([
    tf.keras.input([784]),
    new layers.Dense(256, { activation: 'relu' }),
    new layers.Dense(128, { activation: 'relu' }),
    new layers.Dense(10),
  ]);
  return { model, ...batch([128, 784]), optimizer: new optimizers.Adam() };
}

function cnn(): Workload {
  const model = new tf.keras.Sequential([
    tf.keras.input([28, 28, 1]),
    new layers.Conv2D(32, 3, { activation: 'relu' }),
    new layers.MaxPooling2D(),
    new layers.Conv2D(64, 3, { activation: 'relu' }),
    new layers.MaxPooling2D(),
    new layers.Flatten(),
    new layers.Dropout(0.5),
    new layers.Dense(10),
  ]);
  return { model, ...batch([128, 28, 28, 1]), optimizer: new optimizers.Adam() };
}

function normalizedConvolution(x: tf.Tensor, width: number, size: number, strides: number): tf.Tensor {
  const convolved = new layers.Conv2D(width, size, { strides, padding: 'same', useBias: false }).apply(x);
  return new layers.BatchNormalization().apply(convolved);
}

function residualBlock(x: tf.Tensor, width: number, strides: number): tf.Tensor {
  const hidden = new layers.ReLU().apply(normalizedConvolution(x, width, 3, strides));
  const residual = normalizedConvolution(hidden, width, 3, 1);
  const shortcut = strides > 1 ? normalizedConvolution(x, width, 1, strides) : x;
  return new layers.ReLU().apply(new layers.Add().apply([residual, shortcut]));
}

function resnet20(): Workload {
  const image = tf.keras.input([32, 32, 3]);
  let x = new layers.ReLU().apply(normalizedConvolution(image, 16, 3, 1));
  for (const width of [16, 32, 64]) {
    for (const strides of [width === 16 ? 1 : 2, 1, 1]) x = residualBlock(x, width, strides);
  }
  const logits = new layers.Dense(10).apply(new layers.GlobalAveragePooling2D().apply(x));
  const optimizer = new optimizers.SGD({ learningRate: 0.01, momentum: 0.9 });
  return { model: new tf.keras.Model(image, logits), ...batch([64, 32, 32, 3]), optimizer };
}

export function ids(limit: number, shape: number[]): tf.Tensor {
  return tf.random.uniform(shape, { maxval: limit, dtype: 'int32' });
}

function lstm(): Workload {
  const model = new tf.keras.Sequential([
    tf.keras.input([80], { dtype: 'int32' }),
    new layers.Embedding(10000, 128),
    new layers.LSTM(128),
    new layers.Dense(2),
  ]);
  return { model, inputs: ids(10000, [32, 80]), labels: ids(2, [32]), optimizer: new optimizers.Adam() };
}

export function transformerBlock(x: tf.Tensor, width: number, heads: number): tf.Tensor {
  const normalized = new layers.LayerNormalization().apply(x);
  const attention = new layers.MultiHeadAttention(heads, width / heads);
  const mixed = new layers.Add().apply([x, attention.apply([normalized, normalized], { useCausalMask: true })]);
  const wide = new layers.Dense(4 * width, { activation: 'gelu' }).apply(new layers.LayerNormalization().apply(mixed));
  return new layers.Add().apply([mixed, new layers.Dense(width).apply(wide)]);
}

function gpt(): Workload {
  const tokens = tf.keras.input([128], { dtype: 'int32' });
  let x = new layers.Embedding(256, 128).apply(tokens);
  for (let depth = 0; depth < 4; depth++) x = transformerBlock(x, 128, 4);
  const model = new tf.keras.Model(tokens, new layers.Dense(256).apply(new layers.LayerNormalization().apply(x)));
  return { model, inputs: ids(256, [16, 128]), labels: ids(256, [16, 128]), optimizer: new optimizers.AdamW() };
}

export const WORKLOADS: Record<WorkloadName, () => Workload> = { mlp, cnn, resnet20, lstm, gpt };

/** One training step: forward, cross-entropy, backward and update. It reads the loss back, as the peers do. */
export function trainingStep({ model, inputs, labels, optimizer }: Workload, { eager }: Mode = {}): () => number {
  const body = (x: tf.Tensor, y: tf.Tensor): tf.Tensor => {
    const tape = new tf.GradientTape();
    const loss = tape.record(() => {
      const logits = model.apply(x, { training: true });
      return tf.reduceMean(tf.nn.sparseSoftmaxCrossEntropyWithLogits(y, logits));
    });
    optimizer.apply(tape.gradient(loss, model.trainableVariables), model.trainableVariables);
    return loss;
  };
  const step = eager ? body : tf.function(body);
  return () => Number(step(inputs, labels).item());
}

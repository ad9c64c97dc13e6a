// What we save for TensorFlow to read. Each model comes with inputs at two batch sizes.
import * as tf from 'tensorloom';

const wave = (shape) => tf.sin(tf.range(shape.reduce((a, b) => a * b, 1)).cast('float32')).reshape(shape);
const tokens = (rows) => tf.abs(wave([rows, 5]).multiply(9)).cast('int32');

function withWaveWeights(model) {
  model.setWeights(
    model.weights.map(({ shape }) =>
      wave(shape)
        .multiply(0.3)
        .add(shape.length === 1 ? 0.5 : 0),
    ),
  );
  return model;
}

function convnet() {
  const { layers } = tf.keras;
  const model = new tf.keras.Sequential([
    tf.keras.input([8, 8, 2], { name: 'image' }),
    new layers.Conv2D(4, 3, { padding: 'same' }),
    new layers.BatchNormalization(),
    new layers.Activation('gelu'),
    new layers.SeparableConv2D(4, 3, { activation: 'relu' }),
    new layers.MaxPooling2D(),
    new layers.Dropout(0.5),
    new layers.Flatten(),
    new layers.Dense(3, { activation: 'softmax' }),
  ]);
  return { thing: withWaveWeights(model), feeds: [1, 3].map((rows) => ({ image: wave([rows, 8, 8, 2]) })) };
}

function sequences() {
  const { layers } = tf.keras;
  const ids = tf.keras.input([null], { name: 'ids', dtype: 'int32' });
  const embedded = new layers.Embedding(10, 4, { maskZero: true }).apply(ids);
  const attended = new layers.LayerNormalization().apply(
    new layers.MultiHeadAttention(2, 3).apply([embedded, embedded]),
  );
  const both = new layers.Bidirectional(new layers.GRU(3, { returnSequences: true })).apply(attended);
  const model = new tf.keras.Model(ids, [new layers.LSTM(2).apply(both), both]);
  return { thing: withWaveWeights(model), feeds: [1, 3].map((rows) => ({ ids: tokens(rows) })) };
}

function object() {
  const [weights, unused] = [new tf.Variable(wave([3, 2]), { name: 'w' }), new tf.Variable(7, { name: 'w' })];
  const table = new tf.lookup.StaticHashTable(
    new tf.lookup.KeyValueTensorInitializer(['a', 'b'], [1, 2], { valueDtype: 'int64' }),
    0,
  );
  const embed = tf.function(({ words }) => ({ vectors: tf.gather(weights, table.lookup(words)) }), {
    inputSignature: [{ words: { dtype: 'string', shape: [-1] } }],
  });
  const feeds = [['b'], ['a', 'z', 'b']].map((words) => ({ words: tf.constant(words) }));
  return { thing: { embed, unused }, feeds };
}

export const MODELS = { convnet, sequences, object };

export function tensors() {
  return {
    'dense/kernel': wave([2, 3]),
    step: tf.constant(-(2n ** 60n), { dtype: 'int64' }),
    flags: tf.constant([true, false]),
    half: tf.constant([0.5, -2], { dtype: 'float16' }),
    empty: tf.zeros([0, 2]),
  };
}

export const words = () =>
  tf.constant([
    ['a', ''],
    ['é', 'long'.repeat(50)],
  ]);

/** Writes everything under `folder`. */
export async function saveAll(folder) {
  for (const [name, build] of Object.entries(MODELS)) {
    const { thing, feeds } = build();
    await tf.savedModel.save(thing, `${folder}/${name}`);
    for (const [index, feed] of feeds.entries()) await tf.saveTensors(`${folder}/${name}/feed-${index}.npz`, feed);
  }
  await tf.train.saveCheckpoint(`${folder}/named/ckpt`, { ...tensors(), words: words() });
  const [kernel, bias] = [wave([2, 3]), wave([3])].map((value) => new tf.Variable(value));
  await new tf.train.Checkpoint({ layers: [{ kernel, bias }] }).save(`${folder}/objects/ckpt`);
  await tf.saveTensors(`${folder}/arrays.npz`, { ...tensors(), words: words() }, { compress: true });
  await tf.saveTensors(`${folder}/arrays.safetensors`, tensors());
}

if (process.argv[1] === import.meta.filename) await saveAll(process.argv[2]);

// A character-level transformer that learns a text, by default this project's page on its architecture, and writes on.
import { readFile } from 'node:fs/promises';
import { parseArgs } from 'node:util';
import * as tf from 'tensorloom';

const { layers, losses, optimizers } = tf.keras;
const [CONTEXT, WIDTH, HEADS] = [48, 64, 4];

const { values: args } = parseArgs({
  options: { text: { type: 'string' }, epochs: { type: 'string', default: '12' } },
});
const characters = [...(await readFile(args.text ?? new URL('../../docs/architecture.md', import.meta.url), 'utf8'))];
tf.random.setSeed(1);

const lookup = new layers.StringLookup({ numOovIndices: 0 });
lookup.adapt(characters);
const alphabet = lookup.getVocabulary();
const windows = tf.signal.frame(lookup.apply(tf.constant(characters)).cast('int32'), CONTEXT + 1, 7);

/** A vector for each character, plus one for its place. */
class Embeddings extends tf.keras.Layer {
  tokens = new layers.Embedding(alphabet.length, WIDTH);
  places = new layers.Embedding(CONTEXT, WIDTH);

  call(ids: tf.Tensor) {
    return this.tokens.apply(ids).add(this.places.apply(tf.range(tf.shape(ids).get(1))));
  }
}

function block(x: tf.Tensor): tf.Tensor {
  const normal = new layers.LayerNormalization().apply(x);
  const attended = new layers.MultiHeadAttention(HEADS, WIDTH / HEADS).apply([normal, normal], { useCausalMask: true });
  const mixed = new layers.Add().apply([x, attended]);
  const wide = new layers.Dense(4 * WIDTH, { activation: 'gelu' }).apply(new layers.LayerNormalization().apply(mixed));
  return new layers.Add().apply([mixed, new layers.Dense(WIDTH).apply(wide)]);
}

const ids = tf.keras.input([CONTEXT], { dtype: 'int32' });
const features = new layers.LayerNormalization().apply(block(block(new Embeddings().apply(ids))));
const model = new tf.keras.Model(ids, new layers.Dense(alphabet.length).apply(features));
model.compile({
  optimizer: new optimizers.AdamW({ learningRate: 0.003 }),
  loss: new losses.SparseCategoricalCrossentropy({ fromLogits: true }),
});
await model.fit(windows.get(':', ':-1'), windows.get(':', '1:'), { epochs: Number(args.epochs), batchSize: 16 });

// Sharpening the logits makes unlikely characters rarer still.
const drawNext = tf.function((recent: tf.Tensor) =>
  tf.random.categorical(model.apply(recent).get(':', -1).multiply(2), 1),
);
const written = [...windows.get(0, ':-1').data('int32')];
while (written.length < 300) {
  written.push(Number(drawNext(tf.constant([written.slice(-CONTEXT)], { dtype: 'int32' })).item()));
}
console.log(written.map((id) => alphabet[id]).join(''));

import * as tf from 'tensorloom';

export interface Prediction {
  readonly label: string;
  readonly score: number;
}

export type Classify = (file: Uint8Array, signal?: AbortSignal) => Promise<Prediction[]>;

export interface ClassifierOptions {
  /** The name of each class, in the model's order. By default, its number. */
  readonly labels?: readonly string[];
  /** What black and white are to the model. */
  readonly range?: readonly [number, number];
}

const TOP = 5;
/** For a model that takes any size. */
const DEFAULT_SIDE = 224;

/** Loads a model that takes a batch of images and gives a score for each class. */
export async function loadClassifier(
  path: string,
  { labels = [], range = [0, 255] }: ClassifierOptions = {},
): Promise<Classify> {
  const model = await tf.loadModel<tf.LoadedModel>(path);
  const inputs: tf.TensorSpec[] = Object.values(model.inputs);
  if (inputs.length !== 1 || inputs[0].shape?.length !== 4) throw new Error('the model must take one batch of images.');
  const [, height, width, channels] = inputs[0].shape;
  const size = [height, width].map((side) => (side < 0 ? DEFAULT_SIDE : side));
  const [black, white] = range;

  const prepare = tf.function((pixels: tf.Tensor) => {
    const scaled = tf.image.resize(pixels, size).multiply((white - black) / 255);
    return tf.expandDims(scaled.add(black).cast(inputs[0].dtype), 0);
  });

  return async (file, signal) => {
    const contents = tf.constant([file], { dtype: 'string', shape: [] });
    using pixels = tf.io.decodeImage(contents, { channels: channels === 1 ? 1 : 3, expandAnimations: false });
    using batch = await prepare.serve([pixels], { signal });
    const [output] = Object.values(await model.run([batch], { signal }));
    const predictions = Array.from(output.cast('float32').data('float32'), (score, index) => ({
      label: labels[index] ?? String(index),
      score,
    }));
    return predictions.sort((a, b) => b.score - a.score).slice(0, TOP);
  };
}

// The twin of the generator in recorded/record.py: both sides derive the same weights and inputs from it.
import * as tf from 'tensorloom';

const MODULUS = 2 ** 31 - 1;

const product = (shape) => shape.reduce((size, dim) => size * dim, 1);

/** Park and Miller's generator. */
export class Generator {
  state = 12345;

  next() {
    return (this.state = (this.state * 48271) % MODULUS);
  }

  floats(shape, scale = 1, offset = 0) {
    const draw = () => ((this.next() / MODULUS) * 2 - 1) * scale + offset;
    return tf.constant(Float32Array.from({ length: product(shape) }, draw), { shape });
  }

  ids(count, limit) {
    return tf.constant(Int32Array.from({ length: count }, () => this.next() % limit));
  }

  labels(count, kind) {
    const ids = this.ids(count, 3);
    return kind === 'ids' ? ids : tf.oneHot(ids, 3);
  }

  setWeights(layer) {
    const draw = ({ name, shape }) => {
      if (name.endsWith('/kernel')) return this.floats(shape, Math.sqrt(3 / product(shape.slice(0, -1))));
      return this.floats(shape, 0.1, /\/(gamma|moving_variance)$/.test(name) ? 1 : 0);
    };
    layer.setWeights(layer.weights.map(draw));
  }
}

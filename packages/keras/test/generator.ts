// The twin of the generator in recorded/common.py: both sides derive the same weights and inputs from it.
import * as tf from 'tensorloom';
import { withMask } from '../src/layers/masks.ts';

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

  /** Floats, or ids below `limit`, of the shape and kind of `tensor`. */
  like({ dtype, shape, size }, limit) {
    return dtype === 'float32' ? this.floats(shape) : this.ids(size, limit).reshape(shape);
  }

  /** Replaces each `{ $kind: args }` in `spec` by the tensor or layer that it describes. */
  make(spec) {
    if (Array.isArray(spec)) return spec.map((each) => this.make(each));
    if (spec === null || typeof spec !== 'object') return spec;
    const makers = {
      $floats: (...args) => this.floats(...args),
      $ids: (shape, limit) => this.ids(product(shape), limit).reshape(shape),
      $oneHot: (shape, limit) => tf.oneHot(makers.$ids(shape, limit), limit),
      $bits: (...shape) => makers.$ids(shape, 3).greater(0),
      $values: (values, dtype) => tf.constant(values, { dtype }),
      $masked: (values, mask) => withMask(this.make(values), this.make(mask)),
      $layer: (name, args, options) => {
        const given = this.make(options);
        return new tf.keras.layers[name](...this.make(args), given);
      },
    };
    const [kind] = Object.keys(spec);
    if (kind in makers) return makers[kind](...spec[kind]);
    return Object.fromEntries(Object.entries(spec).map(([key, value]) => [key, this.make(value)]));
  }

  setWeights(layer) {
    const draw = ({ name, shape }) => {
      if (name.endsWith('/kernel')) return this.floats(shape, Math.sqrt(3 / product(shape.slice(0, -1))));
      return this.floats(shape, 0.1, /\/(gamma|moving_variance)$/.test(name) ? 1 : 0);
    };
    layer.setWeights(layer.weights.map(draw));
  }
}

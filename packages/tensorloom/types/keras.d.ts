// The types of src/keras.ts. Only a namespace can hold types as well as values, as `model: tf.keras.Model` needs.
export * as keras from '@tensorloom/keras';
export { initializers, losses, metrics, optimizers } from '@tensorloom/keras';

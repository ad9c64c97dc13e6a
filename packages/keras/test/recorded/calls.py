"""Records a layer of any kind, with the options of its call, its masks and what it learns from `adapt`."""

import keras
import tensorflow as tf
from common import Generator, flat, plain_config, snake_case

TAKE_SEVERAL_ARGUMENTS = (keras.layers.MultiHeadAttention, keras.layers.GroupQueryAttention)


def call(layer, inputs, adapt=None, **options):
    return {"layer": layer, "inputs": inputs, "options": options, **({"adapt": adapt} if adapt else {})}


def record_call(case):
    generator = Generator()
    layer = generator.make(case["layer"])
    config = {key: value for key, value in plain_config(layer).items() if key != "name"}
    inputs, options = generator.make(case["inputs"]), generator.make(case["options"])
    if "adapt" in case:
        layer.adapt(generator.make(case["adapt"]))
    tensors = [each for each in tf.nest.flatten([inputs, options]) if tf.is_tensor(each)]
    masks = [keras.src.backend.get_keras_mask(each) for each in tensors]

    def apply(**changes):
        # Attention layers take the masks off their inputs.
        for tensor, mask in zip(tensors, masks, strict=True):
            keras.src.backend.set_keras_mask(tensor, mask)
        arguments = inputs if isinstance(layer, TAKE_SEVERAL_ARGUMENTS) else [inputs]
        return tf.nest.flatten(layer(*arguments, **{**snake_case(options), **changes}))

    apply(training=False)
    if layer.trainable_weights:
        generator.set_weights(layer)
    sources = [each for each in tensors if each.dtype.is_floating]
    with tf.GradientTape() as tape:
        tape.watch(sources)
        outputs = [tf.convert_to_tensor(each) for each in apply()]
    answers = {"config": config, "shapes": [list(each.shape) for each in outputs], "outputs": list(map(flat, outputs))}
    if (mask := keras.src.backend.get_keras_mask(outputs[0])) is not None:
        answers["mask"] = flat(mask)
    # TensorFlow has no gradient for a count.
    if outputs[0].dtype.is_floating and "countWeights" not in options:
        upstream = [tf.constant(generator.floats(each.shape)) for each in outputs]
        gradients = tape.gradient(outputs, sources + [each.value for each in layer.trainable_weights], upstream)
        answers["gradients"] = [each if each is None else flat(tf.convert_to_tensor(each)) for each in gradients]
    return {**case, **answers}

"""Time one peer on the reference workloads and print a JSON line for each.

usage: time_peer.py {tf,tf-xla,jax,torch,torch-compile,onnxruntime} [WORKLOAD ...]

A workload with an optimizer is one training step (forward, cross-entropy, backward, update);
the others are one forward pass. Inputs are already on the device and every step reads its result back.
"""

import io
import json
import os
import resource
import statistics
import sys
import time

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
SECONDS = float(os.environ.get("PEER_SECONDS", 2))


def keras_workload(name):
    import keras_models
    import other_models

    return (keras_models.WORKLOADS | other_models.WORKLOADS)[name]()


def tensorflow_step(name, xla):
    os.environ["KERAS_BACKEND"] = "tensorflow"
    import tensorflow as tf

    model, x, y, optimizer = keras_workload(name)

    @tf.function(jit_compile=xla)
    def step(x, y):
        if optimizer is None:
            return model(x, training=False)
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(y, model(x, training=True)))
        optimizer.apply(tape.gradient(loss, model.trainable_variables), model.trainable_variables)
        return loss

    x, y = tf.constant(x), None if y is None else tf.constant(y)
    return lambda: step(x, y).numpy()


def jax_step(name):
    os.environ["KERAS_BACKEND"] = "jax"
    import jax
    import keras

    model, x, y, optimizer = keras_workload(name)
    x = jax.numpy.asarray(x)
    weights, buffers = (
        [v.value for v in group] for group in (model.trainable_variables, model.non_trainable_variables)
    )
    if optimizer is None:
        forward = jax.jit(lambda weights, buffers, x: model.stateless_call(weights, buffers, x, training=False)[0])
        return lambda: forward(weights, buffers, x).block_until_ready()
    optimizer.build(model.trainable_variables)
    state, y = (weights, buffers, [v.value for v in optimizer.variables]), jax.numpy.asarray(y)

    def loss_of(weights, buffers, x, y):
        logits, buffers = model.stateless_call(weights, buffers, x, training=True)
        return keras.losses.sparse_categorical_crossentropy(y, logits, from_logits=True).mean(), buffers

    def update(state, x, y):
        (loss, buffers), gradients = jax.value_and_grad(loss_of, has_aux=True)(state[0], state[1], x, y)
        weights, slots = optimizer.stateless_apply(state[2], gradients, state[0])
        return loss, (weights, buffers, slots)

    update = jax.jit(update, donate_argnums=0)

    def step():
        nonlocal state
        loss, state = update(state, x, y)
        return float(loss)

    return step


def torch_step(name, compiled):
    if compiled:
        os.environ["TORCHINDUCTOR_FREEZING"] = "1"
    import torch
    from torch_models import WORKLOADS

    if name not in WORKLOADS:
        return None
    model, x, y, optimizer = WORKLOADS[name]()
    model.train(optimizer is not None)
    forward = torch.compile(model) if compiled else model
    if optimizer is None:
        return torch.no_grad()(lambda: forward(x))

    def step():
        optimizer.zero_grad()
        loss = torch.nn.functional.cross_entropy(forward(x).flatten(0, -2), y.flatten())
        loss.backward()
        optimizer.step()
        return loss.item()

    return step


def onnxruntime_step(name):
    import onnxruntime
    import torch
    from torch_models import WORKLOADS

    if name not in WORKLOADS:
        return None
    model, x, _, optimizer = WORKLOADS[name]()
    if optimizer is not None:
        return None
    exported = io.BytesIO()
    torch.onnx.export(model.eval(), (x,), exported, input_names=["x"], dynamo=False)
    session, feeds = onnxruntime.InferenceSession(exported.getvalue()), {"x": x.contiguous().numpy()}
    return lambda: session.run(None, feeds)


PEERS = {
    "tf": lambda name: tensorflow_step(name, xla=False),
    "tf-xla": lambda name: tensorflow_step(name, xla=True),
    "jax": jax_step,
    "torch": lambda name: torch_step(name, compiled=False),
    "torch-compile": lambda name: torch_step(name, compiled=True),
    "onnxruntime": onnxruntime_step,
}


def milliseconds(step):
    start = time.perf_counter()
    step()
    return (time.perf_counter() - start) * 1e3


peer, *names = sys.argv[1:]
for name in names or "mlp cnn resnet20 lstm gpt encoder mobilenet resnet50".split():
    step = PEERS[peer](name)
    if step is None:
        continue
    first = milliseconds(step)
    step(), step()
    samples = []
    while len(samples) < 5 or sum(samples) < SECONDS * 1e3:
        samples.append(milliseconds(step))
    print(
        json.dumps(
            {
                "peer": peer,
                "workload": name,
                "medianMs": round(statistics.median(samples), 3),
                "firstStepMs": round(first),
                "peakRssMb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024,
            }
        ),
        flush=True,
    )

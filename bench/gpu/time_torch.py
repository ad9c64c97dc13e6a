"""Time PyTorch on a GPU by the protocol of peers/time_peer.py, and print a JSON line for each workload.

usage: time_torch.py {eager,compiled} WORKLOAD ...

Float32 means float32, as it does in Tensorloom, so TF32 is off. "compiled" is torch.compile with CUDA graphs.
The workloads "matmul" and "copy" measure the card itself.
"""

import json
import os
import statistics
import sys
import time
from pathlib import Path

import torch
from torch import nn

sys.path.insert(0, str(Path(__file__).parents[1] / "peers"))
from torch_models import WORKLOADS, transformer

SECONDS = float(os.environ.get("PEER_SECONDS", 2))
SIZES = json.loads((Path(__file__).parent / "sizes.json").read_text())
WARM_UP_STEPS = 5


def gpt2():
    size = SIZES["gpt2"]
    body = transformer(size["vocabulary"], size["width"], size["heads"], size["depth"], causal=True)
    model = nn.Sequential(body, nn.Linear(size["width"], size["vocabulary"]))
    tokens, labels = (torch.randint(size["vocabulary"], (size["batch"], size["length"])) for _ in range(2))
    return model, tokens, labels, torch.optim.AdamW(model.parameters(), fused=True)


def model_step(name, compiled):
    with torch.device("cuda"):
        model, x, y, optimizer = (WORKLOADS | {"gpt2": gpt2})[name]()
    model.train(optimizer is not None)

    def forward():
        with torch.autocast("cuda", torch.bfloat16, enabled=name == "gpt2"):
            if optimizer is None:
                return model(x)
            return nn.functional.cross_entropy(model(x).flatten(0, -2), y.flatten())

    if compiled:
        forward = torch.compile(forward, mode="reduce-overhead")
    if optimizer is None:
        return torch.no_grad()(lambda: forward().cpu())

    def step():
        optimizer.zero_grad()
        loss = forward()
        loss.backward()
        optimizer.step()
        return loss.item()

    return step


def repeated(work):
    def step():
        for _ in range(SIZES["repeats"]):
            work()
        torch.cuda.synchronize()

    return step


def step_of(name, compiled):
    if name == "matmul":
        a, b = (torch.randn(SIZES["matmul"], SIZES["matmul"], device="cuda", dtype=torch.bfloat16) for _ in range(2))
        return repeated(lambda: a @ b)
    if name == "copy":
        source, target = (torch.randn(SIZES["stream"], device="cuda") for _ in range(2))
        return repeated(lambda: target.copy_(source))
    return model_step(name, compiled)


def milliseconds(step):
    start = time.perf_counter()
    step()
    return (time.perf_counter() - start) * 1e3


torch.backends.cuda.matmul.allow_tf32 = False
torch.backends.cudnn.allow_tf32 = False
torch.backends.cudnn.benchmark = True
mode, *names = sys.argv[1:]
for name in names:
    step = step_of(name, mode == "compiled")
    for _ in range(WARM_UP_STEPS):
        step()
    samples = []
    while len(samples) < 5 or sum(samples) < SECONDS * 1e3:
        samples.append(milliseconds(step))
    print(json.dumps({"workload": name, "medianMs": statistics.median(samples)}), flush=True)

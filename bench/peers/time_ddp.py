"""One rank of PyTorch's DistributedDataParallel on resnet20, under mpirun. The first prints the median step.

usage: mpirun -n RANKS python time_ddp.py RENDEZVOUS_FILE
"""

import json
import os
import statistics
import sys
import time

import torch
from torch_models import WORKLOADS

WARM_UP_STEPS, STEPS = 4, 24

rank, size = (int(os.environ.get(f"OMPI_COMM_WORLD_{name}") or os.environ[f"PMI_{name}"]) for name in ("RANK", "SIZE"))
torch.set_num_threads(1)
torch.distributed.init_process_group("gloo", init_method=f"file://{sys.argv[1]}", rank=rank, world_size=size)
model, x, y, optimizer = WORKLOADS["resnet20"]()
parallel = torch.nn.parallel.DistributedDataParallel(model, gradient_as_bucket_view=True)
samples = []
for _ in range(WARM_UP_STEPS + STEPS):
    start = time.perf_counter()
    optimizer.zero_grad()
    torch.nn.functional.cross_entropy(parallel(x), y).backward()
    optimizer.step()
    samples.append((time.perf_counter() - start) * 1e3)
torch.distributed.destroy_process_group()
if rank == 0:
    print(json.dumps({"stepMs": statistics.median(samples[WARM_UP_STEPS:])}))

"""Time and peak memory at ten times the runs, each in a fresh process; and the time to build and compile 784-100-10."""

import subprocess
import sys
import tempfile

SWEEP = """
import resource, time, mesa
from nnagents import MultilayerModel, sweep
grid = {{"examples_per_epoch": 50, "learning_rate": [0.25, 0.5]}}
options = {{"max_steps": 10, "engine": "{engine}", "workers": 1, "progress": False}}
sweep(MultilayerModel, grid, seeds=16, **options)
began = time.perf_counter()
sweep(MultilayerModel, grid, seeds={runs} // 2, out="{folder}/{engine}{runs}.csv", **options)
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
print(f"Mesa {{mesa.__version__}}, {engine}, {runs:,} runs: {{time.perf_counter() - began:.1f}} s, {{peak:.0f}} MB")
"""
LARGE = """
import time, numpy as np
from nnagents import Dataset, MultilayerModel
MultilayerModel(engine="compiled").step()
data = Dataset(np.random.default_rng(0).random((200, 784)), np.arange(200) % 10, kind="classification")
began = time.perf_counter()
model = MultilayerModel(target_function=data, hidden=100, engine="compiled")
model.step()
compiled = time.perf_counter()
model.step()
print(f"784-100-10: first epoch done after {compiled - began:.1f} s, next in {time.perf_counter() - compiled:.2f} s")
"""

with tempfile.TemporaryDirectory() as folder:
    for engine, runs in [("compiled", 100_000), ("compiled", 1_000_000), ("agents", 200), ("agents", 2_000)]:
        subprocess.run([sys.executable, "-c", SWEEP.format(engine=engine, runs=runs, folder=folder)], check=True)
subprocess.run([sys.executable, "-c", LARGE], check=True)

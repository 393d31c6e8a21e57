"""Time and peak memory at ten times the runs, each in a fresh process."""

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

with tempfile.TemporaryDirectory() as folder:
    for engine, runs in [("compiled", 100_000), ("compiled", 1_000_000), ("agents", 200), ("agents", 2_000)]:
        subprocess.run([sys.executable, "-c", SWEEP.format(engine=engine, runs=runs, folder=folder)], check=True)

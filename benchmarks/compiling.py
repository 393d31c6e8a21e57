"""How long compiling takes, how soon Ctrl-C acts, and whether memory stays flat. Each in a fresh process, on Linux."""

import subprocess
import sys

START = """
import os, resource, signal, threading, time
import numpy as np
from nnagents import Connect, Group, MultilayerModel, NetworkModel, Patterns, Wiring, sweep
def task(inputs, outputs):
    return Patterns(np.random.default_rng(0).random((200, inputs)), np.eye(outputs)[np.arange(200) % outputs])
def megabytes():
    return int(open("/proc/self/statm").read().split()[1]) * resource.getpagesize() / 1e6
"""
FIRST_EPOCH = """
for turn in ("first", "second")[: 2 - {is_large}]:
    began = time.perf_counter()
    model = MultilayerModel({settings}, engine="compiled")
    model.step()
    print(f"{{len(model.links):,}} links, {{turn}} model: first epoch done after {{time.perf_counter() - began:.3f}} s")
began = time.perf_counter()
model.step()
print(f"  the next takes {{time.perf_counter() - began:.4f}} s; peak {{resource.getrusage(0).ru_maxrss / 1000:.0f}} MB")
"""
CTRL_C = """
signal.signal(signal.SIGINT, signal.default_int_handler)
settings = {"target_function": task(64, 10), "hidden": 200, "examples_per_epoch": 1_000_000}
model, delays = MultilayerModel(**settings), []
for work in [model.step] * 3 + [lambda: sweep(MultilayerModel, settings, seeds=64, workers=1, progress=False)]:
    wait = 3 if work == model.step else 12
    threading.Timer(wait, os.kill, (os.getpid(), signal.SIGINT)).start()
    began = time.perf_counter()
    try:
        while True:
            work()
    except KeyboardInterrupt:
        delays.append(time.perf_counter() - began - wait)
print("Ctrl-C acts after", ", ".join(f"{delay:.3f}" for delay in delays), "s")
"""
STRUCTURES = """
from nnagents.engines.compiled import effort
for count in range(1, 10_001):
    effort._EXAMPLES_BEFORE_MORE_EFFORT = 0 if count % 2 else 10**9  # half of them get code of their own
    groups = [Group("in", 3, "input"), Group("h", 5), Group("g", 4), Group("out", 1, "output")]
    links = [Connect("in", "h", 0.5), Connect("h", "g", 0.3), Connect("g", "out")]
    wiring = Wiring(groups, links, seed=count)
    model = NetworkModel(wiring=wiring, target_function="parity-3", examples_per_epoch=2, engine="compiled")
    model.step()
    if count in (1000, 2500, 5000, 10_000):
        print(f"{count:,} structures: {megabytes():.0f} MB", flush=True)
"""
SIZES = ["hidden=2", "hidden='8-8'", "target_function=task(64, 10), hidden=32"]
SCRIPTS = {
    "times": [FIRST_EPOCH.format(settings=settings, is_large=False) for settings in SIZES],
    "large": [FIRST_EPOCH.format(settings="target_function=task(900, 10), hidden=110", is_large=True)],
    "ctrl-c": [CTRL_C],
    "memory": [STRUCTURES],
}

for name in sys.argv[1:] or SCRIPTS:
    for script in SCRIPTS[name]:
        subprocess.run([sys.executable, "-c", START + script], check=True)

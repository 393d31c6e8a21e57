"""Training speed beside a C loop and JAX: `uv run --group benchmarks benchmarks/speed.py [words of a row's title]`.

Linux only, with a C compiler. All but the last row are pinned to one core. The sides of a row take turns, and each
keeps its best time, because the speed of a shared machine drifts. Both sides' compilation is left out.
"""

import os
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

CORES = os.sched_getaffinity(0)
os.sched_setaffinity(0, {min(CORES)})  # before the libraries count their threads

import jax  # noqa: E402
import jax.numpy as jnp  # noqa: E402
import mesa  # noqa: E402
import numpy as np  # noqa: E402
from sklearn.datasets import load_digits  # noqa: E402

from nnagents import Dataset, DeltaModel, MultilayerModel, Patterns, sweep  # noqa: E402

jax.config.update("jax_enable_x64", True)
SIGMOIDS = {"activation": "sigmoid", "learning_rate": 0.5, "weight_range": 0.1}  # the same arithmetic on every side

# Each of these gives a function that does the work and says how many examples (or runs) that was.


def one_model(epochs, **settings):
    model = MultilayerModel(random_seed=1, **settings)

    def work():
        for _ in range(epochs):
            model.step()
        return epochs * 500

    return work


def swept(runs, epochs, workers=1, **settings):
    return lambda: (
        len(sweep(MultilayerModel, settings, seeds=runs, max_steps=epochs, workers=workers, progress=False))
        * epochs
        * 500
    )


def separately(runs):
    """What the machine's two cores can do at best: half the sweep in each of two unrelated processes."""
    script = f"from nnagents import sweep; sweep('multilayer', {{}}, seeds={runs}, workers=1, progress=False)"

    def work():
        for process in [subprocess.Popen([sys.executable, "-c", script]) for _ in range(2)]:
            process.wait()
        return 2 * runs * 100 * 500

    return work


def c_loop(folder):
    subprocess.run(["cc", "-O2", Path(__file__).with_name("xor.c"), "-o", f"{folder}/xor", "-lm"], check=True)
    return lambda: subprocess.run([f"{folder}/xor", "300"], check=True, capture_output=True) and 300 * 100 * 500


def in_batch_run(runs):
    seeds = {"random_seed": range(runs)}
    return lambda: len(mesa.batch_run(MultilayerModel, seeds, max_steps=100, display_progress=False)) * 100 * 500


def with_jax(task, hidden, runs, epochs, activation=jax.nn.sigmoid):
    """It only trains, whereas we also measure the task after each epoch."""
    inputs, targets = map(jnp.array, np.hsplit(task.examples, [task.inputs]))
    sizes = [task.inputs, *hidden, task.outputs]

    def loss(layers, row):
        activations = inputs[row]
        for weights, biases in layers[:-1]:
            activations = activation(activations @ weights + biases)
        weights, biases = layers[-1]
        return ((targets[row] - jax.nn.sigmoid(activations @ weights + biases)) ** 2).sum() / 2

    def example(layers, row):
        error, gradients = jax.value_and_grad(loss)(layers, row)
        return jax.tree.map(lambda weight, gradient: weight - 0.5 * gradient, layers, gradients), 2 * error

    def epoch(layers, key):
        layers, errors = jax.lax.scan(example, layers, jax.random.randint(key, (500,), 0, len(inputs)))
        return layers, errors.mean()

    def run(key):
        keys = iter(jax.random.split(key, 2 * len(sizes)))
        layers = [
            [jax.random.uniform(next(keys), shape, minval=-0.1, maxval=0.1) for shape in ((m, n), (n,))]
            for m, n in pairwise(sizes)
        ]
        return jax.lax.scan(epoch, layers, jax.random.split(next(keys), epochs))[1][-1]

    compiled, key = jax.jit(jax.vmap(run) if runs > 1 else run), jax.random.key(0)
    return lambda: compiled(jax.random.split(key, runs) if runs > 1 else key).block_until_ready().size * epochs * 500


def delta_sets(count):
    rates = np.linspace(0.1, 5.2, 10).tolist()
    return {
        "gain": np.linspace(0.1, 5.2, count // 1000).tolist(),
        "learning_rate": rates,
        "interference_rate": rates,
        "forgetting_rate": rates,
    }


def compare(title, ours, others, rounds=5):
    if not all(word in title for word in sys.argv[1:]):
        return
    sides = {"nnagents": ours, **others}
    best = dict.fromkeys(sides, 0.0)
    for _ in range(rounds):
        for name, work in sides.items():
            began = time.perf_counter()
            best[name] = max(best[name], work() / (time.perf_counter() - began))
    ratios = [f"{best['nnagents'] / best[name]:.3g} x {name} ({best[name]:,.0f}/s)" for name in others]
    print(f"{title:<34}{best['nnagents']:>12,.0f}/s  {', '.join(ratios)}", flush=True)


XOR, DIGITS = MultilayerModel().task, Dataset(*load_digits(return_X_y=True), kind="classification")
WIDE = Patterns(np.random.default_rng(0).random((100, 20)), np.eye(10)[np.arange(100) % 10])

with tempfile.TemporaryDirectory() as folder:
    c = {"C": c_loop(folder)}
    compare("sweep, 2-2-1", swept(2000, 100), c | {"JAX": with_jax(XOR, [2], 500, 100)})
    compare("sweep, 2-8-8-1", swept(512, 40, hidden="8-8", **SIGMOIDS), {"JAX": with_jax(XOR, [8, 8], 256, 40)})
    wide = swept(128, 40, target_function=WIDE, hidden=50, **SIGMOIDS)
    compare("sweep, 20-50-10", wide, {"JAX": with_jax(WIDE, [50], 32, 40)})
    compare("one model, 2-2-1", one_model(4000), c | {"JAX": with_jax(XOR, [2], 1, 4000)}, rounds=10)
    digits = one_model(200, target_function=DIGITS, hidden=32)
    compare("one model, 64-32-10", digits, {"JAX": with_jax(DIGITS, [32], 1, 400, jnp.tanh)}, rounds=10)
    compare("batch_run, 100 epochs", in_batch_run(40), c)
    compare("plain agents, 2-2-1", one_model(20, engine="agents"), c, rounds=20)
    compare("delta network (runs)", lambda: len(sweep(DeltaModel, delta_sets(100_000), workers=1, progress=False)), {})
    os.sched_setaffinity(0, CORES)
    others = {"one worker": swept(96_000, 100), "two separate processes": separately(48_000)}
    compare("two workers, 96,000 x 100", swept(96_000, 100, workers=2), others, rounds=2)

"""Every kind of program, for every kind of processor, gives what plain Python does."""

import ctypes
import gc
import math
import random
import re
import runpy
import signal
import sys
import weakref
from pathlib import Path

import numpy as np
import pytest

from nnagents import Freeze, Heal, Lesion, MultilayerModel, NetworkModel, Protocol, Rest, Train, sweep
from nnagents.core.chance import RandomRows
from nnagents.core.operations import OPERATIONS
from nnagents.core.state import state_of
from nnagents.engines.compiled import effort
from nnagents.engines.compiled.backend import Processor, kernel, machine, this_processor
from nnagents.engines.compiled.backend.driver import Driver
from nnagents.engines.compiled.backend.floats import POW
from nnagents.engines.compiled.backend.pieces import function_of
from nnagents.engines.compiled.passes import Keeps, Style, assemble
from nnagents.engines.compiled.recording import Recording
from nnagents.rules import BUILT_IN

pytestmark = pytest.mark.slow

random_settings = runpy.run_path(str(Path(__file__).parents[1] / "wiring/test_random_wirings.py"))["random_settings"]
HERE = this_processor()
PROCESSORS = {"this": HERE, "generic": Processor(HERE.triple)}
if "+avx2" in HERE.features.split(","):
    PROCESSORS["avx2"] = Processor(HERE.triple, "x86-64", "+avx,+avx2,+fma" if "+fma," in HERE.features else "+avx2")
STYLES = [
    *(Style(lanes, is_straight=True) for lanes in (1, 8, 16, 32)),
    *(Style(1, packs=packs) for packs in [(), (16, 4, 2), (32, 8, 2)]),
    *(Style(lanes, packs=(4,)) for lanes in (8, 16)),
]
ARITY = dict.fromkeys(OPERATIONS, 1) | {"where": 3}
ARITY |= dict.fromkeys(["add", "sub", "mul", "truediv", "pow", "lt", "le", "eq", "ne"], 2)
NAMES = [
    name for name in ARITY if name not in ("and", "or", "not", "draw")
]  # a recording has `where` for the first three
ODD = [0.0, -0.0, math.inf, -math.inf, math.nan, 1.0, -1.0, 1e308, 5e-324, 745.0, -710.0, 1e16]


def number(chance):
    return chance.choice(ODD) if chance.random() < 0.15 else chance.uniform(-3, 3)


def random_recording(chance, may_raise):
    """Copies of one random calculation on neighbouring places, as a layer's nodes are, so that steps go in packs."""
    copies, size = chance.choice([1, 3, 9, 37]), 4
    operations = [("given",)] * (copies * size + 2) + [("constant", number(chance).hex()) for _ in range(3)]
    shared = list(range(copies * size, len(operations)))
    values = [[*range(copy * size, (copy + 1) * size), *shared] for copy in range(copies)]
    names = [name for name in NAMES if may_raise or name not in ("truediv", "pow")] + ["add", "mul"] * 4
    for _ in range(chance.randint(1, 60 // min(copies, 5))):
        name, known = chance.choice(names), len(values[0])
        picks = [
            (chance.random() < 0.1, max(chance.randrange(known), chance.randrange(known))) for _ in range(ARITY[name])
        ]
        for own in values:
            operations.append((name, *((chance.choice(values) if is_other else own)[pick] for is_other, pick in picks)))
        for offset, own in enumerate(values):
            own.append(len(operations) - copies + offset)
    kept = {place: chance.randrange(len(values[0])) for place in chance.sample(range(size), chance.randint(0, size))}
    written = {own[place]: own[pick] for own in values for place, pick in kept.items()}
    results = (values[-1][-1], chance.choice(values[0]))
    return Recording(copies * size, 2, tuple(operations), tuple(written), tuple(written.values()), results)


def in_python(recording, state, examples, keeps):
    """The results of each example and the state at the end, or None if Python raises."""
    state, results = list(state), []
    for example in examples:
        values = [*state, *example]
        for name, *operands in recording.operations[len(values) :]:
            try:
                value = (
                    float.fromhex(*operands) if name == "constant" else OPERATIONS[name](*(values[o] for o in operands))
                )
            except ArithmeticError:
                base, exponent = (values[operand] for operand in operands)
                if name == "truediv" or base >= 0 or exponent % 1 == 0:
                    return None
                value = math.nan
            values.append(math.nan if isinstance(value, complex) else float(value))
        results.append([values[result] for result in recording.results])
        for place, source in (
            zip(recording.written_places, recording.written, strict=True) if keeps is Keeps.ALL else ()
        ):
            state[place] = values[source]
    return results, state


def hexes(values):
    return [value.hex() for value in np.ravel(values).tolist()]


@pytest.mark.parametrize("seed", range(54))
def test_a_random_recording_gives_what_python_does(seed):
    chance, processor = random.Random(seed), list(PROCESSORS.values())[seed // len(STYLES) % len(PROCESSORS)]
    style, compared = STYLES[seed % len(STYLES)], 0
    for turn in range(3):
        recording = random_recording(chance, may_raise=turn == 0)
        if style.is_straight and len(recording.operations) > 300:
            continue
        runs = chance.choice([2, style.lanes + 3])
        states, table = (
            np.array([[number(chance) for _ in range(columns)] for _ in range(rows)])
            for rows, columns in [(runs, recording.row_size), (5, 2)]
        )
        rows = np.array([[chance.randrange(5) for _ in range(3)] for _ in range(runs)])
        code = effort.Kernels(recording, Keeps.ALL, processor).of_style(style)
        after = states.copy()
        results, raised = code.run(after, table, rows, None, keeps_state=True)
        for run in range(runs):
            expected = in_python(recording, states[run].tolist(), table[rows[run]].tolist(), Keeps.ALL)
            assert (expected is None) == (raised is not None and raised[run])
            if expected:
                assert hexes(results[run]) == hexes(expected[0]) and hexes(after[run]) == hexes(expected[1])
            compared += 1
    assert compared or style.is_straight


@pytest.mark.parametrize("seed", range(12))
def test_one_run_s_rows_side_by_side_give_what_python_does(seed):
    chance, processor = random.Random(seed), list(PROCESSORS.values())[seed % len(PROCESSORS)]
    recording = random_recording(chance, may_raise=seed < 3)
    state, table = (
        [number(chance) for _ in range(recording.row_size)],
        [[number(chance), number(chance)] for _ in range(37)],
    )
    code = effort.Kernels(recording, Keeps.NOTHING, processor).of_style(Style(8 * (1 + seed % 2), False, (4,), True))
    results, raised = code.run(np.array([state]), np.array(table), np.arange(37)[None], None)
    expected = in_python(recording, state, table, Keeps.NOTHING)
    assert (expected is None) == (raised is not None) and (not expected or hexes(results) == hexes(expected[0]))


@pytest.mark.parametrize("processor", PROCESSORS)
@pytest.mark.parametrize("lanes", [1, 16])
def test_the_functions_agree_over_their_whole_ranges(processor, lanes):
    names, chance = ["exp", "log", "sigmoid", "tanh", "sin", "cos", "sqrt"], random.Random(0)
    recording = Recording(0, 1, (("given",), *((name, 0) for name in names)), (), (), tuple(range(1, 8)))
    points = [*ODD, *(chance.uniform(-750, 750) for _ in range(1000)), *(chance.uniform(-2, 2) for _ in range(1000))]
    points += [chance.choice([1, -1]) * 10 ** chance.uniform(-323, 308) for _ in range(1000)]
    code = effort.Kernels(recording, Keeps.NOTHING, PROCESSORS[processor]).of_style(Style(lanes))
    results = code.run(np.zeros((1, 0)), np.array(points)[:, None], np.arange(len(points))[None], None).results
    assert hexes(results) == hexes([[OPERATIONS[name](x) for name in names] for x in points])


@pytest.fixture
def force(monkeypatch):
    def force_style(style, processor):
        def chosen(self, has_some_runs, *_):
            is_look = self.keeps is Keeps.NOTHING and not has_some_runs and style.lanes > 1 and not style.is_straight
            is_too_long = style.is_straight and self.size > 400
            return Style(style.lanes) if is_too_long else style._replace(is_one_run=is_look)

        monkeypatch.setattr(effort.Kernels, "_style", chosen)
        monkeypatch.setattr(effort, "_FEWEST_FOR_LANES", 2)
        monkeypatch.setattr(effort, "_shared", effort.Kernels)
        monkeypatch.setattr(effort, "this_processor", lambda: processor)

    return force_style


@pytest.mark.parametrize("seed", range(45))
def test_every_rule_agrees_in_every_style_on_a_random_wiring_and_protocol(seed, force):
    force(STYLES[seed % len(STYLES)], list(PROCESSORS.values())[seed // len(STYLES) % len(PROCESSORS)])
    settings = random_settings(seed, BUILT_IN[seed % len(BUILT_IN)])
    task, group = settings.pop("target_function"), settings["wiring"].groups[-1].name
    stages = [Train(task, 3, "epoch_error < 0.5"), Freeze(group, 0.5), Rest(1, 0.1), Train(task, 2, momentum=0.5)]
    settings["protocol"] = Protocol(
        stages if seed % 2 else [stages[0], Lesion(group, 0.3), stages[3], Heal(group), Rest(1)]
    )
    state = {"state": lambda model: [list(map(float, state_of(link).values())) for link in model.links]}
    agents, compiled = (
        sweep(NetworkModel, settings, seeds=3, every=1, reporters=state, engine=engine, workers=1, progress=False)
        for engine in ("agents", "compiled")
    )
    assert compiled.equals(agents) and set(agents["status"]) <= {"ok", "diverged"}


def test_a_long_run_goes_through_every_effort_with_the_agents_numbers(monkeypatch):
    monkeypatch.setattr(effort, "_EXAMPLES_BEFORE_MORE_EFFORT", 1000)
    monkeypatch.setattr(effort, "_shared", effort.Kernels)
    monkeypatch.setattr(kernel, "_WORK_A_CALL", 30_000)  # so that each job takes several calls
    settings = {"target_function": "moons", "hidden": 2, "random_seed": 1}
    agents, compiled = (MultilayerModel(**settings, engine=engine) for engine in ("agents", "compiled"))
    for model in (agents, compiled) * 4:
        model.step()
    assert agents.datacollector.model_vars == compiled.datacollector.model_vars
    styles = [style for kernels in compiled.engines._compiled.programs._recorded.values() for style in kernels._made]
    assert len(styles) == 4 and any(s.is_straight for s in styles) and any(s.is_one_run for s in styles)
    grid = {"hidden": 2, "examples_per_epoch": 50}
    tables = [sweep(MultilayerModel, grid, seeds=70, max_steps=5, engine=e, workers=1) for e in ("agents", "compiled")]
    assert tables[0].equals(tables[1])


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer's signal")
def test_ctrl_c_reaches_a_call_that_would_take_for_ever():
    recording = Recording(1, 1, (("given",), ("given",), ("add", 0, 1)), (0,), (2,), (2,))
    code = effort.Kernels(recording, Keeps.ALL, HERE).of_style(Style(1))
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.1)
            code.run(np.zeros((1, 1)), np.ones((1, 1)), RandomRows(np.zeros(1), 0, 1, (1, 10**12)), 0.0, None, True)
    finally:
        signal.signal(signal.SIGVTALRM, before)


def test_code_is_shared_and_is_freed_once_it_is_neither_used_nor_recent(monkeypatch):
    monkeypatch.setattr(machine, "_recent", type(machine._recent)())
    monkeypatch.setattr(machine, "_MOST_FUNCTIONS", 2)

    def made(name):
        recording = Recording(0, 1, (("given",), (name, 0)), (), (), (1,))
        return effort.Kernels(recording, Keeps.NOTHING, HERE).of_style(Style(1))

    def owner(code):
        return next(iter(code._code.values())).owner

    first = made("neg")
    assert owner(made("neg")) is owner(first)
    watched = weakref.ref(owner(first))
    made("abs"), gc.collect()
    assert first.run(np.zeros((1, 0)), np.ones((1, 1)), np.zeros((1, 1), int), 0.0).results.item() == -1
    del first
    assert watched() is None


FUSED = re.compile(r"\b(v?fn?m(add|sub)\w*|fml[as]\w*)")


@pytest.mark.parametrize(
    ("processor", "allowed"),
    [
        (Processor("arm64-apple-macosx11.0", "apple-m1"), {POW}),
        (Processor("aarch64-unknown-linux-gnu", "neoverse-v1"), {POW}),
        # Windows has __chkstk in ntdll. LLVM calls it for a large stack frame.
        (Processor("x86_64-pc-windows-msvc", "skylake-avx512", "+avx512f"), {POW, "__chkstk"}),
        (Processor("x86_64-pc-windows-msvc"), {POW, "__chkstk"}),
        (HERE, {POW}),
    ],
    ids=["Apple", "ARM Linux", "Windows", "old Windows", "this"],
)
def test_code_for_other_systems_has_no_fused_operation_and_needs_only_pow(processor, allowed):
    machine.llvm().initialize_all_targets(), machine.llvm().initialize_all_asmprinters()
    operations = [("given",)] * 3 + [(name, 0, 1, 2)[: 1 + ARITY[name]] for name in NAMES] + [("draw", 0, 1)]
    operations += [("mul", 0, 2), ("add", len(operations), 1)]
    recording = Recording(2, 1, tuple(operations), (), (), (*range(3, len(operations) - 2), len(operations) - 1))
    vector, functions = max(4, processor.lanes), []
    for style in (Style(1), Style(2 * vector), Style(1, True), Style(4 * vector, True)):
        functions.append(Driver(style.lanes, f"f{len(functions)}").function)
        for call in assemble(recording, Keeps.NOTHING, style).calls:
            functions.append(function_of(call.piece, style.lanes, f"f{len(functions)}"))
    module = machine.parsed(functions)
    module.triple = processor.triple
    module.verify()
    assembly = machine.target_machine(processor).emit_assembly(module)
    assert re.search(r"\b(v?mulpd|fmul)", assembly) and not FUSED.search(assembly)
    assert {POW} <= symbols_from_outside(assembly) <= allowed


def symbols_from_outside(assembly):
    """The names in its instructions' operands that are neither registers nor labels of its own."""
    labels = set(re.findall(r"(?m)^([\w.$@]+):", assembly))
    operands = " ".join(re.findall(r"(?m)^\t[a-z][\w.]*\t([^#;/\n]*(?:#[^ ][^#;/\n]*)*)", assembly))
    names = re.findall(r"(?<![%\w.@])(?!:?\w+:)[A-Za-z_.][\w.]{3,}(?:@[0-9a-f]{8,})?", operands)
    is_register = re.compile(r"[vzp]\d+(\.\w+)?|[su]xt[bhwx]").fullmatch
    return {name.replace(f"_{POW}", POW) for name in names if name not in labels and not is_register(name)}


def test_pow_is_the_one_that_python_calls():
    address = machine.llvm().address_of_symbol(POW)
    pow_in_c, chance = ctypes.CFUNCTYPE(*[ctypes.c_double] * 3)(address), random.Random(0)
    assert all(pow_in_c(x, 2.0) == x**2 for x in (chance.random() for _ in range(10_000)))


def test_without_llvm_auto_runs_on_the_agents_and_says_why(monkeypatch, caplog):
    monkeypatch.setitem(sys.modules, "llvmlite.binding", None)
    for name in ("llvm", "this_processor"):
        monkeypatch.setattr(machine, name, getattr(machine, name).__wrapped__)
    for module in (effort, sys.modules["nnagents.sweeps.survey"]):
        monkeypatch.setattr(module, "this_processor", machine.this_processor)
    model = MultilayerModel(engine="auto", examples_per_epoch=5, random_seed=0)
    model.step()
    runs = sweep(MultilayerModel, {"examples_per_epoch": 5}, max_steps=1, progress=False)
    assert runs["epoch_error"].item() == model.epoch_error
    assert [message.startswith("Running on the agents. Machine code cannot") for message in caplog.messages] == [
        True
    ] * 2
    with pytest.raises(ValueError, match="llvmlite fails"):
        MultilayerModel(engine="compiled")

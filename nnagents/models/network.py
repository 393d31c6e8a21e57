"""The general model: any wiring, learning a task by any rule."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..core.activations import ACTIVATIONS, Activation
from ..core.blueprint import CROSS_ENTROPY, LOSSES, SQUARED_ERROR, Blueprint
from ..core.chance import ORDERS
from ..core.network import Snapshot
from ..core.parameters import Choice, Converted, Number, Settings, check_names
from ..core.readable import counted
from ..core.rule import Rule
from ..core.spelling import option
from ..core.wiring import WIRINGS, Wiring
from ..rules import RULES
from ..runs.activities import Training
from ..tasks import TASKS, Task, as_task
from ..tasks.coding import recode
from ..tasks.mixing import interleaved
from . import choices
from .answering import AnsweringModel
from .measures import Measure


class NetworkModel(AnsweringModel):
    """A network with any `wiring`. A step is an epoch. Its keywords are the parameters below and its rule's own."""

    wiring: Any = Choice("wiring", None, "Its groups of nodes and their connections.", options=WIRINGS, kind=Wiring)
    target_function: Any = Converted(
        "target_function",
        "xor",
        "What the network is to learn.",
        convert=as_task,
        spellings="a task's name (such as xor, or, parity-4, spiral), a function of bits, patterns, a data set or a "
        "table's path",
        options=TASKS,
        live=True,
    )
    activation: Any = Choice("activation", None, "The hidden nodes' function.", options=ACTIVATIONS, kind=Activation)
    output_activation: Any = Choice(
        "output_activation", None, "The output nodes' function.", options=ACTIVATIONS, kind=Activation
    )
    loss: Any = Choice("loss", SQUARED_ERROR, "What learning makes smaller.", options=LOSSES)
    rule: Any = Choice("rule", "backprop", "How the weights change.", options=RULES, kind=Rule)
    learning_rate = Number(
        "learning_rate", None, "How far one example moves the weights.", low=0, live=True, slider=(0, 1, 0.0001)
    )
    weight_range = Number(
        "weight_range",
        None,
        "Weights start within ± this; fan-in means ±√(3 / nodes that feed the same node).",
        low=0,
        words=("fan-in",),
    )
    examples_per_epoch = Number(
        "examples_per_epoch",
        500,
        "Examples in one step.",
        low=1,
        high=1_000_000,
        whole=True,
        live=True,
        slider=(1, 1000, 1),
    )
    momentum = Number(
        "momentum",
        0.0,
        "The share of the last change added to the next.",
        low=0,
        high=1,
        live=True,
        slider=(0, 0.99, 0.01),
    )
    weight_decay = Number(
        "weight_decay",
        0.0,
        "Each update takes rate * this * weight off a weight.",
        low=0,
        live=True,
        slider=(0, 0.01, 0.0001),
    )
    batch_size = Number(
        "batch_size", 1, "Examples whose changes are summed into one update.", low=1, high=1_000_000, whole=True
    )
    order = Choice(
        "order", "random", "Examples are drawn with replacement, shuffled each pass, or taken in turn.", options=ORDERS
    )
    tolerance = Number("tolerance", 0.01, "Solved means every answer right and an epoch error below this.", low=0)

    TICK = "epoch"
    epoch_error = Measure("epoch_error")
    accuracy = Measure("accuracy", current=True)
    test_error = Measure("test_error", current=True)
    test_accuracy = Measure("test_accuracy", current=True)
    solved_at = Measure("solved_at", int)
    sampled = Measure("sampled", bool)

    @property
    def epoch(self) -> int:
        """How many are done."""
        return self.progress.ticks

    @classmethod
    def wiring_for(cls, settings: Settings) -> Wiring:
        """The one that was given."""
        if settings["wiring"] is None:
            raise ValueError(f"{cls.__name__} needs a {option('wiring')}. For plain layers there is MultilayerModel.")
        return settings["wiring"]

    @classmethod
    def activity_for(cls, settings: Settings, tasks: tuple[Task, ...] = ()) -> Training:
        """An epoch of its task, or of a stage's."""
        task = _task_of(settings, tasks)
        return Training(task, settings["examples_per_epoch"], settings["order"], settings["tolerance"])

    @classmethod
    def choose(cls, settings: Settings) -> Settings:
        """Values that suit the task and the wiring, for the settings that may be left out."""
        return choices.activations_and_rate(settings["target_function"], cls.wiring_for(settings), settings)

    @classmethod
    def resolve(cls, given: Mapping[str, Any]) -> Settings:
        """Check the settings, choose those that are left out, and refuse any that do not go together."""
        settings = super().resolve(given)
        if protocol := settings["protocol"]:
            if given.get("target_function") is not None:
                raise ValueError(
                    f"{option('protocol')} and {option('target_function')} are both given, but a protocol names its "
                    "own tasks."
                )
            settings["target_function"] = _known(protocol.trained[0])  # whose shape and coding the network takes
        rule, task = (cls.FIXED | settings)["rule"], settings["target_function"]
        _require_targets(rule, task)
        chosen = cls.choose(settings)
        if rule.suggest:
            usual = chosen | {"target_function": task, "batch_size": settings["batch_size"]}
            chosen |= rule.suggest(usual, cls.wiring_for(settings | chosen).sizes)
        if "learning_rate" in chosen:
            chosen["learning_rate"] = choices.rate_for_batch(chosen["learning_rate"], settings["batch_size"])
        declared = cls.declared(settings)
        check_names(chosen.keys() - {"hidden"}, declared, f"Rule {rule.name!r} suggests a setting, but {cls.__name__}")
        for name in chosen.keys() & declared.keys():
            if given.get(name) is None and not cls._has_own_default(name):
                settings[name] = declared[name].check(chosen[name])
        _require_learnable(cls.activity_for(settings).task, cls.blueprint_for(settings))
        return settings

    @classmethod
    def _has_own_default(cls, name: str) -> bool:
        """Whether a subclass has given the setting a default, which no choice overrides."""
        return name in cls.PARAMETERS and cls.PARAMETERS[name].default != getattr(
            NetworkModel.PARAMETERS.get(name), "default", None
        )

    @classmethod
    def replaced_by(cls, name: str) -> tuple[str, ...]:
        """A protocol names its own tasks."""
        return {"protocol": ("target_function",), "target_function": ("protocol",)}.get(name, ())

    def fits(self, task: Task) -> bool:
        """Whether this network could switch to that task mid-run."""
        try:
            self._to_switch_to(task)
        except ValueError:
            return False
        return True

    def _in_own_coding(self, task: Task | str, to_learn: bool) -> Task:
        coded = self._recoded(_known(task))
        self._as_seen(coded)
        if to_learn:
            self._require_suitable(coded, f"give it {option('output_activation', 'linear')}")
        return coded

    def _renew_activity(self) -> None:
        super()._renew_activity()
        if course := self.runner.course:
            self._settings = self._settings | {"target_function": _task_of(self._settings, course.present_tasks)}

    def _as_seen(self, task: Task) -> Task:
        seen = self.activity_for(self._settings | {"target_function": self._recoded(task)}).task
        _require_fitting(seen, self.network.wiring)
        return seen

    def _recoded(self, task: Task) -> Task:
        protocol = self._settings["protocol"]
        return recode(task, like=_known(protocol.trained[0]) if protocol else self._settings["target_function"])

    def _to_switch_to(self, task: Task) -> Task:
        """A network that has learnt nothing yet may take on another coding."""
        coded = self._recoded(task) if self.progress.has_learnt else task
        self._require_suitable(coded, "make a new model")
        return coded

    def _require_suitable(self, coded: Task, remedy: str) -> None:
        _require_targets(self.network.rule, coded)
        _require_learnable(self.activity_for(self._settings | {"target_function": coded}).task, self.network.blueprint)
        has_chosen_outputs = any(g.role == "output" and not g.activation for g in self.network.wiring.groups)
        chose_sigmoids = "output_activation" in self.left_out and self.output_activation == "sigmoid"
        if has_chosen_outputs and chose_sigmoids and _leaves_0_to_1(coded):
            raise ValueError(
                f"The task {coded.name!r} needs numeric outputs beyond 0 to 1, but this network's were chosen for bits "
                f"or classes: {remedy}."
            )

    def _change(self, name: str, value: Any) -> None:
        if name != "target_function":
            super()._change(name, value)
        elif self._settings["protocol"]:
            raise ValueError(f"{option(name)} cannot be set, because the protocol says which task comes when.")
        elif value not in (self._settings[name], self._settings[name].origin):
            task = self._to_switch_to(value)

            def switch(_: Snapshot) -> None:
                self._finish_example()
                self._settings = self._settings | {name: task}
                self._begin(replace(self.runner, activity=self.activity_for(self._settings)), self.progress)

            self._wholly(switch)


def _task_of(settings: Settings, tasks: tuple[Task, ...]) -> Task:
    return interleaved(tasks, take_turns=settings["order"] == "fixed") if tasks else settings["target_function"]


def _known(task: Task | str) -> Task:
    spellings = "one of ours (such as xor or spiral), a table's path, or yours with a name at the top of a --load file"
    return replace(NetworkModel.target_function, name="A protocol's task", spellings=spellings).check(task)


def _require_targets(rule: Rule, task: Task) -> None:
    if not task.outputs and "targets" in rule.needs:
        raise ValueError(f"Rule {rule.name!r} learns from targets, but the task {task.name!r} has none.")


def _require_fitting(task: Task, wiring: Wiring) -> None:
    inputs, outputs = wiring.count("input"), wiring.count("output")
    if task.inputs != inputs or task.outputs not in (0, outputs):
        raise ValueError(
            f"The task {task.name!r} needs {_shape(task.inputs, task.outputs or outputs)}, but the "
            f"wiring {wiring.name!r} has {_shape(inputs, outputs)}."
        )


def _require_learnable(task: Task, blueprint: Blueprint) -> None:
    _require_fitting(task, blueprint.wiring)
    if blueprint.loss == CROSS_ENTROPY and _leaves_0_to_1(task):
        raise ValueError(f"The cross-entropy needs targets from 0 to 1, but {task.name!r} has others.")


def _leaves_0_to_1(task: Task) -> bool:
    targets = task.targets_of(task.examples)
    return bool(((targets < 0) | (targets > 1)).any())


def _shape(inputs: int, outputs: int) -> str:
    return f"{counted(inputs, 'input')} and {counted(outputs, 'output')}"

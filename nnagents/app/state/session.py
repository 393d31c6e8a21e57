"""One model's page in one tab: its settings, its run, and what the user has opened beside them."""

import copy
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ...core.parameters import SEED, Converted, Number, Parameter, Settings, label
from ...models import BaseModel
from ...models.extensions import is_built_in
from ...runs.stages import MAX_STEPS
from ...tasks import TASKS, Task
from ...tasks.dataset import Dataset
from ...tasks.table import OPTIONS
from .exhibits import Exhibit
from .page import PageState
from .trainer import Trainer
from .typed import caption, parse, shown

_MOST_AT_HAND = 5
_STEPS = Number("A stage's length", None, low=0, high=MAX_STEPS, whole=True)


class Session(PageState):
    """`given` is what the user has set; the model chooses the rest. Experiments start from `base`, which is the same
    unless one of their runs or links has been opened.
    """

    UNDONE = ("given", "base", "trainer", "keep_seed", "tables", "upload", "kept", "displaced", "drawing", "painted")

    def __init__(self, exhibit: Exhibit, model: BaseModel | None = None) -> None:
        super().__init__()
        self.exhibit = exhibit
        model = model or copy.deepcopy(exhibit.first)
        self.given: Settings = exhibit.given_for(model) if model else {}
        self.base = self.given
        self.displaced: dict[str, Settings] = {}  # by a written setting, such as a schedule, until that goes
        self.trainer = Trainer(model or exhibit.build({}, None), is_opened=bool(model))
        self.keep_seed = False
        self.tables: dict[str, Task] = {}  # the user's own tasks, by name
        self.upload: Any = None  # the table that is being read
        self.kept: tuple[Any, ...] = ()  # curves of earlier runs
        self.show_weights = self.log_scale = False
        self.panel: str | None = None
        self.section: str | None = None  # of the Learnt panel
        self.group: str | None = None  # whose representations that shows
        self.drawing: Any = None  # a row of inputs
        self.painted: Any = None  # the last that was drawn by hand
        self.linking: tuple[str, ...] | None = None  # while a link is being made, the nodes that have been clicked
        self.selected: str | None = None  # the inspector's agent
        self.compared: str | None = None  # the measure of the kept curves
        self.test_bits: frozenset[int] = frozenset()  # the inputs that are on
        self.test_example = 1
        self.test_name: str | None = None
        self.new_row: dict[str, Any] = {}  # to predict, by column
        self.new_table: Any = None

    @property
    def model(self) -> Any:
        """Of the present run."""
        return self.trainer.model

    @property
    def parameters(self) -> dict[str, Parameter]:
        """Those that the next setup will have."""
        return self.exhibit.parameters(self.given)

    @property
    def at_hand(self) -> list[str]:
        """The settings that a library model's page has beside its buttons. The others are under Build."""
        parameters, rule = self.parameters, self.wanted.get("rule")
        chosen = [name for name in ("protocol", "wiring") if name in parameters and len(self.known(name)) > 1]
        others = ["target_function", "learning_rate", "examples_per_epoch", *(rule.parameters if rule else ())]
        return [*chosen, *(name for name in others if name in parameters and parameters[name].live)][:_MOST_AT_HAND]

    @property
    def wanted(self) -> Settings:
        """The settings that the next setup will use."""
        return self.exhibit.resolve(self.given)

    @property
    def waiting(self) -> list[str]:
        """The settings that do not act until then."""
        now, wanted = self.model.settings_outside_stage, self.wanted
        return [name for name in self.parameters if wanted[name] not in (now.get(name), _origin(now.get(name)))]

    @property
    def made_by_hand(self) -> Any:
        """The settings, and the changes to the run."""
        return self.given, self.trainer.changes.made

    def value(self, name: str) -> str:
        """What a widget shows. One that acts at once shows what is in force, unless the user's choice has to wait."""
        is_live = self.parameters[name].live and name in self.model.parameters
        has_to_wait = name in self.given and name in self.waiting
        value = (self.model.settings if is_live and not has_to_wait else self.wanted)[name]
        is_of_stage = isinstance(value, float) and value == self.trainer.stage_settings.get(name)
        return shown(float(f"{value:.4g}") if is_of_stage else value)  # which may have been worked out, to 17 digits

    def known(self, name: str) -> Mapping[str, Any]:
        """The objects that a setting's chooser offers, besides those of its declaration."""
        values: list[Any] = [self.exhibit.own.get(name), self.given.get(name)]
        present = {value.name: value for value in values if hasattr(value, "name")}
        return {**self.exhibit.choices.get(name, {}), **present, **(self.tables if name == "target_function" else {})}

    def options(self, name: str) -> list[str]:
        """All that it offers. The protocols and wirings of other models would not fit this one."""
        usual = () if name in ("protocol", "wiring") else getattr(self.parameters.get(name), "options", ())
        return list(dict.fromkeys([*usual, *self.known(name)]))

    def refusal(self, name: str, text: str, others: Settings) -> str:
        """Why one of those does not go with some other settings, if it does not."""
        try:
            value = parse(self.exhibit.parameters(others)[name], text, self.known(name))
            self.exhibit.resolve(self._with(others, name, value))
        except ValueError as error:
            return str(error)
        except Exception:  # a fault in a user's rule, which choosing it will show with its line
            return ""
        return ""

    def stop(self) -> None:
        """Training."""
        self.trainer.stop()

    def setup(self) -> None:
        """A new run with the present settings."""
        self.start(self.exhibit.build(self.given, self.model.random_seed if self.keep_seed else None), "setup")
        self.base = self.given

    def start(self, model: BaseModel, what: str, given: Settings | None = None) -> None:
        """Have this run in place of the present one, and perhaps other settings. That can be undone, as `what`."""
        trainer = Trainer(model, self.trainer.speed)
        self.stop()
        if self.trainer.has_work or (given is not None and (self.drafts or self.kept or self.given not in ({}, given))):
            self.before(what)
        if given is not None:
            self.given, self.base, self.drafts, self.displaced = given, given, {}, {}
        self.trainer = trainer
        self._follow_run()

    def open(self, model: BaseModel, what: str, keep_seed: bool = True) -> None:
        """Take over a model from a link, a file or a sweep, with its settings."""
        if model.engine != "auto":  # an old file's may be the agents
            model.engine = "auto"
        self.start(model, what, self.exhibit.given_for(model))
        self.keep_seed = keep_seed
        task = self.given.get("target_function")
        if task is not None and not is_built_in(task) and task is not TASKS.get(task.name):
            self.tables = self.tables | {task.name: task}

    def reset(self, what: str = "back to defaults") -> None:
        """A new run with nothing given."""
        self.start(self.exhibit.build({}, self.model.random_seed if self.keep_seed else None), what, {})

    def set_seed(self, text: str) -> None:
        """Set up that very run, or without a seed a new one."""
        seed = parse(SEED, text, {}) if text.strip() else None
        self.start(self.exhibit.build(self.given, seed), "typing a seed")
        self.keep_seed = seed is not None

    def set(self, name: str, text: str) -> None:
        """Empty text leaves the setting to the model."""
        if text.strip() or name in self.given:
            self.set_value(name, parse(self.parameters[name], text, self.known(name)) if text.strip() else None)

    def set_stage_steps(self, place: int, text: str) -> None:
        """The length of one of the protocol's `written_periods`. Empty text changes nothing."""
        protocol = self.wanted["protocol"]
        steps = protocol.lengths
        steps[place] = _STEPS.parse(text) if text.strip() else steps[place]
        known = {each.with_steps(*each.lengths).name: each for each in self.known("protocol").values()}
        changed = protocol.with_steps(*steps)
        self.set_value("protocol", known.get(changed.name, changed))

    def set_value(self, name: str, value: Any) -> None:
        """It acts at once if it can, or if the run has not begun. What it replaces can be had back."""
        given, earlier = self._with(self.given, name, value), self.given.get(name)
        self._apply(name, self.exhibit.resolve(given)[name])
        dropped = {other: each for other, each in self.given.items() if other not in (name, *given)}
        is_other_task = name == "target_function" and shown(value) != shown(earlier)
        stale = self.drafts.keys() & map(caption, OPTIONS) if is_other_task else set()  # typed for the last table
        if dropped or stale or (earlier not in (None, value) and self._was_written(name, earlier)):
            self.before(f"setting {caption(name)}")
        try:
            base = self._with(self.base, name, value)
            self.exhibit.resolve(base)
        except ValueError:  # it suits only the run that was opened
            base = given
        gone = self.parameters.keys() - self.exhibit.parameters(given).keys()
        self.given, self.base = given, base
        if isinstance(self.parameters[name], Converted) and earlier is None:
            self.displaced = self.displaced | {name: dropped}
        self.drop_draft(*map(caption, gone), *stale)
        if self.waiting and not self.trainer.has_work:
            self.start(self.exhibit.build(given, self.model.random_seed), "setup")

    def before_edit(self, what: str) -> None:
        """Keep a copy of the run, for undoing an edit that would otherwise be for good."""
        earlier = self.trainer.copy()
        what += f" at {self.model.TICK} {self.model.progress.ticks:,}"
        self.before(what, trainer=earlier)

    def _with(self, settings: Settings, name: str, value: Any) -> Settings:
        changed = self.exhibit.without(name, settings) | ({} if value is None else {name: value})
        for gone in settings.keys() - changed.keys():
            changed = self.displaced.get(gone, {}) | changed
        return changed

    def _was_written(self, name: str, value: Any) -> bool:
        """Whether no chooser or slider could bring it back: a schedule, say, or a protocol with typed lengths."""
        if name == "protocol":
            return label(value) not in self.exhibit.choices.get(name, {})
        return isinstance(self.parameters[name], Converted) and isinstance(value, str)

    def _apply(self, name: str, value: Any) -> None:
        in_force, now = self.model.parameters.get(name), self.model.settings.get(name)
        if not in_force or not in_force.live or self.model.stopped:  # a run that is over keeps its result
            return
        if name == "target_function" and not self._can_switch_to(value):
            return
        if name == "target_function":
            self.trainer.switch_task(value)
        else:
            setattr(self.model, name, value)
        if value not in (now, _origin(now)):
            self._note_setting(name, shown(value))

    def _note_setting(self, name: str, value: str) -> None:
        """Between two stages, the next may have a value of its own. If all have, the user's leaves no trace."""
        course = self.model.runner.course
        if not self.model.progress.measures.get("stage_over"):
            value += " by hand" * (name in self.trainer.stage_settings)
        elif course.protocol.set_by_stages([name], every=True):
            return
        elif self.trainer.has_begun and name in course.timeline.period(course.following).settings:
            value += " (unused in this stage)"
        self.trainer.note(caption(name), value)

    def _can_switch_to(self, task: Task) -> bool:
        """A table needs a network that scales its numbers, and a gate one that does not.

        One table may have rows that another holds out, whose score would then be of rows that were trained on.
        """
        present = self.model.task
        is_alike = isinstance(task, Dataset) == isinstance(present, Dataset)
        is_read_anew = isinstance(task, Dataset) and task.name == present.name
        may_leak = bool(len(task.held_out) or len(present.held_out))
        is_same = task in (present, present.origin)
        is_safe = is_same or (is_alike and not is_read_anew and not may_leak) or not self.model.progress.has_learnt
        return not self.model.protocol and is_safe and self.model.fits(task)

    def _take(self, attributes: Mapping[str, Any]) -> None:
        self.stop()
        speed, earlier = self.trainer.speed, self.given
        super()._take(attributes)
        self.trainer.speed, wanted = speed, self.wanted
        for name in self.waiting:
            if name in self.given or name in earlier:
                self._apply(name, wanted[name])
        self._follow_run()

    def _follow_run(self) -> None:
        if not self.model.network.named(self.selected):
            self.selected = None
        self.linking = None
        self.new_table = self.new_table and replace(self.new_table, notes=())  # which were of another network


def _origin(value: Any) -> Any:
    """A task that was recoded for the network stands for the one that was chosen."""
    return getattr(value, "origin", None) or value

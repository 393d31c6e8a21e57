"""One model on one page of one tab: its settings, its buttons and its messages. Knows nothing of Solara."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ..core.parameters import Parameter, Settings, label
from ..models import BaseModel
from ..models.extensions import is_built_in
from ..tasks import TASKS, Task
from ..tasks.dataset import Dataset
from .model_pages import MODEL_PAGES
from .sharing import essential_settings, parse_setting
from .trainer import Trainer

log = logging.getLogger("nnagents")


class Session:
    def __init__(self, page: str) -> None:
        self.page, self.model_class = page, MODEL_PAGES[page]
        self.given: Settings = {}  # what the user has set; the model chooses the rest
        self.keep_seed = False
        self.message = ""
        self.refusals = 0  # tells a widget to go back to its old value
        self.show_weights = self.log_scale = False
        self.panel: str | None = None
        self.selected: str | None = None  # the inspector's agent
        self.test_inputs: dict[int, float] = {}  # by input; under -1, an example's number
        self.dialog: list[str] = []
        self.tables: dict[str, Task] = {}  # uploaded, by name
        self.upload: Any = None
        self.kept: list[Any] = []  # curves of earlier runs
        self.trainer = Trainer(self.model_class())

    @property
    def model(self) -> Any:
        return self.trainer.model

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Whatever goes wrong inside becomes a message on the page. The model undoes a step that fails."""
        try:
            yield
        except Exception as error:
            expected = type(error).__name__ in ("ValueError", "NotCompilable")
            if not expected:
                log.exception("The dashboard caught an error")
            self.message = str(error) if expected else f"{type(error).__name__}: {error}"
            self.refusals += 1
            self.trainer.stop()

    def setup(self) -> None:
        self.start(self.model_class(**self.given, random_seed=self.model.random_seed if self.keep_seed else None))

    def start(self, model: BaseModel) -> None:
        self.trainer = Trainer(model, self.trainer.speed)
        self.test_inputs = {}
        if self.selected not in {agent.name for agent in model.network.agents}:
            self.selected = None

    def open(self, model: BaseModel) -> None:
        """Take over a model from a link, a file or a sweep, with its settings and its seed."""
        self.given, self.keep_seed = essential_settings(model), True
        task = self.given.get("target_function")
        if task is not None and not is_built_in(task) and task is not TASKS.get(task.name):
            self.tables[task.name] = task
        self.start(model)

    def reset(self) -> None:
        self.given = {}
        self.setup()

    def set_seed(self, text: str) -> None:
        seed = self.model.parameters["random_seed"].parse(text) if text.strip() else None
        self.start(self.model_class(**self.given, random_seed=seed))
        self.keep_seed = seed is not None

    @property
    def parameters(self) -> dict[str, Parameter]:
        return {name: each for name, each in self.model_class.declared(self.given).items() if name != "protocol"}

    @property
    def wanted(self) -> Settings:
        """The settings that the next setup will use."""
        return self.model_class.resolve(self.given)

    @property
    def waiting(self) -> list[str]:
        """The settings that do not act until then."""
        now = self.model.settings
        return [
            name
            for name, value in self.wanted.items()
            if name not in ("engine", "random_seed")
            and value != (getattr(now.get(name), "origin", None) or now.get(name))
        ]

    def value(self, name: str) -> Any:
        """What a widget shows: a slider that acts at once must show what is in force."""
        in_force = self.parameters[name].live and name in self.model.parameters and name not in self.given
        return label((self.model.settings if in_force else self.wanted)[name])

    def parse(self, name: str, text: str) -> Any:
        uploaded = self.tables.get(text) if name == "target_function" else None
        return uploaded or parse_setting(self.parameters[name], text)

    def without(self, name: str, given: Settings) -> Settings:
        """Less one setting, and those that would not outlast a change to it."""
        dropped = [
            name,
            *self.model_class.replaced_by(name),
            *(self.wanted["rule"].parameters if name == "rule" else ()),
        ]
        return {key: value for key, value in given.items() if key not in dropped}

    def set(self, name: str, text: str) -> None:
        """Empty text leaves the setting to the model."""
        if not text.strip() and name not in self.given:
            return
        given = self.without(name, self.given) | ({name: self.parse(name, text)} if text.strip() else {})
        value = self.model_class.resolve(given)[name]
        in_force = self.model.parameters.get(name)
        if in_force and in_force.live and (name != "target_function" or self._can_switch_to(value)):
            setattr(self.model, name, value)
            if name == "target_function":
                self.trainer.task_since = self.model.progress
                self.test_inputs.pop(-1, None)
        self.given = given

    def _can_switch_to(self, task: Task) -> bool:
        """A table needs a network that scales its numbers, and a gate one that does not."""
        is_alike = (
            isinstance(task, Dataset) == isinstance(self.model.task, Dataset) or not self.model.progress.has_learnt
        )
        return is_alike and self.model.fits(task)

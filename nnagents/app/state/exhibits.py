"""A model that has a page, and how its settings on that page become a run."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, NamedTuple

from ...core.parameters import Parameter, Settings
from ...library import classic
from ...models import MODELS, BaseModel

_NOT_SETTINGS = ("engine", "random_seed")


class Call(NamedTuple):
    """How a script makes the model: the name to import, and the call up to its keywords."""

    imported: str
    start: str


@dataclass(frozen=True, eq=False)
class Exhibit:
    """Its page is at `path`. Each method takes the settings that the user has `given`, besides its `own`.

    `choices` has, for some settings, objects that its page offers by name. `traces` are functions of the model and a
    row of inputs, which are plotted for a drawing, and `profiles` are functions of the model alone. `reported` is the
    title of its reporters' plot. The page opens with a copy of the `first` model, if there is one.
    """

    path: str
    title: str
    make: Callable[..., BaseModel]
    call: Call | None = None
    about: str = ""
    choices: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    traces: Mapping[str, Callable[[Any, Any], Any]] = field(default_factory=dict)
    profiles: Mapping[str, Callable[[Any], Any]] = field(default_factory=dict)
    reported: str = ""
    first: BaseModel | None = None

    @classmethod
    def of_model(cls, path: str, title: str, model: BaseModel, **others: Any) -> "Exhibit":
        """For one that has been made already. Setup makes another like it."""
        keywords = {name: value for name, value in model._given.items() if name not in ("rng", "random_seed")}
        settings = _few_settings(model, {}, type(model).resolve)
        keywords |= {
            name: value for name, value in settings.items() if name in keywords or type(model) in MODELS.values()
        }
        return cls(path, title, partial(type(model), **keywords), first=model, **others)

    @property
    def is_netlogo(self) -> bool:
        """Whether it is one of the three whose pages copy NetLogo's."""
        return self.path in NETLOGO_STYLE

    @property
    def is_classic(self) -> bool:
        """Whether it is one of the library's own."""
        return getattr(self.make, "func", None) is classic

    @cached_property
    def example(self) -> BaseModel:
        """With nothing given. It is never trained."""
        model = self.make()
        if not isinstance(model, BaseModel):
            raise ValueError(f"{self.title} has to return a model, but returned {type(model).__name__}.")
        return model

    @property
    def model_class(self) -> type[BaseModel]:
        """Of its runs."""
        return type(self.example)

    @cached_property
    def own(self) -> Settings:
        """The settings in which it differs from the defaults of its class."""
        return _few_settings(self.example, {}, self.model_class.resolve)

    @property
    def extras(self) -> dict[str, Any]:
        """Its keywords that are no settings: reporters, and those of a subclass."""
        names = {"reporters", *self.model_class.own_keywords()} - self.example.parameters.keys()
        return {name: value for name, value in self.example._given.items() if name in names}

    def settings(self, given: Settings) -> Settings:
        """Its own that are not replaced, and those that are given."""
        kept = self.own
        for name, value in given.items():
            kept = kept if value == self.own.get(name) else self.without(name, kept)
        return kept | given

    def without(self, name: str, settings: Settings) -> Settings:
        """Less one setting, and those that would not outlast a change to it."""
        of_rule = self.model_class.declared(self.own | settings).keys() - self.model_class.PARAMETERS.keys()
        dropped = [name, *self.model_class.replaced_by(name), *(of_rule if name == "rule" else ())]
        return {key: value for key, value in settings.items() if key not in dropped}

    def parameters(self, given: Settings) -> dict[str, Parameter]:
        """Those that its page has."""
        declared, has_protocol = self.model_class.declared(self.settings(given)), "protocol" in self.settings(given)
        hidden = [*_NOT_SETTINGS, *(self.model_class.replaced_by("protocol") if has_protocol else ["protocol"])]
        return {name: parameter for name, parameter in declared.items() if name not in hidden}

    def resolve(self, given: Settings) -> Settings:
        """Every setting, checked."""
        return self.model_class.resolve(self.settings(given))

    def build(self, given: Settings, seed: int | None) -> BaseModel:
        """A new model."""
        replaced = dict.fromkeys(self.own.keys() - self.settings(given).keys())
        return self.make(**replaced | given | ({} if seed is None else {"random_seed": seed}))

    def given_for(self, model: BaseModel) -> Settings:
        """The few settings that, with its seed, build this model as it is set now."""
        return _few_settings(model, self.resolve({}) if self.own else {}, self.resolve)


def _few_settings(model: BaseModel, usual: Settings, resolve: Callable[[Settings], Settings]) -> Settings:
    settings = model.settings_outside_stage
    skipped = [*_NOT_SETTINGS, *(model.replaced_by("protocol") if settings["protocol"] else ())]
    settings = {name: value for name, value in settings.items() if name not in skipped and value is not None}
    given = {
        name: value
        for name, value in settings.items()
        if name not in model.chosen and value != usual.get(name, _default(model.parameters[name]))
    }
    while differing := {name: settings[name] for name, v in resolve(given).items() if settings.get(name, v) != v}:
        given |= differing
    return given


def _default(parameter: Parameter) -> Any:
    return None if parameter.default is None else parameter.check(parameter.default)


NETLOGO_STYLE = {
    path: Exhibit(path, title, MODELS[path], Call(MODELS[path].__name__, f"{MODELS[path].__name__}("))
    for path, title in (("multilayer", "Multilayer"), ("perceptron", "Perceptron"), ("delta", "Delta network"))
}

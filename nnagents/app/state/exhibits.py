"""The models that have a page."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ...core.parameters import Parameter, Settings
from ...models import MODELS, BaseModel

_NOT_SETTINGS = ("engine", "random_seed")


@dataclass(frozen=True, eq=False)
class Exhibit:
    """A model with a page at `path`. Each method takes the settings that the user has `given`, besides its `own`.

    `choices` has, for some settings, objects that its page offers by name.
    """

    path: str
    title: str
    model_class: type[BaseModel]
    make: Callable[..., BaseModel]
    own: Settings = field(default_factory=dict)
    choices: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    @property
    def is_netlogo(self) -> bool:
        """Whether it is one of the three whose pages copy NetLogo's."""
        return self.path in NETLOGO_STYLE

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
        declared = self.model_class.declared(self.settings(given))
        has_protocol = "protocol" in self.choices or "protocol" in self.settings(given)
        hidden = [*_NOT_SETTINGS, *(self.model_class.replaced_by("protocol") if has_protocol else ["protocol"])]
        return {name: parameter for name, parameter in declared.items() if name not in hidden}

    def resolve(self, given: Settings) -> Settings:
        """Every setting, checked."""
        return self.model_class.resolve(self.settings(given))

    def build(self, given: Settings, seed: int | None) -> BaseModel:
        """A new model."""
        replaced = dict.fromkeys(self.own.keys() - self.settings(given).keys())
        return self.make(**replaced | given, random_seed=seed)

    def given_for(self, model: BaseModel) -> Settings:
        """The few settings that, with its seed, build this model as it is set now."""
        settings = model.settings_outside_stage
        skipped = [*_NOT_SETTINGS, *(model.replaced_by("protocol") if settings["protocol"] else ())]
        settings = {name: value for name, value in settings.items() if name not in skipped and value is not None}
        usual = self.resolve({}) if self.own else {}
        given = {
            name: value
            for name, value in settings.items()
            if name not in model.chosen and value != usual.get(name, _default(model.parameters[name]))
        }
        while differing := {
            name: settings[name] for name, v in self.resolve(given).items() if settings.get(name, v) != v
        }:
            given |= differing
        return given


def _default(parameter: Parameter) -> Any:
    return None if parameter.default is None else parameter.check(parameter.default)


NETLOGO_STYLE = {
    name: Exhibit(name, title, MODELS[name], MODELS[name])
    for name, title in (("multilayer", "Multilayer"), ("perceptron", "Perceptron"), ("delta", "Delta network"))
}

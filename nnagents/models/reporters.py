"""Users' own measures, which are functions of the model."""

import operator
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any

from ..core.parameters import refusal

Reporters = dict[str, Callable[[Any], Any]]


def checked_reporters(given: Any, taken: Collection[str]) -> Reporters:
    """As in Mesa, the name of an attribute will do for a function. No reporter may have a name that is `taken`."""
    if not isinstance(given, Mapping | None):
        example = '{"first": lambda model: model.links[0].weight}'
        raise refusal("reporters", given, f"a dict such as {example} (for batch_run, put that in a list)")
    for name, reporter in (given or {}).items():
        if not isinstance(name, str) or not (callable(reporter) or isinstance(reporter, str)):
            raise refusal(f"The reporter {name!r}", reporter, "a function of the model, under a name that is text")
        if name in taken:
            raise ValueError(f"A reporter cannot be called {name!r}: the results have such a column. Rename it.")
    return {name: operator.attrgetter(each) if isinstance(each, str) else each for name, each in (given or {}).items()}


def for_collector(reporters: Reporters, model: Any) -> dict[str, Any]:
    """What they do to the model is undone, so one may lesion a node to see what that would cost."""
    # Mesa would call a plain function once more, as a check, and hide any error behind one of its own.
    return {name: [_look, [reporter, model]] for name, reporter in reporters.items()}


def _look(reporter: Callable[[Any], Any], model: Any) -> Any:
    return model._undone(partial(reporter, model))

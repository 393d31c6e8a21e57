"""For making very many objects at once."""

import gc
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def in_bulk(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Pause the garbage collector meanwhile. It would go through them again and again, for half of the time."""

    @wraps(function)
    def paused(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        was_enabled = gc.isenabled()
        try:
            gc.disable()
            return function(*args, **kwargs)
        finally:
            if was_enabled:
                gc.enable()

    return paused

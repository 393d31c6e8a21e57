"""An option as it is typed where the user is: in Python, on the command line or in an experiment file.

A message asks `option` for the spelling as it is written. Finished text, which may quote the user, is never edited.
"""

import json
import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from types import MappingProxyType
from typing import Any

Spelling = Callable[[str, Any], str]

_spellings: ContextVar[Mapping[str, Spelling]] = ContextVar("spellings", default=MappingProxyType({}))


def option(name: str, value: Any = None) -> str:
    """The option's name alone, or set to a value. `...` stands for a value that the user is to fill in."""
    return _spellings.get().get(name, in_python)(name, value)


@contextmanager
def spelt(spelling: Spelling, names: Iterable[str]) -> Iterator[None]:
    """Within this block, these options are spelt this way. All others stay as they were."""
    token = _spellings.set({**_spellings.get(), **dict.fromkeys(names, spelling)})
    try:
        yield
    finally:
        _spellings.reset(token)


def in_python(name: str, value: Any = None) -> str:
    """As in `held_out=0.5`."""
    return name if value is None else f"{name}={'...' if value is ... else repr(value)}"


def in_toml(name: str, value: Any = None) -> str:
    """As in `held_out = 0.5`."""
    return name if value is None else f"{name} = {'...' if value is ... else json.dumps(value, ensure_ascii=False)}"


def on_command_line(name: str, value: Any = None) -> str:
    """As in `--held-out 0.5`."""
    flag = f"--{'no-' * (value is False)}{name.replace('_', '-')}"
    if value is None or isinstance(value, bool):
        return flag
    words = shlex.join(map(str, value if isinstance(value, list) else ["..." if value is ... else value]))
    return f"{flag}={words}" if words.startswith("-") else f"{flag} {words}"  # or it would pass for another option

"""How a page words an error."""

from ...core.usercode import place_of
from ...engines.interface import NotCompilable
from ...models.plain_data import NotPlain


def described(error: Exception) -> str:
    """A refusal is its own words. Any other error has its kind, and its file and line if it is in a rule."""
    if is_refusal(error):
        return str(error)
    return " ".join([f"{type(error).__name__}{place_of(error)}: {error}", *getattr(error, "__notes__", ())])


def is_refusal(error: Exception) -> bool:
    """Whether it is our answer to what the user asked for, and no fault in any code."""
    return type(error) in (ValueError, NotCompilable, NotPlain) and not place_of(error)

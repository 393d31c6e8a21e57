"""The Experiments page's form, and how a link has it."""

from dataclasses import dataclass, field, replace

from ...core.parameters import Choice, Number, check_names
from .typed import caption

SEEDS = Number("seeds", 20, low=1, high=1_000_000, whole=True)
STEPS = Number("epochs", 100, low=1, high=1_000_000, whole=True)
AXES = ("", "and_")  # before their names in a link
ON_SHOW = ("measure", "stage", "curves")
_IN_A_LINK = ("model", "seeds", "epochs", "vary", "values", "and_vary", "and_values", *ON_SHOW)


@dataclass(frozen=True)
class Form:
    """Each of the two `axes` is a parameter's name, or None, and its values as they were typed."""

    axes: tuple[tuple[str | None, str], ...]
    seeds: int = SEEDS.default
    steps: int = STEPS.default
    to_show: tuple[tuple[str, str], ...] = field(default=(), compare=False)  # by a link, once it has run

    def __post_init__(self) -> None:
        (first, _), (second, _) = self.axes
        if first and first == second:
            raise ValueError(f"{caption(first)} is chosen twice. Choose two different parameters.")

    def with_axis(self, number: int, name: str | None, text: str) -> "Form":
        """In place of one of its own."""
        return replace(self, axes=tuple((name, text) if n == number else axis for n, axis in enumerate(self.axes)))


def form_in(link: dict[str, str]) -> Form:
    """A parameter may be spelt as on the page."""
    check_names(link, _IN_A_LINK, "An experiment")
    for given, needed in (("values", "vary"), ("and_values", "and_vary"), ("and_vary", "vary")):
        if given in link and needed not in link:
            raise ValueError(f"It has {given}=, but no {needed}= to go with that.")
    axes = tuple((link.get(f"{p}vary", "").replace("-", "_") or None, link.get(f"{p}values", "")) for p in AXES)
    seeds, steps = (number.parse(link.get(number.name, str(number.default))) for number in (SEEDS, STEPS))
    return Form(axes, seeds, steps, tuple((name, _to_show(name, link[name])) for name in ON_SHOW if name in link))


def _to_show(name: str, text: str) -> str:
    """Which measures there are is known only from the results."""
    if name == "stage":
        return str(Number(name, None, low=1, whole=True).parse(text))
    return Choice(name, None, options=["on", "off"]).parse(text) if name == "curves" else text

"""Colours that stay apart on a projector, and for colour-blind readers."""

import colorsys

import numpy as np

# Okabe and Ito's, with their yellow darkened, since it cannot be seen on white.
BLACK, ORANGE, BLUE, GREEN, PINK, AMBER, SKY, GREY = (
    *("#222222", "#d55e00", "#0072b2", "#009e73"),
    *("#cc79a7", "#e69f00", "#56b4e9", "#7f7f7f"),
)
POSITIVE, NEGATIVE = "#d62020", "#2030d0"  # of weights, as in NetLogo
STAGES = ("#dcebf7", "#fdeccb", "#e4e4e4", "#dcf0e2", "#f5e1ee", "#f3f3c9")  # pale, to lie behind curves
LEVELS = 101  # of a scale, so that its middle is one of them


def of_series(number: int) -> str:
    """Past the first seven, hues as far from each other as can be, in two depths."""
    first = (BLUE, ORANGE, GREEN, PINK, AMBER, SKY, BLACK)
    if number < len(first):
        return first[number]
    return _written(colorsys.hls_to_rgb(0.382 * number % 1, 0.3 + 0.3 * (number % 2), 0.7))


def of_stage(number: int) -> str:
    """Past the sixth they come again."""
    return STAGES[number % len(STAGES)]


def mixed(first: str, second: str, share: float) -> str:
    """So much of the way from one colour to another."""
    start, end = (np.frombuffer(bytes.fromhex(colour[1:]), np.uint8) / 255 for colour in (first, second))
    return _written(start + share * (end - start))


def scale(*stops: str) -> list[str]:
    """`LEVELS` colours that pass evenly through these."""
    places = np.linspace(0, len(stops) - 1, LEVELS)
    return [mixed(stops[int(place)], stops[int(np.ceil(place))], place % 1) for place in places]


def levels(values: np.ndarray, low: float, high: float) -> np.ndarray:
    """Each value's place on a scale from `low` to `high`. NaN gets `LEVELS`, which is past its end."""
    shares = np.clip((np.asarray(values, float) - low) / ((high - low) or 1.0), 0, 1)
    return np.where(np.isnan(shares), LEVELS, (shares * (LEVELS - 1)).round()).astype(np.uint8)


def _written(parts: np.ndarray | tuple[float, ...]) -> str:
    return "#" + "".join(f"{round(255 * part):02x}" for part in parts)


SIGNED = scale(NEGATIVE, "#ffffff", POSITIVE)
DEPTH = scale("#ffffff", "#56a5d8")  # pale enough for black numbers
BRIGHTNESS = scale("#000000", "#ffffff")
MISSING = "#d9d9d9"


def or_missing(shades: list[str]) -> list[str]:
    """A scale with one more colour, for the level that NaN gets."""
    return [*shades, MISSING]

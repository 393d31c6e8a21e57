"""Numbers as a person would write them."""

import math


def readable(value: float, digits: int = 4) -> str:
    """To so many significant digits, but with all those before the point: 0.25, 1235, 184,490."""
    if math.isfinite(value) and 10 ** min(digits, 4) <= abs(round(value)) < 1e15:
        return f"{value:,.0f}" if abs(round(value)) >= 10_000 else f"{value:.0f}"
    return f"{value + 0.0:.{digits}g}".replace("e-0", "e-")


def signed(value: float, digits: int = 4) -> str:
    """The same with a proper minus sign, for a picture or a sum."""
    return readable(float(value), digits).replace("-", "−")


def percent(share: float) -> str:
    """It is 0% or 100% only if it is exactly that."""
    text = f"{share:.0%}"
    return text if share in (0, 1) or text not in ("0%", "100%") else "under 1%" if share < 0.5 else "over 99%"


def counted(count: int, thing: str) -> str:
    """Such as "1 epoch" or "2,000 epochs"."""
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def fixed(value: float, decimals: int) -> str:
    """With so many decimals, unless it is too large for those to matter."""
    return f"{value:.{decimals}f}" if abs(value) < 1e6 else f"{value:.2e}"

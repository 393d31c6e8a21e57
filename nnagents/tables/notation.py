"""How a file wrote a column, so that later rows get the meaning that the training rows had."""

from dataclasses import dataclass

SHARE = "% in a workbook"  # which holds 0.1 where it shows 10%
_CURRENCIES = tuple("$€£¥")  # which a workbook shows, but does not hold
_FACTORS = {("%", SHARE): 0.01, (SHARE, "%"): 100.0}


@dataclass(frozen=True)
class Notation:
    """Of numbers or dates. What the file did not show is empty. A workbook has no `delimiter`."""

    unit: str = ""
    decimal: str = ""
    delimiter: str = ""
    date_format: str = ""


def unit_factor(name: str, given: Notation | None, learnt: Notation | None) -> float:
    """What turns a column's numbers into those that were learnt. Plain numbers are taken as they are."""
    if not (given and learnt and given.unit) or given.unit == learnt.unit:
        return 1.0
    if (given.unit, learnt.unit) in _FACTORS:
        return _FACTORS[given.unit, learnt.unit]
    if learnt.unit or given.unit not in _CURRENCIES:  # plain numbers may have been grams or kilos, 50% or 0.5%
        theirs = f"in {learnt.unit}" if learnt.unit else "as plain numbers"
        raise ValueError(
            f"Column {name!r} is written with {given.unit!r}, but the training rows had it {theirs}. Write it so."
        )
    return 1.0

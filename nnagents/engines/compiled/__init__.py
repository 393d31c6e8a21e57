"""The compiled engine: record one example's arithmetic from the real agents, then replay it fast. Knows no rule.

recording.py   stand-in numbers that write down every operation
purity.py      notices a rule doing what a recording would miss
program.py     turns the operations into steps on registers
kernel.py      the one Numba function that replays them
engine.py      keeps agents and registers in step; runs many runs at once
"""

from .engine import CompiledEngine, ManyRuns
from .kernel import warm_up

__all__ = ["CompiledEngine", "ManyRuns", "warm_up"]

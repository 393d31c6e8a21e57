"""The compiled engine: record one example's arithmetic from the real agents, then replay it fast. Knows no rule.

layout.py        the agents' numbers as one row
recording.py     stand-in numbers that write down every operation
purity.py        notices a rule doing what a recording would miss
program.py       turns the operations into steps on registers
kernel.py        the one Numba function that replays them
programs.py      records each kind of work once, and tries it against the agents
engine.py        the engine itself: for many runs, and for one whose agents stay up to date
"""

from .engine import CompiledEngine, CompiledRun, ManyRuns
from .kernel import warm_up

__all__ = ["CompiledEngine", "CompiledRun", "ManyRuns", "warm_up"]

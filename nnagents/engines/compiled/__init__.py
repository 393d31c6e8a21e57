"""The compiled engine: record one example's arithmetic from the agents, and make machine code of it. Knows no rule.

layout.py        the agents' numbers as one row
writer.py        hands the agents their new numbers
recording.py     stand-in numbers that write down every operation
purity.py        notices a rule doing what a recording would miss
passes/          from a recording to a program, which is plain data
backend/         from a program to machine code, through LLVM
effort.py        which kind of program a job is worth
programs.py      records each kind of work once, and tries it against the agents
engine.py        the engine itself
one_run.py       sets it up for one model, whose agents stay up to date
many_runs.py     and for many runs
"""

from .many_runs import ManyRuns
from .one_run import CompiledRun

__all__ = ["CompiledRun", "ManyRuns"]

"""The compiled engine: record one example's arithmetic from the agents, and make machine code of it. Knows no rule.

layout.py        the agents' numbers as one row
writer.py        hands the agents their new numbers
recording.py     stand-in numbers that write down every operation
purity.py        notices a rule doing what a recording would miss
passes/          from a recording to a program, which is plain data
backend/         from a program to machine code, through LLVM
effort.py        which kind of program a job is worth
programs.py      records each kind of work once, and tries it against the agents
engine.py        the engine itself: for many runs, and for one whose agents stay up to date
"""

from .engine import CompiledEngine, CompiledRun, ManyRuns

__all__ = ["CompiledEngine", "CompiledRun", "ManyRuns"]

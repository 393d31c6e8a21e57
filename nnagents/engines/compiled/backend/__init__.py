"""Turns a program into machine code, through LLVM. This is the only part that imports llvmlite.

text.py          writes LLVM's text, with stand-ins for whole numbers and arrays
floats.py        stand-ins for vectors of floats, and the instructions for each operation
pieces.py        a piece of a program as a function
driver.py        the function that takes runs through their examples, and calls the pieces
machine.py       compiles text for a processor, and keeps the code
kernel.py        a program's code, and calling it
"""

from .kernel import Kernel, Outcome, RowKernel
from .machine import Processor, this_processor

__all__ = ["Kernel", "Outcome", "Processor", "RowKernel", "this_processor"]

"""Functions of bits, as truth tables."""

import inspect
import itertools
from collections.abc import Callable
from typing import Any

import numpy as np

from ..core.parameters import Number
from .task import Task

MAX_BITS = 16

# The answers for 00, 01, 10 and 11. NetLogo's choices come first.
TWO_INPUT = {
    "or": "0111",
    "xor": "0110",
    "and": "0001",
    "nor": "1000",
    "nand": "1110",
    "xnor": "1001",
    "a": "0011",
    "b": "0101",
    "not-a": "1100",
    "not-b": "1010",
    "a-and-not-b": "0010",
    "b-and-not-a": "0100",
    "a-implies-b": "1101",
    "b-implies-a": "1011",
    "false": "0000",
    "true": "1111",
}


def target_function(function: Callable[..., Any], inputs: int | None = None, name: str | None = None) -> Task:
    """The task of a function that takes one argument for each bit and gives a bit, or several. Also a decorator."""
    name = name or getattr(function, "__name__", "function")
    if inputs is None:
        arguments = inspect.signature(function).parameters.values()
        if any(argument.kind is argument.VAR_POSITIONAL for argument in arguments):
            raise ValueError(f"{name} takes any number of bits. Say how many: target_function({name}, inputs=4).")
        inputs = sum(argument.default is argument.empty for argument in arguments)
    inputs = Number(f"The number of inputs of {name}", None, low=1, high=MAX_BITS, whole=True).check(inputs)
    examples: list[list[Any]] = []
    for bits in itertools.product((0, 1), repeat=inputs):
        try:
            answer = function(*bits)
        except Exception as error:
            raise ValueError(f"{name}{bits} failed: {error!r}. It is given one argument for each bit.") from error
        row = [*bits, *np.ravel(answer).tolist()]
        if len(row) == inputs or any(bit not in (0, 1) for bit in row) or (examples and len(row) != len(examples[0])):
            raise ValueError(f"{name}{bits} gives {answer!r}, but must give 0 or 1, or always the same number of them.")
        examples.append(row)
    return Task(str(name), "bits", inputs, examples)


def two_input(name: str) -> Task:
    """One of the sixteen functions of two bits."""
    return target_function(lambda a, b: int(TWO_INPUT[name][2 * a + b]), name=name)


def parity(size: int) -> Task:
    """Whether an odd number of the bits are 1."""
    return target_function(lambda *bits: sum(bits) % 2, size, f"parity-{size}")


def symmetry(size: int) -> Task:
    """Whether the bits read the same backwards."""
    return target_function(lambda *bits: bits == bits[::-1], size, f"symmetry-{size}")


def encoder(size: int) -> Task:
    """Each of n one-hot patterns is its own target, and has to pass through a narrower hidden layer."""
    Number("The size of an encoder", None, low=2, high=256, whole=True).check(size)
    return Task(f"encoder-{size}", "classes", size, np.tile(np.eye(size), 2))

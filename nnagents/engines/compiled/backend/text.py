"""Writes a function in LLVM's text. Python's operators on the stand-ins here write its instructions."""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

# Without these, LLVM splits the widest vectors in two on some processors.
_ATTRIBUTES = 'nounwind "prefer-vector-width"="512" "min-legal-vector-width"="512"'


class Function:
    """One that gives nothing back. `str` gives its text."""

    def __init__(self, name: str, parameters: str) -> None:
        self.lines = [f"define void @{name}({parameters}) {_ATTRIBUTES} {{"]
        self.declarations: set[str] = set()
        self._numbers = itertools.count()

    def value(self, instruction: str) -> str:
        """Add an instruction, and give the name of its result."""
        name = f"%v{next(self._numbers)}"
        self.lines.append(f"{name} = {instruction}")
        return name

    def call(self, result: str, name: str, *arguments: tuple[str, str]) -> str:
        """The same for a call. Each argument is a type and a value."""
        self.declarations.add(f"declare {result} @{name}({', '.join(kind for kind, _ in arguments)})")
        return self.value(f"call {result} @{name}({', '.join(map(' '.join, arguments))})")

    def vector(self, kind: str, items: list[str]) -> str:
        """Of these values of one type."""
        vector, of_items = "poison", f"<{len(items)} x {kind}>"
        for lane, item in enumerate(items):
            vector = self.value(f"insertelement {of_items} {vector}, {kind} {item}, i32 {lane}")
        return vector

    def spread(self, kind: str, item: str, width: int) -> str:
        """A vector with one value in every lane."""
        one = self.vector(kind, [item])
        return self.value(f"shufflevector <1 x {kind}> {one}, <1 x {kind}> poison, <{width} x i32> zeroinitializer")

    @contextmanager
    def loop(self, start: "Whole | int", end: "Whole | int", stride: int = 1) -> Iterator["Whole"]:
        """What is written inside is done for each number of a range."""
        n = next(self._numbers)
        self.lines += [f"br label %enter{n}", f"enter{n}:", f"br label %test{n}", f"test{n}:"]
        index = Whole(self, self.value(f"phi i64 [{start}, %enter{n}], [%next{n}, %again{n}]"))
        self.lines += [f"br i1 {index.compare('slt', end)}, label %body{n}, label %done{n}", f"body{n}:"]
        yield index
        self.lines += [f"br label %again{n}", f"again{n}:", f"%next{n} = add i64 {index}, {stride}"]
        self.lines += [f"br label %test{n}", f"done{n}:"]

    @contextmanager
    def when(self, condition: "str | Whole") -> Iterator[None]:
        """What is written inside is done only if a truth holds, or a whole number is not 0."""
        n, truth = next(self._numbers), condition.compare("ne", 0) if isinstance(condition, Whole) else condition
        self.lines += [f"br i1 {truth}, label %then{n}, label %after{n}", f"then{n}:"]
        yield
        self.lines += [f"br label %after{n}", f"after{n}:"]

    def __str__(self) -> str:
        return "\n".join([*self.lines, "ret void", "}"])


class Whole:
    """A whole number of 64 bits that wraps round, or a vector of so many."""

    def __init__(self, function: Function, name: str, width: int | None = None) -> None:
        self.function, self.name, self.width = function, name, width
        self.type = "i64" if width is None else f"<{width} x i64>"

    def compare(self, how: str, other: Any) -> str:
        """A truth."""
        return self.function.value(f"icmp {how} {self.type} {self}, {self._operand(other)}")

    def at_most(self, other: Any) -> "Whole":
        """The smaller of the two."""
        return self.where(self.compare("slt", other), other)

    def where(self, truth: str, otherwise: Any) -> "Whole":
        """This number if a truth holds, and else the other."""
        return self._like(f"select i1 {truth}, i64 {self}, i64 {otherwise}")

    def _do(self, instruction: str, other: Any) -> "Whole":
        return self._like(f"{instruction} {self.type} {self}, {self._operand(other)}")

    def _like(self, instruction: str) -> "Whole":
        return type(self)(self.function, self.function.value(instruction), self.width)

    def _operand(self, other: Any) -> str:
        if isinstance(other, Whole):
            return other.name if other.width == self.width else self.function.spread("i64", other.name, self.width or 1)
        signed = (other + 2**63) % 2**64 - 2**63
        return str(signed) if self.width is None else f"splat (i64 {signed})"

    def __str__(self) -> str:
        return self.name

    def __add__(self, other: Any) -> "Whole":
        return self._do("add", other)

    def __sub__(self, other: Any) -> "Whole":
        return self._do("sub", other)

    def __mul__(self, other: Any) -> "Whole":
        return self._do("mul", other)

    def __and__(self, other: Any) -> "Whole":
        return self._do("and", other)

    def __xor__(self, other: Any) -> "Whole":
        return self._do("xor", other)

    def __lshift__(self, other: Any) -> "Whole":
        return self._do("shl", other)

    def __rshift__(self, other: Any) -> "Whole":
        return self._do("lshr", other)


class Array:
    """Memory that holds items of one type."""

    def __init__(self, function: Function, pointer: str, kind: str) -> None:
        self.function, self.pointer, self.kind = function, pointer, kind

    @classmethod
    def at(cls, address: Whole, kind: str) -> "Array":
        """The one that starts there."""
        return cls(address.function, address.function.value(f"inttoptr i64 {address} to ptr"), kind)

    def load(self, index: Whole | int, width: int | None = None) -> str:
        """An item, or a vector of those from there on."""
        return self.function.value(f"load {self._type(width)}, ptr {self._address(index)}, align 1")

    def store(self, index: Whole | int, value: Any, width: int | None = None) -> None:
        """Likewise."""
        self.function.lines.append(f"store {self._type(width)} {value}, ptr {self._address(index)}, align 1")

    def __getitem__(self, index: Whole | int) -> Whole:
        """An item that is a whole number."""
        item = self.load(index)
        return Whole(
            self.function, item if self.kind == "i64" else self.function.value(f"zext {self.kind} {item} to i64")
        )

    def _address(self, index: Whole | int) -> str:
        return self.function.value(f"getelementptr inbounds {self.kind}, ptr {self.pointer}, i64 {index}")

    def _type(self, width: int | None) -> str:
        return self.kind if width is None else f"<{width} x {self.kind}>"

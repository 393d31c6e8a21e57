"""Shows an agent's working: its state is swapped for numbers that remember how they were calculated."""

import copy
from collections.abc import Callable
from functools import partial
from typing import Any

from ...core.agents import Node
from ...core.arithmetic import StandIn
from ...core.base_agent import Agent
from ...core.operations import OPERATIONS
from ...core.pooling import GroupMessage
from ...core.state import set_state, state_of

_INFIX = {"add": ("+", 2), "sub": ("−", 2), "mul": ("×", 3), "truediv": ("/", 3), "pow": ("^", 4)}
_INFIX |= {"lt": ("<", 1), "le": ("≤", 1), "eq": ("=", 1), "ne": ("≠", 1), "and": ("and", 0), "or": ("or", 0)}
_OF_BATCH = ("batch_sum", "batch_count")  # which come last, as the others use their earlier values
_LONGEST = 12  # operations, one inside the other; beyond that the value stands for them


class Worked(StandIn, float):
    """A real float too, so that a rule may branch on it or hand it to `math`."""

    __hash__ = float.__hash__
    name = operation = ""
    operands: tuple[Any, ...] = ()
    depth = 0

    def apply(self, operation: str, *operands: Any) -> Any:
        """The result, which remembers this."""
        if not all(isinstance(operand, float | int) for operand in operands):
            return NotImplemented
        if (
            operation == "add"
            and getattr(operands[0], "name", "") in ("inbox", "back_inbox")
            and not float(operands[0])
        ):
            return operands[1]  # nothing was waiting
        value = OPERATIONS[operation](*map(float, operands))
        result = Worked(value)
        result.depth = 1 + max(getattr(operand, "depth", 0) for operand in operands)
        result.operation, result.operands = operation, operands
        return result


def show_working(agent: Agent, run: Callable[[], None]) -> list[str]:
    """Lines such as "weight = weight + change = 0.5 + 0.01 = 0.51" for what `run` makes the agent calculate."""
    for name, value in state_of(agent).items():
        if type(value) is float:
            setattr(agent, name, _named(name, value))
    if isinstance(agent, Node):
        _listen(agent)
    else:
        _name_messages(agent)
    run()
    results = {
        name: value
        for name, value in state_of(agent).items()
        if (getattr(value, "operation", "") or getattr(value, "name", "").startswith("from "))
        and name not in ("target", "stream_position", "inbox", "back_inbox")
    }
    names = {id(value): name for name, value in results.items()}
    for other in agent.model.network.agents:  # messages have carried the stand-ins abroad
        set_state(other, {name: float(v) if isinstance(v, Worked) else v for name, v in state_of(other).items()})
    lines = []
    for name, value in sorted(results.items(), key=lambda item: (item[0] in _OF_BATCH, item[1].depth)):
        forms = [name, _written(value, names, words=True), _written(value, names, words=False), number(value)]
        if forms[1] != name:  # or else it was left as it was
            lines.append(" = ".join(dict.fromkeys(forms)) + " (perhaps 0 on paper)" * _may_be_rounding(value))
    return lines


def _may_be_rounding(value: Worked) -> bool:
    """Whether it is all that is left of a sum whose terms cancel up to their last digits."""
    is_sum = value.operation in ("add", "sub")
    return is_sum and 0 < abs(float(value)) < 1e-14 * max(abs(float(operand)) for operand in value.operands)


def _named(name: str, value: float) -> Worked:
    named = Worked(value)
    named.name = name
    return named


def _listen(node: Any) -> None:
    """How a message was calculated is its sender's business, so it goes by the sender's name."""
    senders = ["message"]  # for one that comes by no link

    def hear(method: str, message: float) -> None:
        getattr(type(node), method)(node, _named(senders[-1], message))

    def carry(link: Any, method: str, sender: str, *message: float) -> None:
        senders.append(f"from {sender}")
        getattr(type(link), method)(link, *message)
        senders.pop()

    node.receive, node.receive_back = partial(hear, "receive"), partial(hear, "receive_back")
    node.tell_group = partial(_tell_group, node)
    for link in node.incoming:
        method, when = ("deliver", " earlier") if link.delay else ("forward", "")
        setattr(link, method, partial(carry, link, method, link.source.name + when))
    for link in node.outgoing:
        link.backward = partial(carry, link, "backward", link.destination.name)


def _name_messages(link: Any) -> None:
    """What a node made of the link's own message comes back as a number, without that node's working."""

    def hear(method: str, name: str, message: float) -> None:
        getattr(type(link), method)(link, _named(name, message))

    link.forward, link.backward = partial(hear, "forward", "signal"), partial(hear, "backward", "gradient")


def _tell_group(node: Any, value: float, then: Callable[[GroupMessage], None]) -> None:
    """So is how the group's answer was."""

    def hear(answer: GroupMessage) -> None:
        named = copy.copy(answer)
        vars(named).update(sum=_named("group's sum", answer.sum), maximum=_named("group's maximum", answer.maximum))
        then(named)

    type(node).tell_group(node, float(value), hear)


def number(value: float) -> str:
    """To the digits that a hand calculation needs."""
    return f"{float(value) + 0.0:.6g}".replace("-", "−")


def _written(value: Any, names: dict[int, str], words: bool, binding: int = 0, depth: int = 0) -> str:
    name = getattr(value, "name", "") or (names.get(id(value), "") if depth else "")
    if name and words:
        return name
    if depth > _LONGEST and words:
        return "…"
    if name or not getattr(value, "operation", "") or depth > _LONGEST:
        return f"({number(value)})" if float(value) < 0 and binding else number(value)

    def part(operand: Any, binding: int = 0) -> str:
        return _written(operand, names, words, binding, depth + 1)

    if value.operation == "where":
        taken = value.operands[1 if float(value.operands[0]) else 2]
        if isinstance(taken, Worked):  # then the condition only picks the sum that matters
            return _written(taken, names, words, binding, depth + 1)
        text = f"{number(taken)} (as {part(value.operands[0])}{'' if float(value.operands[0]) else ' is false'})"
        return f"({text})" if binding else text
    if value.operation == "neg":
        return "−" + part(value.operands[0], 5)
    if value.operation == "sigmoid":
        text = f"1 / (1 + exp(−{part(value.operands[0], 5)}))"
        return f"({text})" if _INFIX["truediv"][1] < binding else text
    if value.operation == "draw":
        return "random" if words else number(value)
    if value.operation not in _INFIX:
        return f"{value.operation}({', '.join(map(part, value.operands))})"
    symbol, strength = _INFIX[value.operation]
    text = f"{part(value.operands[0], strength)} {symbol} {part(value.operands[1], strength + 1)}"
    return f"({text})" if strength < binding else text

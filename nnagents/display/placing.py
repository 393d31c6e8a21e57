"""Where a picture has its groups and nodes."""

from dataclasses import dataclass

import numpy as np

from .room import LINE, Box
from .structure import BIAS, Part, Structure

_LARGEST_RADIUS, _WIDEST_GAP, _LARGEST_CELL = 20, 130, 30
_NARROWEST_GAP = 2.5  # nodes that would be nearer are drawn as one bar


@dataclass(frozen=True)
class Places:
    """Each row of `spots` is a node's x, y and radius. One with a radius of 0 is not drawn."""

    spots: np.ndarray
    boxes: dict[str, Box]  # around each group
    columns: dict[str, int]


def columns_of(structure: Structure) -> dict[str, int]:
    """A group stands to the right of all that feed it in the same example, and inputs just before what they feed."""
    turns = {name: turn for turn, name in enumerate(structure.groups) if name != BIAS}
    forward = [(a, b) for a, b, _ in structure.connections if a != BIAS and turns[a] < turns[b]]
    roles = {name: structure.groups[name].role for name in turns}
    columns: dict[str, int] = {}
    for name in turns:
        columns[name] = (
            0 if roles[name] == "input" else 1 + max((columns[a] for a, b in forward if b == name), default=0)
        )
    last = max(columns.values())
    for name in turns:
        fed = [columns[b] for a, b in forward if a == name]
        if roles[name] == "input":
            columns[name] = min(fed, default=1) - 1
        elif roles[name] == "output" and not fed:
            columns[name] = last
    return columns


def in_columns(structure: Structure, area: Box, bias_at: float | None) -> Places:
    """Any wiring, from left to right. The bias has the height `bias_at`, or is left out."""
    columns, spots, boxes = columns_of(structure), np.zeros((len(structure.names), 3)), {}
    stacks = [[name for name in columns if columns[name] == column] for column in sorted(set(columns.values()))]
    with_grids = sum(any(structure.groups[name].grid for name in stack) for stack in stacks)
    widest = area.width * min(0.62 / max(1, with_grids), 1.1 / len(stacks))
    for stack in stacks:
        parts = [structure.groups[name] for name in stack]
        shares = np.array([_share_of_column(part) for part in parts])
        heights = area.height * shares / shares.sum()
        for name, part, height, bottom in zip(stack, parts, heights, area.top + heights.cumsum(), strict=True):
            slot = Box(0, bottom - height / 2 + LINE / 2, widest, height - 2 * LINE)  # its name goes above
            spots[part.nodes], boxes[name] = _in_slot(part, slot)
    widths = [max(boxes[name].width for name in stack) for stack in stacks]
    gap = (area.width - sum(widths)) / max(1, len(stacks) - 1)
    for number, stack in enumerate(stacks):
        x = area.left + sum(widths[:number]) + number * gap + widths[number] / 2 if len(stacks) > 1 else area.x
        for name in stack:
            spots[structure.groups[name].nodes, 0] += x
            boxes[name], columns[name] = boxes[name]._replace(x=x), number
    if BIAS in structure.groups and bias_at is not None:
        spots[0] = area.left + widths[0] + gap * 0.3, bias_at, 12
    return Places(spots, boxes, columns)


def _share_of_column(part: Part) -> float:
    """Hidden nodes can stand closer than the others, which have their names beside them."""
    rows = min(part.grid[0] if part.grid else len(part.nodes), 30)
    return 1 + rows * (0.6 if part.role == "hidden" else 1)


def _in_slot(part: Part, slot: Box) -> tuple[np.ndarray, Box]:
    rows, across = part.grid or (len(part.nodes), 1)
    gap = min(_LARGEST_CELL if part.grid else _WIDEST_GAP, max(slot.height, 6) / rows, slot.width / across)
    down, along = np.divmod(np.arange(len(part.nodes)), across)
    radius = 0 if gap < _NARROWEST_GAP else gap / 2 if part.grid else min(_LARGEST_RADIUS, 0.42 * gap)
    spots = np.column_stack(
        [(along - (across - 1) / 2) * gap, slot.y + (down - (rows - 1) / 2) * gap, 0 * down + radius]
    )
    return spots, Box(0, slot.y, max(16, (across - 1) * gap + 2 * radius), max(6, (rows - 1) * gap + 2 * radius))


def as_in_netlogo(structure: Structure, area: Box) -> Places:
    """Plain layers at NetLogo's coordinates, in which y runs upwards and the first node is the lowest."""
    layers = {name: part for name, part in structure.groups.items() if name != BIAS}
    has_bias, is_perceptron = BIAS in structure.groups, BIAS in structure.groups and len(layers) == 2
    top, bottom = (7.2, -5.2) if has_bias else (3.2, -3.4)
    across, up = area.width / 12.2, area.height / (top - bottom)
    spots, boxes, unit = np.zeros((len(structure.names), 3)), {}, min(1.1 * across, up, 36)
    xs = [-6.0, 0.0, 5.0] if len(layers) == 3 else np.linspace(-6, 5, len(layers)).tolist()
    widest_gap = 4.8 if area.width < 0.6 * area.height and not is_perceptron else 4.0  # room for the links' labels
    for x, (name, part) in zip(xs, layers.items(), strict=True):
        count = len(part.nodes)
        gap, middle = min(widest_gap, 9.6 / count), 2.0 if is_perceptron and count == 2 else 0.0
        radius = unit * min(0.5 if part.role == "input" else 0.6, 0.42 * gap)
        ys = area.top + (top - middle - gap * (np.arange(count) - (count - 1) / 2)) * up
        spots[part.nodes] = np.column_stack(np.broadcast_arrays(area.left + (x + 6.5) * across, ys, max(1.5, radius)))
        boxes[name] = Box(area.left + (x + 6.5) * across, ys.mean(), 2 * radius, np.ptp(ys) + 2 * radius)
    if has_bias:
        spots[0] = area.left + (8.0 if is_perceptron else 2.5) * across, area.top + (top - 6) * up, 0.5 * unit
    return Places(spots, boxes, {name: column for column, name in enumerate(layers)})

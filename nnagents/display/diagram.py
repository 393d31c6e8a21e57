"""A network laid out in a picture of some size: its nodes, arrows and the places of its labels, all in pixels."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from . import routing
from .placing import as_in_netlogo, columns_of, in_columns
from .room import LETTER, LINE, Box, Room, label_box, shortened
from .routing import Arrow
from .structure import BIAS, Connection, Structure

MOST_ARROWS = 300  # more are a tangle, so their connections are drawn as wholes
MOST_LABELLED, _FEW_ARROWS = 40, 20
NUMBER_LETTERS, _CAPTION_LETTERS, _VALUE_LETTERS = 8, 18, 14
_BESIDE_LETTERS = 7  # for a value on the same line as its caption
_FRAME_GAP = 4
_CLEAR_SHARE = 0.32  # of the width, beyond which the bias could lie under a caption
_FEW_LEFT_OUT, _MORE_TRIES = 3, 5  # labels
_SHARES = np.linspace(0.08, 0.92, 29)


class Label(NamedTuple):
    """Room for some lines of text, which are aligned "left", "right" or "center"."""

    box: Box
    lines: int = 1
    align: str = "center"

    @property
    def x(self) -> float:
        """Where the text is aligned."""
        return {"left": self.box.left + 3, "right": self.box.right - 3, "center": self.box.x}[self.align]


class Bundle(NamedTuple):
    """A connection as one arrow, with a box for its weights or its count if there is room."""

    arrow: Arrow
    box: Box | None
    is_matrix: bool


class Diagram:
    """`captions` replace some nodes' names. `with_values` leaves room for numbers beside the nodes.

    `netlogo` puts a small network of plain layers where NetLogo has it. `taken` are parts of the picture to keep clear.
    """

    def __init__(
        self,
        structure: Structure,
        width: float,
        height: float,
        captions: Mapping[str, str],
        *,
        with_values: bool = False,
        netlogo: bool = False,
        taken: Sequence[Box] = (),
    ) -> None:
        self.structure, self.width, self.height, self.with_values = structure, width, height, with_values
        self.captions = [shortened(captions.get(name, name), _CAPTION_LETTERS) for name in structure.names]
        self.is_dense = len(structure.links) > MOST_ARROWS
        self.is_netlogo = netlogo and not self.is_dense
        self._knots = [
            each
            for each, links in structure.connections.items()
            if each.source == each.destination
            and len(links) > max(_FEW_ARROWS, len(structure.groups[each.source].nodes))
        ]  # a group's many links to itself, which are a tangle in the smallest network
        self._place(max((box.bottom for box in taken), default=0))
        drawn = (
            [Box(x, y, 2 * r, 2 * r) for x, y, r in self.spots.tolist()] if not self.is_dense else self.boxes.values()
        )
        self._room = Room(width, height, [*taken, *drawn])
        self.group_labels = {} if self.is_netlogo else self._group_labels()
        self.node_labels = self._node_labels()
        whole = [each for each in structure.connections if self.is_dense and not self._is_clear(each)] or self._knots
        single = [links for each, links in structure.connections.items() if each not in whole]
        self.crowding = min(1.0, (12 / max(1, sum(map(len, single)))) ** 0.42)  # arrows are thinner by this
        self.arrows = {link: self.arrow(link) for link in sorted(link for links in single for link in links.tolist())}
        self.bundles = {each: self._bundle(each) for each in whole if each.source != BIAS}

    def _place(self, headroom: float) -> None:
        structure, columns = self.structure, columns_of(self.structure)
        left, right = (self._margin(role) for role in ("input", "output"))
        if self.is_netlogo:
            area = Box((left + self.width - right) / 2, self.height / 2, self.width - left - right, self.height)
            places = as_in_netlogo(structure, area)
            if headroom and BIAS in structure.groups and places.spots[0, 0] > _CLEAR_SHARE * self.width:
                places = as_in_netlogo(structure, area._replace(y=area.y + headroom / 2, height=area.height - headroom))
        else:
            steps = [columns[b] - columns[a] for a, b, _ in structure.connections if a != BIAS]
            has_bias = BIAS in structure.groups and not self.is_dense
            goes_under = any(step > 1 or (self.is_dense and step == 0) for step in steps)
            top = max(headroom, 16 * has_bias) + 14 * has_bias + 0.1 * self.height * any(step < 0 for step in steps)
            has_matrix_under = (goes_under and self.is_dense) or self._knots
            bottom = self.height * (0.66 if has_matrix_under else 0.86 if goes_under else 1)
            area = Box((left + self.width - right) / 2, (top + bottom) / 2, self.width - left - right, bottom - top)
            places = in_columns(structure, area, max(16, headroom) if has_bias else None)
        self.spots, self.boxes, self.columns = places.spots, places.boxes, places.columns

    @property
    def frames(self) -> list[Box]:
        """Around each group with a bundle to itself, which would otherwise seem to be its last node's."""
        boxes = [self.boxes[each.source] for each in self.bundles if each.source == each.destination]
        return [box._replace(width=box.width + 2 * _FRAME_GAP, height=box.height + 2 * _FRAME_GAP) for box in boxes]

    def _margin(self, role: str) -> float:
        """For the captions beside the inputs or the outputs, and for their groups' names."""
        parts = {name: part for name, part in self.structure.groups.items() if part.role == role}
        listed = [part for part in parts.values() if not part.grid and len(part.nodes) * LINE < self.height]
        letters = [len(self.captions[node]) for part in listed for node in part.nodes]
        if self.with_values and letters:
            is_tight = any(len(part.nodes) * 3.2 * LINE > self.height for part in listed)
            letters = [count + _BESIDE_LETTERS * is_tight for count in letters]
            letters.append(_VALUE_LETTERS if role == "output" else NUMBER_LETTERS)
        return 14 + LETTER * max([2, *letters, *(len(name) // 2 + 1 for name in parts)])

    def _group_labels(self) -> dict[str, Label]:
        labels = {}
        for name, box in self.boxes.items():
            letters = len(self.group_title(name))
            middle = np.clip(box.x, letters * LETTER / 2 + 4, self.width - letters * LETTER / 2 - 4)
            is_alone = self.with_values and self.structure.groups[name].role == "output" and box.height < 3 * LINE
            top = min(box.top, box.y - 2 * LINE) if is_alone else box.top  # above the four lines beside it
            ys = (top - 0.75 * LINE, box.bottom + 0.75 * LINE)
            if found := self._room.take(label_box(float(middle), y, letters) for y in ys):
                labels[name] = Label(found)
        return labels

    def group_title(self, name: str) -> str:
        """Its name, with its size if the nodes are too many to count."""
        part = self.structure.groups[name]
        return shortened(name, 20) + (f" ({len(part.nodes):,})" if len(part.nodes) > 12 and not part.grid else "")

    def _node_labels(self) -> dict[int, Label]:
        """Inputs have theirs on the left, outputs on the right, and hidden nodes above, below or on the right."""
        labels: dict[int, Label] = {}
        for part in self.structure.groups.values():
            spots = self.spots[part.nodes]
            gap = abs(spots[1, 1] - spots[0, 1]) if len(spots) > 1 else self.height
            is_crowded = part.role == "hidden" and (len(self.structure.links) > MOST_LABELLED or gap < 2 * LINE)
            if part.grid or not spots[0, 2] or gap < LINE + 2 or is_crowded:
                continue
            lines = {"input": 2, "output": 4}.get(part.role, 1) if self.with_values else 1
            for node, (x, y, radius) in zip(part.nodes, spots.tolist(), strict=True):
                spot, most = Box(x, y, 2 * radius, 2 * radius), min(lines, int((gap - 2) / LINE))
                fitting = (self._node_label(node, part.role, spot, fewer) for fewer in range(most, 0, -1))
                label = (
                    self._hidden_label(node, spot, gap) if part.role == "hidden" else next(filter(None, fitting), None)
                )
                labels |= {node: label} if label else {}
        return labels

    def _hidden_label(self, node: int, spot: Box, gap: float) -> Label | None:
        letters = len(self.captions[node])
        if gap < 4 * LINE:  # between two nodes it could be taken for either's
            box = label_box(0, spot.y, letters + _BESIDE_LETTERS * self.with_values)
            found = self._room.take([box._replace(x=spot.right + box.width / 2 + 3)])
            return found and Label(found, align="left")
        letters += (3 + NUMBER_LETTERS) * self.with_values
        below_first = 1 if spot.y > self.boxes[self.structure.group_of[node]].y else -1
        ys = [spot.y + side * (spot.height / 2 + 0.75 * LINE) for side in (below_first, -below_first)]
        found = self._room.take(label_box(spot.x + 14, y, letters) for y in ys)
        return found and Label(found)

    def _node_label(self, node: int, role: str, spot: Box, lines: int) -> Label | None:
        letters = len(self.captions[node])
        if self.with_values and role != BIAS:
            letters = max(
                letters + _BESIDE_LETTERS * (lines == 1), _VALUE_LETTERS if role == "output" else NUMBER_LETTERS
            )
        box, side = label_box(0, spot.y, letters, lines), 1 if role == "output" else -1
        beside = max(spot.width, self.boxes[self.structure.group_of[node]].width if self.is_dense else 0)
        x, ys = spot.x + side * (beside + box.width + 5) / 2, [spot.y, *[spot.y + LINE] * (role == BIAS)]
        found = self._room.take(box._replace(x=x, y=y) for y in ys)
        return found and Label(found, lines, "left" if side > 0 else "right")

    def _is_clear(self, connection: Connection) -> bool:
        """Whether its own arrows can be told apart, even in a large network."""
        ends = [self.structure.groups[name] for name in connection[:2]]
        if connection.source == BIAS or any(part.grid or not self.spots[part.nodes[0], 2] for part in ends):
            return False
        return len(self.structure.connections[connection]) <= max(_FEW_ARROWS, *(len(part.nodes) for part in ends))

    def arrow(self, link: int) -> Arrow:
        """Of any link, even one that is part of a bundle."""
        source, destination, delay = self.structure.links[link].tolist()
        groups, head = (self.structure.group_of[source], self.structure.group_of[destination]), 4 + 10 * self.crowding
        start, end = self.spots[source], self.spots[destination]
        if source == destination:
            return routing.loop(start, 0.6 * head, 22 + 8 * delay)
        if groups[0] == BIAS:
            return self._from_bias(destination, head)
        rank = (start[1] - self.boxes[groups[0]].top + end[1] - self.boxes[groups[1]].top) / self.height
        return self._route(Connection(*groups, delay), start, end, head, 18 + 30 * rank + 8 * delay)

    def _from_bias(self, destination: int, head: float) -> Arrow:
        """Straight, unless it would seem to end at a node on its way and a bow would not."""
        start, end = self.spots[0], self.spots[destination]
        straight = routing.straight(start, end, head)
        role = self.structure.groups[self.structure.group_of[destination]].role
        if self.is_dense or (self.is_netlogo and role != "output"):
            return straight
        others = np.delete(self.spots, [0, destination], axis=0)

        def is_clear(arrow: Arrow) -> bool:
            away = np.linalg.norm(arrow.along(_SHARES)[:, None] - others[:, :2], axis=2)
            return bool((away > others[:, 2] + 4).all())

        if is_clear(straight):
            return straight
        return next(filter(is_clear, (routing.bowed(start, end, head, most) for most in (25, 50, 75))), straight)

    def _route(
        self, connection: Connection, start: np.ndarray, end: np.ndarray, head: float, clearance: float
    ) -> Arrow:
        first, last = self.columns[connection.source], self.columns[connection.destination]
        if last == first + 1 and not connection.delay:
            return routing.straight(start, end, head)
        if last in (first, first + 1):
            return routing.bowed(
                start, end, head, 0.5 * self.width / (1 + max(self.columns.values())) + 8 * connection.delay
            )
        between = [
            box for name, box in self.boxes.items() if min(first, last) <= self.columns[name] <= max(first, last)
        ]
        if last < first:
            return routing.round_by(start, end, head, max(6, min(box.top for box in between) - clearance))
        passed = [box.bottom for name, box in self.boxes.items() if first < self.columns[name] < last]
        return routing.round_by(start, end, head, min(self.height - 10, max(*passed, start[1], end[1]) + clearance))

    def _bundle(self, connection: Connection) -> Bundle:
        start, end = self.boxes[connection.source], self.boxes[connection.destination]
        step = self.columns[connection.destination] - self.columns[connection.source]
        if step == 1:
            arrow = routing.straight(np.array([start.right, start.y, 4]), np.array([end.left, end.y, 4]), 12)
        elif start is end:
            reach = min(70, start.width / 2)
            ends = [np.array([start.x + side * reach, start.bottom + _FRAME_GAP, 2]) for side in (1, -1)]
            arrow = routing.hanging(ends[0], ends[1], 12, 0.55 * min(self.height - start.bottom, 0.45 * self.height))
        else:
            ends = [np.array([box.x, box.bottom if step >= 0 else box.top - LINE, 4]) for box in (start, end)]
            ends[0][0], ends[1][0] = ends[0][0] - 8, ends[1][0] + 8
            below = (self.height - start.bottom) * 0.55
            y = self.height - 0.17 * self.height if step >= 0 else min(start.top, end.top) - 2 * LINE
            arrow = routing.round_by(ends[0], ends[1], 12, min(y, start.bottom + below) if step == 0 else y)
        sizes = [len(self.structure.groups[name].nodes) for name in connection[:2]]
        is_matrix = len(self.structure.connections[connection]) > max(sizes) or min(sizes) == 1
        points = arrow.along(np.array([0.5, 0.4, 0.6, 0.3, 0.7])).tolist()
        if not is_matrix:
            return Bundle(arrow, self._room.take(label_box(x, y, 6, 2) for x, y in points), is_matrix)
        tall = float(np.clip(sizes[0] / sizes[1], 1 / 3, 3)) ** 0.5
        widest = abs(end.left - start.right) - 56 if step == 1 else 84 if start is end else self.width
        shapes = [(side / tall, side * tall) for side in range(190, 20, -12) if side / tall <= widest] or [(20, 40)]
        if start is end:  # a loop's matrix looks astray anywhere but in its middle
            boxes = (Box(x, y, *shape) for x, y in points for shape in shapes)
        else:
            boxes = (Box(x, y, *shape) for shape in shapes for x, y in points)
        return Bundle(arrow, self._room.take(boxes), is_matrix)

    def link_labels(
        self, links: Sequence[int], share: float, besides: Sequence[Box] = ()
    ) -> dict[int, tuple[float, Box]]:
        """Room for a number on each of these arrows that has any, near that share of its way and clear of others."""
        first = found = self._labels_in_turn(links, share, besides)
        for _ in range(_MORE_TRIES):
            if 0 < len(links) - len(found) <= _FEW_LEFT_OUT:  # all may fit if those choose first
                links = sorted(links, key=found.__contains__)
                found = self._labels_in_turn(links, share, besides)
        return found if len(found) == len(links) else first

    def _labels_in_turn(
        self, links: Sequence[int], share: float, besides: Sequence[Box]
    ) -> dict[int, tuple[float, Box]]:
        room, found = self._room.copy(), {}
        room.taken += besides
        for link in links:
            points = self.arrows[link].along(_SHARES)
            others = self._traces[self._owners != link]
            crossed = (
                (abs(points[:, None] - others) < (0.4 * NUMBER_LETTERS * LETTER, 0.6 * LINE)).all(axis=2).sum(axis=1)
            )
            order = np.argsort(0.03 * np.minimum(crossed, 8) + abs(_SHARES - share), kind="stable").tolist()
            choices = {
                label_box(points[place, 0], points[place, 1] + lift, NUMBER_LETTERS): float(_SHARES[place])
                for lift in (0, -LINE / 2 - 2, LINE / 2 + 2, -LINE - 3, LINE + 3)  # beside the arrow, if it is full
                for place in order
            }
            if box := room.take(choices):
                found[link] = choices[box], box
        return found

    @cached_property
    def _traces(self) -> np.ndarray:
        return np.vstack([arrow.along(_SHARES) for arrow in self.arrows.values()])

    @cached_property
    def _owners(self) -> np.ndarray:
        return np.repeat(list(self.arrows), len(_SHARES))

    def thickness(self, weights: np.ndarray) -> np.ndarray:
        """In proportion for small weights, and levelling off so that a huge one cannot hide the rest."""
        return self.crowding * (1.5 + 24 * np.tanh(abs(weights) / 12))

"""What the network's view draws: a plan that lasts until the network or the view's size changes, and a scene."""

import base64
import itertools
from functools import cached_property
from typing import Any

import numpy as np

from ...core.agents import Link
from ...core.readable import signed
from ...display import colours
from ...display.diagram import MOST_LABELLED, NUMBER_LETTERS, Diagram, Label
from ...display.matrices import Matrix, matrices_of, matrix_of, reach
from ...display.networks import captions_of
from ...display.room import LETTER, Box, shortened
from ...display.routing import Arrow
from ...display.structure import BIAS, Structure
from .speeds import SPEEDS
from .trainer import Test, Trainer

FORWARD, BACKWARD, WAITING, SELECTED, FROZEN = "#ffe95c", "#8ff0c8", "#e3d0ff", "#ffe95c", "#d5f6ff"
_PLAIN, _CHANGE, _PALE = "#ffffffee", "#ffd9b3", "#d9d9d9dd"
_GROUND, _CAPTION_HEIGHT = "#a6a6a6", 32
_numbers = itertools.count()


def short(value: float, plus: str = "") -> str:
    """In the letters that a label has room for, with `plus` before a positive one."""
    sign = plus * (value > 0)
    text = sign + signed(value, 3)
    return text if len(text) <= NUMBER_LETTERS else sign + f"{value:.1e}".replace("e-0", "e-").replace("-", "−")


def as_base64(places: np.ndarray) -> str:
    """Places in a list of colours, as they travel fastest."""
    return base64.b64encode(places.astype(np.uint8).tobytes()).decode()


def activations(trainer: Trainer) -> list[float]:
    """Of the example on show."""
    if trainer.tested:
        return trainer.tested.activations
    return trainer.replay.answer(is_hurried=not trainer.is_stepping) or [
        node.activation for node in trainer.model.nodes
    ]


class View:
    """Of a run's network as it is wired now, in so many pixels."""

    def __init__(self, trainer: Trainer, size: tuple[int, int], netlogo: bool) -> None:
        self.trainer, self.model, self.number = trainer, trainer.model, next(_numbers)
        self.structure, self._is_two_toned = Structure.of_network(self.model.network), netlogo
        caption = Box(0.7 * size[0], _CAPTION_HEIGHT / 2, 0.6 * size[0], _CAPTION_HEIGHT)
        captions = captions_of(self.model)
        self.diagram = Diagram(self.structure, *size, captions, with_values=True, netlogo=netlogo, taken=[caption])
        bundles = self.diagram.bundles.items()
        self._matrices = [(matrix_of(self.structure, c), b.box) for c, b in bundles if b.is_matrix and b.box]
        self._drawn = np.flatnonzero(self.diagram.spots[:, 2]).tolist()
        self._groups, self._signed_groups = np.array(self.structure.group_of)[self._drawn], set[str]()
        self._labels: dict[Any, dict[int, tuple[float, Box]]] = {}

    @cached_property
    def plan(self) -> dict[str, Any]:
        """Where everything is."""
        diagram, structure = self.diagram, self.structure
        parts = [structure.groups[structure.group_of[node]] for node in self._drawn]
        marks = {BIAS: "1", "input": ""}
        words = [_words(label, [diagram.group_title(name)], bold=True) for name, label in diagram.group_labels.items()]
        words += [
            _words(Label(bundle.box), [f"{len(structure.connections[connection]):,}", "links"], _PLAIN)
            for connection, bundle in diagram.bundles.items()
            if bundle.box and not bundle.is_matrix
        ]
        return {
            "number": self.number,
            "ground": _GROUND,
            "size": [diagram.width, diagram.height],
            "nodes": [
                {"name": structure.names[node], "at": diagram.spots[node].round(1).tolist(), "square": bool(part.grid)}
                | {"mark": "" if part.grid else marks.get(part.role, "Σ")}
                for node, part in zip(self._drawn, parts, strict=True)
            ],
            "bars": [
                box for name, box in diagram.boxes.items() if not diagram.spots[structure.groups[name].nodes[0], 2]
            ],
            "frames": diagram.frames,
            "links": [
                _arrow(arrow) | {"name": structure.link_name(link), "dashed": bool(structure.links[link, 2])}
                for link, arrow in diagram.arrows.items()
            ],
            "bundles": [_arrow(bundle.arrow) | {"dashed": bool(c.delay)} for c, bundle in diagram.bundles.items()],
            "matrices": [
                {"name": matrix.title, "box": box, "shape": matrix.links.shape} for matrix, box in self._matrices
            ],
            "colours": colours.or_missing(colours.SIGNED),
            "words": words,
        }

    @cached_property
    def matrices(self) -> list[Matrix]:
        """Of all its connections, whether they are drawn so or not."""
        return matrices_of(self.structure, captions_of(self.model))

    def link_in_matrix(self, matrix: int, row: int, column: int) -> str | None:
        """The name of a cell's link, if it has one."""
        link = int(self._matrices[matrix][0].links[row, column])
        return None if link < 0 else self.structure.link_name(link)

    def scene(self, show_weights: bool, selected: str | None) -> dict[str, Any]:
        """What changes from frame to frame."""
        trainer, links = self.trainer, [self.model.links[link] for link in self.diagram.arrows]
        values, weights = activations(trainer), np.array([link.weight for link in links], float)
        labelled, words = self._labelled(selected), self._node_words(values)
        of_weights = self._room_for(labelled, 0.4) if show_weights else {}
        words += [
            _words(Label(box), [_weight(self.model.links[i].weight)], _PLAIN) for i, (_, box) in of_weights.items()
        ]
        dots, tags = self._waiting(labelled, of_weights)
        scene = {
            "number": self.number,
            "dots": dots,
            "fills": self._fills(values),
            "lesioned": [place for place, node in enumerate(self._drawn) if self.model.nodes[node].lesioned],
            "widths": np.nan_to_num(self.diagram.thickness(weights)).round(1).tolist(),
            "inks": [_ink(link) for link in links],
            "halos": {place: FROZEN for place, link in enumerate(links) if link.frozen}
            | {place: SELECTED for place, link in enumerate(links) if link.name == selected},
            "selected": self._marked_nodes(selected),
            "matrices": [self._shades(matrix) for matrix, _ in self._matrices],
            "words": words + tags,
            "caption": self._caption(show_weights, len(of_weights)),
        }
        if trainer.tested and trainer.tested.start and trainer.tested.changes:
            return scene | self._settling(trainer.tested, trainer.tested.start)
        is_animated = trainer.replay.animated and not trainer.tested and trainer.replay.stretches
        return scene | self._slow_motion(labelled, of_weights, words, show_weights) if is_animated else scene

    def _marked_nodes(self, selected: str | None) -> list[str]:
        """The inspected one, or the ends of a link that has no arrow of its own."""
        agent = self.model.network.named(selected)
        if isinstance(agent, Link):
            has_arrow = any(self.model.links[link] is agent for link in self.diagram.arrows)
            return [] if has_arrow else [agent.source.name, agent.destination.name]
        return [agent.name] if agent else []

    def _settling(self, test: Test, start: list[float]) -> dict[str, Any]:
        places, shades = {node: place for place, node in enumerate(self._drawn)}, colours.BRIGHTNESS
        low = -float(min(*start, *test.activations) < 0)
        changes = [
            [places[node], shades[colours.levels(np.array(x), low, 1)]] for node, x in test.changes if node in places
        ]
        seconds = SPEEDS[self.trainer.speed].seconds_a_change(len(changes))
        return {"fills": self._fills(start), "changes": changes, "seconds": seconds, "take": hash(tuple(test.inputs))}

    def _waiting(self, labelled: tuple[int, ...], of_weights: Any) -> tuple[list[Any], list[dict[str, Any]]]:
        """The next message on each delayed link: as a dot, and where there is room as a number."""
        links, delayed = self.model.links, self._waiting_places
        values = {link: links[link].waiting_1 for link in delayed}
        shades = colours.or_missing(colours.SIGNED)
        levels = colours.levels(np.array(list(values.values())), -1, 1)
        dots = [[*place, shades[level]] for place, level in zip(delayed.values(), levels, strict=True)]
        besides, numbered = tuple(box for _, box in of_weights.values()), tuple(filter(values.__contains__, labelled))
        room = self._room_for(numbered, 0.5, besides) if numbered and not self.trainer.is_fast else {}
        return dots, [_words(Label(box), [short(values[link])], WAITING) for link, (_, box) in room.items()]

    @cached_property
    def _waiting_places(self) -> dict[int, list[float]]:
        """Half-way along an arrow. The links in a row of a matrix all hold one message, which stands beside it."""
        arrows = {link: arrow for link, arrow in self.diagram.arrows.items() if self.structure.links[link, 2]}
        places = {link: arrow.along(np.array([0.5]))[0].round(1).tolist() for link, arrow in arrows.items()}
        for matrix, box in self._matrices:
            for row, link in enumerate(matrix.links.max(axis=1).tolist()):
                if link >= 0 and self.structure.links[link, 2]:
                    places[link] = [round(box.right + 6), round(box.top + box.height * (row + 0.5) / len(matrix.links))]
        return places

    def _fills(self, values: list[float]) -> list[str]:
        shown = np.array(values, float)[self._drawn]
        if self._is_two_toned:
            return ["#ffffff" if value > 0.5 else "#000000" for value in shown]
        self._signed_groups |= set(self._groups[shown < 0])  # for good, or their zero would flicker
        is_signed, shades = np.isin(self._groups, list(self._signed_groups)), colours.or_missing(colours.BRIGHTNESS)
        return [shades[level] for level in colours.levels(np.where(is_signed, (shown + 1) / 2, shown), 0, 1)]

    def _shades(self, matrix: Any) -> str:
        weights = matrix.weights(self.model.links)
        return as_base64(colours.levels(weights, -reach(weights), reach(weights)))

    def _caption(self, show_weights: bool, labelled: int) -> str:
        trainer, count = self.trainer, len(self.structure.links)
        if show_weights and labelled < count:
            remedy = "click an agent" if len(self.diagram.arrows) == count else "see Learnt, weights"
            return f"{labelled} of {count:,} weights shown: {remedy}"
        if not self._shows_values:
            return ""
        is_scaled = hasattr(self.model, "task") and bool(self.model.task.input_columns)
        has_moved = not trainer.tested and activations(trainer) != [node.activation for node in self.model.nodes]
        name = trainer.tested.name if trainer.tested else trainer.replay.named("the last example")
        return name + ", answered before learning" * has_moved + ", as scaled for the network" * is_scaled

    @property
    def _shows_values(self) -> bool:
        return bool(self.trainer.tested or (self.model.progress.has_learnt and not self.trainer.is_fast))

    def _node_words(self, values: list[float]) -> list[dict[str, Any]]:
        trainer, outputs = self.trainer, self.model.network.outputs
        targets = trainer.tested.targets if trainer.tested else [n.target if n.has_target else np.nan for n in outputs]
        target_of, words = dict(zip(outputs, targets, strict=False)), []
        for place, label in self.diagram.node_labels.items():
            node, lines = self.model.nodes[place], [self.diagram.captions[place]]
            if self._shows_values and node.group != BIAS:
                lines = _with_values(lines[0], values[place], target_of.get(node, np.nan), label)
            is_among_links = self.structure.groups[node.group].role == "hidden"
            words.append(_words(label, lines, _PALE if is_among_links else None))
        return words

    def _labelled(self, selected: str | None) -> tuple[int, ...]:
        """All the arrows if they are few, with the inspected agent's first. Otherwise only those."""
        links = self.model.links
        own = [
            i
            for i in self.diagram.arrows
            if selected in (links[i].name, links[i].source.name, links[i].destination.name)
        ]
        return tuple(dict.fromkeys([*own, *(self.diagram.arrows if len(links) <= MOST_LABELLED else ())]))[
            :MOST_LABELLED
        ]

    def _room_for(
        self, links: tuple[int, ...], share: float, besides: tuple[Box, ...] = ()
    ) -> dict[int, tuple[float, Box]]:
        key = links, share, besides
        if key not in self._labels:
            self._labels = dict(list(self._labels.items())[-8:]) | {key: self.diagram.link_labels(*key)}
        return self._labels[key]

    def _slow_motion(
        self, labelled: tuple[int, ...], of_weights: Any, words: list[Any], show_weights: bool
    ) -> dict[str, Any]:
        trainer, network, columns = self.trainer, self.model.network, self.diagram.columns
        ((phase, messages),) = trainer.replay.messages(last_phase_only=True)
        places = {network.links[link]: (link, place) for place, link in enumerate(self.diagram.arrows)}
        busy = {(m.link.source.group, m.link.destination.group, m.link.delay): m.backward for m in messages}
        lit = {  # a delayed link keeps what comes back, so its arrow is not turned
            place: (_arrow(bundle.arrow.turned()) if busy[each] and not each.delay else {})
            | {"colour": BACKWARD if busy[each] else FORWARD}
            for place, (each, bundle) in enumerate(self.diagram.bundles.items())
            if each in busy
        }
        # Of several along one link in one phase, the last is shown.
        messages = list({(m.link, m.backward): m for m in messages if m.link in places}.values())
        besides = tuple(box for _, box in of_weights.values())
        ahead = self._room_for(labelled, 0.75, besides)
        both_ways = len({m.backward for m in messages}) > 1
        behind = self._room_for(labelled, 0.2, besides + tuple(box for _, box in ahead.values()) * both_ways)
        # Messages move in waves, a column at a time, in the order in which the phase reaches the columns.
        waves = sorted({columns[m.link.destination.group] for m in messages}, reverse=phase.backward)
        moving = []
        for m in messages:
            link, place = places[m.link]
            spot = (behind if m.backward else ahead).get(link)
            lift = spot[1].y - self.diagram.arrows[link].along(np.array(spot[:1]))[0, 1] if spot else 0
            moving.append(
                {"link": place, "wave": waves.index(columns[m.link.destination.group])}
                | {"from": 0.95 if m.backward else 0.05, "to": spot[0] if spot else 0.2 if m.backward else 0.8}
                | {"texts": spot and [short(m.sent), short(m.sent if m.delivered is None else m.delivered)]}
                | {"colour": BACKWARD if m.backward else FORWARD, "lift": round(lift)}
            )
        numbers = [bool(each["texts"]) for each in moving]
        if phase.method == "update":
            numbers = [link in ahead for link in self.diagram.arrows]
            changes = {
                i: link.change * (not link.frozen and not link.lesioned and not link.batch_count)
                for i, link in enumerate(network.links)
                if i in ahead
            }
            words = words + [_words(Label(ahead[i][1]), [short(x, plus="+")], _CHANGE) for i, x in changes.items()]
        number = trainer.replay.stretches[-1].phases[-1] + 1
        caption = f"{phase.method.replace('_', ' ')} (phase {number} of {len(network.phases)})"
        caption += f": error {short(network.loss())}" * (phase.broadcast is True)
        shown, wanted = sum(numbers) + len(of_weights), len(numbers) + len(network.links) * show_weights
        caption += f"; {shown} of {wanted:,} numbers shown" * (shown < wanted)
        return {
            "messages": sorted(moving, key=lambda each: bool(each["texts"])),  # so that no dot lies on a number
            "lit": lit,
            "words": words,
            "caption": caption,
            "take": trainer.replay.count,
            "seconds": 0.8 * max(SPEEDS[trainer.speed].seconds, 0.9 if trainer.running else 2.0),
        }


def _with_values(caption: str, value: float, target: float, label: Label) -> list[str]:
    if label.align == "center":
        return [f"{caption} = {short(value)}"]
    if label.lines == 1:
        number = signed(round(value, 2), 2)
        return [f"{shortened(caption, max(2, int(label.box.width / LETTER) - len(number) - 2))}: {number}"]
    if target != target:
        return [caption, short(value)]
    if label.lines == 2:
        return [caption, f"{signed(round(value, 2), 2)} → {signed(round(target, 2), 2)}"]
    return [caption, short(value), f"target {signed(target, 3)}", f"error {short(target - value)}"][: label.lines]


def _weight(weight: float) -> str:
    """To four decimals, as in NetLogo, unless it would then pass for 0: a threshold can tell the difference."""
    return f"{weight:.4f}".replace("-", "−") if not weight or 5e-5 <= abs(weight) < 99.9 else short(weight)


def _ink(link: Any) -> str:
    if link.lesioned:
        return "#00000028"
    return "#ff0000c0" if link.weight > 0 else "#0000ffc0" if link.weight < 0 else "#555555c0"


def _arrow(arrow: Arrow) -> dict[str, Any]:
    return {"curve": arrow.curve.round(1).tolist(), "tip": arrow.tip.round(1).tolist()}


def _words(label: Label, lines: list[str], ground: str | None = None, bold: bool = False) -> dict[str, Any]:
    return {
        "at": [round(label.x, 1), round(label.box.y, 1)],
        "lines": lines,
        "align": label.align,
        "ground": ground,
        "bold": bold,
    }

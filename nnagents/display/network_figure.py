"""A network's diagram on matplotlib axes."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.collections import PatchCollection, PathCollection, PolyCollection
from matplotlib.colors import ListedColormap
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Rectangle
from matplotlib.path import Path

from ..core.readable import signed
from .colours import BLACK, GREY, MISSING, NEGATIVE, POSITIVE, SIGNED
from .diagram import Diagram, Label
from .matrices import matrix_of, reach
from .room import Box
from .routing import Arrow
from .structure import BIAS, Structure

PIXELS_AN_INCH = 100
_POINTS = 72 / PIXELS_AN_INCH  # in a pixel
_FILLS = {"input": "#cfe3f3", "hidden": "#e6e6e6", "output": "#fbe0b5", BIAS: "#ffffff"}
_LESIONED = "#00000028"
_KEY_HEIGHT, _MOST_NUMBERED_LINKS = 26, 16


def size_for(structure: Structure) -> tuple[float, float]:
    """In inches."""
    tallest = max(part.grid[0] / 2 if part.grid else len(part.nodes) for part in structure.groups.values())
    grids = sum(bool(part.grid) for part in structure.groups.values())
    return min(10, 1.4 + 1.4 * len(structure.groups) + 0.9 * grids), float(
        np.clip(2.2 + 0.35 * tallest + 0.9 * (BIAS in structure.groups), 2.8, 5)
    )


def draw_network(
    axes: Any, structure: Structure, network: Any, captions: Mapping[str, str], is_keyed: bool = True
) -> None:
    """With the weights and lesions of the `network`, if there is one. Few weights are written out beside the key."""
    width, height = axes.bbox.size / axes.figure.dpi * PIXELS_AN_INCH
    diagram = Diagram(structure, width, height - _KEY_HEIGHT * is_keyed, captions)
    axes.set_axis_off()
    _links(axes, diagram, network)
    deepest = _bundles(axes, diagram, network)
    _nodes(axes, diagram, network)
    for name, label in diagram.group_labels.items():
        _write(axes, label, diagram.group_title(name), is_backed=True, fontweight="bold")
    for node, label in diagram.node_labels.items():
        is_among_links = structure.groups[structure.group_of[node]].role == "hidden"
        _write(axes, label, diagram.captions[node], is_backed=is_among_links)
    if is_keyed and network and len(structure.links) <= _MOST_NUMBERED_LINKS:
        for link, (_, box) in diagram.link_labels(list(diagram.arrows), 0.35).items():
            _write(axes, Label(box), signed(network.links[link].weight, 3), is_backed=True)
    if is_keyed:
        _key(axes, diagram, network, deepest)
    axes.set(xlim=(0, width), ylim=(height, 0), aspect=1)


def _links(axes: Any, diagram: Diagram, network: Any) -> None:
    are_dashed = diagram.structure.links[list(diagram.arrows), 2].tolist()
    if network is None:
        inks, widths = [GREY] * len(are_dashed), np.full(len(are_dashed), 0.5 + 1.2 * diagram.crowding)
    else:
        links = [network.links[link] for link in diagram.arrows]
        inks = [_LESIONED if link.lesioned else _ink(link.weight) + "c0" for link in links]
        widths = 0.6 * np.nan_to_num(diagram.thickness(np.array([link.weight for link in links], float)))
    _arrows(axes, list(diagram.arrows.values()), widths, inks, are_dashed)


def _ink(weight: float) -> str:
    return POSITIVE if weight > 0 else NEGATIVE if weight < 0 else GREY


def _arrows(axes: Any, arrows: list[Arrow], widths: np.ndarray, inks: list[str], are_dashed: Sequence[Any]) -> None:
    if not arrows:
        return
    curves = [Path(arrow.curve, [Path.MOVETO, *[Path.CURVE4] * 3]) for arrow in arrows]
    strokes = {"linewidths": widths * _POINTS, "linestyles": ["--" if dashed else "-" for dashed in are_dashed]}
    axes.add_collection(PathCollection(curves, facecolors="none", edgecolors=inks, **strokes))
    heads = [arrow.head(width) for arrow, width in zip(arrows, widths, strict=True)]
    axes.add_collection(PolyCollection(heads, facecolors=inks, linewidths=0))


def _bundles(axes: Any, diagram: Diagram, network: Any) -> float:
    """Gives the weight that has the matrices' deepest colour, or 0 if there are none."""
    structure, bundles = diagram.structure, diagram.bundles
    arrows = [bundle.arrow for bundle in bundles.values()]
    _arrows(axes, arrows, np.full(len(arrows), 4.0), ["#555555"] * len(arrows), [each.delay for each in bundles])
    for box in diagram.frames:
        axes.add_patch(_rectangle(box, fill=False, edgecolor="#555555"))
    matrices = {}
    for connection, bundle in bundles.items():
        if bundle.box and bundle.is_matrix and network:
            matrices[bundle.box] = matrix_of(structure, connection).weights(network.links)
        elif bundle.box:
            _write(axes, Label(bundle.box), f"{len(structure.connections[connection]):,}\nlinks", is_backed=True)
    deepest = max(map(reach, matrices.values()), default=0.0)
    for box, weights in matrices.items():
        colours, extent = ListedColormap(SIGNED).with_extremes(bad=MISSING), (box.left, box.right, box.bottom, box.top)
        axes.imshow(weights, colours, vmin=-deepest, vmax=deepest, extent=extent, interpolation="none", zorder=2)
        axes.add_patch(_rectangle(box, fill=False, edgecolor="#555555", zorder=3))
    return deepest


def _nodes(axes: Any, diagram: Diagram, network: Any) -> None:
    shapes, fills, crossed = [], list[str](), []
    for name, part in diagram.structure.groups.items():
        spots = diagram.spots[part.nodes]
        if spots[0, 2]:
            shapes += [_rectangle(Box(x, y, 2 * r, 2 * r)) if part.grid else Circle((x, y), r) for x, y, r in spots]
            crossed += [diagram.spots[node] for node in part.nodes if network and network.nodes[node].lesioned]
        elif name != BIAS:
            shapes.append(_rectangle(diagram.boxes[name]))
        fills += [_FILLS[part.role]] * (len(shapes) - len(fills))
    axes.add_collection(PatchCollection(shapes, facecolors=fills, edgecolors="#555555", linewidths=0.7, zorder=4))
    if crossed:
        x, y, radius = np.transpose(crossed)
        axes.scatter(x, y, (1.3 * radius * _POINTS) ** 2, BLACK, marker="x", zorder=5)


def _key(axes: Any, diagram: Diagram, network: Any, deepest: float) -> None:
    up_to = f", to {signed(deepest, 2)} in matrices" if deepest else ""
    key = {"negative": Line2D([], [], color=NEGATIVE), f"positive{up_to}": Line2D([], [], color=POSITIVE)}
    key = key if network else {}
    if diagram.structure.links[:, 2].any():
        key["delayed"] = Line2D([], [], color=GREY, linestyle="--")
    if key:
        tight = {"borderpad": 0, "handlelength": 1.4, "handletextpad": 0.4, "columnspacing": 1}
        axes.legend(key.values(), key.keys(), loc="lower center", ncols=3, frameon=False, fontsize=9, **tight)


def _rectangle(box: Box, **style: Any) -> Rectangle:
    return Rectangle((box.left, box.top), box.width, box.height, **style)


def _write(axes: Any, label: Label, words: str, is_backed: bool = False, **style: Any) -> None:
    ground = {"boxstyle": "round,pad=0.15", "facecolor": "#ffffffe6", "linewidth": 0} if is_backed else None
    place = {"ha": label.align, "va": "center", "zorder": 6}
    axes.text(label.x, label.box.y, words, fontsize=12 * _POINTS, bbox=ground, parse_math=False, **place, **style)

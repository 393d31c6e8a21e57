"""The figures of models, wirings and protocols. Their own methods, which have the docstrings, lead here."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.lines import Line2D

from ..core.parameters import Choice
from ..core.wiring import Wiring
from ..models import BaseModel
from ..runs.protocols import Protocol
from ..tables.frame import listed
from .boundary import boundary, has_boundary
from .colours import MISSING
from .figures import as_svg, figure_of, keep_as_text, new_figure
from .histories import measures, measures_plot, run_plots
from .matrices import weights_plots, whole_matrix_plot
from .network_figure import draw_network, size_for
from .networks import captions_of
from .plots import Plot
from .prototypes import prototypes, prototypes_plot
from .representations import Representations
from .stages import protocol_plot
from .structure import Structure
from .thinning import Curves

_BOUNDARY_SIDE, _BOUNDARY_WORK = 150, 3e6  # answers along a side, and links times answers on the agents


def svg(thing: BaseModel | Wiring | Protocol) -> str:
    """Its picture."""
    return as_svg(draw(thing))


def small_svg(model: BaseModel) -> str:
    """Its network, for a card."""
    axes = new_figure(4.8, 2.1, "none").add_axes((0, 0, 1, 1))
    draw_network(axes, Structure.of_network(model.network), model.network, captions_of(model), is_keyed=False)
    return as_svg(axes.figure)


def draw(thing: BaseModel | Wiring | Protocol, ax: Any = None) -> Any:
    """A protocol's stages, or a network."""
    if isinstance(thing, Protocol):
        return figure_of([protocol_plot(thing)], ax, (8, 2.5))
    network = None if isinstance(thing, Wiring) else thing.network
    structure = Structure.of_wiring(thing) if isinstance(thing, Wiring) else Structure.of_network(thing.network)
    axes = new_figure(*size_for(structure), "none").add_axes((0, 0, 1, 1)) if ax is None else ax
    draw_network(axes, structure, network, captions_of(thing) if network else {})
    return axes.figure if ax is None else ax


def plot(model: BaseModel, measure: str | Sequence[str] | None, ax: Any) -> Any:
    """Its history."""
    if measure is None:
        plots = run_plots(Curves(model))
    else:
        names = map(Choice("measure", None, options=measures(model)).check, listed("measure", measure))
        plots = [measures_plot(Curves(model), list(names))]
    return _history_figure(plots, ax)


def history_svg(plots: Sequence[Plot]) -> str:
    """A run's plots as one picture."""
    return as_svg(_history_figure(plots, None))


def _history_figure(plots: Sequence[Plot], ax: Any) -> Any:
    if not plots:
        raise ValueError("Its task has no targets, so there is no error to plot. Give the model reporters.")
    return figure_of(plots[: _room(ax)], ax, (5, 3.6) if plots[1:] else (6.4, 4))


def plot_weights(model: BaseModel, ax: Any) -> Any:
    """Its weights."""
    over_data = [prototypes_plot(model)] if prototypes(model) else []
    names = captions_of(model) | {node.name: f"{node.name} (lesioned)" for node in model.nodes if node.lesioned}
    if _room(ax) == 1:
        return figure_of(
            over_data or [whole_matrix_plot(model.weights().rename(index=names, columns=names))], ax, (6, 5)
        )
    return figure_of([*over_data, *weights_plots(model.network, names)], ax, (6, 4.2) if over_data else (4.6, 3.8))


def plot_representations(model: BaseModel, group: str | None, ax: Any) -> Any:
    """A hidden group's."""
    found = Representations.of(model, group)
    plots = [found.components_plot(found.components()), *filter(None, [found.tree_plot()])]
    return figure_of(plots[: _room(ax)], ax, (5.4, 4.4))


def plot_boundary(model: BaseModel, ax: Any) -> Any:
    """Its answer all over the plane, under the training examples."""
    if not has_boundary(model):
        raise ValueError(
            "A decision boundary takes a task with two numeric inputs, some rows with targets, and no delayed links."
        )
    affordable = max(20, int((_BOUNDARY_WORK / len(model.links)) ** 0.5)) if model.why_not_compiled else np.inf
    found = boundary(model, int(min(_BOUNDARY_SIDE, affordable)))
    axes, colours = new_figure(5.8, 4.4).subplots() if ax is None else ax, np.array([*found.colours, MISSING])
    shades = {"cmap": ListedColormap(colours), "vmin": -0.5, "vmax": len(colours) - 0.5, "alpha": 0.5}
    axes.imshow(found.output, extent=found.ends.ravel(), aspect="auto", interpolation="none", **shades)
    x, y = (found.ends[:, 0] + found.points[:, :2] * np.ptp(found.ends, axis=1)).T
    inks = colours[found.points[:, 2].astype(int)]
    axes.scatter(x, y, 160 if len(x) <= 16 else 26, inks, edgecolors="white", linewidths=0.8)
    axes.set(xlabel=found.axes[0], ylabel=found.axes[1], box_aspect=1)
    axes.set_title(f"Decision boundary, with {found.rows}", fontsize="medium")
    dots = [Line2D([], [], color=colour, marker="o", linestyle="") for colour in found.key.values()]
    axes.legend(dots, found.key, title="target", loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    keep_as_text(axes)
    return axes.figure if ax is None else ax


def _room(ax: Any) -> int | None:
    """For how many plots."""
    return None if ax is None else np.size(ax)

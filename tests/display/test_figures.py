"""Figures hold the model's own numbers, and pictures hold users' names as text."""

import copy
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy.cluster.hierarchy import cophenet, linkage
from sklearn.decomposition import PCA

from nnagents import (
    Connect,
    DeltaModel,
    Group,
    Heal,
    Lesion,
    MultilayerModel,
    NetworkModel,
    Patterns,
    Protocol,
    Repeat,
    Rest,
    Train,
    Wiring,
    classic,
    plot_sweep,
    sweep,
)
from nnagents.display.diagram import Diagram
from nnagents.display.figures import as_svg, figure_of
from nnagents.display.plots import Axis, Dots, Line, Plot, label_offsets
from nnagents.display.representations import Representations
from nnagents.display.room import LETTER, SMALL_LINE, Box
from nnagents.display.structure import Structure
from nnagents.library import CLASSICS
from nnagents.models.saving import to_text

METHODS = ["draw", "plot", "plot_weights", "plot_boundary", "plot_representations"]
ODD = "<b>$a_$ & \\x</b>"


def trained(model, steps):
    for _ in range(steps):
        model.step()
    return model


@pytest.fixture(scope="module")
def xor():
    return trained(MultilayerModel(hidden=3, random_seed=1), 40)


def words(svg):
    return ["".join(element.itertext()) for element in ElementTree.fromstring(svg).findall(".//{*}text")]


@pytest.mark.parametrize("method", METHODS)
def test_a_figure_changes_nothing_and_can_go_on_given_axes(xor, method):
    before, axes = to_text(xor), Figure().subplots()
    assert getattr(xor, method)()._repr_png_()[0].startswith(b"\x89PNG")
    assert getattr(xor, method)(ax=axes) is axes and axes.has_data()
    assert to_text(xor) == before


def test_the_figures_have_the_models_numbers(xor):
    history, weights = xor.datacollector.get_model_vars_dataframe(), xor.weights()
    assert xor.plot().axes[0].lines[0].get_ydata().tolist() == history["epoch_error"].tolist()
    assert xor.plot("accuracy").axes[0].lines[0].get_ydata().tolist() == history["accuracy"].tolist()
    first = xor.plot_weights().axes[0]
    assert first.images[0].get_array().tolist() == weights.loc[["in1", "in2", "bias"], "h1":"h3"].to_numpy().tolist()
    written = [float(text.replace("−", "-")) for text in words(xor._repr_svg_()) if re.fullmatch(r"−?[\d.]+", text)]
    assert written == pytest.approx([link.weight for link in xor.links], rel=0.01)


def test_the_boundary_has_the_answers_at_their_places():
    model = trained(MultilayerModel(target_function="a-and-not-b", random_seed=1), 20)
    image = model.plot_boundary().axes[0].images[0]
    left, right, bottom, top = image.get_extent()
    for x, y in ((0, 0), (0, 1), (1, 0), (1, 1)):
        row, column = int(150 * (top - y) / (top - bottom)), int(150 * (x - left) / (right - left))
        assert image.get_array()[row, column] / 100 == pytest.approx(model.predict([x, y])[0], abs=0.02)


def test_representations_are_the_principal_components_and_the_tree_of_the_patterns():
    model = trained(classic("semantic", reporters=None, random_seed=0), 150)
    hidden = model.activations().filter(like="representation")[::3]
    components, tree = model.plot_representations().axes
    points = np.asarray(components.collections[0].get_offsets())
    assert abs(points) == pytest.approx(abs(PCA(2).fit_transform(hidden)), abs=1e-9)
    leaves = [label.get_text() for label in tree.get_yticklabels()]
    assert set(leaves[:4]) == {"birch", "yew", "poppy", "tulip"}  # the relation does not reach this group
    heights = set(tree.lines[0].get_xdata()[1::5])
    assert sorted(heights) == pytest.approx(sorted(set(cophenet(linkage(hidden, "average")))))


def test_kohonens_map_joins_each_node_to_its_neighbours():
    from nnagents.library.kohonen import threads

    model = trained(classic("kohonen", random_seed=0), 3)
    drawn = model.plot_weights().axes[0].lines[0].get_xydata().reshape(-1, 3, 2)[:, :2]
    assert drawn.tolist() == threads(model).tolist()


def test_stages_are_shaded_where_they_really_were():
    stages = [Train("or", 50, until="solved"), Lesion("h1"), Rest(3), Train("and", 4), Heal("h1")]
    model = MultilayerModel(protocol=Protocol(stages), random_seed=1)
    model.run_model()
    axes, solved = model.plot().axes[1], model.epoch - 7
    assert [(p.get_x(), p.get_width()) for p in axes.patches] == [(0, solved), (solved, 3), (solved + 3, 4)]
    marks = {text.get_text(): text.get_position()[0] for text in axes.texts if text.get_rotation()}
    assert solved < 50 and marks == {"lesion h1": solved, "heal h1": model.epoch}
    history = model.datacollector.model_vars
    assert [line.get_ydata().tolist() for line in axes.lines[:2]] == [history["or_error"], history["and_error"]]


def test_a_very_long_protocol_shows_its_repeats():
    protocol = Protocol([Repeat(1_000_000, [Train("or", 1), Rest(1)]), Train("xor", 2_000_000)])
    assert [patch.get_width() for patch in protocol.draw().axes[0].patches] == [2_000_000, 2_000_000]


def test_users_names_stay_text():
    task = Patterns(pd.DataFrame({ODD: [0, 1, 1], "y": [1, 0, 1]}), [0, 1, 0], name=ODD, labels=[ODD, "b", "c"])
    groups = [Group("in", 2, role="input"), Group(ODD, 2), Group("out", 1, role="output")]
    wiring, protocol = (
        Wiring(groups, [Connect("in", ODD), Connect(ODD, "out")]),
        Protocol([Train(task, 2), Rest(1)], ODD),
    )
    model = trained(NetworkModel(wiring=wiring, protocol=protocol, examples_per_epoch=3), 3)
    runs = sweep(NetworkModel, {"wiring": wiring, "protocol": protocol}, seeds=2, every=1, workers=1)
    figures = [*(getattr(model, method)() for method in METHODS), plot_sweep(runs)]
    for svg in (wiring._repr_svg_(), protocol._repr_svg_(), *map(as_svg, figures)):
        assert any(ODD in text for text in words(svg))
        assert set(re.findall(r'href="(.)', svg)) <= {"#", "d"}  # within itself, or data
    table = model.truth_table()._repr_html_()
    assert "&lt;b&gt;$a_$ &amp;" in table and "<b>" not in table


@pytest.mark.parametrize("name", CLASSICS)
def test_each_classics_picture_names_its_groups(name):
    model = classic(name)
    titles = [text.partition(" (")[0] for text in words(model._repr_svg_())]
    assert {group.name for group in model.network.wiring.groups} <= set(titles)


def test_a_large_network_gets_its_groups_and_matrices():
    axes = MultilayerModel(hidden="300-200").draw().axes[0]
    assert [image.get_array().shape for image in axes.images] == [(2, 100), (100, 100), (100, 1)]


def test_skip_links_go_round_and_grids_are_grids():
    groups = [Group("in", (2, 3), role="input"), Group("h", 2), Group("out", 1, role="output")]
    links = [Connect("in", "h"), Connect("h", "h", delay=1), Connect("h", "out"), Connect("in", "out")]
    structure = Structure.of_wiring(Wiring(groups, links))
    diagram = Diagram(structure, 600, 400, {})
    x, y, _ = diagram.spots[structure.groups["in"].nodes].T
    assert (len(set(x)), len(set(y))) == (3, 2)
    for link in structure.connections["in", "out", 0]:
        path = diagram.arrows[link].along(np.linspace(0, 1, 100))
        for x, y, radius in diagram.spots[structure.groups["h"].nodes]:
            assert np.hypot(*(path - (x, y)).T).min() > radius


@pytest.mark.parametrize(
    ("model", "method", "cause"),
    [
        (MultilayerModel(target_function="parity-3"), "plot_boundary", "two numeric inputs"),
        (DeltaModel(), "plot_representations", "no hidden nodes"),
        (classic("oja", reporters=None), "plot", "no targets"),
    ],
)
def test_a_figure_that_there_is_not_says_why(model, method, cause):
    with pytest.raises(ValueError, match=cause):
        getattr(copy.deepcopy(model), method)()


def test_a_tests_sequences_start_afresh_although_the_trained_task_has_none():
    groups = [Group("in", 1, role="input"), Group("h", 2), Group("out", 1, role="output")]
    wiring = Wiring(groups, [Connect("in", "h"), Connect("h", "h", delay=1), Connect("h", "out")])
    stream, test = Patterns([0, 1], [1, 0], name="stream"), Patterns([1, 0, 1], [0, 1, 0], "probe", sequences=[0, 0, 1])
    model = trained(NetworkModel(wiring=wiring, protocol=Protocol([Train(stream, 2)], tests=[test])), 1)
    assert Representations.of(model).values[2:].tolist() == model.activations(test)[["h1", "h2"]].to_numpy().tolist()


@pytest.mark.parametrize("hidden", [2, 3, 4, 5])
@pytest.mark.parametrize("netlogo", [False, True])
def test_the_bias_link_to_the_output_passes_through_no_hidden_node(hidden, netlogo):
    model = MultilayerModel(hidden=hidden)
    diagram = Diagram(Structure.of_network(model.network), 570, 360, {}, with_values=True, netlogo=netlogo)
    (link,) = (
        place for place, link in enumerate(model.links) if link.source.name == "bias" and link.destination.is_output
    )
    spots = diagram.spots[[node.group == "h" for node in model.nodes]]
    points = diagram.arrows[link].along(np.linspace(0, 1, 200))
    assert (np.linalg.norm(points[:, None] - spots[:, :2], axis=2) > spots[:, 2]).all()


def test_labels_of_dots_that_lie_close_cover_no_dot_and_no_other_label():
    points = np.array([[0, 0], [0.03, 0.02], [0, 0.08], [0.97, 0.97]])
    plot = Plot("", Axis("", -1, 1), Axis("", -1, 1), [Dots("", points, labels=["tulip", "poppy", "birch", "canary"])])
    (offsets,) = label_offsets(plot, np.array([[-1, 1], [-1, 1]]), np.array([200, 200]))
    dots = [Box(100 + 100 * x, 100 - 100 * y, 7, 7) for x, y in points]
    labels = [
        Box(dot.x + across, dot.y + down, 5 * LETTER, SMALL_LINE)
        for dot, (across, down) in zip(dots, offsets, strict=True)
    ]
    assert all(sum(map(label.meets, labels + dots)) == 1 for label in labels)
    assert labels[3].top >= 0 and labels[3].right <= 200


@pytest.mark.parametrize("measures", [["xor_error", "and_error"], ["or_accuracy", "xor_accuracy"]])
def test_a_task_has_the_same_colours_in_a_sweep_as_in_one_run(measures):
    protocol = Protocol([Train("xor", 2), Train("and", 2)], tests=["or"])
    model = MultilayerModel(protocol=protocol)
    model.run_model()
    runs = sweep(MultilayerModel, {"protocol": protocol}, seeds=2, every=1, progress=False)
    one, many = model.plot().axes[0], plot_sweep(runs, measures).axes[0]
    colours = {line.get_label(): line.get_color() for line in one.lines}
    assert [line.get_color() for line in many.lines] == [colours[name.split("_")[0]] for name in measures]
    shades = [[patch.get_facecolor() for patch in axes.patches] for axes in (one, many)]
    assert shades[0] == shades[1] and len(set(shades[0])) == 2


def test_long_names_in_a_key_leave_the_axes_their_room():
    lines = [Line(f"{n}: " + "random-factor 1; noise additive; " * 4, np.eye(2)) for n in range(6)]
    figure = figure_of([Plot("", Axis("Trials"), Axis(), lines)], None, (5, 3.6))
    figure.draw_without_rendering()
    (axes,) = figure.axes
    key = axes.get_legend().get_window_extent()
    assert axes.bbox.width > 4 * figure.dpi and axes.bbox.height > 2.5 * figure.dpi
    assert figure.bbox.contains(*key.p0) and figure.bbox.contains(*key.p1) and not key.overlaps(axes.bbox)

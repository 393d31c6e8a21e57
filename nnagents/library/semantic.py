"""Semantic development: broad kinds part before fine ones (Rumelhart & Todd 1993).

Rumelhart, D. E., & Todd, P. M. (1993). Learning and connectionist representations. Attention and Performance XIV, 3-30.

What it is. Given an item and a relation ("owl", "can"), the network turns on the attributes that complete the fact. The
item reaches the hidden layer only through a representation, which cannot see the relation. That layout is the paper's;
the table of facts, the sizes, the settings and the measure are ours. A split's size is the distance between the mean
representations of its two sides, and its time is the first measured epoch at which it has half of its final size.

Things to notice. Each item has its own input, so only the facts say which are alike. Plants part from animals
first, then trees from flowers and birds from fish, and last the two items of a kind. Every branch has three attributes
of its own, so the broad split does not lead by having more of them. But four items pull on each of its sides together.
At epoch 200 the tree of the representations has just these branches in three runs of four. Later the items of a kind
move nearly as far apart as the kinds, and at the end it has them in only one run of three.

Things to try. Start from large weights, with weight_range=2. Or, in a copy of the file, give the carp the owl's
facts, and see where it ends up.
"""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from nnagents import Connect, Finding, Group, NetworkModel, Patterns, Protocol, Train, Wiring, plot_sweep, sweep

RELATIONS = ["is", "can", "has"]
FACTS = {  # a word for each relation, at each level; the rows are in the order of the tree
    "birch": "plant sprout roots   tree tower bark         white peel catkins",
    "yew": "plant sprout roots     tree tower bark         dark poison berries",
    "poppy": "plant sprout roots   flower bloom petals     red soothe pods",
    "tulip": "plant sprout roots   flower bloom petals     pink overwinter bulb",
    "owl": "animal move eyes       bird fly feathers       brown hoot talons",
    "swan": "animal move eyes      bird fly feathers       graceful hiss webs",
    "carp": "animal move eyes      fish swim gills         golden dig barbels",
    "pike": "animal move eyes      fish swim gills         green lunge fangs",
}
ATTRIBUTES = list(dict.fromkeys(" ".join(FACTS.values()).split()))
ASKED = [(item, relation) for item in FACTS for relation in RELATIONS]
WORDS = [*FACTS, *RELATIONS]
TASK = Patterns(
    pd.DataFrame([{word: word in question for word in WORDS} for question in ASKED]),
    pd.DataFrame(
        [{word: word in FACTS[item].split()[RELATIONS.index(rel) :: 3] for word in ATTRIBUTES} for item, rel in ASKED]
    ),
    name="facts",
    labels=[" ".join(question) for question in ASKED],
)
INPUTS = [Group("item", len(FACTS), role="input"), Group("relation", len(RELATIONS), role="input")]
LAYERS = [Group("representation", 8), Group("hidden", 16), Group("attribute", len(ATTRIBUTES), role="output")]
LINKS = [("item", "representation"), ("representation", "hidden"), ("relation", "hidden"), ("hidden", "attribute")]
WIRING = Wiring([*INPUTS, *LAYERS], [Connect(*ends) for ends in LINKS])
LEARNING = Protocol([Train(TASK, 600)])
SETTINGS: dict[str, Any] = {"wiring": WIRING, "protocol": LEARNING, "order": "shuffled"}
SETTINGS |= {"activation": "tanh", "loss": "cross-entropy", "learning_rate": 0.05, "examples_per_epoch": len(ASKED)}
SETTINGS |= {"weight_range": 0.05}  # small, so that all items start with nearly one representation


def split(model: NetworkModel, size: int) -> float:
    """The mean distance between the representations of sister branches that have `size` items each."""
    items = model.activations(np.eye(len(FACTS), len(WORDS))).filter(like="representation")
    sides = items.to_numpy().reshape(-1, 2, size, items.shape[1]).mean(axis=2)
    return float(np.linalg.norm(sides[:, 0] - sides[:, 1], axis=1).mean())


LEVELS = {"plant / animal": 4, "tree / flower, bird / fish": 2, "items of a kind": 1}
SPLITS = {name: partial(split, size=size) for name, size in LEVELS.items()}
REPORTED = "Size of each split"  # the dashboard's title for its reporters


def model(**settings: Any) -> NetworkModel:
    """The network, which reports its three splits. A step is one pass through the facts."""
    settings.setdefault("reporters", SPLITS)
    return NetworkModel(**SETTINGS | settings)


def study(seeds: int = 8) -> Finding:
    """When each level of the tree appears in the representation."""
    runs = sweep(NetworkModel, SETTINGS, seeds=seeds, every=20, reporters=SPLITS, progress=False)
    sizes = runs.set_index(["random_seed", "step"])[list(SPLITS)]
    is_half = sizes >= sizes.groupby("random_seed").transform("last") / 2
    times = is_half.apply(lambda level: level.unstack().idxmax(axis=1))
    broad, middle, fine = (times[level] for level in SPLITS)
    figure = plot_sweep(runs, list(SPLITS))
    figure.axes[0].set(xlabel="epoch", ylabel="distance in the representation (median, quartiles)")
    return Finding(
        f"In the median, the split of plants from animals has half its final size at epoch {broad.median():g}, the "
        f"splits into kinds at {middle.median():g}, and those into items at {fine.median():g}. In the end "
        f"{runs[runs['finished']]['facts_accuracy'].mean():.0%} of the questions get every attribute right.",
        times.agg(["min", "median", "max"]).T.add_suffix(" epoch").reset_index(names="split"),
        {"plants part from animals before the kinds do": broad < middle, "kinds part before items": middle < fine},
        figure,
    )

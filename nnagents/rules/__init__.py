"""The learning rules that can be chosen by name."""

import copyreg

from ..core.rule import Rule
from .backprop import BACKPROP
from .contrastive_hebbian import CONTRASTIVE_HEBBIAN
from .feedback_alignment import FEEDBACK_ALIGNMENT
from .node_perturbation import NODE_PERTURBATION
from .predictive_coding import PREDICTIVE_CODING

BUILT_IN = (BACKPROP, FEEDBACK_ALIGNMENT, NODE_PERTURBATION, CONTRASTIVE_HEBBIAN, PREDICTIVE_CODING)
RULES: dict[str, Rule] = {rule.name: rule for rule in BUILT_IN}


def _built_in(name: str) -> Rule:
    return next(rule for rule in BUILT_IN if rule.name == name)


# Ours are pickled by name. A copy in a worker would be taken for a user's rule of the same name.
copyreg.pickle(Rule, lambda rule: (_built_in, (rule.name,)) if rule in BUILT_IN else rule.__reduce_ex__(4))

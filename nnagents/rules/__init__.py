"""The learning rules that can be chosen by name."""

from ..core.rule import Rule
from .backprop import BACKPROP
from .contrastive_hebbian import CONTRASTIVE_HEBBIAN
from .feedback_alignment import FEEDBACK_ALIGNMENT
from .node_perturbation import NODE_PERTURBATION
from .predictive_coding import PREDICTIVE_CODING

BUILT_IN = (BACKPROP, FEEDBACK_ALIGNMENT, NODE_PERTURBATION, CONTRASTIVE_HEBBIAN, PREDICTIVE_CODING)
RULES: dict[str, Rule] = {rule.name: rule for rule in BUILT_IN}

"""A wiring with a rule: which class and activation each agent gets, and whether the two go together."""

from dataclasses import dataclass

from .activations import LINEAR, SIGMOID, SOFTMAX, Activation
from .agents import Link, Node
from .delays import delayed
from .parameters import did_you_mean
from .rule import SELECTIONS, Phase, Rule
from .softmax import with_softmax
from .wiring import Connect, Group, Wiring

SQUARED_ERROR, CROSS_ENTROPY = LOSSES = ("squared-error", "cross-entropy")


@dataclass(frozen=True)
class Blueprint:
    """All that is needed to make a network's agents. One that cannot work is refused."""

    wiring: Wiring
    rule: Rule
    activation: Activation = SIGMOID  # for hidden groups that name none
    output_activation: Activation = SIGMOID
    loss: str = SQUARED_ERROR

    def __post_init__(self) -> None:
        if self.loss != SQUARED_ERROR and "squared-error" in self.rule.needs:
            raise ValueError(
                f"Rule {self.rule.name!r} is defined for the squared error only, but loss is {self.loss!r}."
            )
        for group in self.wiring.groups:
            self._require_suitable_activation(group)
        for connect in self.wiring.connections:
            self.require_suitable(connect)
        for phase in self.rule.distinct_phases:
            self._require_callable(phase)
        for own_class in self.own_classes:
            self.rule.require_sound(own_class)

    @property
    def own_classes(self) -> list[type]:
        """Those that the wiring puts in place of the rule's."""
        named = [group.node for group in self.wiring.groups] + [connect.link for connect in self.wiring.connections]
        return [own_class for own_class in dict.fromkeys(named) if own_class]

    @property
    def activations(self) -> list[Activation]:
        """Those in use."""
        return list(dict.fromkeys(map(self.activation_of, self.wiring.groups)))

    def activation_of(self, group: Group) -> Activation:
        """The group's own, or else the model's."""
        usual = {"input": LINEAR, "hidden": self.activation, "output": self.output_activation}
        return group.activation or usual[group.role]

    def has_cross_entropy(self, group: Group) -> bool:
        """Whether the group's loss is the cross-entropy."""
        return group.role == "output" and self.loss == CROSS_ENTROPY

    def node_class(self, group: Group) -> type[Node]:
        """For the nodes of a group."""
        plain: type = group.node or self.rule.node
        return with_softmax(plain, self.has_cross_entropy(group)) if self.activation_of(group) is SOFTMAX else plain

    def link_class(self, connect: Connect) -> type[Link]:
        """For the links of a connection."""
        plain: type = connect.link or self.rule.link
        return delayed(plain, connect.delay)

    def require_suitable(self, connect: Connect, one_link: str = "") -> None:
        """Refuse links for which the rule or the loss is not defined. If it is `one_link`, that is its name."""
        subject = f"The link {one_link}" if one_link else connect
        if connect.delay or connect.source == "bias":
            return
        if "no-loops" in self.rule.needs and self._leads_back(connect):
            other_way = "" if one_link else ", or list the groups in the order of their links"
            raise ValueError(
                f"{subject} leads to a node that has had its turn, and rule {self.rule.name!r} is not defined for such "
                f"a loop. Give it delay=1, as in Elman's network{other_way}."
            )
        if self.has_cross_entropy(self.wiring.group(connect.source)):
            raise ValueError(f"{subject} leads out of an output group, which with the cross-entropy needs a delay.")

    def _leads_back(self, connect: Connect) -> bool:
        source, destination = self.wiring.group(connect.source), self.wiring.group(connect.destination)
        if source is not destination:
            return self.wiring.turns[source.name] > self.wiring.turns[destination.name]
        return self.activation_of(source) is SOFTMAX or any(start >= end for start, end in self.wiring.places(connect))

    def _require_suitable_activation(self, group: Group) -> None:
        activation, node_class = self.activation_of(group), group.node or self.rule.node
        if self.has_cross_entropy(group) and activation not in (SIGMOID, SOFTMAX):
            raise ValueError(
                f"The cross-entropy needs sigmoid or softmax outputs, but group {group.name!r} has {activation.name}."
            )
        if activation is not SOFTMAX:
            return
        if "no-softmax" in self.rule.needs:
            raise ValueError(f"Rule {self.rule.name!r} is not defined for the softmax of group {group.name!r}.")
        if group.count == 1:
            raise ValueError(f"Group {group.name!r} has one node, whose softmax would always be 1. Use sigmoid.")
        for method in ("propagate", "backpropagate"):
            if getattr(node_class, method) is not getattr(Node, method):
                raise ValueError(
                    f"The softmax of group {group.name!r} needs its own {method}, but {node_class.__name__} overrides "
                    "that. Give the group node=Node."
                )

    def _require_callable(self, phase: Phase) -> None:
        groups = [group for group in self.wiring.groups if phase.reaches(group.name, group.role)]
        if not groups and phase.agents not in SELECTIONS:
            known = [*SELECTIONS, *(group.name for group in self.wiring.groups)]
            hint = did_you_mean(phase.agents, known) or f" There are {', '.join(known[:30])}."
            raise ValueError(f"Rule {self.rule.name!r} calls {phase.agents!r}, which this network lacks.{hint}")
        classes: dict[str, type] = {f"group {group.name!r}": self.node_class(group) for group in groups}
        if phase.agents == "links":
            classes = {str(connect): self.link_class(connect) for connect in self.wiring.connections}
        for place, agent_class in classes.items():
            if not callable(getattr(agent_class, phase.method, None)):
                raise ValueError(
                    f"Rule {self.rule.name!r} calls {phase.method!r}, but {agent_class.__name__}, the class of "
                    f"{place}, has no such method.{did_you_mean(phase.method, dir(agent_class))}"
                )

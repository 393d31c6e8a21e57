"""Makes a blueprint's agents, and finds them by name."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import Any

import mesa

from .agents import Link, Node
from .arithmetic import draw
from .base_agent import Agent
from .blueprint import Blueprint
from .bulk import in_bulk
from .parameters import Settings, did_you_mean
from .state import declaration
from .wiring import Connect, Group, link_name

LINK_PARAMETERS = ("learning_rate", "momentum", "weight_decay", "batch_size", "weight_range")
_BIAS = Group("the bias", 1, role="input")


class Graph:
    """A network's agents and how they are joined."""

    @in_bulk
    def __init__(self, model: mesa.Model, blueprint: Blueprint, parameters: Settings, key: float) -> None:
        self.model, self.blueprint, self.wiring, self.rule = model, blueprint, blueprint.wiring, blueprint.rule
        # The model's settings, of which the agents hold copies.
        self.parameters = {name: declaration(Link).starting_state[name] for name in LINK_PARAMETERS} | parameters
        self.key = key  # from which each agent's random stream comes
        self._named: dict[str, Agent] = {}
        self._make_nodes()
        self._make_links()
        self.inputs, self.outputs = self._with_role("input"), self._with_role("output")
        self.first_agents = self.agents

    @cached_property
    def groups(self) -> dict[str, list[Node]]:
        """The nodes, in the order in which they are called. The bias is a group of its own."""
        groups: dict[str, list[Node]] = {"bias": [], **{group.name: [] for group in self.wiring.groups}}
        for agent in self._named.values():
            if isinstance(agent, Node):
                groups[agent.group].append(agent)
        return groups

    @cached_property
    def nodes(self) -> list[Node]:
        """In the order in which they are called."""
        return [node for group in self.groups.values() for node in group]

    @cached_property
    def links(self) -> list[Link]:
        """In the order in which they were made."""
        return [agent for agent in self._named.values() if isinstance(agent, Link)]

    @cached_property
    def agents(self) -> list[Agent]:
        """The nodes, then the links."""
        return [*self.nodes, *self.links]

    def __reduce__(self) -> tuple[Any, ...]:
        return getattr, (self.model, "network")

    def named(self, name: str) -> Agent | None:
        """The node or link of that name, if there is one."""
        return self._named.get(name)

    def node(self, name: str | Node) -> Node:
        """The node of that name."""
        agent = self._named.get(name.name if isinstance(name, Node) else name)
        if not isinstance(agent, Node):
            names = [node.name for node in self.nodes]
            hint = did_you_mean(name, names) or f" The nodes go from {names[0]!r} to {names[-1]!r}."
            raise ValueError(f"There is no node {name!r}.{hint}")
        return agent

    def link(self, source: str | Node, destination: str | Node, delay: int | None = None) -> Link:
        """The link between two nodes. If there are several, `delay` says which."""
        start, end = self.node(source), self.node(destination)
        found = [link for link in end.incoming if link.source is start and delay in (None, link.delay)]
        if not found:
            raise ValueError(f"There is no link from {start.name} to {end.name}{f' with delay {delay}' * bool(delay)}.")
        if len(found) > 1:
            delays = " or ".join(f"delay={link.delay}" for link in found)
            raise ValueError(f"There are {len(found)} links from {start.name} to {end.name}. Give {delays}.")
        return found[0]

    # Settings and starting values.

    def parameters_of(self, agent: Agent) -> Collection[str]:
        """The names of the settings of which this agent holds a copy."""
        return self.parameters if isinstance(agent, Link) else self.rule.parameters

    def set_parameter(self, name: str, value: Any) -> None:
        """Hand a setting's new value to the agents."""
        self.parameters = self.parameters | {name: value}
        for agent in self.agents if name in self.rule.parameters else self.links:
            setattr(agent, name, value)

    def set_up(self, key: float) -> None:
        """Give every agent its own random stream, and every link its starting weight."""
        for node in self.groups["bias"]:
            node.activation = 1.0
        self._start(self.agents, [draw(key, number) for number in range(len(self.agents))])

    def _start(self, agents: Sequence[Agent], keys: Iterable[float]) -> None:
        for agent, key in zip(agents, keys, strict=True):
            agent.stream_key = key
            if isinstance(agent, Link):
                agent.draw_weight()
        for agent in agents:
            agent.setup()

    # Making agents.

    def _make_nodes(self) -> None:
        if any(group.has_bias for group in self.wiring.groups):
            self._make_node("bias", _BIAS).group = "bias"
        for group in self.wiring.groups:
            for place, name in enumerate(self.wiring.node_names[group.name]):
                self._make_node(name, group, group.position(place))

    def _make_links(self) -> None:
        """Node by node, the bias's link first. Seeds depend on this order."""
        feeding: defaultdict[str, list[tuple[str, Connect]]] = defaultdict(list)
        for connect in self.wiring.connections:
            for source, destination in self.wiring.pairs(connect):
                feeding[destination].append((source, connect))
        links = []
        for group in self.wiring.groups:
            from_bias = [("bias", Connect("bias", group.name))] if group.has_bias else []
            for node in self.groups[group.name]:
                for source, connect in from_bias + feeding[node.name]:
                    links.append(self._make_link(self.node(source), node, connect, len(feeding[node.name])))
        self._attach(links)

    def _make_node(self, name: str, group: Group, position: Any = None) -> Node:
        activation = self.blueprint.activation_of(group)
        wiring = {
            "name": name,
            "group": group.name,
            "pos": position,
            "is_input": group.role == "input",
            "is_output": group.role == "output",
            "function": activation.function,
            "slope": _cancelled_slope if self.blueprint.has_cross_entropy(group) else activation.slope,
            **dict.fromkeys(("incoming", "outgoing", "delayed_incoming"), ()),
        }
        return self._make(self.blueprint.node_class(group), wiring)

    def _make_link(self, source: Node, destination: Node, connect: Connect, fan_in: int) -> Link:
        wiring = {
            "name": link_name(source.name, destination.name, connect.delay),
            "source": source,
            "destination": destination,
            "delay": connect.delay,
            "carries_back": not source.is_input and not connect.delay,
            "fan_in": max(1, fan_in),
            "given_weight": connect.weight,
        }
        link = self._make(self.blueprint.link_class(connect), wiring)
        if connect.frozen:
            link.freeze()
        return link

    def _make(self, agent_class: type, wiring: dict[str, Any]) -> Any:
        agent = agent_class(self.model, wiring | {"_network": self})
        for name in self.parameters_of(agent):
            setattr(agent, name, self.parameters[name])
        self._named[agent.name] = agent
        return agent

    def _attach(self, links: Iterable[Link]) -> None:
        """Tell nodes of their new links."""
        new: defaultdict[tuple[Node, str], list[Link]] = defaultdict(list)
        for link in links:
            for end in holders_of(link):
                new[end].append(link)
        for (node, side), added in new.items():
            setattr(node, side, (*getattr(node, side), *added))

    def _with_role(self, role: str) -> list[Node]:
        return [node for group in self.wiring.groups if group.role == role for node in self.groups[group.name]]


def holders_of(link: Link) -> list[tuple[Node, str]]:
    """Where nodes keep this link."""
    ends = [(link.source, "outgoing"), (link.destination, "incoming")]
    return [*ends, (link.destination, "delayed_incoming")] if link.delay else ends


def _cancelled_slope(net_input: float, activation: float) -> float:
    """The cross-entropy's derivative divides by the very slope that the chain rule multiplies by."""
    return 1.0

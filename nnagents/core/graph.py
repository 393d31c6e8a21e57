"""Makes a blueprint's agents, finds them by name, and adds and removes them."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import mesa

from .agents import Link, Node
from .arithmetic import draw
from .base_agent import Agent
from .blueprint import Blueprint
from .parameters import Settings, did_you_mean
from .state import declaration
from .wiring import MAX_LINKS, Connect, Group, link_name

LINK_PARAMETERS = ("learning_rate", "momentum", "weight_decay", "batch_size", "weight_range")
_BIAS = Group("the bias", 1, role="input")


class Graph:
    """A network's agents and how they are joined. An edit replaces the lists of agents, and never alters one."""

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

    def _key_of(self, name: str) -> float:
        """An agent that is added later gets its stream from its name, and so shifts no other."""
        return draw(self.key, int.from_bytes(hashlib.sha256(name.encode()).digest()[:8]))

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
            for end in _ends(link):
                new[end].append(link)
        for (node, side), added in new.items():
            setattr(node, side, (*getattr(node, side), *added))

    def _with_role(self, role: str) -> list[Node]:
        return [node for group in self.wiring.groups if group.role == role for node in self.groups[group.name]]

    # Edits.

    def connect(self, source: str | Node, destination: str | Node, set_up: bool = True, **options: Any) -> Link:
        """Add a link. The options are `Connect`'s weight, delay and frozen. One with saved state needs no `set_up`."""
        start, end = self.node(source), self.node(destination)
        place = (self.groups[start.group].index(start), self.groups[end.group].index(end))
        connect = Connect(start.group, end.group, [place], **options)
        if end.is_input:
            raise ValueError(f"No link can lead to {end.name}, whose activation comes from the task alone.")
        if (name := link_name(start.name, end.name, connect.delay)) in self._named:
            raise ValueError(f"There is a link {name} already.")
        self.blueprint.require_suitable(connect, name)
        self._require_room(1)
        link = self._add_link(start, end, replace(connect, link=self._own_class_for(start, end, connect.delay)))
        if set_up:
            self._start([link], [self._key_of(name)])
        return link

    def add_node(self, group_name: str, wired: bool = True, saved_as: str | None = None) -> Node:
        """Add a node at the end of a hidden group. If `wired`, the group's full and sparse connections take it in.

        One that was `saved_as` some name gets that again, and is not set up.
        """
        group = self.wiring.group(group_name)
        if group.role != "hidden" or isinstance(group.size, tuple):
            cause = "it is a grid" if group.role == "hidden" else f"the task decides the number of {group.role}s"
            raise ValueError(f"No node can be added to group {group.name!r}: {cause}.")
        name = saved_as or self._unused_name(group.prefix or group.name)
        planned = self._links_for(name, group) if wired else []
        self._require_room(len(planned))
        self._forget_lists()
        node = self._make_node(name, group)
        links = [self._add_link(self.node(start), self.node(end), connect) for start, end, connect in planned]
        for link in links:
            link.fan_in = max(1, _fan_in(link.destination))
        if not saved_as:
            self._start([node, *links], [self._key_of(agent.name) for agent in (node, *links)])
        return node

    def remove(self, agent: Agent) -> None:
        """Take out a link, or a node with its links. One that has gone already is left alone."""
        if self._named.get(agent.name) is not agent:
            return
        if isinstance(agent, Node):
            if agent in self.inputs or agent in self.outputs:
                raise ValueError(f"{agent.name} cannot be removed, because the task needs it. Lesion it instead.")
            for link in (*agent.incoming, *agent.outgoing):
                link.remove()
        self._forget_lists()
        for node, side in _ends(agent) if isinstance(agent, Link) else ():
            setattr(node, side, tuple(link for link in getattr(node, side) if link is not agent))
        del self._named[agent.name]
        mesa.Agent.remove(agent)

    def take_agents(self, agents: Sequence[Agent]) -> None:
        """Have just these agents, in this order. Telling them of their links is left to the caller."""
        for agent in list(self.model.agents):
            if isinstance(agent, Agent):
                mesa.Agent.remove(agent)
        self._forget_lists()
        self._named = {agent.name: agent for agent in agents}
        for agent in agents:
            number = agent.unique_id
            agent.__dict__.pop("_removed", None)  # Mesa 3.5's mark
            self.model.register_agent(agent)
            agent.unique_id = number

    def _add_link(self, source: Node, destination: Node, connect: Connect) -> Link:
        self._forget_lists()
        link = self._make_link(source, destination, connect, _fan_in(destination) + (source.group != "bias"))
        self._attach([link])
        return link

    def _own_class_for(self, source: Node, destination: Node, delay: int) -> type[Link] | None:
        """That of the connection that such a link was part of, or else of one between the same groups."""
        ends = (source.group, destination.group, delay)
        alike = [each for each in self.wiring.connections if (each.source, each.destination, each.delay) == ends]
        if len(alike) > 1:
            alike.sort(key=lambda each: (source.name, destination.name) not in self.wiring.pairs(each))
        return alike[0].link if alike else None

    def _links_for(self, name: str, group: Group) -> list[tuple[str, str, Connect]]:
        members = {each: [node.name for node in nodes] for each, nodes in self.groups.items()}
        members[group.name].append(name)
        planned = [(bias, name, Connect("bias", group.name)) for bias in members["bias"] if group.has_bias]
        for connect in self.wiring.connections:
            share = 1.0 if connect.pattern == "all" else connect.pattern if isinstance(connect.pattern, float) else 0.0
            into = [(source, name) for source in members[connect.source] if connect.destination == group.name]
            out_of = [(name, end) for end in members[connect.destination] if connect.source == group.name]
            for pair in dict.fromkeys(into + out_of):
                if self._key_of(f"whether {link_name(*pair, connect.delay)}") < share:
                    planned.append((*pair, connect))
        return planned

    def _unused_name(self, prefix: str) -> str:
        endings = [node.name.removeprefix(prefix) for node in self.nodes if node.name.startswith(prefix)]
        return f"{prefix}{max((int(ending) for ending in endings if ending.isdecimal()), default=0) + 1}"

    def _require_room(self, more: int) -> None:
        if len(self._named) - len(self.nodes) + more > MAX_LINKS:
            raise ValueError(f"A network may have at most {MAX_LINKS:,} links.")

    def _forget_lists(self) -> None:
        """They are worked out again when next needed."""
        for base in type(self).__mro__:
            for name, member in vars(base).items():
                if isinstance(member, cached_property):
                    self.__dict__.pop(name, None)


def _ends(link: Link) -> list[tuple[Node, str]]:
    """Where nodes keep this link."""
    ends = [(link.source, "outgoing"), (link.destination, "incoming")]
    return [*ends, (link.destination, "delayed_incoming")] if link.delay else ends


def _fan_in(node: Node) -> int:
    return sum(link.source.group != "bias" for link in node.incoming)


def _cancelled_slope(net_input: float, activation: float) -> float:
    """The cross-entropy's derivative divides by the very slope that the chain rule multiplies by."""
    return 1.0

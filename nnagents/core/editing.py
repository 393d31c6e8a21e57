"""Adds links and nodes to a network, and removes them."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import mesa

from .agents import Link, Node
from .arithmetic import draw
from .base_agent import Agent
from .graph import Graph, holders_of
from .wiring import MAX_LINKS, Connect, Group, link_name


class EditableGraph(Graph):
    """An edit replaces the lists of agents and never alters one, so a loop over `links` may remove them."""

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
        for node, side in holders_of(agent) if isinstance(agent, Link) else ():
            setattr(node, side, tuple(link for link in getattr(node, side) if link is not agent))
        del self._named[agent.name]
        mesa.Agent.remove(agent)

    def take_agents(self, agents: Sequence[Agent]) -> None:
        """Have just these agents, in this order. Telling them of their links is left to the caller."""
        for agent in list(self.model.agents):
            if isinstance(agent, Agent):
                self.model.deregister_agent(agent)  # not through the agent, from which a recording hides its model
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
            share = connect.pattern if isinstance(connect.pattern, float) else connect.pattern in ("all", "others")
            into = [(source, name) for source in members[connect.source] if connect.destination == group.name]
            out_of = [(name, end) for end in members[connect.destination] if connect.source == group.name]
            for pair in dict.fromkeys(into + out_of):
                if connect.pattern == "others" and pair == (name, name):
                    continue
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

    def _key_of(self, name: str) -> float:
        """An agent that is added later gets its stream from its name, and so shifts no other."""
        return draw(self.key, int.from_bytes(hashlib.sha256(name.encode()).digest()[:8]))


def _fan_in(node: Node) -> int:
    return sum(link.source.group != "bias" for link in node.incoming)

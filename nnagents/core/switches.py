"""Lesions and freezes. Methods branch on these switches, so a recording holds for one setting of them."""

from .network import Network

SWITCHES = ("frozen", "lesioned")
Switches = frozenset[tuple[str, str]]  # those that are on: an agent's name, and the switch's


def switches_of(network: Network) -> Switches:
    """Those that are on now."""
    lesioned = [(agent.name, "lesioned") for agent in network.agents if agent.lesioned]
    return frozenset(lesioned + [(link.name, "frozen") for link in network.links if link.frozen])


def set_switches(network: Network, switches: Switches) -> None:
    """Have these on, and no others."""
    for name, switch in switches ^ switches_of(network):
        setattr(network.named(name), switch, (name, switch) in switches)

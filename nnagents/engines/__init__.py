"""Engines take examples through a network: on its agents, or through a compiled recording of them."""

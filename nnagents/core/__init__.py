"""Agents, their wiring and their rules. Nothing here knows of tasks, engines or models."""

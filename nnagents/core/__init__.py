"""The agents, and what is around them. It imports no tasks, engines or models."""

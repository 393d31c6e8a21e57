"""Loaded into the dashboard under test, as a user's file would be."""

from nnagents import Link, Rule


class BrittleLink(Link):
    def weight_change(self):
        if abs(self.weight) > self.limit:
            raise RuntimeError("<b>too heavy</b>")
        return super().weight_change()


BRITTLE = Rule("brittle", link=BrittleLink, parameters={"limit": 1.0})

"""Weight decay shrinks the links that are not needed, and each removes itself once it has been tiny for long."""

from nnagents import BACKPROPAGATE, UPDATE, Link, MultilayerModel, Phase, Rule


class PrunedLink(Link):
    idle = 0

    def prune(self):
        self.idle = self.idle + 1 if abs(self.weight) < 0.1 else 0
        if self.idle > 5000:
            self.remove()


PRUNING = Rule("pruning", link=PrunedLink, learn=[BACKPROPAGATE, UPDATE, Phase("prune", "links")])
model = MultilayerModel(rule=PRUNING, hidden=8, activation="tanh", weight_decay=0.001, random_seed=1)
for _ in range(60):
    model.step()
print(f"{len(model.links)} of 33 links are left, and {model.accuracy:.0%} of the answers are right")

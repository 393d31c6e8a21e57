"""Weight decay shrinks the links that are not needed, and each removes itself once it has been tiny for long."""

from nnagents import BACKPROPAGATE, UPDATE, Link, MultilayerModel, Phase, Protocol, Rule, Train


class PrunedLink(Link):
    idle = 0

    def prune(self):
        self.idle = self.idle + 1 if abs(self.weight) < 0.1 else 0
        if self.idle > 5000:
            self.remove()


PRUNING = Rule("pruning", link=PrunedLink, learn=[BACKPROPAGATE, UPDATE, Phase("prune", "links")])
protocol = Protocol([Train("xor", 60, weight_decay=0.001)])
model = MultilayerModel(rule=PRUNING, protocol=protocol, hidden=8, activation="tanh", random_seed=1)
model.run_model()
print(f"{len(model.links)} of 33 links are left, and {model.accuracy:.0%} of the answers are right")

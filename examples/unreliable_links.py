"""Links that lose or garble messages at random. How much can learning stand?"""

from nnagents import Link, MultilayerModel, Rule, summarise, sweep, where


class UnreliableLink(Link):
    def transmit(self, signal):
        return self.mangled(super().transmit(signal))

    def transmit_back(self, gradient):
        return self.mangled(super().transmit_back(gradient))

    def mangled(self, message):
        return where(self.uniform() < self.loss, 0.0, message * (1 + self.normal(self.garble)))


UNRELIABLE = Rule("unreliable", link=UnreliableLink, parameters={"loss": 0.0, "garble": 0.0}, pure=True)

if __name__ == "__main__":
    grid = {"rule": UNRELIABLE, "hidden": 4, "loss": [0, 0.02, 0.1], "garble": [0, 0.3]}
    runs = sweep(MultilayerModel, grid, seeds=16, max_steps=60)
    print(summarise(runs)[["loss", "garble", "epoch_error", "accuracy"]].to_string(index=False))

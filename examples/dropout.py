"""Dropout: in training each hidden node is silent half the time, and twice as loud if not."""

from nnagents import Connect, Group, NetworkModel, Node, Protocol, Train, Wiring


class DropoutNode(Node):
    scale = 1.0

    def activate(self, net_input):
        self.scale = 2.0 * (self.uniform() < 0.5) if self.training else 1.0
        return self.scale * self.function(net_input)

    def local_gradient(self, error):
        return self.scale * self.slope(self.net_input, self.function(self.net_input)) * error


groups = [Group("in", 2, role="input"), Group("h", 32, node=DropoutNode), Group("out", 1, role="output")]
wiring = Wiring(groups, [Connect("in", "h"), Connect("h", "out")])
model = NetworkModel(wiring=wiring, protocol=Protocol([Train("circle", 100)]), random_seed=1, engine="compiled")
model.run_model()
print(f"held out: {model.test_accuracy:.0%} right")

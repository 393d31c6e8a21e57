"""Direct feedback alignment (Nøkland 2016): hidden nodes hear the outputs' errors through fixed random weights."""

from nnagents import BACKPROPAGATE, UPDATE, Link, Node, Phase, Rule, check_rule


class ListeningNode(Node):
    def hear(self, errors):
        for number, error in enumerate(errors):
            self.receive_back(self.fixed_uniform(number, -1, 1) * error)


class OneWayLink(Link):
    def transmit_back(self, gradient):
        return 0.0


HEAR = Phase("hear", "hidden", broadcast="errors")
DIRECT = Rule("direct-feedback", node=ListeningNode, link=OneWayLink, learn=[HEAR, BACKPROPAGATE, UPDATE], pure=True)
print(check_rule(DIRECT, hidden="8-8"))

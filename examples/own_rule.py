"""Feedback that uses only the sign of each weight. Try it with `nnagents --load examples/own_rule.py`."""

from nnagents import Link, Rule, check_rule, where


class SignLink(Link):
    def transmit_back(self, gradient):  # a link need not know its weight, only whether it excites or inhibits
        return self.strength * where(self.weight > 0, gradient, -gradient)


SIGN = Rule("sign-symmetry", link=SignLink, parameters={"strength": 1.0}, pure=True)

if __name__ == "__main__":
    print(check_rule(SIGN))

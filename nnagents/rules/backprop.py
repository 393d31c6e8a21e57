"""Backpropagation: Rumelhart, Hinton & Williams (1986), Learning representations by back-propagating errors.

    d_j = f'(z_j) (target_j - a_j)     at an output
    d_j = f'(z_j) sum_k w_jk d_k       at a hidden node
    change of w_ij = rate d_j a_i

This is what `Node` and `Link` do unless told otherwise.
"""

from ..core.rule import Rule

BACKPROP = Rule("backprop", needs=["targets", "no-loops"], pure=True)

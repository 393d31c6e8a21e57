"""Xor with one hidden node, and links that skip it."""

from nnagents import Connect, Group, NetworkModel, Wiring, summarise, sweep

SKIP = Wiring(
    [Group("in", 2, role="input"), Group("h", 1), Group("out", 1, role="output")],
    [Connect("in", "h"), Connect("h", "out"), Connect("in", "out")],
    name="skip",
)
runs = sweep(NetworkModel, {"wiring": SKIP, "target_function": "xor"}, seeds=100)
print(summarise(runs)[["runs", "solved", "median_solved_at"]])

"""Switch between xor and or, each until it is solved. Does the network get there sooner each time?"""

from nnagents import MultilayerModel, Protocol, Repeat, Train, summarise, sweep

switching = Protocol([Repeat(4, [Train("xor", 60, until="solved"), Train("or", 60, until="solved")])])
runs = sweep(MultilayerModel, {"protocol": switching}, seeds=20, every="stage")
print(summarise(runs)[["stage", "stage_name", "solved", "median_solved_after"]].to_string(index=False))

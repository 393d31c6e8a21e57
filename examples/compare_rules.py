"""All the rules on paired seeds: with one seed, each starts from the same weights and sees the same examples."""

from nnagents import MultilayerModel, summarise, sweep

rules = ["backprop", "feedback-alignment", "node-perturbation", "contrastive-hebbian", "predictive-coding"]
runs = sweep(MultilayerModel, {"rule": rules, "hidden": [8, 2]}, seeds=100, max_steps=200, stop="solved")
print(summarise(runs)[["rule", "hidden", "solved", "median_solved_at"]].to_string(index=False))

epochs = runs[runs["hidden"] == "8"].pivot(index="random_seed", columns="rule", values="solved_at")
print("\nShare of seeds in which a rule is sooner than backprop, with 8 hidden nodes:")
print(epochs.drop(columns="backprop").lt(epochs["backprop"], axis=0).mean().to_string())

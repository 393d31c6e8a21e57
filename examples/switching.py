"""Switch between or and xor mid-run. Does the network get back to a low error sooner each time?"""

from nnagents import MultilayerModel

model = MultilayerModel(target_function="or", examples_per_epoch=100, random_seed=1)
for function in ["or", "xor"] * 5:
    model.target_function, start = function, model.epoch
    while model.solved_at is None and model.epoch < start + 500:
        model.step()
    print(f"{function:<4}" + ("not solved" if model.solved_at is None else f"took {model.solved_at - start} epochs"))

"""The perceptron learns or sooner, and xor never."""

from nnagents import MultilayerModel, PerceptronModel, Protocol, Train

for function in ("or", "xor"):
    for model_class in (PerceptronModel, MultilayerModel):
        model = model_class(protocol=Protocol([Train(function, 100, until="solved")]), random_seed=1)
        model.run_model()
        outcome = "not solved in 100 epochs" if model.solved_at is None else f"solved at epoch {model.solved_at}"
        print(f"{function:<4}{model_class.__name__:<17}{outcome}")

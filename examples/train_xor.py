"""NetLogo's network learns xor."""

from nnagents import MultilayerModel

model = MultilayerModel(target_function="xor", random_seed=1)
for _ in range(100):
    model.step()

print(f"solved at epoch {model.solved_at}; the error is now {model.epoch_error:.5f}")
for inputs in ([0, 0], [0, 1], [1, 0], [1, 1]):
    print(inputs, f"{model.predict(inputs)[0]:.3f}")

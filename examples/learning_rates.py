"""Mesa's batch_run over learning rates. Writes learning_rates.png."""

import matplotlib.pyplot as plt
import mesa
import pandas as pd

from nnagents import MultilayerModel

if __name__ == "__main__":  # batch_run's processes import this file
    grid = {"learning_rate": [0.25, 0.5, 1.0], "random_seed": range(5)}
    rows = mesa.batch_run(MultilayerModel, grid, number_processes=2, max_steps=50, data_collection_period=1)
    errors = pd.DataFrame(rows).pivot_table("epoch_error", "epoch", "learning_rate", aggfunc="median")
    errors.plot(ylabel="epoch error (median of 5 seeds)", title="Learning xor")
    plt.savefig("learning_rates.png")
    print(errors.tail(1))

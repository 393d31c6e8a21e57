"""Wiemeyer's figure 2, with Mesa's batch_run: the learning rate under six schedules. Writes figure_2.png."""

import matplotlib.pyplot as plt
import mesa
import numpy as np
import pandas as pd

from nnagents import DeltaModel

grid = {"learning_rate": np.linspace(0.1, 5.2, 18), "block": [1, 4, 10, 25, 50, 100], "interference_rate": 1}
runs = pd.DataFrame(mesa.batch_run(DeltaModel, grid))
curves = runs.pivot(index="learning_rate", columns="block", values="correct").add_prefix("B")
curves.plot(marker=".", xlabel="learning rate g", ylabel="correct identification", ylim=(0, 1))
plt.savefig("figure_2.png")
print(curves.round(3))

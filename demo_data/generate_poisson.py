"""Write poisson.npz: runs of the Poisson problem for both correlation lengths.

python demo_data/generate_poisson.py
"""

from pathlib import Path

import numpy as np

from ridge_explorer.experiments.pde import N_GRADIENTS, N_TEST, N_TRAINING
from ridge_explorer.models.catalogue import CORRELATION_LENGTHS, MODELS


def main() -> None:
    domain = MODELS["poisson-long"].domain
    points = domain.sample(N_TRAINING + N_TEST, 0, "random").astype(np.float32)
    arrays: dict = {"points": points}
    for name in CORRELATION_LENGTHS:
        values, gradients = MODELS[f"poisson-{name}"].evaluate(points.astype(float))
        arrays[f"{name}_values"] = values
        arrays[f"{name}_gradients"] = gradients[:N_GRADIENTS].astype(np.float32)
    np.savez_compressed(Path(__file__).with_name("poisson.npz"), **arrays)


if __name__ == "__main__":
    main()

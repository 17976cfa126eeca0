"""Write planted.csv and its bounds: 300 runs of a cubic ridge of 2 directions in 10 inputs.

python demo_data/generate_planted.py
"""

from pathlib import Path

import pandas as pd

from ridge_explorer.models.catalogue import MODELS
from ridge_explorer.models.sampling import sample_model


def main() -> None:
    folder, domain = Path(__file__).parent, MODELS["planted"].domain
    sample_model("planted", 300).to_csv(folder / "planted.csv", index=False, float_format="%.10g")
    ends = [(density.lower, density.upper) for density in domain.densities]
    bounds = pd.DataFrame(ends, index=domain.names, columns=["lower", "upper"])
    bounds.to_csv(folder / "planted_bounds.csv", index_label="name")


if __name__ == "__main__":
    main()

"""Small studies with exact answers, and a report as its reader sees it."""

import re
from html import unescape

import numpy as np
import pandas as pd

import ridge_explorer as rx
from ridge_explorer.study import edits
from ridge_explorer.study.decisions import Design


def linear(frame, outputs):
    study = rx.open_frame(frame, outputs=outputs, output=outputs[0])
    for name in outputs:
        study = study.apply(edits.set_model, name, dimension=1, degree=1)
    return study


def plates(n_runs=40):
    """mass = a + b and strength = 2a + b exactly. The pressure does nothing, and noise is noise."""
    rng = np.random.default_rng(0)
    runs = pd.DataFrame({"Run": [f"P-{k}" for k in range(n_runs)]})
    runs["a"], runs["b"] = rng.uniform(1, 2, (2, n_runs))
    runs["pressure"] = rng.uniform(101300, 101350, n_runs)
    return runs.assign(
        mass=runs.a + runs.b, strength=2 * runs.a + runs.b, noise=rng.standard_normal(n_runs)
    )


def pinning(study, **designs):
    for label, (a, b) in designs.items():
        study = study.apply(edits.pin, Design(label, {"a": a, "b": b, "pressure": 101320 + a}))
    return study


def text(parts):
    """Table cells are followed by " | "."""
    html = re.sub(r"(?s)<script.*?</script>", "", "\n".join(parts))
    return unescape(re.sub("<.*?>", "", re.sub("</t[dh]>", " | ", html))).replace("\u00a0", " ")

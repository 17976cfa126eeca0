"""Small tables of the project's own that several test folders use."""

import numpy as np
import pandas as pd

from ridge_explorer.study.sources import from_files

HOSTILE = ["<img src=x onerror=alert(1)>", "=1+1", "$$x$$", "@{x}", 'say "a\nb']


def ridge_frame(n_runs=120, seed=0, names=("a", "b", "c", "d", "e"), output="y"):
    """y = t + t² with t = (a + 2b)/3, and its gradients."""
    points = np.random.default_rng(seed).uniform(-1, 1, (n_runs, len(names)))
    direction = np.r_[1, 2, np.zeros(len(names) - 2)] / 3
    t = points @ direction
    slopes = {
        f"d{output}/d{name}": (1 + 2 * t) * w for name, w in zip(names, direction, strict=True)
    }
    return pd.DataFrame(dict(zip(names, points.T, strict=True)) | {output: t + t**2} | slopes)


def csv_file(frame, name="runs.csv"):
    return name, frame.to_csv(index=False).encode()


def study_of(frame, **options):
    return from_files([csv_file(frame)], **options)


def two_outputs(n_runs=40, seed=0):
    """y = a + 2b and z = a − c exactly, which are quick to fit."""
    frame = ridge_frame(n_runs, seed)[list("abc")]
    return frame.assign(y=frame.a + 2 * frame.b, z=frame.a - frame.c)


def degenerate_frames():
    """Tables at the edge of what can be analysed, by name."""
    plain, rng = ridge_frame(40), np.random.default_rng(1)
    slopes = [name for name in plain if "/" in name]
    wide = pd.DataFrame(rng.uniform(size=(8, 12))).add_prefix("x")
    round_ = pd.DataFrame(np.vstack([np.eye(3), -np.eye(3)] * 3)).add_prefix("x")
    return {
        "one input": pd.DataFrame({"x1": plain.a, "y": plain.a**2}),
        "three runs": plain[:3],
        "fewer runs than inputs": wide.assign(y=wide.x0 + wide.x1),
        "constant output": plain.drop(columns=slopes).assign(y=1.0),
        "zero gradients": plain.assign(y=1.0, **dict.fromkeys(slopes, 0.0)),
        "tied eigenvalues": round_.assign(
            y=1.0, **{f"dy/dx{k}": 2 * round_[f"x{k}"] for k in range(3)}
        ),
        "huge": plain.assign(**{name: 1e150 * plain[name] for name in ["y", *slopes]}),
        "tiny": plain.assign(**{name: 1e-150 * plain[name] for name in ["y", *slopes]}),
        "huge inputs": plain.drop(columns=slopes).assign(a=1e150 * plain.a, b=1e-150 * plain.b),
        "gradients alone": plain[slopes],
    }

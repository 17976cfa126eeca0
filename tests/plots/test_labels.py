"""Names and labels stay readable, and clear of each other and of the data."""

import re
from itertools import combinations

import numpy as np
import pytest

from ridge_explorer.plots.names import broken, short_names, wrapped
from ridge_explorer.plots.outputs.curve import AlongPlot
from ridge_explorer.plots.outputs.shared import MapPlot
from ridge_explorer.sensitivity.along import SensitivityAlong


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("Drag", ["Drag"]),
        ("maximum_von_mises_stress_MPa", ["maximum_von_", "mises_stress_MPa"]),
        ("shaftRotationalSpeedRpm", ["shaftRotational", "SpeedRpm"]),
        ("Stator vane stagger angle (deg)", ["Stator vane", "stagger angle", "(deg)"]),
        ("coating_material = x=1", ["coating_material =", "x=1"]),
        ("abcdefghijklmnopqrstuvwxyz", ["abcdefgh…tuvwxyz"]),
    ],
)
def test_a_name_breaks_between_words(name, lines):
    assert wrapped(name, 16).split("\n") == lines


def test_a_short_name_keeps_the_words_that_tell_it_apart():
    names = [f"rotor_blade_{part}_mm" for part in ("leading_edge_radius", "tip_clearance")]
    assert short_names([*names, "hub_to_tip_radius_ratio"], range(3)) == [
        "…leading_edge…",
        "…tip_clearance…",
        "hub_to_tip…",
    ]


def test_short_names_fit_and_differ():
    random, words = np.random.default_rng(0), ["inlet", "_", " ", "Total", "x", "/", "é" * 15, "…"]
    for _ in range(300):
        names = list({"".join(random.choice(words, random.integers(1, 30))) for _ in range(6)})
        width, lines = random.integers(5, 25), random.integers(1, 4)
        short = short_names(names, range(len(names)), width, lines)
        assert len(set(short)) == len(names)
        for name, text in zip(names, short, strict=True):
            rows = re.sub(r" \(\d\)$", "", text).split("\n")
            assert len(rows) <= lines and max(len(row.strip("… _/")) for row in rows) <= width
            assert re.sub(r"\s", "", broken(name, width)) == name.replace(" ", "")
            assert text == name or len(name) > width or text.startswith(f"{name} (")


def test_the_labels_of_two_outputs_with_the_same_contours_keep_apart():
    axes = np.tile(np.linspace(-2, 2, 41), (2, 1))
    x, y = np.meshgrid(*axes)
    plot = MapPlot()
    plot.show(axes, np.array([x + 4 * y, (x + 4 * y) / 1000, x / 1000]), ["f", "g", "h"], None)
    labels = list(zip(*plot._labels.data.values(), strict=True))
    assert len(labels) >= 9
    for (x0, y0, a, _), (x1, y1, b, _) in combinations(labels, 2):
        assert abs(x0 - x1) * 380 / 4 > 3.5 * len(a + b) or abs(y0 - y1) * 260 / 4 > 15


def test_the_inputs_that_a_curves_caption_names_are_drawn():
    total = np.vstack([0.9 * np.eye(7, 20), np.full((1, 20), 0.3)])
    names = tuple(f"x{k}" for k in range(8))
    found = SensitivityAlong(names, (), np.arange(20), np.ones(20), total, total)
    plot = AlongPlot()
    named = re.findall(r"x\d", plot.show(found, np.arange(20.0), "t"))
    drawn = {item.label["value"] for item in plot.figure.legend[0].items}
    assert named[0] == "x7" and drawn >= set(named)

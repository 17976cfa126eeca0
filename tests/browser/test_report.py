"""The report on paper."""

import numpy as np
import pandas as pd
import pytest

from ridge_explorer.study import edits
from ridge_explorer.study.decisions import Condition, Design
from tests.report.studies import linear

MILLIMETRE = 96 / 25.4
A4_WIDTH, LETTER_HEIGHT = (210 - 2 * 15) * MILLIMETRE, (279.4 - 2 * 14) * MILLIMETRE
CUT = """(width) => [...document.querySelectorAll("h1, h2, h3, p, th, td, .bk-Figure")]
  .filter((e) => e.getBoundingClientRect().right > width
    || (!e.shadowRoot && e.scrollWidth > e.clientWidth + 1))
  .map((e) => e.outerHTML.slice(0, 80))"""


@pytest.mark.thorough
@pytest.mark.parametrize("n_inputs", [4, 40])
def test_twenty_designs_fit_the_narrower_and_the_shorter_paper(browser, tmp_path, n_inputs):
    rng = np.random.default_rng(0)
    names = [f"Compressor_stage_{k}_inlet_total_pressure" for k in range(n_inputs)]
    runs = pd.DataFrame(rng.uniform(101300, 101350, (10 * n_inputs, n_inputs)), columns=names)
    outputs = [f"Specific fuel consumption {k}" for k in range(1 + n_inputs // 8)]
    runs[outputs] = (runs - 101400).to_numpy() @ rng.uniform(0, 1e-7, (n_inputs, len(outputs)))
    limits = tuple(Condition(name, "<", 0) for name in outputs)
    study = linear(runs, outputs).apply(edits.set_objective, outputs[0], constraints=limits[:1])
    for k in range(20):
        inputs = dict(zip(names, rng.uniform(101305, 101345, n_inputs).tolist(), strict=True))
        study = study.apply(edits.pin, Design(f"Option_{k}_" * 12, inputs))
    study.report(path := tmp_path / "report.html")

    page, errors = browser.new_page(viewport={"width": int(A4_WIDTH), "height": 900}), []
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(path.as_uri())
    page.wait_for_function("Bokeh.documents[0]?.is_idle")
    page.emulate_media(media="print")
    assert page.evaluate(CUT, A4_WIDTH) == [] == errors
    assert page.locator("#first-page").bounding_box()["height"] <= LETTER_HEIGHT
    cells = set(page.locator("td").all_inner_texts())
    for design in study.pinned:
        assert design.label in cells
        for x in design.inputs.values():
            assert cells & {f"{x:.{digits}g}" for digits in range(7, 11)}
    page.close()

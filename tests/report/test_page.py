import numpy as np

from ridge_explorer.report.page import report
from ridge_explorer.study.bench import Bench
from ridge_explorer.study.study import Design, Record
from ridge_explorer.study.summary import open_frame
from tests.samples import ridge_frame


def test_the_report_says_which_designs_extrapolate():
    study = open_frame(ridge_frame(), dimension=1, degree=2)
    bench = Bench(study)
    pinned = (
        bench.design("Centre", np.zeros(5)),
        bench.design("Beyond", np.array([0, 3, 0, 0, 0.0])),
        Design("Of another table", {"z": 1.0}, {}),
    )
    cells = "Extrapolates", "no", "⚠ yes: b is outside its bounds", ""
    row = "".join(f"<td>{cell}</td>" for cell in cells)
    assert row in report(Record(study, pinned=pinned)).decode()

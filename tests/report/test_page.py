from ridge_explorer.study import edits
from ridge_explorer.study.decisions import Design
from tests.samples import ridge_frame, study_of


def row(*cells):
    return "".join(f"<td>{cell}</td>" for cell in cells)


def test_pinned_designs_have_the_present_predictions_and_say_if_they_extrapolate():
    study, inputs = study_of(ridge_frame(), dimension=1, degree=2), dict.fromkeys("abcde", 0.0)
    for design in (
        Design("Inside", inputs | {"a": 0.3}, {"y": (77.0, 76.0, 78.0)}),
        Design("Beyond", inputs | {"b": 3.0}),
        Design("Of another table", {"z": 1.0}),
    ):
        study = study.apply(edits.pin, design)
    page = study.report_bytes().decode()
    assert row("y", "0.11 (0.11 to 0.11)", "6 (6 to 6)", "") in page
    assert row("Extrapolates", "no", "⚠ yes: b is outside its bounds", "") in page

"""Each lesson's words and address, and that its controls give the answer that it prints."""

import re
from dataclasses import replace

import numpy as np
import pytest

from ridge_explorer.experiments.counterexample import counterexample_sweep
from ridge_explorer.models.counterexample import Counterexample
from ridge_explorer.state.address import address_of, return_to
from ridge_explorer.state.explore import Exploration
from ridge_explorer.ui.learn.angle_sweep import verdicts
from ridge_explorer.ui.learn.page import LESSONS
from ridge_explorer.ui.learn.prose import typeset
from tests.learn.opened import CHANGED, Opened
from tests.learn.test_own_data import table
from tests.samples import study_of


@pytest.fixture
def lesson(app):
    def open_lesson(name, frame=None, **query):
        study = study_of(table(12) if frame is None else frame)
        return Opened(app, app.showing(study, page="learn", lesson=name, **query))

    return open_lesson


def numbers(pattern, text):
    return [float(number) for number in re.search(pattern, text)[1].split()]


def test_tex_becomes_mathml():
    typed = typeset(r"<p>So $a < b$.</p> $$\frac{1}{2} \tag{11}$$")
    assert typed.count("<math") == 2 and "<mfrac>" in typed and "(11)" in typed
    assert "$" not in typed and "a < b" not in typed


@pytest.mark.parametrize("name", list(LESSONS)[1:])
def test_the_address_holds_every_control_and_every_equation_is_shown(lesson, name):
    shown = lesson(name, **CHANGED[name])
    assert {key: each.word for key, each in shown.lesson.settings.items()} == CHANGED[name]
    assert address_of(shown.session).items() >= CHANGED[name].items()
    assert not shown.session.notice
    text = shown.says()
    assert not re.search(r"[$\\]", text)
    for number in re.findall(r"[Ee]quation \((\d+)\)", text):
        assert f'<span class="number">({number})</span>' in shown.html()


def test_a_bad_control_is_named_and_the_others_are_kept(lesson):
    shown = lesson("ridge", angle="999", function="bowl", unknown="1")
    assert shown.session.notice == "This lesson cannot have angle=999."
    assert shown.session.lesson_values == {"ridge": {"function": "bowl", "angle": "110"}}


def test_back_restores_the_controls_and_keeps_the_study(lesson):
    shown = lesson("ridge").set(angle="20")
    session, earlier = shown.session, address_of(shown.session)
    shown.set(angle="60", function="near")
    session.page = "data"
    session.type_notes("", "Mine")
    assert "angle" not in address_of(session)
    return_to(session, earlier)
    assert "At α = 20°" in shown.says() and session.study.notes == "Mine"
    again = Opened(shown.app, shown.app.restart(session))
    assert again.says().count("At α = 20°") == 1


def test_lesson_1s_answer(lesson):
    shown = lesson("ridge")
    assert re.search(r"C are \S+ and 0\. .* optimum is at 37°", shown.says())
    assert "The optimum is at 127°" in shown.set(function="near").says()
    assert "are 4 and 4" in shown.set(function="bowl").says()


def test_lesson_2s_answer():
    said = [verdicts(counterexample_sweep(Counterexample(5, k * np.pi / 4))) for k in range(1, 49)]
    assert ["heuristic works" in descent for _, descent in said] == [True] * 9 + [False] * 39
    paper = counterexample_sweep(Counterexample(), as_in_paper=True)
    assert verdicts(paper)[0].startswith("The optimum is at 0°, where R is 0.25.")


def test_lesson_3s_answer(lesson):
    text = lesson("gradients", spectrum="gap3").says()
    errors = numbers("Subspace's error (.*) Bound on it", text)
    assert np.argmin(errors) == 2 and round(errors[2], 3) == 0.002
    assert min(numbers("Bound on it (.*)", text)) > 1


def test_lesson_4s_table_agrees_with_its_text_and_answer(lesson):
    shown = lesson("differences")
    delta, *moves = numbers("those two; δ = (.*) Above", shown.says())
    assert delta == 0.016 and len(moves) == 6 and max(moves) <= delta
    for step, runs, believed in (("0.1", "28", 2), ("0.1", "5000", 2), ("1e-05", "28", 6)):
        assert shown.set(step=step, runs=runs).says().split()[-6:].count("yes") == believed


@pytest.mark.thorough
def test_lesson_5s_answer(app):
    shown = Opened(app, app.open(page="learn", lesson="convergence"))

    def slope(**words):
        return -numbers(r"final slope is −([\d.]+\d)", shown.set(**words).says())[0]

    assert slope(draws="50") == pytest.approx(-0.5, abs=0.05)
    assert np.ptp([slope(draws="1", draw=str(k)) for k in range(5)]) > 0.15


@pytest.mark.thorough
def test_lesson_6s_answer(app):
    shown = Opened(app, app.open(page="learn", lesson="starts", gradients="10"))
    assert "1,000 training runs. The active start begins lowest in 16 of 16" in shown.says()


@pytest.mark.parametrize("gradients", ["all", "10"])
def test_a_cell_of_lesson_6_opens_the_same_fits_in_explore(lesson, gradients):
    frame = table(40)
    frame["f"] += frame["x0"] ** 2
    frame["df/dx0"] += 2 * frame["x0"]
    shown = lesson("starts", frame, gradients=gradients, random="1", iterations="3", tab="overview")
    shown.says()
    cell = shown.lesson._grid.value.cells[2]
    shown.lesson._open_cell(cell.degree, -cell.dimension)
    explored = Exploration(shown.session)
    explored.refresh()
    shown.app.until(lambda: explored.multistart.status == "done")
    assert (shown.session.page, shown.session.view.tab) == ("explore", "one")
    assert np.array_equal([fit.residuals for fit in explored.multistart.value.fits], cell.residuals)


def test_explore_has_its_own_settings_again_after_a_visit_to_a_cell(lesson):
    shown = lesson("starts", random="1", train_percent="60", method="varpro", degree="2")
    session, own = shown.session, shown.session.view
    shown.says()
    shown.lesson._open_cell(3, -1)
    assert (session.view.train_percent, session.view.n_random, session.view.degree) == (80, 1, 3)
    session.look(iterations=7)
    session.page = "learn"
    assert session.view == replace(own, iterations=7)


def test_lesson_6_calls_an_exact_ridge_a_tie(lesson):
    frame = table().assign(f=lambda t: t.x0 + 2 * t.x1, **{"df/dx0": 1.0, "df/dx1": 2.0})
    said = lesson("starts", frame, random="1").says()
    assert "and ends tied with the best other (to 1%) in 4." in said


@pytest.mark.thorough
def test_lesson_7s_answer(lesson):
    shown = lesson("theorems")
    ratios = [
        re.findall(r"is ([\d,.]+) times the", shown.set(t=str(t)).says()) for t in range(1, 101)
    ]
    second, third, _ = np.char.replace(ratios, ",", "").astype(float).T
    assert 1 <= second.min() <= second.max() <= 2 and third.min() >= 800


def test_lesson_8s_answer_counts_the_gradients(lesson):
    shown = lesson("pde")
    pattern = (
        r"by ([\d.]+)%, from 300 runs with gradients and 5 more. All 100 inputs miss by ([\d.]+)"
    )
    for length, errors in (("long", (10, 59)), ("short", (11, 11))):
        found = re.search(pattern, shown.set(length=length).says()).groups()
        assert tuple(map(float, found)) == pytest.approx(errors, abs=0.5)


def test_lesson_9s_answer(lesson):
    shown = lesson("laws", inputs="log")
    assert "the exponents of Re, which has no units" in shown.says()
    for factor in shown.lesson.settings["factor"].words:
        assert "5 of the 5" in shown.set(law="pipe", factor=factor, inputs="plain").says()
        assert "exact ridge with n = 2" in shown.set(inputs="log").says()

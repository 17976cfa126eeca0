"""No work is lost or changed by a reload, a restart, an upload or an edit of something else."""

import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ridge_explorer.data.domain import Density
from ridge_explorer.state import opening
from ridge_explorer.state.address import address_of
from ridge_explorer.state.history import History
from ridge_explorer.state.notes import merged
from ridge_explorer.study import edits
from ridge_explorer.study.dataset import RoleWarning
from ridge_explorer.study.decisions import Condition, Design
from ridge_explorer.study.settings import ModelSettings
from tests.samples import csv_file, study_of, two_outputs


def write(session, text):
    session.type_notes(session.study.notes, text)


def test_an_upload_leaves_the_first_study_in_the_list(app):
    session = app.upload(two_outputs(), "first.csv")
    write(session, "mine")
    app.upload(two_outputs(seed=1), "second.csv", session)
    assert session.notice == "“first.csv” is kept under Studies."
    session = app.reload(session)
    second, first = app.library.entries("me")
    assert (session.study.title, second.notes, first.title) == ("second.csv", "", "first.csv")
    opening.open_stored(session, first.id)
    app.settle()
    assert session.study.notes == "mine"


def test_a_restart_shows_the_same_page_with_its_models_and_its_undo(app):
    session = app.upload(two_outputs())
    for row in range(4):
        session.edit("Leave out", edits.leave_out, [row])
    session.choose_output("y")
    app.settle()
    write(session, "mine")
    session.param.update(page="design", question="what-if", selection=(7,), what_if=(0.1, 0.2, 0.3))
    session.jobs.start("Fitting", session.analysis.surrogate, id)
    app.settle()
    again = app.restart(session)
    assert (again.screen, again.study.notes) == (session.screen, "mine")
    assert np.array_equal(again.analysis.fitted.errors, session.analysis.fitted.errors)
    for _ in range(3):
        again.undo()
    app.settle()
    assert (again.study.dataset.left_out_rows, again.study.notes) == ((0,), "mine")


def test_a_bookmark_opens_the_latest(app):
    session = app.upload(two_outputs())
    bookmark = address_of(session)
    write(app.reload(session), "later")
    assert app.open(**bookmark).study.notes == "later"


@pytest.mark.parametrize("edit", ["rename", "add"])
def test_undo_leaves_the_notes_alone(app, edit):
    session = app.upload(two_outputs())
    if edit == "rename":
        session.edit("Rename", edits.rename_columns, {"a": "span"})
    else:
        opening.add_runs(session, [csv_file(two_outputs(5, seed=1))])
    app.settle()
    write(session, "new")
    session.undo()
    app.settle()
    study = session.study
    assert (study.inputs[0], len(study.runs), study.notes) == ("a", 40, "new")
    assert session.history.neighbour(1)


def test_each_output_keeps_its_polynomial(app):
    session = app.upload(two_outputs())
    session.edit("Choose the model", edits.set_model, "z", dimension=2, degree=2)
    for output in "yz":
        session.choose_output(output)
        app.settle()
    opening.add_runs(session, [csv_file(two_outputs(5, seed=1))])
    opening.edit_columns(session, "Confirm", edits.confirm_roles)
    app.settle()
    assert (session.analysis.model, len(session.study.runs)) == (ModelSettings(False, 2, 2), 45)
    assert session.study.analysis("y").model == ModelSettings()


def test_a_table_that_needs_correcting_starts_clean(app):
    session = app.upload(two_outputs(), "a.csv")
    session.edit("Leave out", edits.leave_out, [1, 2])
    session.edit("Failure", edits.set_settings, failed=-999.0)
    app.settle()
    write(session, "about A")
    broken = study_of(two_outputs(seed=1)).apply(edits.set_roles, list("abc"), "ignored")
    opening.load(session, lambda: opening.begin(session, broken))
    app.settle()
    assert (session.study.title, session.draft.title) == ("a.csv", "runs.csv")
    opening.edit_columns(session, "Set roles", edits.set_roles, list("abc"), "input")
    app.settle()
    document = session.study.document
    assert (document.title, document.notes) == ("runs.csv", "")
    assert (document.dataset.left_out, document.settings.failed) == ((), None)
    assert [entry.notes for entry in app.library.entries("me")] == ["", "about A"]


def test_a_setting_changed_during_an_upload_cancels_nothing(app):
    session, gate = app.upload(two_outputs(), "first.csv"), threading.Event()
    first = session.history
    opening.load(session, lambda: gate.wait() and opening.begin(session, study_of(two_outputs(9))))
    session.edit("Change a setting", edits.set_settings, seed=5)
    gate.set()
    app.settle()
    assert (len(session.study.runs), first.study.document.settings.seed) == (9, 5)


def test_bounds_roles_and_left_out_runs_outlast_further_files(app):
    frame = two_outputs(50)
    session, typed = app.upload(frame[:40]), Density("uniform", -3, 3)
    opening.edit_columns(session, "Set bounds", edits.set_bounds, {"a": typed})
    opening.edit_columns(session, "Set roles", edits.set_roles, ["c"], "ignored")
    session.edit("Leave out", edits.leave_out, [4])
    opening.upload_bounds(session, [("bounds.csv", b"name,lower,upper\nb,-2,2\n")])
    app.settle()
    app.upload(frame, session=session)
    assert session.notice == "10 runs were added, which makes 50."
    opening.join_files(session, [csv_file(pd.DataFrame({"w": frame.a**2 + frame.b}), "w.csv")])
    app.settle()
    dataset = session.study.dataset
    assert dataset.bounds == {"a": typed, "b": Density("uniform", -2, 2)}
    assert (dataset.inputs, dataset.outputs) == (["a", "b"], ["y", "z", "w"])
    assert (dataset.left_out_rows, len(app.library.entries("me"))) == ((4,), 1)


def test_other_runs_under_the_same_file_name_are_another_study(app):
    session = app.upload(two_outputs())
    app.upload(two_outputs(50, seed=1), session=session)
    assert [entry.n_runs for entry in app.library.entries("me")] == [50, 40]


def test_only_the_warning_that_is_answered_goes():
    study = study_of(two_outputs().rename(columns={"a": "span"}))
    said = "Is span an input?", "Is y an output, or is it a spanner?"
    warnings = tuple(RoleWarning.about(message, study.dataset.table) for message in said)
    study = study.apply(edits.set_dataset, warnings=warnings)
    study = study.apply(edits.set_bounds, {"span": Density("uniform", -2, 2)})
    assert study.dataset.warnings == warnings
    assert study.apply(edits.set_roles, ["span"], "input").dataset.warnings == warnings[1:]
    assert study.apply(edits.confirm_roles).dataset.warnings == ()


def test_two_tabs_lose_nothing_when_their_callbacks_run_at_once(app, monkeypatch):
    one = app.upload(two_outputs())
    write(one, "First line.\nLast line.")
    two, base = app.open(**address_of(one)), one.study.notes
    for name in "commit", "annotate":  # Each waits between reading the study and changing it.
        monkeypatch.setattr(History, name, delayed(getattr(History, name)))
    tabs = one, two
    notes = "First line, from one.\nLast line.", "First line.\nLast line, from two."
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda tab, text: tab.type_notes(base, text), tabs, notes))
        list(
            pool.map(lambda tab, k: tab.edit("Leave out", edits.leave_out, [k]), (one, two), (1, 2))
        )
    app.settle()
    assert one.study.notes == "First line, from one.\nLast line, from two."
    assert one.study.dataset.left_out_rows == (1, 2)


def delayed(method):
    def later(history, *arguments, **options):
        time.sleep(0.1)
        return method(history, *arguments, **options)

    return later


def test_two_tabs_on_one_study_keep_each_others_work(app):
    one = app.upload(two_outputs())
    write(one, "First line.\nLast line.")
    two = app.open(**address_of(one))
    base = two.study.notes
    one.edit("Leave out", edits.leave_out, [1])
    two.edit("Leave out", edits.leave_out, [2])
    one.type_notes(base, "First line, from one.\nLast line.")
    two.type_notes(base, "First line.\nLast line, from two.")
    app.settle()
    for session in one, two:
        assert session.study.notes == "First line, from one.\nLast line, from two."
        assert session.study.dataset.left_out_rows == (1, 2)


@given(st.text("ab \n"), st.data())
def test_merged_notes_hold_what_each_side_typed(base, data):
    def typed(word):
        start = data.draw(st.integers(0, len(base)))
        return base[:start] + word + base[data.draw(st.integers(start, len(base))) :]

    ours, theirs = typed("OURS"), typed("their")
    both = merged(base, ours, theirs)
    assert (both.count("OURS"), both.count("their")) == (1, 1)
    assert merged(base, ours, base) == merged(base, ours, ours) == ours


def test_notes_that_half_arrived_are_not_doubled():
    assert merged("Note: ", "Note: all of it", "Note: all") == "Note: all of it"


def owned(study):
    """Everything of the user's, in a form that does not depend on the columns' names."""
    document, data = study.document, study.dataset
    at = {name: position for position, name in enumerate(data.table.names)}

    def designs(found):
        return [(d.label, d.id, {at[n]: x for n, x in d.inputs.items()}) for d in found]

    asked = [document.asked(name) for name in data.outputs]
    return {
        "names": data.table.names,
        "runs": (data.table.matrix(data.table.names).tolist(), data.ids.tolist()),
        "roles": [role.kind for role in data.roles.values()],
        "bounds": {at[name]: density for name, density in data.bounds.items()},
        "left out": data.left_out,
        "settings": document.settings,
        "models": [document.model(name) for name in data.outputs],
        "targets": [questions.target for questions in asked],
        "constraints": [[(at[c.output], c.value) for c in q.objective.constraints] for q in asked],
        "frozen": [at[name] for name in document.frozen],
        "pinned": designs(document.pinned),
        "proposed": designs(document.proposed),
    }


def random_edit(session, rng):
    """Makes one edit, and names the part of `owned` that it is about."""
    study, x = session.study, rng.random()
    name, output = rng.choice(study.inputs), rng.choice(study.outputs)
    design = Design(f"{x}", dict.fromkeys(study.inputs, x))
    constraints = {"constraints": (Condition(rng.choice(study.outputs), "<=", x),)}
    choices = {
        "names": (edits.rename_columns, {rng.choice([name, output]): f"name {x}"}),
        "roles": (
            edits.set_roles,
            study.dataset.table.names[2:3],
            rng.choice(["input", "ignored"]),
        ),
        "bounds": (edits.set_bounds, {name: Density("uniform", -2 - x, 2)}),
        "left out": (edits.leave_out, [rng.randrange(20)]),
        "settings": (lambda d: edits.set_settings(d, seed=int(99 * x)),),
        "models": (lambda d: edits.set_model(d, output, degree=1 + int(3 * x)),),
        "targets": (lambda d: edits.set_questions(d, output, target=x),),
        "constraints": (lambda d: edits.set_objective(d, output, **constraints),),
        "frozen": (lambda d: replace(d, frozen=(name,)),),
        "pinned": (edits.pin, design),
        "proposed": (edits.propose, [design]),
    }
    if (part := rng.choice([*choices, "runs"])) == "runs":
        opening.add_runs(session, [csv_file(two_outputs(2, seed=rng.randrange(1, 10**9)))])
    else:
        session.edit(part, *choices[part])
    return part


@pytest.mark.parametrize("seed", range(4))
def test_random_edits_undos_reloads_and_restarts_touch_nothing_else(app, seed):
    rng, session = random.Random(seed), app.upload(two_outputs())
    states, position, notes = [owned(session.study)], 0, ""
    for _ in range(80):
        action = rng.choice(
            ["edit"] * 6 + ["undo", "undo", "redo", "notes", "look", "load", "load"]
        )
        if action == "edit":
            part = random_edit(session, rng)
            app.settle()
            before, after = states[position], owned(session.study)
            assert {key for key in after if after[key] != before[key]} <= {part}
            assert part in {"roles", "left out", "settings", "models", "frozen"} or after != before
            states[position + 1 :], position = [after], position + 1
        elif action in {"undo", "redo"}:
            getattr(session, action)()
            position = np.clip(position + (1 if action == "redo" else -1), 0, len(states) - 1)
        elif action == "notes":
            write(session, notes := f"{notes} {rng.random():.3f}")
        elif action == "look":
            session.choose_output(rng.choice(session.study.outputs))
        else:
            output = session.output
            session = rng.choice([app.reload, app.restart])(session)
            assert session.output == output
        app.settle()
        assert (owned(session.study), session.study.notes) == (states[position], notes)

"""A tab on a study file that another process is writing."""

from dataclasses import replace
from functools import partial
from itertools import count

import numpy as np
import pytest

import ridge_explorer as rx
from ridge_explorer.data.summaries import summary_of
from ridge_explorer.data.table import from_frame
from ridge_explorer.models.sampling import sample_model
from ridge_explorer.state import opening
from ridge_explorer.state.address import address_of, open_address
from ridge_explorer.state.live import Live
from ridge_explorer.state.session import Session
from ridge_explorer.state.study_file import StudyFile
from ridge_explorer.study import batches, edits, sources
from ridge_explorer.study.curve_edits import add_summary
from ridge_explorer.study.decisions import Design
from ridge_explorer.study.disk import write_atomically
from ridge_explorer.study.newer import brought_up_to
from ridge_explorer.study.saving.file import to_bytes
from tests.samples import csv_file, study_of, two_outputs

MORE = two_outputs(6, seed=1)


class Loop:
    """The writer of a file, and a server that was started on it."""

    def __init__(self, app, path):
        self.app, self.path, self.reads = app, path, 0
        self.write(study_of(two_outputs(12), dimension=1, degree=1))
        self.serve()

    def serve(self):
        self.file, self.lives = StudyFile(self.path, self.read), {}

    def read(self):
        self.reads += 1
        return rx.open_study(self.path)

    def write(self, study):
        self.study = study
        write_atomically(self.path, to_bytes(study.contents()))

    def propose(self, frame):
        designs = [Design("Next", run[:3].to_dict()) for _, run in frame.iterrows()]
        self.write(self.study.apply(batches.add_proposals, designs))

    def finish(self, frame):
        self.write(self.study.add_runs(frame))

    def open(self, clock=None, **query):
        session = Session(self.app.library, "me", self.app.calls.put)
        session.file = self.file
        self.app.sessions.append(session)
        open_address(session, {"page": "data"} | query, self.file.latest)
        self.lives[session] = Live(session, self.file, clock or partial(next, count(0, 100)))
        self.check()
        return session

    def restart(self, session):
        self.app.close()
        self.app.__init__()
        self.serve()
        return self.open(**address_of(session))

    def check(self):
        for _ in range(3):
            self.app.settle()
            for live in self.lives.values():
                live.check()
        self.app.settle()


@pytest.fixture
def loop(app, tmp_path):
    return Loop(app, tmp_path / "loop.ridge")


def same_runs(session, study):
    return session.study.runs.equals(study.runs)


def test_a_tab_that_only_looks_follows_and_stores_nothing(loop):
    first, second = loop.open(), loop.open()
    loop.propose(MORE)
    before = first.analysis
    loop.check()
    assert same_runs(first, loop.study) and first.analysis is before
    for k in range(3):
        loop.finish(MORE[k : k + 1])
    loop.check()
    assert same_runs(first, loop.study) and same_runs(second, loop.study)
    assert (loop.reads, first.stored, loop.app.library.entries("me")) == (3, False, [])
    assert first.analysis.surrogate() is second.analysis.surrogate()


def test_notes_pins_edits_and_place_outlast_new_runs_undo_and_a_restart(loop, app):
    session = loop.open()
    session.type_notes("", "Mine")
    session.edit("Pin", edits.pin, Design("Kept", {"a": 0.0, "b": 0.0, "c": 0.0}))
    session.edit("Rename", edits.rename_columns, {"y": "drag"})
    session.edit("Leave out", edits.leave_out, [4])
    app.settle()
    session.choose_output("drag")
    app.settle()
    session.param.update(selection=(2,), what_if=(0.1, 0.2, 0.3), page="design", question="next")
    session.look(dimension=2)
    screen = session.screen
    loop.finish(MORE[:2])
    loop.check()
    study = session.study
    assert (session.screen, study.notes, study.pinned[0].label) == (screen, "Mine", "Kept")
    assert (study.runs.drag.tolist(), study.dataset.left_out) == ([*loop.study.runs.y], (5,))

    session.undo()
    loop.check()
    assert (len(session.study.runs), session.study.dataset.left_out) == (14, ())

    loop.finish(MORE[2:])
    study = loop.restart(session).study
    assert (len(study.runs), study.notes, len(study.pinned)) == (18, "Mine", 1)


def test_a_run_that_is_put_before_others_leaves_the_selection_and_joined_columns_right(loop, app):
    loop.propose(MORE[:2])
    proposed = loop.study
    loop.finish(MORE[1:2])
    session = loop.open()
    extra = from_frame(two_outputs(13)[[]].assign(extra=np.arange(1.0, 14)))
    session.edit("Join", edits.join_columns, [extra])
    app.settle()
    session.selection = (12,)
    loop.write(proposed.add_runs(MORE[:2]))
    loop.check()
    assert (session.selection, session.study.dataset.ids[12:].tolist()) == ((13,), [13, 14])
    assert session.study.runs.extra[11:].tolist() == pytest.approx([12, np.nan, 13], nan_ok=True)


def test_runs_that_the_viewer_added_are_never_replaced(loop, app):
    session = loop.open()
    opening.add_runs(session, [csv_file(MORE[:1])])
    loop.finish(MORE[1:3])
    app.settle()
    loop.check()
    assert session.study.runs.y[12:].tolist() == pytest.approx([MORE.y[0]])
    assert "not following loop.ridge. It lacks runs" in session.notice
    session.undo()
    loop.check()
    assert same_runs(session, loop.study)


def test_proposals_made_in_the_app_stay_until_the_file_has_their_results(loop, app):
    def pending():
        loop.check()
        return {run.id: run.label for run in session.study.document.proposed}

    session = loop.open()
    mine = [Design(f"Mine {k}", MORE.iloc[k][:3].to_dict()) for k in (4, 5)]
    session.edit("Propose", batches.add_proposals, mine)
    loop.write(loop.study)
    assert pending() == {13: "Mine 4", 14: "Mine 5"}
    loop.propose(MORE[:2])
    assert pending() == {13: "Next", 14: "Next", 15: "Mine 4", 16: "Mine 5"}
    loop.write(loop.study.apply(batches.discard, [13]).add_runs(MORE[4:5].round(6)))
    assert pending() == {14: "Next", 16: "Mine 5"}


def test_a_study_that_has_gone_further_than_its_file_reopens_without_a_word(loop, app):
    session = loop.open()
    opening.add_runs(session, [csv_file(MORE)])
    loop.check()
    session = loop.restart(session)
    assert (len(session.study.runs), session.notice) == (18, "")


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda loop: loop.path.unlink(), "Could not read"),
        (lambda loop: loop.path.write_bytes(b"half"), "damaged"),
        (lambda loop: study_of(two_outputs(20)).save(loop.path), "another study"),
    ],
)
def test_a_file_that_is_spoilt_changes_nothing_and_is_followed_again(loop, spoil, said):
    session = loop.open()
    spoil(loop)
    loop.check()
    assert said in session.notice and same_runs(session, loop.study)
    loop.finish(MORE)
    loop.check()
    assert session.notice == "" and same_runs(session, loop.study)


def test_a_copy_an_upload_and_a_paused_tab_stand_still(loop, app):
    paused, other = loop.open(), loop.open()
    loop.lives[paused].paused = True
    opening.upload(other, [("loop.ridge", loop.path.read_bytes())])
    loop.finish(MORE)
    loop.check()
    assert (len(paused.study.runs), len(other.study.runs)) == (12, 12)
    loop.lives[paused].paused = False
    loop.check()
    assert same_runs(paused, loop.study)


def test_a_tab_rests_for_as_long_as_an_update_took(loop, app):
    now = [0.0]
    session = loop.open(clock=lambda: now[0])
    loop.finish(MORE[:1])
    loop.lives[session].check()
    app.settle()
    loop.finish(MORE[1:])
    for now[0], n_runs in (3.0, 13), (5.9, 13), (6.0, 18):
        loop.check()
        assert len(session.study.runs) == n_runs


def test_a_summary_of_a_curve_that_the_viewer_added_is_computed_for_the_new_runs():
    first = sources.from_model("ringing", 8, 0, "latin")
    newer = first.add_runs(sample_model("ringing", 3, seed=1))
    mine = first.apply(add_summary, summary_of(first.dataset.curves["signal"], "max"))
    study = brought_up_to(mine, newer)
    signal = newer.runs[list(first.dataset.curves["signal"].columns)]
    assert study.runs["max(signal)"].tolist() == signal.max(axis=1).tolist()


def test_a_column_that_the_file_gains_is_added_and_its_objective_is_taken():
    mine = study_of(two_outputs(12).drop(columns="z")).apply(edits.confirm_roles)
    newer = mine.apply(edits.join_columns, [from_frame(two_outputs(12)[["z"]])]).add_runs(MORE)
    newer = newer.apply(edits.set_objective, "y", maximise=True)
    study = brought_up_to(mine.apply(replace, frozen=("c",)), newer)
    assert study.runs.equals(newer.runs) and study.outputs == newer.outputs
    assert (study.document.frozen, study.document.asked("y").objective.maximise) == (("c",), True)

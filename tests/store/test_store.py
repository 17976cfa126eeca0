import io
import os
import sqlite3
import stat

import pandas as pd
import pytest

import ridge_explorer as rx
from ridge_explorer import limits
from ridge_explorer.cli.main import main
from ridge_explorer.state import opening
from ridge_explorer.state.address import address_of
from ridge_explorer.study import edits
from tests.samples import csv_file, two_outputs
from tests.tabs import Server


def test_nobody_else_can_list_open_or_change_a_study(app):
    session = app.upload(two_outputs())
    study_id, library = session.history.id, app.library
    for stranger in app.open("other", study=study_id), Server().open("other", study=study_id):
        assert (stranger.study.title, "not among yours" in stranger.notice) == (
            "Transonic airfoil",
            True,
        )
    for attempt in library.copy, lambda *whose: library.rename(*whose, "theirs"):
        with pytest.raises(rx.InputError, match="not among yours"):
            attempt("other", study_id)
    library.delete("other", study_id)
    assert (library.entries("other"), [e.title for e in library.entries("me")]) == (
        [],
        ["runs.csv"],
    )


@pytest.mark.skipif(os.name == "nt", reason="Windows keeps the user's data folder private itself")
def test_only_this_user_can_read_the_store(app, home):
    app.upload(two_outputs())
    app.library.flush()
    assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in (home, *home.iterdir())} == {0}


def test_a_table_is_stored_once_however_often_it_is_edited(app):
    session, store = app.upload(two_outputs(20_000)), app.library.store
    app.library.flush()
    once = store.path.stat().st_size
    for k in range(8):
        session.edit("Rename", edits.rename_columns, {session.study.inputs[0]: f"a{k}"})
        session.edit("Leave out", edits.leave_out, [k])
        opening.add_runs(session, [csv_file(two_outputs(3, seed=k + 1))])
        app.settle()
    app.library.copy("me", session.history.id)
    assert [entry.n_runs for entry in app.library.entries("me")] == [20_024] * 2
    assert 8 * 5 * 20_000 < once < store.path.stat().st_size < 1.2 * once


def test_deleting_removes_the_data_but_not_a_copys(app, home):
    frame = two_outputs()
    session, library = app.upload(frame), app.library
    session.type_notes("", "a secret note")
    library.rename("me", session.history.id, "Wing")
    library.copy("me", session.history.id)
    library.delete("me", session.history.id)
    (copy,) = library.entries("me")
    assert (copy.title, copy.notes) == ("Wing (copy)", "a secret note")
    assert list(Server().open(study=copy.id).study.runs.a) == list(frame.a)
    library.delete("me", copy.id)
    left = b"".join(path.read_bytes() for path in home.iterdir())
    assert b"secret" not in left
    assert frame.a.to_numpy()[:2].tobytes() not in left


@pytest.mark.parametrize("cause", ["quota", "count", "full disk"])
def test_work_that_cannot_be_stored_stays_on_screen_and_drops_nothing(app, monkeypatch, cause):
    session, connect = app.upload(two_outputs(), "first.csv"), sqlite3.connect
    app.library.flush()

    def cramped(*arguments, **options):
        database = connect(*arguments, **options)
        database.execute("PRAGMA max_page_count = 1")  # It then cannot grow.
        return database

    with monkeypatch.context() as patch:
        if cause == "quota":
            patch.setattr(app.library.store, "quota", 100_000)
        elif cause == "count":
            patch.setattr(limits, "STORED_STUDIES", 1)
        else:
            patch.setattr(sqlite3, "connect", cramped)
        app.upload(two_outputs(5000), "second.csv", session)
        session.type_notes("", "typed")
        assert [entry.title for entry in app.library.entries("me")] == ["first.csv"]
        session = app.reload(session)
        app.settle()
        assert ("disk is full" if cause == "full disk" else "to make room") in session.problem
        assert (session.study.title, session.study.notes) == ("second.csv", "typed")
    session.type_notes("typed", "typed more")
    app.library.flush()
    app.settle()
    assert (session.problem, app.restart(session).study.notes) == ("", "typed more")


def test_two_servers_on_one_store_never_overwrite_each_other(app):
    ours, second = app.upload(two_outputs()), Server()
    app.library.flush()
    theirs = second.open(**address_of(ours))
    for server, session, text in (app, ours, "ours"), (second, theirs, "theirs"):
        session.type_notes("", text)
        server.library.flush()
        server.settle()
    assert "kept as a copy" in theirs.notice
    listed = {(entry.title, entry.notes) for entry in app.library.entries("me")}
    assert listed == {("runs.csv", "ours"), ("runs.csv (copy)", "theirs")}
    assert app.open(**address_of(theirs)).study.notes == "theirs"


def test_whoever_runs_the_server_lists_and_exports_every_study(app, capsys, tmp_path):
    app.upload(two_outputs(), session=app.open("other", data="planted")).type_notes("", "theirs")
    app.library.flush()
    assert main(["studies"]) == 0
    (listed,) = pd.read_csv(io.StringIO(capsys.readouterr().out), dtype=str).itertuples()
    assert (listed.title, listed.owner, listed.runs) == ("runs.csv", "other", "40")
    assert main(["export", listed.id, str(tmp_path / "s.ridge")]) == 0
    study = rx.open_study(tmp_path / "s.ridge")
    assert (study.notes, bool(study.analysis("y").fitted)) == ("theirs", True)
    assert main(["export", "absent", str(tmp_path / "t.ridge")]) == 2

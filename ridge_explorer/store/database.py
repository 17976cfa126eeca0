"""Studies, their revisions and their arrays. Every write happens whole or not at all."""

import json
import os
import sqlite3
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import msgspec
import platformdirs

from ridge_explorer import limits
from ridge_explorer.errors import InputError
from ridge_explorer.study.saving.arrays import array_bytes, read_array
from ridge_explorer.study.saving.codec import Contents, decode, encode

_LAYOUT, _ALL_OWNERS = 1, 10
_TABLES = f"""
PRAGMA auto_vacuum = FULL;
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS studies (
  id TEXT PRIMARY KEY, owner TEXT NOT NULL, token TEXT UNIQUE, version INTEGER, entry TEXT);
CREATE INDEX IF NOT EXISTS owners ON studies (owner);
CREATE TABLE IF NOT EXISTS revisions (
  id INTEGER PRIMARY KEY, study TEXT REFERENCES studies ON DELETE CASCADE, number INTEGER,
  manifest BLOB, UNIQUE (study, number));
CREATE TABLE IF NOT EXISTS arrays (id INTEGER PRIMARY KEY, name TEXT UNIQUE, content BLOB);
CREATE TABLE IF NOT EXISTS uses (
  revision INTEGER REFERENCES revisions ON DELETE CASCADE, array INTEGER,
  PRIMARY KEY (revision, array)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS users ON uses (array);
PRAGMA user_version = {_LAYOUT};
COMMIT;
"""
_OWNED = "SELECT r.id FROM revisions r JOIN studies s ON s.id = r.study WHERE owner = :owner"
_BYTES = f"""SELECT
  (SELECT total(length(entry)) FROM studies WHERE owner = :owner) +
  (SELECT total(length(manifest)) FROM revisions WHERE id IN ({_OWNED})) +
  (SELECT total(length(content)) FROM arrays
    WHERE id IN (SELECT array FROM uses WHERE revision IN ({_OWNED})))"""


class Conflict(InputError):
    """Another process has written or deleted the study since it was read."""


@dataclass(frozen=True)
class Entry:
    """What is kept of a study beside its revisions. Undo leaves all of this alone.

    `steps` has each revision's number and the edit that made it, and `current` is the number of
    the one in force. `version` counts the user's changes. `token` is the secret of a shared link.
    """

    id: str
    owner: str
    title: str
    notes: str
    steps: tuple[tuple[int, str], ...]
    current: int
    screen: dict[str, Any]
    n_runs: int
    modified: float
    token: str | None = None
    version: int = 0


class Store:
    """Nothing is created until something is written. Any thread or process may use it."""

    def __init__(self, folder: Path | None = None) -> None:
        home = os.environ.get("RIDGE_EXPLORER_HOME") or platformdirs.user_data_dir("ridge-explorer")
        self.path = (folder or Path(home).expanduser()) / "studies.sqlite"
        quota = os.environ.get("RIDGE_EXPLORER_QUOTA", str(limits.STORED_MEGABYTES))
        if not quota.isdecimal():
            raise InputError(f"RIDGE_EXPLORER_QUOTA must be a whole number of MB, not {quota!r}.")
        self.quota = 1_000_000 * int(quota)

    def entries(self, **match: str) -> list[Entry]:
        """The latest first, of all studies or of those with this `id`, `owner` or `token`."""
        if not self.path.exists():
            return []
        where = " AND ".join(["1", *(f"{column} = :{column}" for column in match)])
        with self._transaction() as database:
            rows = database.execute(f"SELECT entry FROM studies WHERE {where}", match).fetchall()
        entries = (msgspec.convert(json.loads(entry), Entry) for (entry,) in rows)
        return sorted(entries, key=lambda entry: -entry.modified)

    def read(self, entry: Entry, number: int | None = None) -> Contents:
        """One revision, by default the current one, with the entry's id, title and notes."""
        with self._transaction() as database:
            key = entry.id, entry.current if number is None else number
            sql = "SELECT id, manifest FROM revisions WHERE study = ? AND number = ?"
            if not (revision := database.execute(sql, key).fetchone()):
                raise Conflict("That study was deleted, or changed by another server.")
            sql = "SELECT name, content FROM uses JOIN arrays ON id = array WHERE revision = ?"
            arrays = {name: read_array(data) for name, data in database.execute(sql, revision[:1])}
        contents = decode(zlib.decompress(revision[1]), arrays)
        document = replace(contents.document, id=entry.id, title=entry.title, notes=entry.notes)
        return replace(contents, document=document)

    def write(self, entry: Entry, revisions: Mapping[int, Contents], over: int | None) -> None:
        """Write the entry and these revisions, and drop those that are not among its steps.

        `over` is the version that is expected on disk, or None for a new study.
        """
        encoded = {
            number: encode(replace(contents, document=replace(contents.document, notes="")))
            for number, contents in revisions.items()
        }
        with self._transaction(write=True) as database:
            before = self._usage(database, entry.owner)
            found = database.execute("SELECT version FROM studies WHERE id = ?", [entry.id])
            if (found.fetchone() or [None])[0] != over:
                raise Conflict("Another server has changed this study.")
            database.execute(
                "INSERT INTO studies VALUES (?1, ?2, ?3, ?4, ?5) "
                "ON CONFLICT (id) DO UPDATE SET token = ?3, version = ?4, entry = ?5",
                (entry.id, entry.owner, entry.token, entry.version, json.dumps(vars(entry))),
            )
            kept = [number for number, _ in entry.steps if number not in encoded]
            marks = ", ".join("?" * len(kept))
            sql = f"DELETE FROM revisions WHERE study = ? AND number NOT IN ({marks})"
            dropped = database.execute(sql, (entry.id, *kept)).rowcount
            for number, (manifest, arrays) in encoded.items():
                self._insert(database, (entry.id, number, zlib.compress(manifest.encode())), arrays)
            if dropped:
                self._drop_unused(database)
            self._check_quota(before, self._usage(database, entry.owner))

    def delete(self, study_id: str) -> None:
        """The study's data is overwritten in the file, unless another study has the same."""
        if self.path.exists():
            with self._transaction(write=True) as database:
                database.execute("DELETE FROM studies WHERE id = ?", [study_id])
                self._drop_unused(database)

    def used(self, owner: str) -> float:
        """The bytes that count towards this owner's quota."""
        if not self.path.exists():
            return 0
        with self._transaction() as database:
            return self._usage(database, owner)[1]

    @staticmethod
    def _insert(database: sqlite3.Connection, row: tuple, arrays: Mapping[str, Any]) -> None:
        revision = database.execute("INSERT INTO revisions VALUES (NULL, ?, ?, ?)", row).lastrowid
        for name, array in arrays.items():
            if not database.execute("SELECT 1 FROM arrays WHERE name = ?", [name]).fetchone():
                database.execute(
                    "INSERT INTO arrays VALUES (NULL, ?, ?)", (name, array_bytes(array))
                )
            database.execute(
                "INSERT INTO uses SELECT ?, id FROM arrays WHERE name = ?", (revision, name)
            )

    @staticmethod
    def _drop_unused(database: sqlite3.Connection) -> None:
        database.execute(
            "DELETE FROM arrays WHERE NOT EXISTS (SELECT 1 FROM uses WHERE array = id)"
        )

    @staticmethod
    def _usage(database: sqlite3.Connection, owner: str) -> tuple[float, float, float]:
        """The owner's studies and bytes, and the bytes of the whole file."""
        queries = (
            "SELECT count(*) FROM studies WHERE owner = :owner",
            _BYTES,
            "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size",
        )
        count, own, whole = (database.execute(q, {"owner": owner}).fetchone()[0] for q in queries)
        return count, own, whole

    def _check_quota(self, before: tuple[float, ...], after: tuple[float, ...]) -> None:
        """A write that takes no more room is always allowed."""
        whole = _ALL_OWNERS * self.quota
        quotas = {
            f"You can keep {limits.STORED_STUDIES} studies.": limits.STORED_STUDIES,
            f"Your studies can take {self.quota / 1e6:,.0f} MB.": self.quota,
            f"This server's studies can take {whole / 1e6:,.0f} MB in all.": whole,
        }
        for (sentence, quota), old, new in zip(quotas.items(), before, after, strict=True):
            if new > max(old, quota):
                raise InputError(f"{sentence} Delete one under Studies to make room.")

    @contextmanager
    def _transaction(self, write: bool = False) -> Iterator[sqlite3.Connection]:
        try:
            if write:
                self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                self.path.touch(mode=0o600)  # SQLite gives its journal the same mode.
            with closing(sqlite3.connect(self.path, timeout=60, isolation_level=None)) as database:
                database.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;")
                (layout,) = database.execute("PRAGMA user_version").fetchone()
                if layout > _LAYOUT:
                    raise InputError("The stored studies are from a newer Ridge Explorer.")
                if not layout:
                    database.executescript(_TABLES)
                with database:
                    database.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                    yield database
        except (OSError, sqlite3.Error) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            raise InputError(f"The server's store of studies reports: {reason}.") from error

"""The page's address: what it opens, and what it says of what is open."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

import msgspec
from param.parameterized import batch_call_watchers

from ridge_explorer.errors import InputError
from ridge_explorer.state import opening
from ridge_explorer.state.screen import PAGES
from ridge_explorer.state.session import Session
from ridge_explorer.study.settings import View
from ridge_explorer.study.sources import DEFAULT_DEMO, DEMOS, demo
from ridge_explorer.study.study import Study

SAID = "study", "view", "page", "lesson", "lesson_values", "question", "stored", "following"
"""The parameters of a session that its address depends on."""

_LONGEST = 2_000
_VIEW = {"n" if field.name == "dimension" else field.name: field for field in fields(View)}
_PLACE = "page", "lesson", "question"
_RESERVED = {*_PLACE, *_VIEW, "study", "follow", "data", "output", "theme"}
_MOST_CONTROLS, _LONGEST_WORD = 20, 40


def address_of(session: Session) -> dict[str, str]:
    """A stored study's address is its id. That of built-in data carries the view instead.

    Either carries the output, the tab, and the controls of the lesson that is on show.
    """
    if session.following:
        return {"follow": session.token}
    query: dict[str, Any] = {"study": session.history.id}
    if not session.stored:
        served = session.file and session.file.is_source_of(session.history.id)
        name = "" if served else session.study.dataset.demo
        query = {"data": name in DEMOS and name}
    query |= {
        "output": session.output,
        "page": session.page,
        "lesson": session.page == "learn" and session.lesson,
        "question": session.page == "design" and session.question,
    }
    said = {key: str(value) for key, value in query.items() if value}
    if session.page == "learn":
        said |= session.lesson_values.get(session.lesson, {})
    for key, field in [("tab", _VIEW["tab"])] if session.stored else _VIEW.items():
        if (value := getattr(session.view, field.name)) != field.default or key == "degree":
            said[key] = value if isinstance(value, str) else msgspec.json.encode(value).decode()
    return said


def open_address(session: Session, query: Mapping[str, str], default: Study | None) -> None:
    """`default` is what the server was started on. A bad part of the address gets a message."""
    problems: list[str] = []
    place = {name: query[name][:_LONGEST_WORD] for name in _PLACE if name in query}
    if place.get("page", PAGES[0]) not in PAGES:
        problems.append(f"The page must be one of {', '.join(PAGES)}.")
        del place["page"]

    def found() -> opening.Step:
        library = session.library
        if "follow" in query:
            return opening.resume(session, library.shared(query["follow"]), following=True)
        if "study" in query:
            return opening.resume(
                session, library.owned(session.owner, query["study"]), False, **place
            )
        study = demo(query["data"]) if "data" in query else default or demo(DEFAULT_DEMO)
        study = replace(study, output=query.get("output", study.output), view=_view(query, study))
        return opening.begin(session, study.prepared(), stored=False)

    def work() -> opening.Step:
        try:
            attach = found()
        except InputError as error:
            problems.append(str(error))
            attach = opening.begin(session, default or demo(DEFAULT_DEMO), stored=False)

        def step() -> None:
            session.param.update(place)
            attach()
            if "study" in query and not problems:
                _look_at(session, query, session.view.tab)
            session.lesson_values = session.lesson_values | _controls(query)
            session.tell(" ".join(problems))

        return step

    opening.load(session, work)


def return_to(session: Session, query: Mapping[str, str]) -> None:
    """Back or Forward: show that address's page, tab and output, and its lesson's controls.

    The open study stays, so that going back never drops any work.
    """
    if session.study and query.get("page") in PAGES:
        place = {"page": query["page"], "lesson_values": session.lesson_values | _controls(query)}
        if name := {"learn": "lesson", "design": "question"}.get(query["page"]):
            place[name] = str(query.get(name, ""))[:_LONGEST_WORD]
        with batch_call_watchers(session):
            session.param.update(place)
            _look_at(session, query, View.tab)


def _look_at(session: Session, query: Mapping[str, str], usual_tab: str) -> None:
    """An output that the open study does not have is ignored."""
    session.look(tab=query.get("tab", usual_tab))
    if (output := query.get("output", "")) != session.output and output in session.study.outputs:
        session.choose_output(output)


def _controls(query: Mapping[str, str]) -> dict[str, dict[str, str]]:
    """Whatever else an address says is for its lesson, which checks it."""
    names = [name for name in query if name not in _RESERVED][:_MOST_CONTROLS]
    values = {name[:_LONGEST_WORD]: str(query[name])[:_LONGEST_WORD] for name in names}
    return {str(query["lesson"])[:_LONGEST_WORD]: values} if values and "lesson" in query else {}


def _view(query: Mapping[str, str], study: Study) -> View:
    changes = {}
    for key in query.keys() & _VIEW:
        try:
            text, field = query[key][:_LONGEST], _VIEW[key]
            given = msgspec.json.decode(text) if isinstance(field.default, tuple) else text
            changes[field.name] = msgspec.convert(given, field.type, strict=False)
        except msgspec.DecodeError as error:
            raise InputError(f"The address has {key}={query[key][:20]}: {error}.") from error
    return replace(study.view, **changes)

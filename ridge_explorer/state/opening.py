"""How a tab comes to show a study: from files, a demo, the list of studies or a shared link."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ridge_explorer.data.table import Table, join
from ridge_explorer.errors import InputError
from ridge_explorer.state.history import History
from ridge_explorer.state.library import latest
from ridge_explorer.state.screen import Screen
from ridge_explorer.state.session import Session
from ridge_explorer.study import batches, edits, sources
from ridge_explorer.study.curve_edits import conformed, summarised
from ridge_explorer.study.disk import File
from ridge_explorer.study.document import Document
from ridge_explorer.study.edits import Edit
from ridge_explorer.study.saving.file import is_study
from ridge_explorer.study.study import Study

Step = Callable[[], None]


def load(session: Session, work: Callable[[], Step]) -> None:
    """Run `work` in place of any other loading, then the step that it returns on the page."""
    session.loading.ask(object(), work, cached=False)


def begin(session: Session, study: Study, stored: bool = True) -> Step:
    """The step that shows `study` as a new one. If it has no runs yet, it becomes the draft."""
    file = None if stored else session.file
    study = study.apply(replace, id=file.id_for(study)) if file else study.copy()
    try:
        study.prepared()
    except InputError as error:
        return partial(session.param.update, draft=study, notice=str(error), refused=True)

    def step() -> None:
        left = session.stored and not session.following and session.study.title
        screen = _on_this_page(session, Screen(study.output, study.view))
        history = History(session.owner, study, screen)
        history.version = int(stored)
        session.attach(history, screen)
        if stored:
            session.keep()
        if left:
            session.tell(f"“{left}” is kept under Studies.")

    return step


def resume(session: Session, history: History, following: bool = False, **screen: Any) -> Step:
    """The step that shows a stored study as it was left, but for these fields of the screen."""
    shown = replace(history.screen, output=latest(history).output, **screen)
    return partial(session.attach, history, shown, following)


def open_demo(session: Session, name: str) -> None:
    load(session, lambda: begin(session, sources.demo(name), stored=False))


def open_stored(session: Session, study_id: str) -> None:
    load(session, lambda: resume(session, session.library.owned(session.owner, study_id)))


def take_copy(session: Session) -> None:
    """Stop following, and keep what is on show as one's own."""
    screen = session.screen
    if session.following:
        begin(session, session.snapshot())()
    session.param.update(vars(screen))


def upload(session: Session, files: Sequence[File], sheet: str | None = None) -> None:
    """A new study, unless these are the files of the open one with more rows."""
    history, mine = session.history, not session.following

    def work() -> Step:
        study = sources.from_files(files, sheet)
        saved = any(is_study(*file) for file in files)
        more = mine and not saved and batches.runs_beyond(history.study.dataset, study.dataset)
        return partial(_add, session, lambda: more) if more else begin(session, study)

    load(session, work)


def add_runs(session: Session, files: Sequence[File]) -> None:
    _add(session, lambda: join(sources.read(files)))


def edit_columns(session: Session, label: str, edit: Edit, *arguments: Any) -> None:
    """Edit the draft if there is one. Roles or bounds that leave no runs become the draft."""
    draft, made = session.draft, list[Study]()
    if draft and draft.document.id != session.history.id:
        load(session, lambda: begin(session, draft.apply(edit, *arguments)))
        return

    def revise(study: Study) -> Study:
        base = study.apply(replace, dataset=draft.dataset) if draft else study
        made.append(base.apply(edit, *arguments))
        return made[-1]

    def fail(sentence: str) -> None:
        session.param.update(notice=sentence, refused=True, draft=made[-1] if made else draft)

    session.revise(label, revise, slow=True, fail=fail)


def join_files(session: Session, files: Sequence[File]) -> None:
    def joined(document: Document) -> Document:
        return summarised(edits.join_columns(document, sources.read(files)))

    edit_columns(session, "Join more columns", joined)


def upload_bounds(session: Session, files: Sequence[File]) -> None:
    if len(files) != 1:
        session.refuse("Give one bounds file.")
    else:
        edit_columns(
            session, "Upload bounds", lambda d: edits.read_in_bounds(d, *sources.read(files))
        )


def _add(session: Session, read: Callable[[], Table]) -> None:
    said: list[str] = []

    def revise(study: Study) -> Study:
        table = conformed(read(), study.dataset)
        said.append(batches.addition(study.dataset, table))
        return study.with_runs(table)

    session.revise("Add runs", revise, slow=True, done=lambda: session.tell(said[-1]))


def _on_this_page(session: Session, screen: Screen) -> Screen:
    kept = "page", "lesson", "question", "lesson_values"
    return replace(screen, **{name: getattr(session, name) for name in kept})

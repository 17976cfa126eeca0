"""The notes, and the files that a study can be written to."""

from collections.abc import Callable

import panel as pn
import panel_material_ui as mui
import param

from ridge_explorer import limits
from ridge_explorer.state import opening
from ridge_explorer.state.session import Session
from ridge_explorer.study.saving.file import SUFFIX, file_name
from ridge_explorer.study.study import Study
from ridge_explorer.ui.messages import Talking
from ridge_explorer.ui.parts import Text, heading, toolbar
from ridge_explorer.ui.wiring import button, download, follow, upload_button

_STYLE = """
textarea { box-sizing: border-box; width: 100%; padding: 8px; font: inherit; font-size: 15px;
  color: inherit; background: none; border: 1px solid #8888; border-radius: 4px; resize: vertical; }
textarea[readonly] { background: #8882; }
"""


def draft_key(session: Session) -> str:
    """The name under which the browser keeps this study's notes until they are on disk."""
    name = session.history.id if session.stored else session.study.dataset.demo
    return "" if session.following else f"notes {session.owner[:24]} {name}"


class NotesField(Talking):
    """Calls `type(number, base, text)` for each change. Material's own box loses text.

    The box takes `state`'s text only once the server has `heard` all that was typed into it.
    """

    state = param.Dict(doc="The keys are text, stored, heard, key, study and readonly.")
    most = param.Integer(default=limits.NOTE_CHARACTERS)

    _stylesheets = [_STYLE]  # noqa: RUF012
    _esm = """
    export function render({model}) {
      const box = document.createElement("textarea")
      Object.assign(box, {rows: 7, placeholder: "Notes", ariaLabel: "Notes", maxLength: model.most})
      let sent = model.state.heard, last = "", key = model.state.key, study = model.state.study
      const keep = () => {
        const {stored} = model.state
        if (study == model.state.study) localStorage.removeItem(key)
        ;({key, study} = model.state)
        if (!key || box.value == stored) localStorage.removeItem(key)
        else localStorage.setItem(key, JSON.stringify({base: stored, text: box.value}))
      }
      const show = () => {
        const {text, heard, readonly} = model.state
        box.readOnly = readonly
        if (study != model.state.study || (heard == sent && box.value != text)) {
          const {selectionStart, selectionEnd} = box
          box.value = last = text
          box.setSelectionRange(selectionStart, selectionEnd)
        }
        keep()
      }
      box.oninput = () => {
        keep()
        model.send_msg(["type", ++sent, last, box.value])
        last = box.value
      }
      model.on("state", show)
      show()
      return box
    }
    """


def notes_panel(session: Session) -> pn.Column:
    heard, status = 0, Text()

    def typed(number: int, base: str, text: str) -> None:
        nonlocal heard
        session.type_notes(str(base), str(text))
        heard = number
        show()

    def show() -> None:
        field.state = {
            "text": session.history.study.notes,
            "stored": session.stored_notes,
            "heard": heard,
            "key": draft_key(session),
            "study": session.history.id,
            "readonly": session.following,
        }
        status.say(_status(session))

    def save(label: str, suffix: str, write: Callable[[Study], bytes]) -> mui.Button:
        def clicked() -> None:
            study = session.snapshot()
            download(session, file_name(study.title, suffix), lambda: write(study))

        return button(label, clicked)

    field = NotesField({"type": typed}, sizing_mode="stretch_width", margin=6)
    follow(session, None, show, "study", "stored", "stored_notes", "following", "problem")
    return pn.Column(
        field,
        status.pane,
        heading("Study"),
        toolbar(
            save("Save study", SUFFIX, Study.to_bytes),
            upload_button(
                "Open study", lambda files: opening.upload(session, files), accept=SUFFIX
            ),
            save("Report", ".html", Study.report_bytes),
        ),
        heading("Surrogate"),
        toolbar(
            save("As Python", ".py", lambda study: study.export_bytes(".py")),
            save("As a spreadsheet", ".xlsx", lambda study: study.export_bytes(".xlsx")),
        ),
        sizing_mode="stretch_width",
    )


def _status(session: Session) -> str:
    if session.following:
        return "These are the presenter's notes. Take a copy to write your own."
    if session.problem:
        return "The latest changes are not stored. Press Save study to keep them."
    if session.stored:
        return "Every change is stored on the server as you make it."
    return (
        "Nothing is stored while you only look. Your first change makes this a study of your own."
    )

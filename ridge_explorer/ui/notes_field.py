"""A box for notes. Material's own does not show, and then overwrites, text that the server sets."""

import param
from panel.custom import JSComponent

from ridge_explorer import limits

_STYLE = """
textarea { box-sizing: border-box; width: 100%; padding: 8px; font: inherit; font-size: 15px;
  color: inherit; background: none; border: 1px solid #8888; border-radius: 4px; resize: vertical; }
"""


class NotesField(JSComponent):
    value = param.String()
    most = param.Integer(default=limits.NOTE_CHARACTERS)

    _stylesheets = [_STYLE]  # noqa: RUF012
    _esm = """
    export function render({model}) {
      const box = document.createElement("textarea")
      Object.assign(box, {rows: 7, placeholder: "Notes", ariaLabel: "Notes", maxLength: model.most})
      const show = () => { if (box.value != model.value) box.value = model.value }
      box.oninput = () => { model.value = box.value }
      model.on("value", show)
      show()
      return box
    }
    """

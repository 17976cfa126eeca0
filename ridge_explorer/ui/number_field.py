"""Numbers that the user types."""

import math

import param

from ridge_explorer import limits
from ridge_explorer.errors import InputError
from ridge_explorer.ui.workarounds import Script

_STYLE = """
label { position: relative; display: block; color: var(--mui-palette-text-secondary); }
span { position: absolute; top: -8px; left: 9px; padding: 0 4px; font-size: 12px;
  white-space: nowrap; background: var(--mui-palette-background-paper); }
input { box-sizing: border-box; width: 100%; height: 36px; padding: 0 4px 0 13px; font: inherit;
  font-size: 16px; color: var(--mui-palette-text-primary); background: none;
  border: 1px solid #8888; border-radius: 4px; outline-color: var(--mui-palette-primary-main); }
input::-webkit-inner-spin-button { opacity: 0.7; }
"""


def parse_number(text: str, what: str, largest: float = limits.MAGNITUDE) -> float:
    try:
        value = float(text.replace("−", "-"))
    except ValueError:
        value = math.nan
    if not abs(value) <= largest:
        raise InputError(f"{what} needs a number such as 0.25 or 3e-8, not “{text[:40]}”.")
    return value


class NumberField(Script):
    """`value` is always a whole number from `start` to `end`.

    Material's own sends stale values back when a drag updates it fast, and ignores a second Enter.
    """

    label = param.String()
    value = param.Integer(default=1)
    start = param.Integer(default=1)
    end = param.Integer(default=1)

    _stylesheets = [_STYLE]  # noqa: RUF012
    _esm = """
    export function render({model}) {
      const label = document.createElement("label")
      label.appendChild(document.createElement("span")).textContent = model.label
      const input = label.appendChild(document.createElement("input"))
      const show = () =>
        Object.assign(input, {type: "number", min: model.start, max: model.end, value: model.value})
      input.onchange = () => {
        const typed = Math.round(input.valueAsNumber)
        if (Number.isFinite(typed)) model.value = Math.min(model.end, Math.max(model.start, typed))
        show()
      }
      model.on(["value", "start", "end"], show)
      show()
      return label
    }
    """

    def __init__(self, label: str, value: int, start: int, end: int, width: int = 110) -> None:
        super().__init__(label=label, value=value, start=start, end=end, width=width, margin=6)

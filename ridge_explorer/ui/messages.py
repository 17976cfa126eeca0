"""The base of the controls that the browser draws by itself."""

from collections.abc import Callable, Mapping
from typing import Any

from ridge_explorer.ui.updates import together
from ridge_explorer.ui.workarounds import Script


class Talking(Script):
    """Each message from the browser is a name in `listeners`, then that function's arguments."""

    def __init__(self, listeners: Mapping[str, Callable[..., None]], **options: Any) -> None:
        super().__init__(**options)
        self._listeners = listeners

    def _handle_msg(self, message: list[Any]) -> None:
        with together():
            self._listeners[message[0]](*message[1:])

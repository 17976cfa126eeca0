"""A button that takes files. Their names are only ever shown, never used as paths."""

from collections.abc import Callable
from typing import Any

import panel_material_ui as mui

from ridge_explorer import limits
from ridge_explorer.study.disk import File
from ridge_explorer.ui.updates import together

# React would remove the spinner only after the browser has drawn all that the upload changes.
_SPINNER = ":host(:not(.receiving)) .MuiCircularProgress-root { visibility: hidden }"


class Upload(mui.FileInput):
    """Material's own checks the size only in the browser, and joins chunks in quadratic time."""

    def __init__(self, receive: Callable[[list[File]], None], **options: Any) -> None:
        options |= {"max_total_file_size": limits.FILE_BYTES, "stylesheets": [_SPINNER]}
        super().__init__(multiple=True, **options)
        self._receive, self._size = receive, 0
        self._files: list[tuple[str, list[bytes]]] = []

    def _handle_msg(self, message: dict[str, Any]) -> None:
        """Chunks arrive in order, numbered from 1 within each file. An empty file sends none."""
        if message["status"] == "upload_event":
            self._size += len(message["data"])
            if self._size <= limits.FILE_BYTES:
                if message["chunk"] == 1:
                    self._files.append((str(message["name"]), []))
                self._files[-1][1].append(bytes(message["data"]))
            return
        chunked, size = self._files, self._size
        self._files, self._size = [], 0
        with together():
            self.css_classes = ["receiving"] * (message["status"] == "initializing")
            if message["status"] == "finished" and size > limits.FILE_BYTES:
                self._send_msg({"status": "error", "error": f"Over {limits.FILE_BYTES:,} bytes."})
            elif message["status"] == "finished":
                self._send_msg({"status": "finished"})
                files = [(name, b"".join(chunks)) for name, chunks in chunked]
                self._receive(files or [("The upload", b"")])

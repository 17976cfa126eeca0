"""Standard output that is UTF-8, and is either written whole or reported."""

import io
from typing import Any, TextIO

from ridge_explorer.errors import InputError


class CheckedOutput(io.TextIOBase):
    """Each write goes straight to the file, in UTF-8, since a Windows code page has no Greek.

    Python's own stream drops the rest of a short write if it is unbuffered, and otherwise finds a
    full disk only as it exits.
    """

    encoding = "utf-8"

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def fileno(self) -> int:
        return self._stream.fileno()

    def isatty(self) -> bool:
        return self._stream.isatty()

    def write(self, text: str) -> int:
        if not isinstance(self._stream, io.TextIOWrapper):
            return self._stream.write(text)
        file: Any = getattr(self._stream.buffer, "raw", self._stream.buffer)
        rest = memoryview(text.encode(errors="replace"))
        try:
            self._stream.flush()
            while rest:
                rest = rest[file.write(rest) :]
        except BrokenPipeError:
            raise
        except OSError as error:
            raise InputError(f"Could not write the output: {error.strerror}.") from error
        return len(text)

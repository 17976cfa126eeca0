"""Reading a table from a file's bytes. The content decides the format, not the name."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from ridge_explorer import limits
from ridge_explorer.data.formats import octave
from ridge_explorer.data.formats.arrays import Stored, from_arrays, table_titles
from ridge_explorer.data.formats.numpy_files import npy_arrays, npz_arrays
from ridge_explorer.data.formats.text import read_text
from ridge_explorer.data.table import Table
from ridge_explorer.errors import Cancelled, InputError
lazy from ridge_explorer.data.formats.matlab import matlab_arrays
lazy from ridge_explorer.data.formats.parquet import read_parquet
lazy from ridge_explorer.data.formats.workbook import read_workbook, sheets

_ZIP = b"PK\3\4"
_UNREAD = {
    b"\xd0\xcf\x11\xe0": "This is an old .xls or a password-protected workbook. Save it as .xlsx.",
    b"\x1f\x8b": "This is a compressed file. Unpack it first.",
    b"\x89HDF": "HDF5 files are not read. Export the runs as CSV.",
    b"%PDF": "This is a PDF document, not a table.",
}


def read_table(name: str, content: bytes, sheet: str | None = None) -> Table:
    """`name` labels the columns' source, the remarks and any error.

    `sheet` picks a sheet of a workbook, or lists the arrays to read, separated by commas.
    """
    with _blaming(name):
        limits.at_most(len(content), limits.FILE_BYTES, "bytes")
        if not content:
            raise InputError("The file is empty.")
        for signature, message in _UNREAD.items():
            if content.startswith(signature):
                raise InputError(message)
        with _decoding():
            table = _read_structured(name, content, sheet)
        table = table or read_text(name, content)
    return replace(table, remarks=tuple(f"{name}: {remark}" for remark in table.remarks))


def sheet_names(name: str, content: bytes) -> list[str]:
    """What `read_table` offers as `sheet`: a workbook's sheets, or several tables of arrays."""
    with _blaming(name), _decoding():
        if _is_workbook(content):
            return list(sheets(content))
        return table_titles(_stored_arrays(content) or [])


def _read_structured(name: str, content: bytes, sheet: str | None) -> Table | None:
    """The table, unless the file is plain text."""
    if content.startswith(b"PAR1"):
        return read_parquet(name, content)
    if _is_workbook(content):
        return read_workbook(name, content, sheet)
    if (stored := _stored_arrays(content)) is not None:
        return from_arrays(name, stored, sheet)
    if content.startswith(_ZIP):
        raise InputError("This archive is neither an .xlsx workbook nor an .npz file.")
    return None


def _stored_arrays(content: bytes) -> list[Stored] | None:
    """The variables, if this is a file of arrays."""
    if content.startswith(b"\x93NUMPY"):
        return npy_arrays(content)
    if content.startswith(octave.SIGNATURE):
        return octave.octave_arrays(content)
    if _is_matlab(content):
        return matlab_arrays(content)
    if content.startswith(_ZIP) and any(name.endswith(".npy") for name in _members(content)):
        return npz_arrays(content)
    return None


def _is_matlab(content: bytes) -> bool:
    return content.startswith(b"MATLAB") and content[126:128] in (b"IM", b"MI")


def _is_workbook(content: bytes) -> bool:
    return content.startswith(_ZIP) and "[Content_Types].xml" in _members(content)


def _members(content: bytes) -> list[str]:
    """An archive's file names. zipfile never unpacks more than the sizes that are checked here."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        limits.at_most(unpacked, limits.UNPACKED_BYTES, "unpacked bytes")
        return archive.namelist()


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from error


@contextmanager
def _decoding() -> Iterator[None]:
    """The libraries for binary formats report a damaged file with exceptions of every type."""
    try:
        yield
    except InputError, Cancelled:
        raise
    except Exception as error:
        raise InputError(f"The file is damaged or cut short ({str(error)[:200]}).") from error

"""Reading a table from a file's bytes. The content decides the format, not the name."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from ridge_explorer import limits
from ridge_explorer.data.formats.arrays import read_npy, read_npz
from ridge_explorer.data.formats.text import read_text
from ridge_explorer.data.table import Table, check_size, from_frame
from ridge_explorer.errors import Cancelled, InputError

_UNREAD = {
    b"\xd0\xcf\x11\xe0": "This is an old .xls or a password-protected workbook. Save it as .xlsx.",
    b"\x1f\x8b": "This is a compressed file. Unpack it first.",
    b"\x89HDF": "HDF5 files are not read. Export the runs as CSV.",
    b"%PDF": "This is a PDF document, not a table.",
}


def read_table(name: str, content: bytes, sheet: str | None = None) -> Table:
    """`name` labels the columns' source and any error. `sheet` picks one from a workbook."""
    with _blaming(name):
        limits.at_most(len(content), limits.FILE_BYTES, "bytes")
        if not content:
            raise InputError("The file is empty.")
        for signature, message in _UNREAD.items():
            if content.startswith(signature):
                raise InputError(message)
        if content.startswith((b"PK\3\4", b"\x93NUMPY", b"PAR1")) or _is_matlab(content):
            with _decoding():
                return _read_binary(name, content, sheet)
        return read_text(name, content)


def sheet_names(name: str, content: bytes) -> list[str]:
    """Empty unless the file is a workbook."""
    with _blaming(name), _decoding():
        if not content.startswith(b"PK\3\4") or not _is_workbook(_members(content)):
            return []
        from ridge_explorer.data.formats.workbook import sheets

        return list(sheets(content))


def _read_binary(name: str, content: bytes, sheet: str | None) -> Table:
    if content.startswith(b"\x93NUMPY"):
        return read_npy(name, content)
    if content.startswith(b"PAR1"):
        return _read_parquet(name, content)
    if _is_matlab(content):
        from ridge_explorer.data.formats.matlab import read_matlab

        return read_matlab(name, content)
    members = _members(content)
    if _is_workbook(members):
        from ridge_explorer.data.formats.workbook import read_workbook

        return read_workbook(name, content, sheet)
    if any(member.endswith(".npy") for member in members):
        return read_npz(name, content)
    raise InputError("This archive is neither an .xlsx workbook nor an .npz file.")


def _read_parquet(name: str, content: bytes) -> Table:
    from pyarrow import types
    from pyarrow.parquet import ParquetFile

    file = ParquetFile(io.BytesIO(content))
    groups = [file.metadata.row_group(k) for k in range(file.num_row_groups)]
    check_size(sum(group.num_rows for group in groups), file.metadata.num_columns)
    limits.at_most(sum(g.total_byte_size for g in groups), limits.UNPACKED_BYTES, "unpacked bytes")
    flat = [field.name for field in file.schema_arrow if not types.is_nested(field.type)]
    # Read as dictionaries, a long string that many rows share is unpacked once.
    file = ParquetFile(io.BytesIO(content), read_dictionary=flat)
    wanted = [column for column in flat if not column.startswith("__index_level_")]
    frame = file.read(wanted, use_threads=False).to_pandas(ignore_metadata=True, use_threads=False)
    return from_frame(frame).from_source(name)


def _is_matlab(content: bytes) -> bool:
    return content.startswith(b"MATLAB") and content[126:128] in (b"IM", b"MI")


def _is_workbook(members: list[str]) -> bool:
    return "[Content_Types].xml" in members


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
    except (InputError, Cancelled):
        raise
    except Exception as error:
        raise InputError(f"The file is damaged or cut short ({str(error)[:200]}).") from error

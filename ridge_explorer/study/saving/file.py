"""The study file: a zip of `study.json` and NumPy arrays."""

import io
import re
import zipfile
from pathlib import PurePosixPath

from ridge_explorer import limits
from ridge_explorer.errors import Cancelled, InputError
from ridge_explorer.progress import track
from ridge_explorer.study.saving.arrays import array_bytes, read_array
from ridge_explorer.study.saving.codec import Contents, decode, encode

SUFFIX = ".ridge"


def to_bytes(contents: Contents) -> bytes:
    manifest, arrays = encode(contents)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("study.json", manifest)
        for name, array in track(arrays.items(), "Saving"):
            archive.writestr(f"arrays/{name}.npy", array_bytes(array))
    return file.getvalue()


def from_bytes(content: bytes) -> Contents:
    limits.at_most(len(content), limits.FILE_BYTES, "bytes in the study file")
    try:
        return _read(content)
    except InputError, Cancelled:
        raise
    except Exception as error:  # Zip, zlib, JSON and NumPy each fail in ways of their own.
        raise InputError(f"This study file is damaged, or is not one: {error}") from error


def is_study(name: str, content: bytes) -> bool:
    """By its name, or by its first member, whose name a zip file has at byte 30."""
    return name.endswith(SUFFIX) or content.startswith(b"study.json", 30)


def file_name(title: str, suffix: str = SUFFIX) -> str:
    """A name for a study's download, without the suffix of a table that it is called after."""
    stem = re.sub(r"\.(csv|txt|dat|xlsx|parquet|npz|npy|mat)\b", "", title, flags=re.IGNORECASE)
    return (re.sub(r"[^\w-]+", " ", stem).strip()[:80] or "study") + suffix


def _read(content: bytes) -> Contents:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        limits.at_most(unpacked, limits.UNPACKED_BYTES, "bytes in the unpacked study")
        size = archive.getinfo("study.json").file_size
        limits.at_most(size, limits.MANIFEST_BYTES, "bytes of study.json")
        members = [name for name in archive.namelist() if name.endswith(".npy")]
        arrays = {
            PurePosixPath(name).stem: read_array(archive.read(name))
            for name in track(members, "Opening")
        }
        return decode(archive.read("study.json"), arrays)

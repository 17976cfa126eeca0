"""Tables in Parquet files."""

import io
from dataclasses import replace

import pyarrow
from pyarrow import DataType, types
from pyarrow.parquet import ParquetFile

from ridge_explorer import limits
from ridge_explorer.data.names import listing
from ridge_explorer.data.table import Table, check_size, from_frame
from ridge_explorer.errors import InputError

_BATCH_ROWS = 8_192


def read_parquet(source: str, content: bytes) -> Table:
    file = ParquetFile(io.BytesIO(content))
    groups = [file.metadata.row_group(k) for k in range(file.num_row_groups)]
    n_rows = sum(group.num_rows for group in groups)
    check_size(n_rows, file.metadata.num_columns)
    limits.at_most(sum(g.total_byte_size for g in groups), limits.UNPACKED_BYTES, "unpacked bytes")
    fields = list(file.schema_arrow)
    flat = [field.name for field in fields if not types.is_nested(field.type)]
    unread = [field.name for field in fields if not _is_readable(field.type)]
    # Read as dictionaries, a long string that many rows share is unpacked once.
    file = ParquetFile(io.BytesIO(content), read_dictionary=flat)
    data = _unpacked(file, [field.name for field in fields if field.name not in unread])
    table = from_frame(data.to_pandas(use_threads=False)).from_source(source)
    if not (file.schema_arrow.pandas_metadata or {}).get("index_columns"):
        table = replace(table, index=None)
    if unread:
        return table.remarking(f"Not read, being nested but no list of numbers: {listing(unread)}.")
    return table


def _unpacked(file: ParquetFile, names: list[str]) -> pyarrow.Table:
    """Read in batches, since the number of rows does not bound the size of lists.

    Asking pyarrow for a column's stated count instead aborts the process on a damaged file.
    """
    batches, size = [], 0
    for batch in file.iter_batches(_BATCH_ROWS, columns=names, use_threads=False):
        size += sum(column.nbytes for column in batch.columns if types.is_nested(column.type))
        limits.at_most(size, limits.UNPACKED_BYTES, "unpacked bytes")
        batches.append(batch)
    if not batches:
        raise InputError("The table has no rows of data.")
    return pyarrow.Table.from_batches(batches)


def _is_readable(kind: DataType) -> bool:
    if types.is_list(kind) or types.is_large_list(kind) or types.is_fixed_size_list(kind):
        return bool(types.is_floating(kind.value_type) or types.is_integer(kind.value_type))
    return not types.is_nested(kind)

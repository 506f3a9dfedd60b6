"""Parquet files."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

import pyarrow as pa
import pyarrow.parquet as pq

from stance_core import progress
from stance_core.ingest import limits
from stance_core.ingest.columns import Kind
from stance_core.ingest.files import File
from stance_core.ingest.grid import unique_names
from stance_core.ingest.table import BATCH_BYTES, BATCH_ROWS, Batch, Hints, Opener, Table
from stance_core.ingest.typed import as_batch


def recognises(file: File) -> bool:
    return file.head(4) == b"PAR1"


def tables(file: File, kind: Kind, hints: Hints) -> list[Opener]:
    return [partial(_table, file)]


def _table(file: File) -> Table:
    with file.parsing_as("Parquet", pa.ArrowException):
        metadata = pq.read_metadata(file.path)
        columns = unique_names(metadata.schema.to_arrow_schema().names)
    limit = limits.max_unpacked_bytes(file.path.stat().st_size)
    check = partial(limits.check, file.name, limit=limit, problem="unpacks to over the limit of {MB}.")

    def batches() -> Iterator[Batch]:
        done = unpacked = 0
        with file.parsing_as("Parquet", pa.ArrowException), pq.ParquetFile(file.path) as source:
            # The stated size counts a repeated value once, so the rows are measured as they are read too.
            row_bytes = max((part.nbytes for part in islice(source.iter_batches(1), 3)), default=0)
            for part in source.iter_batches(min(BATCH_BYTES // (row_bytes + 1) + 1, BATCH_ROWS)):
                check(unpacked := unpacked + part.nbytes)
                progress.report(f"Reading {file.name}", done, metadata.num_rows)
                yield as_batch(
                    part.to_pandas(integer_object_nulls=True, ignore_metadata=True), columns, done + 1
                )
                done += len(part)

    check(sum(metadata.row_group(n).total_byte_size for n in range(metadata.num_row_groups)))
    return Table(file.name, "Parquet", columns, batches)

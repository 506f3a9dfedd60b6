"""The largest input that is read. Anything larger is refused before it is loaded."""

from stance_core.errors import InputError

MB = 1_000_000

FILE_BYTES = 100_000 * MB  # on disk or unpacked
WHOLE_FILE_BYTES = 1_000 * MB  # of spreadsheets and XML graphs, unpacked
UNPACK_RATIO = 200
UNPACK_ALLOWANCE = 100 * MB  # below this the ratio does not matter
ARCHIVE_MEMBERS = 10_000
LINE_BYTES = 32 * MB  # also one JSON record
ENCODING_BYTES = 32 * MB  # from which the encoding is detected
NESTING = 1_000
COLUMNS = 2_000
SHEET_CELLS = 30_000_000  # in a sheet of an xlsx file, or in all sheets of an xls or ods file
POST_CHARACTERS = 100_000
TARGETS_PER_FILE = 500


def max_unpacked_bytes(packed_bytes: int) -> int:
    return min(max(packed_bytes * UNPACK_RATIO, UNPACK_ALLOWANCE), FILE_BYTES)


def check(name: str, amount: int, limit: int, problem: str) -> None:
    """Refuse the file `name` if `amount` is over `limit`, which `problem` cites as {n} or, in bytes, {MB}."""
    if amount > limit:
        raise InputError(f"{name}: {problem.format(n=f'{limit:,}', MB=f'{limit // MB:,} MB')}")

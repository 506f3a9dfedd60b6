"""The largest input that is read. Anything larger is refused before it is loaded."""

MB = 1 << 20

FILE_BYTES = 100_000 * MB  # on disk or unpacked
WHOLE_FILE_BYTES = 1_000 * MB  # of spreadsheets and XML graphs, unpacked
UNPACK_RATIO = 200
UNPACK_ALLOWANCE = 100 * MB  # below this the ratio does not matter
ARCHIVE_MEMBERS = 10_000
LINE_BYTES = 32 * MB  # also one JSON record
NESTING = 1_000
COLUMNS = 2_000
SHEET_CELLS = 30_000_000
POST_CHARACTERS = 100_000
TARGETS_PER_FILE = 500


def room_to_unpack(size: int) -> int:
    """The most bytes that a file of `size` may unpack to."""
    return max(size * UNPACK_RATIO, UNPACK_ALLOWANCE)

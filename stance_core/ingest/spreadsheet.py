"""Writing tables so that a spreadsheet shows text as text and never runs it as a formula."""

import pandas as pd

# Cells that already start with apostrophes get one more, so that `unescape` is exact.
_FORMULA = r"'*(?:[\t\r\n]|\s*[=+\-@])"


def safe_csv(frame: pd.DataFrame, header: bool = True) -> bytes:
    """UTF-8 CSV that Excel opens correctly. Text starting with = + - or @ gets an apostrophe in front.

    Without `header`, the bytes continue a file begun with one.
    """
    safe = frame.copy(deep=False)
    for position, (_, column) in enumerate(frame.items()):
        if column.dtype.kind in "OU":
            safe.isetitem(position, _escape(column).array)
    safe.columns = pd.Index(_escape(pd.Series(list(frame.columns), dtype=object)))
    text = safe.to_csv(index=False, header=header, lineterminator="\r\n")
    return text.encode("utf-8-sig" if header else "utf-8")


def unescape(cells: pd.Series) -> pd.Series:
    """The text that `safe_csv` was given."""
    return cells.mask(cells.str.match(f"'{_FORMULA}"), cells.str[1:])


def _escape(cells: pd.Series) -> pd.Series:
    text = cells.astype("str")
    risky = text.str.match(_FORMULA)
    if cells.dtype == object:
        risky &= cells.map(lambda cell: isinstance(cell, str)).astype(bool)
    return text.mask(risky, "'" + text)

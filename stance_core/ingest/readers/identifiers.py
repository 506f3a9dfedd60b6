"""The ids of posts and accounts, and what spreadsheets do to them."""

import pandas as pd

ROUNDED = "a spreadsheet or a float column has rounded them, as in 1.29E+18"
ROUNDED_IDS = f"ids that have lost digits: {ROUNDED}"
ZERO_FILLED = "an id has 15 digits and then zeros, as Excel leaves it, so different ids may look the same"

_NO_HANDLES = ("", "NA", "N/A", "nan", "NaN", "null", "None", "-", "[deleted]", "REDACTED")
_EXCEL_DIGITS = 15
_X_EPOCH_MS = 1_288_834_974_657  # an X id holds the milliseconds since then, above its lowest 22 bits


def identifiers(cells: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Ids without the wrapping that spreadsheets and floats add, and which of them have lost digits."""
    rounded = pd.Series(False, cells.index)
    if cells.str.contains(r"[.+'\"@:]").any():
        rounded = cells.str.fullmatch(r"\d([.,]\d+)?[eE]\+\d+|\d{16,}\.0+")
        wrapped = r"^(?:=\"(\d+)\"|(?:'|ID: )(\d+)|(\d+)\.0+|@([\w.]+))$"
        cells = cells.str.replace(wrapped, r"\1\2\3\4", regex=True)
    return cells, rounded


def zero_filled(ids: pd.Series) -> pd.Series:
    """The long ids, if all have only zeros after the 15 digits that Excel keeps, and too many for chance."""
    is_long = ids.str.len() > _EXCEL_DIGITS
    if not (is_long.any() and ids[is_long].str.endswith("0").all() and ids[is_long].str.isdigit().all()):
        return pd.Series(False, ids.index)
    ends = ids[is_long].drop_duplicates().str[_EXCEL_DIGITS:]
    return is_long & bool(ends.str.fullmatch("0+").all() and ends.str.len().sum() >= 4)


def is_handle(names: pd.Series) -> pd.Series:
    """A name with spaces is a display name, which several accounts may share."""
    return ~(names.str.contains(" ", regex=False) | names.isin(_NO_HANDLES))


def name_pairs(authors: pd.Series, handles: pd.Series) -> pd.DataFrame:
    """Rows for the table `names`."""
    pairs = pd.DataFrame({"author": authors, "handle": handles}).drop_duplicates()
    return pairs[is_handle(pairs["handle"]) & (pairs["author"] != "") & (pairs["author"] != pairs["handle"])]


def times_in_x_ids(ids: pd.Series) -> pd.Series:
    """The UTC time that each id encodes. NaT for what cannot be a whole id of X since November 2010."""
    ids, rounded = identifiers(ids.str.removeprefix("x"))
    is_whole = ids.str.fullmatch(r"[0-9]{15,18}|[1-8][0-9]{18}") & ~rounded
    milliseconds = ids.where(is_whole, "0").astype("int64").to_numpy() // 2**22 + _X_EPOCH_MS
    times = pd.Series(milliseconds.astype("datetime64[ms]").astype("datetime64[us]"), ids.index)
    return times.where(is_whole & (times < pd.Timestamp.now("UTC").tz_localize(None)))

"""Which column to suggest for a role that no column's name fills, judging by its values."""

import re
import shlex
from collections.abc import Collection

import pandas as pd

from stance_core.ingest.columns import key
from stance_core.ingest.stances import stance_column
from stance_core.ingest.table import MISSING

_DATE = (
    r"\d{4}[/.-]\d\d?[/.-]\d\d?.*|\d\d?[/.-]\d\d?[/.-]\d{2,4}\b.*|(?:19|20)\d\d[01]\d[0-3]\d|1\d{9}(?:\d{3})?(?:\.\d+)?"
    r"|.{0,12}(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec).{0,30}(?:19|20)\d\d.{0,25}"
)
_NAME = r"[^\s\[{]{1,100}"
_NOT_PROSE = rf"\[[\[{{\]\"'].*|\{{.*|\w+://.*|\P{{L}}*|true|false|\S*\d\S*|{_DATE}"
_ABOUT_SOMETHING_ELSE = re.compile(
    "user|author|account|page|collect|scrap|retriev|updat|edit|label|annot|id$"
)
_ABOUT_AN_ACCOUNT = re.compile("(name|user|author|handle|account|profile|owner|from|by|sender)(id)?$")
_MAX_COLUMNS = 200  # that are looked at
_SHARE = 0.8  # of a column's values that must fit


def fitting_column(role: str, sample: pd.DataFrame, used: Collection[str]) -> str | None:
    """The unused column of `sample` whose values best fit `role`, if any does."""
    unused = sample[[name for name in sample.columns if name not in used][:_MAX_COLUMNS]]
    if role == "stance":
        return stance_column(unused)
    scores = {name: _score(role, name, unused[name].str.strip()) for name in unused.columns}
    return max((name for name in scores if scores[name]), key=scores.__getitem__, default=None)


def option(role: str, column: str | None) -> str:
    return f"--column {role}={shlex.quote(column) if column else 'NAME'}"


def _score(role: str, name: str, values: pd.Series) -> float:
    values = values[~values.str.lower().isin(MISSING)]
    if values.empty:
        return 0

    def fit(pattern: str) -> bool:
        return values.str.fullmatch(f"(?s){pattern}", case=False).mean() >= _SHARE

    if role in ("text", "title"):
        prose = values[~values.str.fullmatch(f"(?s){_NOT_PROSE}", case=False)]
        is_varied = len(values) == 1 or values.nunique() > 1
        return prose.drop_duplicates().str.len().sum() if is_varied and len(prose) > len(values) / 2 else 0
    if role in ("created_at", "date"):
        return fit(_DATE) and not _ABOUT_SOMETHING_ELSE.search(key(name))
    if role == "author" and not _ABOUT_AN_ACCOUNT.search(key(name)):
        return 0
    return fit(_NAME) and not fit(r"\w+://.*|true|false|\d{4}-\d\d-\d\d.*")

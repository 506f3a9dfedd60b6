"""The types of the verbs' arguments."""

import datetime as dt
import os
from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

PathLike = str | os.PathLike[str]
Targets = str | Sequence[str]


class ReadOptions(TypedDict, total=False):
    """How to read a file: the fields of `ingest.table.Hints`."""

    target: str | None
    relation: str | None
    columns: Mapping[str, str] | None
    stances: Mapping[Any, str] | None
    day_first: bool | None
    time_zone: str | None
    encoding: str | None
    no_header: bool | None


class ImportOptions(ReadOptions, total=False):
    sample: str | None
    replace: int | None
    synthetic: bool


class PredictionOptions(ImportOptions, total=False):
    name: str | None


class TimelineOptions(TypedDict, total=False):
    """What a timeline shows: the fields of `opinion.options.Options`."""

    period: str
    smooth: int
    voice: str
    retweets: bool
    files: Sequence[str]
    split: str | None
    groups: Sequence[str]
    start: dt.date | str | None
    end: dt.date | str | None
    window: int
    real_authors: bool


def several(given: Sequence[Any] | int) -> tuple[Any, ...]:
    """Each value once. A lone name or number counts as a list of one."""
    return tuple(dict.fromkeys([given] if isinstance(given, str | int) else given))

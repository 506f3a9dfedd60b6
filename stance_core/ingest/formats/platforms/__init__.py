"""Each platform's JSON records as flat rows, under the column names that `columns` knows.

To add a platform, write a module that has `PLATFORMS`, and list it here.
"""

from collections.abc import Mapping
from importlib import import_module

from stance_core.ingest.files import File
from stance_core.ingest.formats.platforms import x_archive
from stance_core.ingest.formats.platforms.platform import Item, Platform, Record, flatten

MODULES = (
    "label_studio",
    "x_scrapers",
    "x",
    "bluesky",
    "reddit",
    "mastodon",
    "telegram",
    "tiktok",
    "instagram",
)

GENERIC = Platform("JSON", lambda record: [flatten(record)] if record else [], is_plain_text=False)
_LABEL_FIELDS = ("target", "stance", "label")


def recognise(file: File, top: list[Record]) -> Platform | None:
    """The platform that wrote `file`, whose first records are `top`."""
    if captured := [record["data"] for record in top if _is_capture(record)]:
        inner = recognise(file, captured) or GENERIC
        return inner._replace(
            name="Zeeschuimer", rows=lambda record: inner.rows(record["data"]), matches=_is_capture
        )
    known = (platform for module in MODULES for platform in import_module(f"{__name__}.{module}").PLATFORMS)
    matching = (platform for platform in known if any(map(platform.matches, top)))
    return x_archive.recognise(file, top) or next(matching, None)


def with_own_fields(platform: Platform, chosen: Mapping[str, str]) -> Platform:
    """Rows also get the labels that a researcher added to a record, and any field named as a column."""

    def rows(record: Record) -> list[Item]:
        items = platform.rows(record)
        if not chosen and record.keys().isdisjoint(_LABEL_FIELDS):
            return items
        labels = {name: record[name] for name in _LABEL_FIELDS if name in record}
        named = {name: value for name, value in flatten(record).items() if name in chosen.values()}
        return [named | item | labels if isinstance(item, dict) else item for item in items]

    return platform if platform is GENERIC else platform._replace(rows=rows)


def _is_capture(record: Record) -> bool:
    """Zeeschuimer wraps each item that it captures from a site."""
    return "source_platform" in record and isinstance(record.get("data"), dict)

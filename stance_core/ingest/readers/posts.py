"""Posts, with their labels and the edges that they reveal."""

import hashlib
from collections import Counter

import pandas as pd

from stance_core.errors import InputError
from stance_core.ingest import limits
from stance_core.ingest.columns import HANDLES, POSTS, find, key
from stance_core.ingest.readers import links
from stance_core.ingest.readers.reader import MISSING, ROUNDED, Reader, Rows, as_json, column, identifiers
from stance_core.ingest.table import Hints, Table
from stance_core.vocabulary import PROBABILITIES

_TOO_LONG = f"over the limit of {limits.POST_CHARACTERS:,} characters"
_DELETED_AUTHORS = ("[deleted]", "[removed]")
_NOT_EXTRA = {"predicted", *PROBABILITIES, "timezone", *links.FLAGS.split()}


class PostReader(Reader):
    kind = POSTS

    def __init__(self, table: Table, hints: Hints) -> None:
        super().__init__(table, hints)
        self._is_twarc_csv = any(
            name.startswith(("__twarc", "referenced_tweets.")) for name in table.columns
        ) or ({"author.username", "retweeted_user_id"} <= set(table.columns))
        self._seen: Counter[int] = Counter()
        self._kept = 0
        self._any_date = False

    def convert(self, cells: pd.DataFrame) -> Rows:
        text = self._text(cells)
        faults = {"no text": text.str.strip() == "", _TOO_LONG: text.str.len() > limits.POST_CHARACTERS}
        kept = self.skip(cells, faults)
        if not kept.any():
            return {}
        cells, text = cells[kept], text[kept]
        self.tally("Posts with a letter that could not be decoded (\ufffd): {}.", text.str.contains("\ufffd"))
        posts = pd.DataFrame(
            {
                "place": pd.Series(range(self._kept, self._kept + len(cells)), cells.index),
                "author": self._authors(cells),
                "handle": identifiers(column(cells, find(cells.columns, HANDLES)))[0],
                "created_at": self._times(cells),
                "text": text,
                "lang": self._languages(cells),
                "target": self.targets(cells),
                "stance": self.stances(cells),
                "extra": self._extras(cells),
            }
        )
        self._kept += len(posts)
        posts["id"] = self._ids(cells, posts)
        by_id = key(self.roles.get("author", "")).endswith(("id", "idstr"))
        posts["is_retweet"], found = links.find_links(cells, posts, by_id)
        return {"posts": posts, "links": found}

    def notes(self) -> list[str]:
        undated = [] if "created_at" in self.roles else ["No date column: these posts are off the timeline."]
        return super().notes() + undated

    def _text(self, cells: pd.DataFrame) -> pd.Series:
        name = self.roles["text"]
        text = cells[name] if name in cells.columns else column(cells, None)
        if key(name) == "fulltext" and "text" not in self.hints.columns:  # filled only for long posts
            text = text.mask(text == "", column(cells, find(cells.columns, "text")))
        return text.str.replace("\\n", "\n") if self._is_twarc_csv else text

    def _authors(self, cells: pd.DataFrame) -> pd.Series:
        written = self.cell(cells, "author")
        if written.str.startswith("{").any():  # pandas writes a whole user object into the cell
            written = written.str.replace(r"""(?s)^\{.*?["']id["']: *["']?(\d+).*""", r"\1", regex=True)
        authors, rounded = identifiers(written)
        self.tally(f"Posts left with no author, so as not to merge authors ({ROUNDED}): {{}}.", rounded)
        return authors.mask(rounded | authors.isin(_DELETED_AUTHORS), "")

    def _times(self, cells: pd.DataFrame) -> pd.Series:
        written = self.cell(cells, "created_at")
        written = written.mask(written.str.lower().isin(MISSING), "")
        if clock := find(cells.columns, "time"):
            times = column(cells, clock)
            apart = (written != "") & ~written.str.contains(r":|^\d{9}") & times.str.match(r"\d\d?:\d\d")
            written = written.mask(apart, written + " " + times)
        offsets = column(cells, zone) if (zone := find(cells.columns, "timezone")) else None
        moments = self.dates("created_at").moments(written, offsets)
        unread = moments.isna() & (written != "")
        self._any_date |= moments.notna().any()
        if unread.any() and not self._any_date:
            raise InputError(
                f'{self.table.name}, row {written[unread].index[0]}: "{written[unread].iloc[0][:60]}" '
                "is not a whole date.",
                "Name another column with --column created_at=NAME, or leave NAME empty.",
            )
        self.tally("Posts kept, but off the timeline, since their date could not be read: {}.", unread)
        return moments

    def _languages(self, cells: pd.DataFrame) -> pd.Series:
        """Two-letter codes. X's codes for "undetermined" and "only links" have three."""
        codes = self.cell(cells, "lang").str.lower().replace({"in": "id", "iw": "he"})  # X's outdated codes
        return codes.str[:2].where(codes.str.fullmatch("[a-z]{2}([-_].*)?"), "")

    def _extras(self, cells: pd.DataFrame) -> pd.Series:
        """Every other column, as a JSON object for each post."""
        used = {*self.roles.values(), *_NOT_EXTRA, *links.link_columns(cells.columns)}
        extra = cells[[name for name in cells.columns if name not in used and (cells[name] != "").any()]]
        return column(cells, None) if extra.columns.empty else as_json(extra)

    def _ids(self, cells: pd.DataFrame, posts: pd.DataFrame) -> pd.Series:
        ids, rounded = identifiers(self.cell(cells, "id"))
        self.tally(f"Posts given new ids, so as not to merge them ({ROUNDED}): {{}}.", rounded)
        lacking = rounded | ids.str.lower().isin(MISSING)
        if lacking.any():
            rows = posts[lacking]
            times = rows["created_at"].astype("int64").astype("str").where(rows["created_at"].notna(), "")
            parts = (part.tolist() for part in (rows["author"], times, rows["text"], rows["target"]))
            ids[lacking] = list(map(self._content_id, *parts))
        return ids

    def _content_id(self, author: str, time: str, text: str, target: str) -> str:
        """A hash of the post. Equal rows are one post only if they name an author and a time."""
        digest = hashlib.blake2b(f"{author}\0{time}\0{text.strip()}".encode(), digest_size=8).hexdigest()
        if author and time:
            return digest
        self._seen[twin := hash((digest, target))] += 1
        return digest if self._seen[twin] == 1 else f"{digest}-{self._seen[twin]}"

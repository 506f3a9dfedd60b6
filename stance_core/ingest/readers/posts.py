"""Posts, with their labels and the edges that they reveal."""

import hashlib
from collections import Counter

import pandas as pd

from stance_core.errors import InputError
from stance_core.ingest import limits, suggestions
from stance_core.ingest.columns import AUTHOR_IDS, HANDLES, POSTS, find, key
from stance_core.ingest.readers import links
from stance_core.ingest.readers.dates import absurd
from stance_core.ingest.readers.identifiers import (
    ROUNDED,
    ZERO_FILLED,
    identifiers,
    is_handle,
    name_pairs,
    times_in_x_ids,
    zero_filled,
)
from stance_core.ingest.readers.reader import Reader, Rows, as_json, by_machine
from stance_core.ingest.readers.strings import column, contains, replace_matching
from stance_core.ingest.table import MISSING, Hints, Table
from stance_core.ingest.text import ENTITY, NOTICE, plain_text
from stance_core.vocabulary import PROBABILITIES

_TOO_LONG = f"over the limit of {limits.POST_CHARACTERS:,} characters"
_DELETED_AUTHORS = ("[deleted]", "[removed]", "REDACTED")
_HANDLES = f"screen_name user.screen_name user_handle {HANDLES}"  # beside these, user_name is a display name
_NOT_EXTRA = {"predicted", *PROBABILITIES, "timezone", *links.FLAGS.split()}
# Columns that have the whole text of a retweet or a long post, where they are filled. Later ones win.
_WHOLE_TEXTS = (
    "extended_tweet.full_text note_tweet.text retweeted_status.text retweeted_status.full_text "
    "retweeted_status.extended_tweet.full_text retweetedTweet.rawContent reblog.content retweet_text"
)


class PostReader(Reader):
    kind = POSTS

    def __init__(self, table: Table, hints: Hints) -> None:
        super().__init__(table, hints)
        self._is_plain_text = table.is_plain_text or bool(find(table.columns, "p_favor"))
        self._seen: Counter[int] = Counter()
        self._kept = 0
        self._any_date = False

    def convert(self, cells: pd.DataFrame) -> Rows:
        written = self._written_text(cells)
        text = self._plain(self._whole(cells, written))
        faults = {
            "no text": text.str.strip() == "",
            _TOO_LONG: text.str.len() > limits.POST_CHARACTERS,
            "a notice that the post was removed or withheld": contains(text, f"(?i)^(?:{NOTICE})$"),
            "the text is a list of JSON records, not a post": text.str.startswith('[{"')
            & text.str.endswith("}]"),
        }
        if not (kept := self.skip(cells, faults)).any():
            return {}
        if not kept.all():
            cells, written, text = cells[kept], written[kept], text[kept]
        self.report_loss(
            cells, "a letter could not be decoded, and shows as \ufffd", text.str.contains("\ufffd")
        )
        authors, handles, by_id = self._authors(cells)
        posts = pd.DataFrame(
            {
                "place": pd.Series(range(self._kept, self._kept + len(cells)), cells.index),
                "author": authors,
                "handle": handles,
                "created_at": self._times(cells),
                "text": text,
                "lang": self._languages(cells),
                "target": self.targets(cells),
                "stance": self._peoples_stances(cells),
                "extra": self._extras(cells),
            }
        )
        self._kept += len(posts)
        posts["id"] = self._ids(cells, posts.assign(text=written))
        is_absurd = absurd(posts["created_at"])
        self.report_loss(
            cells, "off the timeline, since the date is in the future or far from all others", is_absurd
        )
        posts["created_at"] = posts["created_at"].mask(is_absurd)
        found = links.find_links(
            cells, posts.assign(text=text.mask(written.str.startswith("RT @"), written)), by_id
        )
        self.report_loss(cells, f"an edge is left out for its ids ({ROUNDED})", found.has_lost_link)
        posts["is_retweet"] = found.is_retweet
        rows = {"posts": posts, "links": found.links}
        if by_id:
            rows["names"] = found.names
        elif "author" not in self.hints.columns:  # a user who chooses handles wants them to stay the key
            rows["names"] = pd.concat([found.names, self._own_names(cells, authors)])
        return rows

    def notes(self) -> list[str]:
        notes = super().notes()
        for role in ("author", "stance"):
            if role not in {*self.roles, *self.hints.columns} and (name := self.fitting_column(role)):
                option = suggestions.option(role, name)
                notes.append(f'No {role} column. If "{name}" is one, import again with {option}.')
        if "created_at" not in self.roles:
            notes.append(f"No date column: these posts are off the timeline.{self._other_dates()}")
        return notes

    def _other_dates(self) -> str:
        if name := self.fitting_column("created_at"):
            return f' If "{name}" dates them, import again with {suggestions.option("created_at", name)}.'
        ids = self.cell(self.sample, "id")
        if len(ids) and times_in_x_ids(ids).notna().all():
            option = suggestions.option("created_at", self.roles["id"])
            return f" If they are from X, their ids encode their times: import again with {option}."
        return ""

    def _written_text(self, cells: pd.DataFrame) -> pd.Series:
        name = self.roles["text"]
        text = cells[name] if name in cells.columns else column(cells, None)
        if key(name) == "fulltext" and "text" not in self.hints.columns:  # filled only for long posts
            text = text.mask(text == "", column(cells, find(cells.columns, "text")))
        return text

    def _whole(self, cells: pd.DataFrame, text: pd.Series) -> pd.Series:
        if key(self.roles["text"]) in ("text", "fulltext", "rawcontent", "content"):
            for name in filter(None, (find(cells.columns, name) for name in _WHOLE_TEXTS.split())):
                text = text.where(column(cells, name).str.lower().isin(MISSING), cells[name])
        return text

    def _plain(self, text: pd.Series) -> pd.Series:
        if self._is_plain_text:
            return text
        return replace_matching(text, contains(text, f"(?s){ENTITY}|^<p>.*</p>$"), plain_text)

    def _peoples_stances(self, cells: pd.DataFrame) -> pd.Series:
        stances = self.stances(cells)
        if not (name := find(cells.columns, "origin")):
            return stances
        is_machines = (stances != "") & by_machine(cells[name])
        self.tally(
            "Labels left out because their origin is a model: {}. Import them as predictions.", is_machines
        )
        return stances.mask(is_machines, "")

    def _authors(self, cells: pd.DataFrame) -> tuple[pd.Series, pd.Series, bool]:
        """Authors, their handles, and whether the authors are ids."""
        written, handles = self.cell(cells, "author"), column(cells, find(cells.columns, _HANDLES))
        by_id = key(self.roles.get("author", "")).endswith(("id", "idstr"))
        if written.str.startswith("{").any():  # pandas writes a whole user object into the cell
            handles, by_id = links.handles_inside(written).str.replace(",.*", "", regex=True), True
            written = written.str.replace(r"""(?s)^\{.*?["']id["']: *["']?(\d+).*""", r"\1", regex=True)
        authors, rounded = identifiers(written)
        self.report_loss(
            cells, f"with no author, so as not to merge authors by their ids ({ROUNDED})", rounded
        )
        handles = identifiers(handles)[0]
        authors = authors.mask(rounded | authors.isin(_DELETED_AUTHORS), "")
        return authors, handles.where(is_handle(handles), ""), by_id

    def _own_names(self, cells: pd.DataFrame, authors: pd.Series) -> pd.DataFrame:
        """The ids of authors who are keyed by their handles."""
        if not (name := find(cells.columns, AUTHOR_IDS)):
            return name_pairs(authors[:0], authors[:0])
        ids, rounded = identifiers(column(cells, name))
        is_usable = ~rounded & ~ids.str.lower().isin(MISSING) & ~ids.isin(_DELETED_AUTHORS)
        return name_pairs(ids[is_usable], authors[is_usable])

    def _times(self, cells: pd.DataFrame) -> pd.Series:
        name, written = self.roles.get("created_at"), self.cell(cells, "created_at")
        written = written.mask(written.str.lower().isin(MISSING), "")
        if name and (name == self.roles.get("id") or find([name], POSTS.roles["id"])):
            moments = times_in_x_ids(written)
        else:
            if clock := find(cells.columns, "time"):
                times = column(cells, clock)
                apart = (
                    (written != "") & ~written.str.contains(r":|^\d{9}") & times.str.match(r"\d\d?[:.]\d\d")
                )
                written = written.mask(apart, written + " " + times)
            moments = self.dates("created_at").moments(written, self._zones(cells))
        unread = moments.isna() & (written != "")
        self._any_date |= moments.notna().any()
        if unread.any() and not self._any_date:
            option = suggestions.option("created_at", self.fitting_column("created_at"))
            raise InputError(
                f'{self.table.name}, row {written[unread].index[0]}: "{written[unread].iloc[0][:60]}" '
                "is not a whole date.",
                f"Name another column with {option}, or leave the dates out with --column created_at=.",
            )
        self.report_loss(cells, "off the timeline, since the date could not be read", unread)
        if name:
            self.report_loss(cells, "off the timeline, since the date is empty", written == "")
        return moments

    def _zones(self, cells: pd.DataFrame) -> pd.Series | None:
        """The time zone that the file states for each row, apart from its dates."""
        if key(self.roles.get("created_at", "")).endswith(("utc", "gmt")):
            return pd.Series("UTC", cells.index, "str")
        return column(cells, name) if (name := find(cells.columns, "timezone")) else None

    def _languages(self, cells: pd.DataFrame) -> pd.Series:
        """Two-letter codes. X's codes for "undetermined" and "only links" have three."""
        codes = self.cell(cells, "lang").str.lower().replace({"in": "id", "iw": "he"})  # X's outdated codes
        return codes.str[:2].where(codes.str.fullmatch("[a-z]{2}([-_].*)?") & (codes != "na"), "")

    def _extras(self, cells: pd.DataFrame) -> pd.Series:
        """Every other column, as a JSON object for each post."""
        used = {*self.roles.values(), *_NOT_EXTRA, *links.link_columns(cells.columns)}
        used |= {find(cells.columns, name) for name in _WHOLE_TEXTS.split()}
        extra = cells[[name for name in cells.columns if name not in used and (cells[name] != "").any()]]
        return column(cells, None) if extra.columns.empty else as_json(extra)

    def _ids(self, cells: pd.DataFrame, posts: pd.DataFrame) -> pd.Series:
        """`posts` has the text as it was written, so that cleaning it better changes no id."""
        ids, rounded = identifiers(self.cell(cells, "id"))
        self.report_loss(cells, f"told apart by author, time and text, not by their ids ({ROUNDED})", rounded)
        self.report_loss(
            cells, ZERO_FILLED, zero_filled(ids.mask(rounded, "")) | zero_filled(posts["author"])
        )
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

"""What an import did with a file."""

from dataclasses import dataclass, field
from typing import TypedDict

from stance_core.wording import counted


class Difference(TypedDict):
    """A row that two versions of a file do not share."""

    change: str  # "changed", "removed" or "added"
    earlier: str | None
    later: str | None
    rows: int  # how many have this kind of change


@dataclass
class ImportReport:
    """Every row read is added, was there already, or is skipped with a reason."""

    id: int
    kind: str
    name: str
    format: str
    columns: dict[str, str]
    rows: int
    added: int = 0
    labels: int = 0  # that came with posts
    edges: int = 0  # drawn from posts
    skipped: dict[str, int] = field(default_factory=dict)  # rows by reason
    notes: list[str] = field(default_factory=list)
    new_targets: list[int] = field(default_factory=list)
    incomplete: dict[str, int] = field(default_factory=dict)  # rows kept without some value, by reason
    erased: int = 0  # posts left out, since they or their authors were erased
    options: dict[str, object] = field(default_factory=dict)  # how the user said to read it
    replaces: int | None = None
    resembles: int | None = None  # an earlier import of which this seems a new version
    differences: list[Difference] = field(default_factory=list)  # from either of those

    @property
    def kept(self) -> int:
        return self.rows - sum(self.skipped.values())

    @property
    def summary(self) -> str:
        others = (
            (self.labels, "label", ""),
            (self.edges, "edge drawn from them", "edges drawn from them"),
            (self.kept - self.added - self.erased, "repeated or already there", "repeated or already there"),
            (self.rows - self.kept, "row skipped", "rows skipped"),
        )
        parts = [counted(self.added, f"new {self.kind.removesuffix('s')}")]
        parts += [counted(*other) for other in others if other[0] > 0]
        return f"{counted(self.rows, 'row')} read as {self.format}: {', '.join(parts)}."

    @property
    def changes(self) -> str:
        """As in "2 rows changed, 1 row added"."""
        counts = {row["change"]: row["rows"] for row in self.differences}
        return ", ".join(f"{counted(rows, 'row')} {change}" for change, rows in counts.items())

    @property
    def remarks(self) -> list[str]:
        skipped = [f"Skipped {count:,}: {reason}." for reason, count in self.skipped.items()]
        kept = [f"Kept {count:,}, but {reason}." for reason, count in self.incomplete.items()]
        return [*skipped, *kept, *self.notes]

    def __str__(self) -> str:
        lines = [f"{self.name} (import {self.id}): {self.summary}", *self.remarks]
        if self.skipped or self.incomplete:
            lines.append(f"`stance imports --skipped {self.id}` names these rows.")
        if self.replaces and self.changes:
            lines.append(f"Against import {self.replaces}: {self.changes}.")
        if self.resembles:
            lines.append(
                f"It looks like a new version of import {self.resembles} ({self.changes}). Both are in. "
                f"To keep only this one, import it again with --replace {self.resembles}."
            )
        return "\n  ".join(lines)

"""What an import did with a file."""

from dataclasses import dataclass, field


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

    @property
    def kept(self) -> int:
        return self.rows - sum(self.skipped.values())

    @property
    def summary(self) -> str:
        parts = [f"{self.added:,} new {self.kind}"]
        parts += [f"{count:,} {what}" for what, count in self._others().items() if count > 0]
        return f"{self.rows:,} rows read as {self.format}: {', '.join(parts)}."

    def __str__(self) -> str:
        skipped = (f"Skipped {count:,}: {reason}." for reason, count in self.skipped.items())
        return "\n  ".join([f"{self.name} (import {self.id}): {self.summary}", *skipped, *self.notes])

    def _others(self) -> dict[str, int]:
        return {
            "labels": self.labels,
            "edges drawn from them": self.edges,
            "repeated or already there": self.kept - self.added,
            "rows skipped": self.rows - self.kept,
        }

"""What an import did with a file."""

from dataclasses import dataclass, field

from stance_core.wording import counted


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
        others = (
            (self.labels, "label", ""),
            (self.edges, "edge drawn from them", "edges drawn from them"),
            (self.kept - self.added, "repeated or already there", "repeated or already there"),
            (self.rows - self.kept, "row skipped", "rows skipped"),
        )
        parts = [counted(self.added, f"new {self.kind.removesuffix('s')}")]
        parts += [counted(*other) for other in others if other[0] > 0]
        return f"{counted(self.rows, 'row')} read as {self.format}: {', '.join(parts)}."

    @property
    def remarks(self) -> list[str]:
        return [*(f"Skipped {count:,}: {reason}." for reason, count in self.skipped.items()), *self.notes]

    def __str__(self) -> str:
        return "\n  ".join([f"{self.name} (import {self.id}): {self.summary}", *self.remarks])

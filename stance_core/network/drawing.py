"""A graph that is ready to draw, and the words that say how it was reduced."""

from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True)
class Drawing:
    accounts: pd.DataFrame
    """name, is_author, community, group (what its colour stands for), x, y, ties."""
    lines: pd.DataFrame
    """source and target, as positions in `accounts`."""
    all_authors: int
    """How many authors have a tie."""
    all_lines: int
    """How many ties join the accounts that are drawn."""

    def note(self) -> str:
        authors = int(self.accounts["is_author"].sum())
        sentences = [
            f"Circles are all {authors:,} authors with a tie."
            if authors == self.all_authors
            else f"Circles are {authors:,} of the {self.all_authors:,} authors with a tie: the best "
            "connected of each community, in proportion to its size."
        ]
        if shared := len(self.accounts) - authors:
            sentences.append(
                f"Squares are the {shared:,} accounts without posts that most of them are tied to."
            )
        sentences.append(
            f"Lines are all {self.all_lines:,} ties among them."
            if len(self.lines) == self.all_lines
            else f"Lines are {len(self.lines):,} of the {self.all_lines:,} ties among them, a few at random "
            "for each account."
        )
        sentences.append("Authors sit together when they are tied to the same accounts, drawn or not.")
        return " ".join(sentences)

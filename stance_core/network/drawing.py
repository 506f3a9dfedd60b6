"""A graph that is ready to draw, and the words that say how it was reduced."""

from dataclasses import dataclass

import pandas as pd

_CHOSEN_AUTHORS = "the best connected of each community, in proportion to its size"
_CHOSEN_LINES = "a few at random for each account"
_LAYOUT = "Authors sit together when they are tied to the same accounts, drawn or not."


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
        circles = f"all {authors:,} authors with a tie"
        if authors < self.all_authors:
            circles = f"{authors:,} of the {self.all_authors:,} authors with a tie: {_CHOSEN_AUTHORS}"
        lines = f"all {self.all_lines:,} ties among them"
        if len(self.lines) < self.all_lines:
            lines = f"{len(self.lines):,} of the {self.all_lines:,} ties among them, {_CHOSEN_LINES}"
        shared = len(self.accounts) - authors
        squares = f" Squares are the {shared:,} accounts without posts that most of them are tied to."
        return f"Circles are {circles}.{squares if shared else ''} Lines are {lines}. {_LAYOUT}"

"""The dictionaries that comparisons and findings return. `--json` prints them as they are."""

from typing import Literal, TypedDict


class Turnover(TypedDict):
    """The numbers after the counts are `None` if too few authors posted in both periods."""

    authors_a: int
    authors_b: int
    authors_both: int
    same_people: float | None
    """The mean change of the authors seen in both, with one vote each."""
    same_people_low: float | None
    same_people_high: float | None
    from_same_people: float | None
    """That change times their share of the voices."""
    from_same_people_low: float | None
    from_same_people_high: float | None
    from_turnover: float | None
    """The rest of the change: from who posts, and how much."""
    from_turnover_low: float | None
    from_turnover_high: float | None


class Comparison(TypedDict):
    kind: Literal["periods", "groups", "changes"]
    """With "changes", `a` and `b` are two groups' changes between two periods."""
    name_a: str
    name_b: str
    a: float
    a_low: float | None
    a_high: float | None
    b: float
    b_low: float | None
    b_high: float | None
    change: float
    change_low: float
    change_high: float
    posts_a: int
    posts_b: int
    finding: Literal["higher", "lower", "no clear difference"]
    corrected: bool
    """False if it rests on predictions whose errors no label has measured."""
    turnover: Turnover | None
    text: str


class Finding(TypedDict):
    kind: Literal["level", "trend", "change", "groups", "advice"]
    text: str
    value: float | None
    low: float | None
    high: float | None
    clear: bool
    """Whether it claims a change or a difference."""
    periods: list[str]
    split: str | None
    groups: list[str]
    events: list[int]
    date: str | None


def rounded(number: float) -> float | None:
    """As results hold numbers: to six decimals, and `None` for NaN."""
    return None if number != number else round(float(number), 6) + 0.0

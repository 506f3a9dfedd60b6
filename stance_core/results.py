"""The dictionaries that describe a model. They are stored, and printed by `--json`, as they are."""

from typing import Literal, NotRequired, TypedDict


class Quality(TypedDict):
    macro_f1: float
    macro_f1_low: float
    macro_f1_high: float
    accuracy: float
    n: int
    classes: list[str]
    per_class: dict[str, dict[str, float]]
    confusion: list[list[int]]
    channels: NotRequired[dict[str, dict[str, float]]]  # when cross-validated
    seen_in_training: NotRequired[int]  # when evaluated on a file


class TrainOptions(TypedDict):
    """The arguments of `train`."""

    recipe: str
    sources: list[str]
    channels: list[str]
    seed: int
    settings: dict[str, object]


class Distillation(TypedDict):
    teacher: str
    kept: int
    automatic_labels: int


Coverage = Literal["trained", "untrained", "words", "unknown"]


class LanguageCoverage(TypedDict):
    code: str
    name: str
    share: float  # of the labelled posts and up to 1,000 others
    labels: int
    coverage: Coverage


class StoredCard(TypedDict):
    recipe: str
    options: TrainOptions
    distilled: Distillation | None
    training_fingerprint: str
    classes: list[str]
    labels: int
    unlabelled: int
    channels: dict[str, float]
    fusion: str
    remarks: list[str]
    languages: NotRequired[list[LanguageCoverage]]
    cross_validates: bool
    quality: Quality | None


class ModelCard(StoredCard):
    id: str
    target: str
    sources: list[str]
    stale: bool
    new_labels: int

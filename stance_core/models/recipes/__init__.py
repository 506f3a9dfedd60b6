"""A recipe names a model's encoders, heads and fusion. To add one, write its module and list it here."""

import pkgutil
from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, ClassVar

from stance_core.errors import InputError, check_choice
from stance_core.features import hub

if TYPE_CHECKING:
    from stance_core.features.source import Features
    from stance_core.models.channel import Learned
    from stance_core.models.task import Task

# Name: the class within this package, and what the user is told. Modules load only when chosen.
RECIPES = {
    "auto": (
        "auto.Auto",
        "A frozen language model and the networks. The most accurate; works with no labels.",
    ),
    "lexical": (
        "lexical.Lexical",
        "Words and the networks. No download, any language, seconds; needs labels to do well.",
    ),
    "fast": (
        "fast.Fast",
        "A student of auto that is ten times as quick and a little less accurate. For millions of posts.",
    ),
    "ct-tn": (
        "ct_tn.CtTn",
        "CT-TN as published: fine-tuned RoBERTa and node2vec, by majority vote. Hours without a GPU.",
    ),
    "roberta": ("roberta.Roberta", "RoBERTa fine-tuned on the text alone. Hours without a GPU."),
    "crossnet": ("crossnet.CrossNet", "A published baseline: a BiLSTM conditioned on the target."),
    "tga-net": ("tga_net.TgaNet", "A published baseline: frozen BERT with topic-grouped attention."),
    "frozen-bert": ("frozen_bert.FrozenBert", "The distillation paper's dense layer on frozen BERT."),
    "majority": ("trivial.Majority", "Always the commonest class: a baseline."),
    "random": ("trivial.Random", "A random class: a baseline."),
}


@dataclass(frozen=True)
class Recipe(ABC):
    """A subclass's fields are its settings: text, numbers or truth values, each with a default."""

    channels: ClassVar[tuple[str, ...]] = ("text",)
    fusion: ClassVar[str] = "mean"
    encoding_seconds: ClassVar[float] = 0.0
    """Per post that is not yet in the cache, on one processor core."""
    needs_labels: ClassVar[bool] = True
    """Whether it cannot answer without labels of two classes, its own or a source's."""
    machine_channels: ClassVar[tuple[str, ...]] = ()
    """The further channels that it has where a target has machine labels."""
    retrains_per_fold: ClassVar[bool] = False
    """Whether to cross-validate by training it again without each fold, as `learn` does not."""
    unlabelled: ClassVar[int] = 0
    """How many of the target's unlabelled posts it can use."""

    # A recipe that reads a pretrained model, or a graph, redeclares these as settings.
    encoder = ""
    graph = "spectral"

    @property
    def shared_work(self) -> Hashable:
        """Recipes that agree on this learn from the text once between them."""
        return type(self)

    def download(self) -> None:
        """Fetch the pretrained model now, so that a failure comes before any long work."""
        if self.encoder:
            hub.locate(self.encoder)

    def seconds(self, learned: int, scored: int) -> float:
        """Roughly, on one processor core, to learn from and to score so many posts once they are encoded."""
        return 0.0003 * (learned + scored)

    def scoring_seconds(self, posts: int, cores: int) -> float:
        """Roughly, to score so many posts that were never encoded."""
        return self.seconds(0, posts) + self.encoding_seconds * posts / cores

    @abstractmethod
    def learn(self, channel: str, task: "Task", features: "Features") -> "Learned | None":
        """Train one channel. `None` if there is no data for it."""


def get_recipe(name: str, settings: Mapping[str, object] | None = None) -> Recipe:
    """The recipe with some settings changed. Values may be given as text, as on a command line."""
    check_choice("recipe", name, RECIPES)
    recipe = pkgutil.resolve_name(f"{__name__}.{RECIPES[name][0]}")
    defaults = {field.name: field.default for field in fields(recipe)}
    changed = {}
    for key, value in (settings or {}).items():
        if key not in defaults:
            raise InputError(
                f'The {name} recipe has no setting "{key}". It has: {", ".join(defaults) or "none"}.'
            )
        changed[key] = _like(defaults[key], value, key)
    return recipe(**changed)


def _like(default: object, value: object, key: str) -> object:
    try:
        if isinstance(default, bool):
            return {"true": True, "false": False}[str(value).lower()]
        return type(default)(value)  # type: ignore[call-arg]
    except (KeyError, TypeError, ValueError):
        raise InputError(f'The setting {key} takes a value like {default}; found "{value}".') from None

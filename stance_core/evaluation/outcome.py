"""What is kept of a run: enough to answer for any channels and any fusion, with nothing trained again."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from stance_core.models import fusion
from stance_core.models.fusion import Parts

CONCATENATION = "concatenation"
FUSIONS = ("vote", "mean", CONCATENATION, "learned")


@dataclass(frozen=True)
class Outcome:
    """Stances are positions in the destination's classes."""

    predicted: np.ndarray
    """The recipe's own answer for each test post."""
    parts: Parts
    """Each channel's probabilities for the test posts."""
    shots: np.ndarray
    """The shots' true stances."""
    held_out: Parts
    """Each channel's out-of-fold probabilities for the shots: what the learned fusion learns from."""
    commonest: int
    """The answer for a post on which every chosen channel abstains."""
    decided: dict[str, np.ndarray] = field(default_factory=dict)
    """By `choice`, the answers that were worked out during the run."""
    design_effect: float = 1.0
    """The task's, which the learned fusion needs."""

    def decide(self, channels: Sequence[str], method: str) -> np.ndarray:
        """The answers from these channels alone. One that this run lacks abstains."""
        parts = {name: part for name, part in self.parts.items() if name in channels}
        if not parts:
            return np.full(len(self.predicted), self.commonest)
        if (answers := self.decided.get(choice(list(parts), method))) is None:
            held_out = {name: self.held_out[name] for name in parts}
            fused = fusion.fit_fusion(
                method if len(parts) > 1 else "mean", held_out, self.shots, self.design_effect
            )
            answers = fused(parts).argmax(1)
        silent = np.all([np.isnan(part[:, 0]) for part in parts.values()], axis=0)
        return np.where(silent, self.commonest, answers)

    def to_bytes(self) -> bytes:
        arrays = {"predicted": self.predicted, "shots": self.shots, "commonest": np.array(self.commonest)}
        arrays |= {"echo": np.array(self.design_effect)}  # The key is part of the workspace format.
        arrays |= {f"parts/{name}": part for name, part in self.parts.items()}
        arrays |= {f"held_out/{name}": part for name, part in self.held_out.items()}
        # One array, since a run with many channels has hundreds of these.
        arrays["choices"] = np.array(list(self.decided), str)
        arrays["answers"] = np.array(list(self.decided.values()), np.int8)
        file = io.BytesIO()
        np.savez_compressed(file, allow_pickle=False, **arrays)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Outcome":
        arrays = dict(np.load(io.BytesIO(data)))
        parts, held_out = (
            {key.removeprefix(prefix): array for key, array in arrays.items() if key.startswith(prefix)}
            for prefix in ("parts/", "held_out/")
        )
        decided = dict(zip(arrays["choices"].tolist(), arrays["answers"], strict=True))
        commonest, design_effect = int(arrays["commonest"]), float(arrays["echo"])
        return cls(arrays["predicted"], parts, arrays["shots"], held_out, commonest, decided, design_effect)


def choice(channels: Sequence[str], method: str) -> str:
    return f"{method}:{'+'.join(sorted(channels))}"


def ablations(channels: Sequence[str]) -> list[tuple[str, ...]]:
    """The paper's rows: each channel, each network with the text, all networks, and everything."""
    networks = tuple(name for name in channels if name != "text")
    with_text = [("text", name) for name in networks] if "text" in channels else []
    rows = [*((name,) for name in channels), *with_text, networks, tuple(channels)]
    return [row for row in dict.fromkeys(rows) if row]

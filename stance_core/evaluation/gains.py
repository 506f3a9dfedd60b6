"""What each network adds to the text."""

from stance_core.evaluation.bootstrap import Difference, difference
from stance_core.evaluation.results import Results


def channel_gains(runs: Results, fusion: str) -> dict[str, Difference]:
    """Of one model, best first: the text with each network, less the text alone."""
    if "text" not in runs.channels:
        return {}
    alone = runs.ablate(["text"], fusion)
    gains = {
        name: difference(runs.ablate(["text", name], fusion), alone)
        for name in runs.channels
        if name != "text"
    }
    return dict(sorted(gains.items(), key=lambda item: -item[1].value))


def describe_gains(gains: dict[str, Difference]) -> str:
    groups = {
        "Helps": [f"{name} ({gain.value:+.3f})" for name, gain in gains.items() if gain.low > 0],
        "Hurts": [f"{name} ({gain.value:+.3f})" for name, gain in gains.items() if gain.high < 0],
        "No clear effect": [name for name, gain in gains.items() if not gain.beyond_noise],
    }
    return " ".join(f"{verdict}: {', '.join(names)}." for verdict, names in groups.items() if names)

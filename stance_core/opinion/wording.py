"""Results as a reader sees them, on the page and in the report."""

from typing import Any

import pandas as pd

from stance_core.opinion.basis import Basis
from stance_core.opinion.options import Options

ASSOCIATION = (
    "A difference is an association with the date, not proof that the event caused it: other things happened "
    "too, and who posts may have changed."
)


def effects_caption(options: Options, corrected: bool) -> str:
    errors = "the model's errors, " if corrected else ""
    return (
        f"Net opinion in the {options.window} days before each event, and in the {options.window} days from it on. "
        f"The intervals allow for repeated authors and texts, {errors}day-to-day noise and the number of "
        "comparisons: together they hold with 90% confidence. "
        + ("" if corrected else "They compare what the model says, and leave its errors out. ")
        + ASSOCIATION
    )


def readable_effects(effects: pd.DataFrame) -> pd.DataFrame:
    """The result of `event_effects` or `change_points`, as text."""
    numbers = effects.reindex(columns=["before", "after", "change", "change_low", "change_high"])
    signed = numbers.map(lambda number: f"{number:+.2f}".replace("-", "−")).astype("str")
    signed, known = signed.where(numbers.notna()), effects.astype("str")
    table = {
        "Series": known.get("series"),
        "Event": known["event"] + ". " + known["title"] if "event" in known else None,
        "Date": known["date"].str[:10],
        "Before": signed["before"],
        "After": signed["after"],
        "Change": signed["change"],
        "Interval": signed["change_low"] + " to " + signed["change_high"],
        "Finding": known.get("finding"),
        "Note": known.get("note"),
    }
    return pd.DataFrame({name: cells for name, cells in table.items() if cells is not None}).fillna("")


def methods(target: str, basis: Basis, card: dict[str, Any] | None, options: Options, time_zone: str) -> str:
    """A paragraph for a paper, of what was done for this target and nothing else."""
    sentences = [
        f"We analysed {basis.posts:,} dated posts about “{target}”, of which {basis.retweets:,} were retweets and "
        f"{basis.labelled:,} had a stance label. Days were cut in the time zone {time_zone}.",
        _model(card) if card and basis.method != "labels" else "",
        f"The {basis.unscored:,} posts not yet scored were represented by the scored posts of their {options.period}."
        if basis.unscored and card
        else f"The {basis.unscored:,} posts with no label were left out." * bool(basis.unscored),
        f"The score of a {options.period} is its number of posts in favor minus its number against, counting labels "
        "where given and predictions elsewhere (Miao, Last and Litvak 2020). Net opinion is the share in favor "
        "minus the share against.",
        _estimator(basis),
        "Retweets were left out." * (not options.retweets),
        f"For net opinion, each author's posts in one {options.period} shared one vote."
        * (options.voice == "author"),
        f"Net opinion was pooled over a centred window of {options.smooth} {options.period}s that never crosses a "
        "gap in the data." * (options.smooth > 1),
    ]
    return " ".join(filter(None, sentences))


def event_methods(options: Options) -> str:
    return (
        f"For each event we compared precision-weighted means of daily net opinion over the {options.window} days "
        f"before it and the {options.window} days from it on. The variance of the difference has three parts: "
        "sampling, clustered by author and by repeated text; calibration, where labels allowed it; and "
        "autoregressive day-to-day variation, estimated from the surrounding weeks. Intervals are simultaneous at "
        "90% (Bonferroni). Change points are the dates that pass the same test when every day is tried. These "
        "comparisons are descriptive and identify no causal effect, and the posts are no sample of a population."
    )


def _model(card: dict[str, Any]) -> str:
    channels = ", ".join(name for name, weight in card["channels"].items() if weight)
    encoder = card["order"].get("settings", {}).get("encoder", "").rstrip("/\\").replace("\\", "/")
    text = (
        f"Posts with no label were classified as {', '.join(card['classes'][:-1])} or {card['classes'][-1]} by Stance "
        f"Monitor's “{card['recipe']}” recipe (channels: {channels}"
        + (f"; encoder: {encoder.rpartition('/')[2]}" if encoder else "")
        + f"), trained on {card['labels']:,} labels"
        + (f" and on those of {', '.join(card['sources'])}." if card["sources"] else ".")
    )
    if not card["quality"]:
        return f"{text} Its quality was not measured."
    return text + (
        " In cross-validation that kept authors and repeated texts within one fold, its macro-F1 was {macro_f1:.2f} "
        "(90% interval {macro_f1_low:.2f} to {macro_f1_high:.2f}, n = {n:,})."
    ).format(**card["quality"])


def _estimator(basis: Basis) -> str:
    if basis.method == "labels":
        return "Every post had a label, so it is exact for these posts."
    if basis.method == "counted":
        return (
            "Too few labels were a sample of these posts to measure the classifier's errors on them, so net "
            "opinion counts its predictions uncorrected and has no interval."
        )
    drawn = (
        "drawn class by class, with the classes' true shares estimated by probabilistic adjusted counting"
        if basis.drawn_by_class
        else "that were drawn at random or, if imported, did not differ detectably from the unlabelled posts"
    )
    return (
        "To correct it for classification error, we fitted a Bayesian multinomial regression of the label on the "
        "held-out class probabilities and on the day's mean prediction, with random effects for time and group, "
        f"using {basis.usable_labels:,} labels {drawn}. A retweet of a labelled post took its label. The 90% "
        "intervals cover the uncertainty of this calibration and of each unlabelled post's stance; they describe "
        "the collected posts, and take the labels as correct."
    )

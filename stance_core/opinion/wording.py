"""Results as a reader sees them, on the page and in the report."""

from pathlib import PurePath

import pandas as pd

from stance_core.opinion.basis import Basis
from stance_core.opinion.options import Options
from stance_core.results import ModelCard
from stance_core.vocabulary import MACHINE_CHANNELS
from stance_core.wording import counted, scores

ASSOCIATION = (
    "A difference is an association with the date, not proof that the event caused it: other things happened "
    "too, and who posts may have changed."
)
UNREPRESENTATIVE = "Those labels are no adequate sample of the posts analysed, on which quality may be lower."


def effects_caption(options: Options, corrected: bool) -> str:
    errors = (
        "the model's errors"
        if corrected
        else "an assumed size of the model's errors, which no labels measure"
    )
    return (
        f"Net opinion in the {options.window} days before each event, and in as many from it on. The 90% "
        f"interval allows for who happened to post, and for {errors}. The finding allows for the number of "
        "events too. A change stands out if it also exceeds the series' ordinary swings. " + ASSOCIATION
    )


def methods(target: str, basis: Basis, card: ModelCard | None, options: Options, time_zone: str) -> str:
    """A paragraph for a paper, of what was done for this target and nothing else."""
    period = options.period
    waiting = (
        f"were represented by the scored ones of their {period}" if basis.model_only else "were left out"
    )
    pooled = f"Net opinion was pooled over {options.smooth} {period}s, centred, and never across a gap."
    sentences = [
        f"We analysed {basis.posts:,} dated posts about “{target}”, of which {basis.retweets:,} were "
        f"retweets and {basis.labelled:,} had a stance label. Days were cut in the time zone {time_zone}.",
        _model(card) if card and basis.model_only else "",
        UNREPRESENTATIVE if card and card["quality"] and basis.labels_needed else "",
        f"The {basis.unscored:,} posts not yet scored {waiting}." if basis.unscored else "",
        f"The score of a {period} is its number of posts in favor minus its number against, counting labels "
        "where given and predictions elsewhere (Miao, Last and Litvak 2020). Net opinion is the share in "
        "favor minus the share against.",
        _estimator(basis),
        "" if options.retweets else "Retweets were left out.",
        f"For net opinion, an author had one vote in each {period}." if options.voice == "author" else "",
        pooled if options.smooth > 1 else "",
    ]
    return " ".join(filter(None, sentences))


def event_methods(options: Options) -> str:
    return (
        f"For each event we compared net opinion over the {options.window} days before it and as many from "
        "it on. The 90% interval of a difference covers the classifier's errors and, by a jackknife over "
        "authors and repeated texts, who happened to post. Findings control the false discovery rate over "
        "the events at 10% (Benjamini and Hochberg 1995). A change stands out if it also exceeds what an "
        "AR(1) process, fitted to the surrounding weeks, would produce (Bonferroni, 10%). Turning points "
        "come from optimal partitioning of the daily series, with a likelihood-ratio range for each date. "
        "These comparisons are descriptive: they identify no causal effect, and the posts are no sample of "
        "a population."
    )


def _model(card: ModelCard) -> str:
    *classes, last = card["classes"]
    channels = ", ".join(name for name, weight in card["channels"].items() if weight)
    # A local encoder's folders are nobody's business.
    encoder = PurePath(str(card["options"]["settings"].get("encoder", ""))).name
    distilled = card["distilled"]
    parts = f"channels: {channels}; encoder: {encoder}" if encoder else f"channels: {channels}"
    sources = f" and on those of {', '.join(card['sources'])}" if card["sources"] else ""
    more = (
        f", then self-trained on {counted(distilled['automatic_labels'], 'automatic label')}"
        if distilled
        else ""
    )
    text = (
        f"Posts with no label were classified as {', '.join(classes)} or {last} by Stance Monitor's "
        f"“{card['recipe']}” recipe ({parts}), trained on {counted(card['labels'], 'label')}{sources}{more}."
    )
    if any(card["channels"].get(name) for name in MACHINE_CHANNELS):
        text += " It also learned from labels by another model, such as an LLM, which were not taken as true."
    if not card["quality"]:
        return f"{text} Its quality was not measured."
    folds = "Cross-validation that kept authors and repeated texts within one fold"
    return f"{text} {folds} gave {scores(card['quality'])}."


def _estimator(basis: Basis) -> str:
    if basis.method == "labels":
        return "Every post or its original had a label, so it is exact for these posts."
    if not basis.model_only:
        return "It counts the labelled posts alone, and has no interval."
    if basis.method == "counted":
        return (
            "Too few labels were a sample of these posts to measure the classifier's errors on them, so net "
            "opinion counts its predictions uncorrected and has no interval."
        )
    drawn = (
        "drawn class by class, with the classes' true shares estimated by probabilistic adjusted counting"
        if basis.drawn_by_class
        else "that were drawn at random or, if their design was not declared, looked so"
    )
    drawn += f", and {basis.queued_labels:,} chosen by active learning" if basis.queued_labels else ""
    return (
        "To correct it for classification error, we fitted a Bayesian multinomial regression of the label on "
        "the held-out class probabilities and on the day's mean prediction, with random effects for time, "
        f"group and author, using {basis.usable_labels:,} labels {drawn}. A retweet or copy of a labelled "
        "post took its label. The 90% intervals cover the uncertainty of this calibration and of each "
        "unlabelled post's stance; they describe the collected posts, and take the labels as correct."
    )


def events_summary(effects: pd.DataFrame) -> str:
    """What a table of `event_effects` comes to."""
    tested = effects.dropna(subset="change")
    if tested.empty:
        return "No event has enough posts on both sides to compare."
    moved = {
        way: tested["event"][tested["finding"] == f"{way} after"].unique().tolist()
        for way in ("higher", "lower")
    }
    compared = counted(tested["event"].nunique(), "event")
    said = [f"{way} after {_events(events)}" for way, events in moved.items() if events]
    if not said:
        return (
            f"No clear change at the {compared} that can be compared. That does not show that there was none."
        )
    where = ", in one series or more," if "series" in effects else ""
    unusual = tested["event"][tested["stands_out"]].unique().tolist()
    which = f"The change at {_events(unusual)} stands out" if unusual else "No change stands out"
    return (
        f"Of the {compared} that can be compared, net opinion{where} is {', and '.join(said)}. "
        f"{which} from the series' ordinary swings."
    )


def _events(numbers: list[int]) -> str:
    return f"{'events' if numbers[1:] else 'event'} {', '.join(map(str, numbers))}"

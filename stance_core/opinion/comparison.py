"""Two periods or two groups compared, and whether the same people account for a change."""

from dataclasses import replace
from typing import cast

import numpy as np

from stance_core.errors import InputError
from stance_core.opinion.dates import Stretch
from stance_core.opinion.estimate import Opinion, Series
from stance_core.opinion.nets import Contrasts, Nets
from stance_core.opinion.phrases import signed, with_interval
from stance_core.opinion.results import Comparison, Turnover, rounded
from stance_core.wording import counted

FEWEST_IN_BOTH = 10
UNCORRECTED = "Too few random labels measure the errors, so the interval assumes how large they are."


def compare_periods(series: Series, a: Stretch, b: Stretch, with_turnover: bool = True) -> Comparison:
    _check_apart(a, b)
    result = _compare("periods", (str(a), str(b)), _nets([(series, a), (series, b)]))
    if with_turnover:
        result["turnover"] = _turnover(series, a, b, result["change"])
    among = f" for {series}" if series.name else ""
    levels = f"{signed(result['a'])} ({a.in_words()}) to {signed(result['b'])} ({b.in_words()})"
    return _worded(result, f"Net opinion{among} went from {levels}", "change")


def compare_groups(a: Series, b: Series) -> Comparison:
    result = _compare("groups", (a.name, b.name), _nets([(a, a.options.dates), (b, b.options.dates)]))
    opening = f"Net opinion was {signed(result['a'])} for {a} and {signed(result['b'])} for {b}"
    return _worded(result, opening, "difference")


def compare_changes(a: Series, b: Series, first: Stretch, second: Stretch) -> Comparison:
    """The difference in differences."""
    _check_apart(first, second)
    nets = _nets([(a, first), (a, second), (b, first), (b, second)])
    result = _compare("changes", (a.name, b.name), nets)
    opening = (
        f"Between {first.in_words()} and {second.in_words()}, net opinion changed by {signed(result['a'])} "
        f"for {a} and by {signed(result['b'])} for {b}"
    )
    return _worded(result, opening, "difference")


def _check_apart(a: Stretch, b: Stretch) -> None:
    if a.first <= b.last and b.first <= a.last:
        raise InputError(f"The periods {a} and {b} overlap. Both ends of a period are included.")


def _nets(sets: list[tuple[Series, Stretch]]) -> Nets:
    for series, stretch in sets:
        if not len(series.cells_in(stretch)):
            whose = f' of "{series}"' if series.name else ""
            found = f" They run from {Stretch(*series.days[[0, -1]]).in_words()}." if len(series.days) else ""
            when = "the chosen dates" if stretch == series.options.dates else stretch
            raise InputError(f"No labelled or scored posts{whose} in {when}.{found}")
    return sets[0][0].opinion.nets(sets)


def _compare(kind: str, names: tuple[str, str], nets: Nets) -> Comparison:
    """`nets` are a and b or, for "changes", a's two periods and then b's."""
    sides = np.kron(np.eye(2), [-1, 1]) if kind == "changes" else np.eye(2)
    if kind == "changes":
        own = nets.contrast(sides)
        values, lows, highs = own.value, *own.interval
    else:
        values, lows, highs = nets.net, *nets.net_interval()
    change = nets.contrast(sides[1:] - sides[:1])
    result = {"kind": kind, "name_a": names[0], "name_b": names[1]}
    for side, name in enumerate("ab"):
        result |= _numbers(name, values[side], lows[side], highs[side])
    (low,), (high,) = change.interval
    posts = np.abs(sides).astype(int) @ nets.posts
    return cast(
        Comparison,
        result
        | _numbers("change", change.value[0], low, high)
        | {"posts_a": int(posts[0]), "posts_b": int(posts[1])}
        | {"finding": "higher" if low > 0 else "lower" if high < 0 else "no clear difference"}
        | {"corrected": not change.unmeasured[0], "turnover": None, "text": ""},
    )


def _numbers(name: str, value: float, low: float, high: float) -> dict:
    return {name: rounded(value), f"{name}_low": rounded(low), f"{name}_high": rounded(high)}


def _turnover(series: Series, a: Stretch, b: Stretch, change: float) -> Turnover | None:
    author = series.opinion.posts.author
    if author.sizes.max() == 1:
        return None
    in_a, in_b = (
        np.bincount(author.code[series.rows_in(s)], minlength=len(author.sizes)) > 0 for s in (a, b)
    )
    both = in_a & in_b
    counts = {"authors_a": int(in_a.sum()), "authors_b": int(in_b.sum()), "authors_both": int(both.sum())}
    values, lows, highs = np.full((3, 3), np.nan)
    if both.sum() >= FEWEST_IN_BOTH:
        parts = _decompose(series, both[author.code], a, b)
        # The rest is taken from the change as it is shown, so that the two parts add up to it.
        values = np.append(parts.value[:2], change - parts.value[1])
        lows, highs = replace(parts, value=values).interval
    for part, name in enumerate(("same_people", "from_same_people", "from_turnover")):
        counts |= _numbers(name, values[part], lows[part], highs[part])
    return cast(Turnover, counts)


def _decompose(series: Series, stays: np.ndarray, a: Stretch, b: Stretch) -> Contrasts:
    """The change of the authors seen in both periods, its part in the whole change, and the rest.

    Their posts are calibrated as a group of their own. Otherwise they would take on the lean of the newcomers
    around them, and seem to change.
    """
    posts, options = series.opinion.posts, series.options
    group = np.isin(posts.group, series.groups) * (1 + stays)
    opinion = Opinion.of(posts.split(group), series.opinion.labels.table, ("outside", "once", "both"))
    everyone = opinion.of_groups("", ["once", "both"], options)
    stayers, voters = (
        opinion.of_groups("", ["both"], o) for o in (options, replace(options, voice="author"))
    )
    nets = opinion.nets([(who, when) for who in (everyone, voters, stayers) for when in (a, b)])
    whole, same, _ = np.kron(np.eye(3), [-1, 1])
    share = np.mean(nets.voices[4:] / nets.voices[:2])
    return nets.contrast(np.stack([same, share * same, whole - share * same]))


def _worded(result: Comparison, opening: str, noun: str) -> Comparison:
    change = with_interval(result["change"], result["change_low"], result["change_high"])
    doubt = ", which could be chance" if result["finding"] == "no clear difference" else ""
    sentences = [f"{opening}: a {noun} of {change}{doubt}."]
    if result["turnover"]:
        sentences.append(_turnover_text(result["turnover"]))
    if not result["corrected"]:
        sentences.append(UNCORRECTED)
    result["text"] = " ".join(sentences)
    return result


def _turnover_text(turnover: Turnover) -> str:
    later, both = counted(turnover["authors_b"], "author"), turnover["authors_both"]
    seen = f"Of the second period's {later}, {both:,} also posted in the first"
    same, part, rest = turnover["same_people"], turnover["from_same_people"], turnover["from_turnover"]
    if same is None or part is None or rest is None:
        return f"{seen}: too few to say whether the same people changed."
    own = with_interval(same, turnover["same_people_low"], turnover["same_people_high"])
    return (
        f"{seen}; their own net changed by {own}, which makes up {signed(part)} of the change, and "
        f"{signed(rest)} comes from who posts."
    )

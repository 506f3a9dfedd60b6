"""One colour per stance (Okabe and Ito's colour-blind safe set), and the look that all figures share."""

import html

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

STANCE_COLOURS = {"favor": "#0072B2", "against": "#D55E00", "none": "#999999"}
# For text on those colours.
STANCE_INKS = {"favor": "#FFFFFF", "against": "#FFFFFF", "none": "#1A1A1A"}
GREY = STANCE_COLOURS["none"]
ACCENT = "#7B68D0"
# For series that are not stances: targets, recipes, communities.
SERIES_COLOURS = (ACCENT, "#009E73", "#CC79A7", "#E6B800", "#56B4E9", "#A6761D", "#B5446E", "#6B8E23")


def literal(text: object) -> str:
    """Escape users' text for a title, label or tooltip, where Plotly reads HTML, `%{...}` and `$` maths."""
    return html.escape(str(text), quote=False).replace("$", "&#36;").replace("%{", "&#37;{")


def translucent(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return f"rgba({red},{green},{blue},{opacity})"


def error_bars(value: ArrayLike, low: ArrayLike, high: ArrayLike, colour: str) -> dict[str, object]:
    return {"array": np.subtract(high, value), "arrayminus": np.subtract(value, low), "color": colour}


def styled(figure: go.Figure, height: int = 360) -> go.Figure:
    """Leaves backgrounds and font colours alone, so that the page's light or dark theme sets them."""
    return figure.update_layout(
        height=height,
        margin={"l": 10, "r": 10, "t": 30, "b": 10},
        legend={"orientation": "h", "yanchor": "bottom", "y": 1.0, "x": 0},
    )

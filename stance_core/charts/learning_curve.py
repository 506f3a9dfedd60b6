from collections.abc import Mapping, Sequence

import pandas as pd
import plotly.graph_objects as go

from stance_core.charts.style import ACCENT, styled, translucent


def learning_curve_chart(points: Sequence[Mapping[str, float]]) -> go.Figure:
    """`macro_f1` against `labels`, in a band from `low` to `high`."""
    curve = pd.DataFrame(points)
    band = go.Scatter(
        x=[*curve["labels"], *curve["labels"][::-1]],
        y=[*curve["high"], *curve["low"][::-1]],
        mode="none",
        fill="toself",
        fillcolor=translucent(ACCENT, 0.18),
        hoverinfo="skip",
    )
    line = go.Scatter(
        x=curve["labels"],
        y=curve["macro_f1"],
        mode="lines+markers",
        line_color=ACCENT,
        hovertemplate="%{x:,} labels: %{y:.3f}<extra></extra>",
    )
    figure = go.Figure([band, line]).update_layout(showlegend=False)
    return styled(figure.update_xaxes(title="Labels", rangemode="tozero").update_yaxes(title="Macro-F1"), 320)
